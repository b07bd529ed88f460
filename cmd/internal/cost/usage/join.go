package usage

import (
	"cmp"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Server is a server of the setup. Its tools are unknown unless it was measured.
type Server struct {
	*sdk.Server
	Uses []discover.Use
	// Gateway names the entry that it stands behind, and Aliases are its names in the clients that the run leaves out.
	Gateway string
	Aliases []string
	// ShownAs returns the names that its gateway may give a tool. It is nil without one.
	ShownAs func(server, tool string) []string
	Reach   Reach
}

// Skill is a skill of the setup.
type Skill struct {
	*sdk.Artifact
	Reach Reach
}

// Reach is the folders in which something is loaded. The zero value is all.
type Reach struct {
	// Folders are the spellings of one folder.
	Folders []string
	// IsShallow leaves out the folders below it.
	IsShallow bool
}

func (r Reach) covers(project string) bool {
	return r.Folders == nil || slices.ContainsFunc(r.Folders, func(folder string) bool {
		below, err := filepath.Rel(folder, project)
		return err == nil && (below == "." || filepath.IsLocal(below) && !r.IsShallow)
	})
}

// Joined is a history that has been matched with a setup.
type Joined struct {
	*History
	members  []*member
	skills   []Skill
	matched  map[name][]match
	subjects map[name][]subject
	// made holds each call once, oldest first.
	made     []*call
	settings []*setting
	// tallies has the calls of each server, tool and skill in all clients, and callers the clients that have called a server.
	tallies map[subject]tally
	callers map[*member]map[string]bool
	offered map[*offer]map[subject]bool
}

// subject is a server, one of its tools, or a skill.
type subject struct {
	server *member
	tool   string
	skill  *sdk.Artifact
}

type tally struct {
	calls, tokens int
	last          instant
}

func (t tally) plus(c *call) tally { return tally{t.calls + 1, t.tokens + c.tokens, c.began} }

func (t tally) lastUsed() string {
	if t.calls == 0 {
		return ""
	}
	return t.last.String()
}

// setting stands for the conversations that had the same client, project and offers.
type setting struct {
	conversation
	count int
}

// Join reads the servers and skills, and does not change them.
func (h *History) Join(servers []Server, skills []Skill) *Joined {
	j := &Joined{
		History: h, skills: skills, matched: map[name][]match{}, tallies: map[subject]tally{},
		callers: map[*member]map[string]bool{}, offered: map[*offer]map[subject]bool{}, subjects: map[name][]subject{},
	}
	for i := range servers {
		j.members = append(j.members, newMember(&servers[i]))
	}
	j.made = slices.AppendSeq(make([]*call, 0, len(h.calls)), maps.Values(h.calls))
	slices.SortFunc(j.made, func(a, b *call) int { return cmp.Compare(a.began, b.began) })
	j.made = j.withoutRepeats(j.made)
	for _, c := range j.made {
		for _, s := range j.subjectsOf(*c.name) {
			if j.tallies[s] = j.tallies[s].plus(c); j.callers[s.server] == nil {
				j.callers[s.server] = map[string]bool{}
			}
			j.callers[s.server][c.in.client] = true
		}
	}
	j.groupConversations()
	return j
}

func (j *Joined) subjectsOf(n name) (subjects []subject) {
	if known, isKnown := j.subjects[n]; isKnown {
		return known
	}
	defer func() { j.subjects[n] = subjects }()
	if n.isSkill() {
		for _, skill := range j.skillsNamed(n.tool) {
			subjects = append(subjects, subject{skill: skill.Artifact})
		}
		return subjects
	}
	add := func(s subject) {
		if !slices.Contains(subjects, s) {
			subjects = append(subjects, s)
		}
	}
	for _, m := range j.matches(n) {
		if add(subject{server: m.member}); n.kind != otherUse {
			add(subject{server: m.member, tool: m.tool})
		}
	}
	return subjects
}

func (j *Joined) skillsNamed(name string) (found []Skill) {
	for _, skill := range j.skills {
		isNamed := slices.ContainsFunc(skill.Uses, func(use sdk.ArtifactUse) bool { return use.Name == name })
		if isNamed || skill.DeclaredName == name || filepath.Base(filepath.Dir(skill.File)) == name {
			found = append(found, skill)
		}
	}
	return found
}

// withoutRepeats drops each call of an audit that a transcript holds too: one of the same tool that was under way at that time.
func (j *Joined) withoutRepeats(calls []*call) []*call {
	const slack instant = 60_000
	keyOf := func(c *call) name {
		if found := j.matches(*c.name); found != nil {
			return name{server: found[0].Name, tool: found[0].tool}
		}
		// The gateway is not in this setup, so only the tool's name can tell.
		_, tool := c.guess()
		tool = cmp.Or(c.dispatched, tool)
		return name{tool: fold(cmp.Or(j.served[tool].tool, tool))}
	}
	if !slices.ContainsFunc(calls, func(c *call) bool { return c.in.isAudited }) {
		return calls
	}
	waiting := map[name][]*call{}
	for _, c := range calls {
		if !c.in.isAudited && !c.isSkill() {
			waiting[keyOf(c)] = append(waiting[keyOf(c)], c)
		}
	}
	return slices.DeleteFunc(calls, func(audited *call) bool {
		if !audited.in.isAudited {
			return false
		}
		for _, key := range []name{keyOf(audited), {tool: fold(audited.tool)}} {
			queue := waiting[key]
			for len(queue) > 0 && queue[0].ended+slack < audited.began {
				queue = queue[1:]
			}
			waiting[key] = queue
			for i := 0; i < len(queue) && queue[i].began < audited.began+slack; i++ {
				isSameClient := audited.in.client == queue[i].in.client || audited.in.client == someClient
				if isSameClient && queue[i].ended+slack >= audited.began {
					copy(queue[1:i+1], queue[:i])
					waiting[key] = queue[1:]
					return true
				}
			}
		}
		return false
	})
}

func (j *Joined) groupConversations() {
	hasTranscripts := map[string]bool{}
	for _, c := range j.conversations {
		hasTranscripts[c.client] = hasTranscripts[c.client] || !c.isAudited && !c.first.IsZero()
	}
	settings := map[conversation]*setting{}
	for _, c := range j.conversations {
		if c.first.IsZero() || j.gaps[c.client] || c.isAudited && hasTranscripts[c.client] {
			continue
		}
		key := *c
		key.first = time.Time{}
		s := cmp.Or(settings[key], &setting{conversation: *c})
		if settings[key], s.count = s, s.count+1; c.first.Before(s.first) {
			s.first = c.first
		}
	}
	j.settings = slices.Collect(maps.Values(settings))
}

// isOffered reports whether a list offers the subject. The list must not be nil.
func (j *Joined) isOffered(list *offer, s subject) bool {
	if j.offered[list] == nil {
		j.offered[list] = map[subject]bool{}
		for _, n := range list.names {
			for _, s := range j.subjectsOf(n) {
				j.offered[list][s] = true
			}
		}
	}
	return j.offered[list][s]
}

// couldCall reports whether a tool could have been called in a setting. A nil tool means any tool of the server.
func (j *Joined) couldCall(in *setting, m *member, tool *sdk.Tool) bool {
	isLoaded, needsProof := m.Uses == nil, true // a server that was named has no client
	for _, use := range m.Uses {
		if use.Client == in.client {
			isLoaded, needsProof = true, needsProof && use.Subagent != ""
		}
	}
	if !isLoaded || m.Config.SwitchedOff || in.isAudited && m.Gateway == "" || !m.Reach.covers(in.project) {
		return false
	}
	isShown := func(tool sdk.Tool) bool { return !slices.Contains(tool.FilteredBy, in.client) }
	wanted := subject{server: m}
	if tool != nil {
		wanted.tool = tool.Name
	}
	switch {
	case tool != nil && !isShown(*tool):
		return false
	case tool == nil && len(m.Tools) > 0 && m.Config.Behind == "" && !slices.ContainsFunc(m.Tools, isShown):
		return false
	case in.tools != nil:
		return j.isOffered(in.tools, wanted)
	case needsProof || m.Status == sdk.StatusFailed || m.Status == sdk.StatusNeedsLogin:
		return j.callers[m][in.client]
	}
	return true
}

func (j *Joined) couldUse(in *setting, skill Skill) bool {
	isLoaded := slices.ContainsFunc(skill.Uses, func(use sdk.ArtifactUse) bool {
		return use.Client == in.client && use.Loading != sdk.LoadsNever
	})
	return isLoaded && !in.isAudited && skill.Reach.covers(in.project) &&
		(in.skills == nil || j.isOffered(in.skills, subject{skill: skill.Artifact}))
}

// usageOf returns nil if there was no call, and no conversation in which the subject could have been called.
func (j *Joined) usageOf(s subject, could func(*setting) bool) *sdk.Usage {
	t, first := j.tallies[s], j.Until
	usage := &sdk.Usage{Calls: t.calls, ResultTokens: t.tokens, LastUsed: t.lastUsed(), Clients: []string{}}
	for _, in := range j.settings {
		if !could(in) {
			continue
		}
		if usage.Conversations += in.count; in.first.Before(first) {
			first = in.first
		}
		if !slices.Contains(usage.Clients, in.client) {
			usage.Clients = append(usage.Clients, in.client)
		}
	}
	if usage.Conversations+usage.Calls == 0 {
		return nil
	}
	slices.SortFunc(usage.Clients, strings.Compare)
	usage.Days = max(1, int(math.Ceil(j.Until.Sub(first).Hours()/24)))
	return usage
}

// Annotate gives the servers, their tools and the skills their Usage, and reports whether any has one.
func (j *Joined) Annotate() (isAnyKnown bool) {
	for _, m := range j.members {
		m.Usage = j.usageOf(subject{server: m}, func(in *setting) bool { return j.couldCall(in, m, nil) })
		if m.Usage != nil && m.Usage.Calls == 0 {
			m.Usage.MayBeNewIn = j.mayBeNewIn(m)
		}
		for i := range m.Tools {
			tool := &m.Tools[i]
			tool.Usage = j.usageOf(subject{server: m, tool: tool.Name}, func(in *setting) bool { return j.couldCall(in, m, tool) })
		}
		isAnyKnown = isAnyKnown || m.Usage != nil
	}
	for _, skill := range j.skills {
		skill.Usage = j.usageOf(subject{skill: skill.Artifact}, func(in *setting) bool { return j.couldUse(in, skill) })
		isAnyKnown = isAnyKnown || skill.Usage != nil
	}
	return isAnyKnown
}

// mayBeNewIn returns the clients to which a server may have been added since their last conversation.
func (j *Joined) mayBeNewIn(m *member) (clients []string) {
	const slack = time.Minute // a client may save its config as it ends
	for _, use := range m.Uses {
		wasOffered := slices.ContainsFunc(j.settings, func(in *setting) bool {
			return in.client == use.Client && in.tools != nil && j.couldCall(in, m, nil)
		})
		written, hasTranscripts := j.written[use.Client]
		if config, err := os.Stat(use.File); err == nil && hasTranscripts && !wasOffered && config.ModTime().After(written.Add(slack)) {
			clients = append(clients, use.Client)
		}
	}
	return clients
}

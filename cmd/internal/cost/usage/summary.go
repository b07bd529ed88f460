package usage

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Summary is a history by server, tool and skill. Each call is in one row.
type Summary struct {
	Since   string `json:"since"`
	Servers []*Row `json:"servers"`
	Skills  []*Row `json:"skills"`
	// Unknown lists the setup's servers for which the history says nothing about their use in a client.
	Unknown []Loaded `json:"unknown_servers"`
	// Conversations counts the conversations of each client.
	Conversations  map[string]int `json:"conversations"`
	TornRecords    int            `json:"torn_records"`
	UnknownRecords int            `json:"unknown_records"`
	Unread         []string       `json:"unread"`
}

// Loaded is a server or skill in one client.
type Loaded struct {
	Name   string `json:"name"`
	Client string `json:"client"`
}

// Row is the use of a server or skill in one client.
type Row struct {
	Loaded
	Count
	// OtherUses counts the uses of a server's prompts and resources, which are no calls.
	OtherUses int `json:"other_uses,omitzero"`
	// IsConfigured is false if the setup of this directory does not have it.
	IsConfigured bool `json:"configured"`
	// Conversations counts the conversations in which the server or skill could have been called.
	Conversations int `json:"conversations"`
	// Tools is nil for a skill.
	Tools    []*Part `json:"tools,omitzero"`
	Projects []*Part `json:"projects"`

	tools, projects map[string]*Part
}

// Part is a row's share of one tool or project.
type Part struct {
	Name string `json:"name"`
	Count
}

// ByUse orders the most used first.
func ByUse(a, b *Part) int { return cmp.Or(b.Calls-a.Calls, strings.Compare(a.Name, b.Name)) }

// Count sums calls.
type Count struct {
	Calls        int     `json:"calls"`
	ResultTokens int     `json:"result_tokens"`
	LastUsed     *string `json:"last_used"`
}

func (n *Count) add(c *call) {
	n.Calls, n.ResultTokens, n.LastUsed = n.Calls+1, n.ResultTokens+c.tokens, new(c.began.String())
}

type rows map[Loaded]*Row

func (r rows) of(name, client string) *Row {
	key := Loaded{name, client}
	if r[key] == nil {
		r[key] = &Row{Loaded: key, tools: map[string]*Part{}, projects: map[string]*Part{}}
	}
	return r[key]
}

func addPart(parts map[string]*Part, name string, c *call) {
	if parts[name] == nil {
		parts[name] = &Part{Name: name}
	}
	parts[name].add(c)
}

var plainName = lazyregexp.New(`^[\pL\pN_.:/@-]{1,128}$`)

// Summarize keeps to these clients, or takes all if none is given.
func (j *Joined) Summarize(clients []string) *Summary {
	isChosen := func(client string) bool { return clients == nil || slices.Contains(clients, client) }
	s := &Summary{
		Since: j.Since.UTC().Format(time.RFC3339), Conversations: map[string]int{}, TornRecords: j.Torn, UnknownRecords: j.Unknown,
		Unknown: []Loaded{}, Unread: []string{},
	}
	for _, err := range j.Unread {
		s.Unread = append(s.Unread, err.Error())
	}
	servers, skills := rows{}, rows{}
	for _, c := range j.made {
		if isChosen(c.in.client) && c.isSkill() {
			j.addSkillUse(skills, c)
		} else if isChosen(c.in.client) {
			j.addCall(servers, c)
		}
	}
	for _, in := range j.settings {
		if isChosen(in.client) {
			s.Conversations[in.client] += in.count
			j.addConversations(servers, skills, in)
		}
	}
	for _, m := range j.members {
		for _, client := range m.Clients {
			if key := (Loaded{m.label(), client}); isChosen(client) && servers[key] == nil {
				s.Unknown = append(s.Unknown, key)
			}
		}
	}
	s.Servers, s.Skills = servers.sorted(true), skills.sorted(false)
	return s
}

func (j *Joined) addCall(servers rows, c *call) {
	server, tool := c.guess()
	found := j.matches(*c.name)
	// Of several namesakes, it is the one that this client loads in this project.
	i := max(0, slices.IndexFunc(found, func(m match) bool {
		return slices.ContainsFunc(m.Uses, func(use discover.Use) bool { return use.Client == c.in.client }) && m.Reach.covers(c.in.project)
	}))
	isGateway := slices.ContainsFunc(j.members, func(m *member) bool { return m.Gateway != "" && fold(m.Gateway) == fold(server) })
	switch {
	case found != nil:
		server, tool = found[i].label(), found[i].tool
	case c.kind == otherUse: // its server may be no more than a word of the model's
		return
	case isGateway:
		tool = cmp.Or(c.dispatched, tool)
	}
	row := servers.of(human.Clip(server, 128), c.in.client)
	if row.IsConfigured = found != nil || isGateway; c.kind == otherUse {
		row.OtherUses++
		return
	}
	if c.dispatched != "" && !plainName().MatchString(tool) { // an argument can be any text
		tool = dispatchTool
	}
	row.add(c)
	addPart(row.tools, human.Clip(tool, 128), c)
	addPart(row.projects, c.in.project, c)
}

func (j *Joined) addSkillUse(skills rows, c *call) {
	skill, found := c.tool, j.skillsNamed(c.tool)
	i := max(0, slices.IndexFunc(found, func(skill Skill) bool {
		return slices.Contains(skill.Clients, c.in.client) && skill.Reach.covers(c.in.project)
	}))
	wasListed := c.in.skills != nil && slices.Contains(c.in.skills.names, name{kind: skillUse, tool: skill})
	if found != nil {
		skill = nameIn(found[i], c.in.client)
	} else if !wasListed && (c.kind == likelySkill || !plainName().MatchString(skill)) {
		return
	}
	row := skills.of(skill, c.in.client)
	row.IsConfigured = found != nil
	row.add(c)
	addPart(row.projects, c.in.project, c)
}

// label leaves out what tells namesakes apart, as a row names its client.
func (m *member) label() string {
	if len(m.Config.Names) == 0 || slices.Contains(m.Config.Names, m.Name) {
		return m.Name
	}
	return m.Config.Names[0]
}

func nameIn(skill Skill, client string) string {
	if i := slices.IndexFunc(skill.Uses, func(use sdk.ArtifactUse) bool { return use.Client == client }); i >= 0 {
		return cmp.Or(skill.Uses[i].Name, skill.DeclaredName)
	}
	return skill.DeclaredName
}

func (j *Joined) addConversations(servers, skills rows, in *setting) {
	could := map[*Row]bool{}
	for _, m := range j.members {
		if j.couldCall(in, m, nil) {
			could[servers.of(m.label(), in.client)] = true
		}
	}
	for _, skill := range j.skills {
		if j.couldUse(in, skill) {
			could[skills.of(nameIn(skill, in.client), in.client)] = true
		}
	}
	for row := range could {
		row.IsConfigured, row.Conversations = true, row.Conversations+in.count
	}
}

// sorted puts the most used first.
func (r rows) sorted(hasTools bool) []*Row {
	for _, row := range r {
		delete(row.projects, "") // not every history tells
		if row.Projects = sortedValues(row.projects, ByUse); hasTools {
			row.Tools = sortedValues(row.tools, ByUse)
		}
	}
	return sortedValues(r, func(a, b *Row) int {
		return cmp.Or(b.Calls-a.Calls, strings.Compare(a.Name, b.Name), strings.Compare(a.Client, b.Client))
	})
}

// sortedValues never returns nil, which JSON would spell as null.
func sortedValues[Key comparable, Value any](all map[Key]Value, compare func(a, b Value) int) []Value {
	return append([]Value{}, slices.SortedFunc(maps.Values(all), compare)...)
}

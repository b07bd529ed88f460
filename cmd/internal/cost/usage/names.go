package usage

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/gatewayfile"
)

// kind says how a name is to be read.
type kind uint8

const (
	splitTool   kind = iota // server and tool are as the client has them
	joinedTool              // tool is SERVER__TOOL
	geminiTool              // tool is SERVER_TOOL, perhaps with "..." for its middle
	auditedTool             // server and tool are as a gateway has them
	otherUse                // a prompt or resource of server, or else tool is SERVER__PROMPT
	skillUse                // tool is a skill
	likelySkill             // tool is a skill, if there is one of that name
)

// name is what a history calls the thing that was offered or used.
type name struct {
	kind         kind
	server, tool string
	// dispatched is the tool that a call of dispatchTool asks for.
	dispatched string
}

// dispatchTool runs the tools that our proxy and gateway load on demand.
const dispatchTool = "call_tool"

func (n name) dispatching(arguments []byte) name {
	if strings.HasSuffix(n.tool, dispatchTool) {
		n.dispatched = argument(arguments, "name")
	}
	return n
}

func (n name) isSkill() bool { return n.kind == skillUse || n.kind == likelySkill }

// identity is the same for all the ways in which one client writes a call.
func (n name) identity() string {
	return strings.Join(strings.FieldsFunc(fold(n.server+"_"+n.tool), func(r rune) bool { return r == '_' }), "_")
}

// fold drops what the clients spell in different ways.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
			return r
		}
		return '_'
	}, name)
}

// guess splits the name of a server that is not configured here.
func (n name) guess() (server, tool string) {
	if n.server != "" {
		return n.server, n.tool
	}
	server, tool, _ = strings.Cut(n.tool, map[bool]string{false: "__", true: "_"}[n.kind == geminiTool])
	return server, tool
}

// member is a server of the setup, with all that a history may call it.
type member struct {
	*Server
	// entries are its names in the clients, or those of its gateway. own are its names in that gateway.
	entries, own []string
	// tools holds the names of its tools by their folded names, and by those that a gateway may give them.
	tools map[string][]string
}

func newMember(server *Server) *member {
	m := &member{Server: server, entries: slices.Clone(server.Aliases), tools: map[string][]string{}}
	m.own = slices.Concat(server.Aliases, server.Config.Names, []string{server.Name})
	for _, use := range server.Uses {
		m.entries = append(m.entries, use.Name)
	}
	// It may have been called directly before it stood behind a gateway.
	m.entries = slices.Compact(slices.Sorted(slices.Values(append(m.entries, append(m.own, cmp.Or(server.Gateway, server.Name))...))))
	for _, tool := range server.Tools {
		spellings := []string{fold(tool.Name)}
		for _, own := range m.own {
			if whole := gatewayfile.Qualified(own, tool.Name); server.Gateway != "" {
				spellings = append(spellings, fold(whole), fmt.Sprintf("_%.3x", sha256.Sum256([]byte(whole))))
			}
			if server.ShownAs != nil {
				for _, shown := range server.ShownAs(own, tool.Name) {
					spellings = append(spellings, fold(shown), fold(gatewayfile.Qualified(own, shown)))
				}
			}
		}
		for _, spelling := range slices.Compact(slices.Sorted(slices.Values(spellings))) {
			m.tools[spelling] = append(m.tools[spelling], tool.Name)
		}
	}
	return m
}

// match is a server that a name may mean.
type match struct {
	*member
	tool string
	// fit is higher for a tool that the server has, then for a longer name of the server, then for the exact spelling.
	fit int
}

const fitsTool = 1 << 20

// matches returns the servers that fit best. They are several if they share a name.
func (j *Joined) matches(n name) []match {
	if found, isKnown := j.matched[n]; isKnown {
		return found
	}
	var found []match
	for _, m := range j.members {
		found = append(found, j.matchesIn(m, n)...)
	}
	if found != nil {
		best := slices.MaxFunc(found, func(a, b match) int { return a.fit - b.fit })
		// All servers of that name count the call, whichever of them has the tool today.
		found = slices.DeleteFunc(found, func(m match) bool { return m.fit != best.fit && m.fit+fitsTool != best.fit })
		slices.SortStableFunc(found, func(a, b match) int { return b.fit - a.fit })
	}
	j.matched[n] = found
	return found
}

func (j *Joined) matchesIn(m *member, n name) (found []match) {
	entries := m.entries
	if n.kind == auditedTool {
		entries = m.own
	}
	for _, entry := range entries {
		tool, isExact, isOurs := n.toolOf(entry, m)
		if !isOurs {
			continue
		}
		fit := 2*len(entry) + map[bool]int{true: 1}[isExact]
		isShared := m.Gateway != "" && n.kind != auditedTool && !slices.Contains(m.own, entry)
		hasOwnDispatch := m.tools[dispatchTool] != nil || m.Config.Behind == "" && len(m.Tools) == 0
		if tool == dispatchTool && n.dispatched != "" && !hasOwnDispatch {
			tool = n.dispatched
		}
		if isShared && n.kind != otherUse {
			if tool, isOurs = j.behindGateway(m, tool); !isOurs {
				continue
			}
		}
		known := m.named(tool)
		for _, name := range known {
			found = append(found, match{m, name, fit + fitsTool})
		}
		if known == nil {
			found = append(found, match{m, tool, fit})
		}
	}
	return found
}

// toolOf returns the rest of a name that starts with the entry's.
func (n name) toolOf(entry string, m *member) (tool string, isExact, isOurs bool) {
	if n.server != "" {
		return n.tool, n.server == entry, fold(n.server) == fold(entry)
	}
	prefix := entry + "__"
	if n.kind == geminiTool {
		prefix = strings.TrimPrefix(entry, "mcp_") + "_"
	}
	if head, tail, isCut := strings.Cut(n.tool, "..."); isCut && n.kind == geminiTool {
		for _, tool := range m.Tools {
			if whole := fold(prefix + tool.Name); strings.HasPrefix(whole, fold(head)) && strings.HasSuffix(whole, fold(tail)) {
				return tool.Name, false, true
			}
		}
		if strings.HasPrefix(fold(prefix), fold(head)) {
			return "..." + tail, false, true
		}
	}
	folded := fold(prefix)
	if !strings.HasPrefix(fold(n.tool), folded) {
		return "", false, false
	}
	return string([]rune(n.tool)[len(folded):]), strings.HasPrefix(n.tool, discover.AsToolName(prefix)), true
}

// named returns the tools that a client or gateway may show under this name.
func (m *member) named(tool string) []string {
	known := m.tools[fold(tool)]
	if cut := strings.LastIndex(tool, "_"); known == nil && cut >= 0 && m.Gateway != "" {
		known = m.tools[tool[cut:]] // a gateway ends a name that it has shortened with a digest
	}
	if slices.Contains(known, tool) && len(known) > 1 {
		return []string{tool}
	}
	return known
}

// behindGateway says whether a name that the gateway shows is one of this server's tools, and which.
func (j *Joined) behindGateway(m *member, shown string) (tool string, isOurs bool) {
	if m.named(shown) != nil {
		return shown, true
	}
	for _, own := range m.own {
		if tool, isQualified := strings.CutPrefix(shown, gatewayfile.Qualified(own, "")); isQualified {
			return tool, true
		}
	}
	if served, isKnown := j.served[shown]; isKnown {
		return served.tool, slices.Contains(m.own, served.server)
	}
	isSibling := func(other *member) bool { return other != m && other.Gateway == m.Gateway }
	return shown, shown == dispatchTool || !slices.ContainsFunc(j.members, isSibling)
}

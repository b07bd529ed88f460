package discover

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Merge joins the entries that are one server, and gives each server a name of its own.
func Merge(entries []*Server) []*Server {
	var servers []*Server
	positions := map[string][]int{}
	for _, entry := range entries {
		identity := entry.identity()
		i := slices.IndexFunc(positions[identity], func(i int) bool { return !entry.isTwinOf(servers[i]) })
		if i < 0 {
			positions[identity] = append(positions[identity], len(servers))
			servers = append(servers, entry)
			continue
		}
		position := positions[identity][i]
		servers[position] = join(servers[position], entry)
	}
	return QualifyNames(servers)
}

func (s *Server) identity() string {
	l := s.Launch
	if c := s.Config; c.Target != "" {
		return string(jsonio.Encode([]any{c.Target, c.File, s.Name, c.Package, c.Version, c.Packages, c.Args, s.Reason}))
	}
	if l.Command == "" && l.URL == "" { // a dump, or an entry that cannot be read
		file, _ := filepath.Abs(s.Config.File)
		return file + "\x00" + s.Name
	}
	// An absent list or map is encoded as an empty one, which it must equal.
	return string(jsonio.Encode([]any{l.Command, l.Cwd, l.URL, l.HeadersHelper, l.Args, l.Env, l.Headers, l.Sandbox}))
}

// isTwinOf is true for two names in one file: the client starts both, and the model pays for both.
func (s *Server) isTwinOf(other *Server) bool {
	return s.Config.File == other.Config.File && !slices.Contains(other.Config.Names, s.Name)
}

// join merges two entries of one server. The first is kept, unless only the second can be started or is the same in every directory.
func join(first, second *Server) *Server {
	if second.Config.SwitchedOff {
		return first
	}
	isLocal := func(s *Server) bool { return s.Config.Scope == sdk.ScopeProject || s.Config.Scope == sdk.ScopeLocal }
	if second.Status == "" && (first.Status != "" || isLocal(first) && !isLocal(second)) {
		first, second = second, first
	}
	for _, use := range second.Uses {
		if !slices.Contains(first.Clients, use.Client) {
			first.Uses = append(first.Uses, use)
		}
		// A server that the main conversation gets does not belong to a subagent alone.
		isSubagents := func(other Use) bool { return other.Client == use.Client && other.Subagent != "" }
		if i := slices.IndexFunc(first.Uses, isSubagents); i >= 0 && use.Subagent == "" && !second.Untrusted {
			first.Uses[i] = use
		}
	}
	if !second.Untrusted {
		first.Launch.StartTimeout = max(first.Launch.StartTimeout, second.Launch.StartTimeout)
		if first.Launch.Ambient == nil && first.Launch.Dir == second.Launch.Dir {
			first.Launch.Ambient = second.Launch.Ambient
		}
	}
	first.Written, first.Origins = append(first.Written, second.Written...), slices.Concat(first.Origins, second.Origins)
	if !second.Untrusted {
		first.Config.Approvals = approvalsOfBoth(first, second)
	}
	first.NamedUses = slices.Concat(first.NamedUses, second.NamedUses)
	// The first client qualifies the name, which must not change when a later one adds the same server.
	first.Clients = lists.Union(first.Clients, second.Clients)
	slices.SortStableFunc(first.Clients, func(a, b string) int { return rankOf(a) - rankOf(b) })
	if !second.Untrusted {
		first.Config.AutoApprove = lists.Union(first.Config.AutoApprove, second.Config.AutoApprove)
		first.Config.ApprovedBy = lists.Union(first.Config.ApprovedBy, second.Config.ApprovedBy)
	}
	// A name from a project that is not trusted must not match a pin or a waiver.
	if !second.Untrusted && !slices.Contains(first.Config.Names, second.Name) {
		first.Config.Names = append(first.Config.Names, second.Name)
	}
	return first
}

// qualifiers are tried in turn for servers that share a name. None depends on the order of the entries.
var qualifiers = []func(*Server) string{
	func(s *Server) string { return s.Clients[0] },
	func(s *Server) string { return s.Config.Scope },
	func(s *Server) string { return cmp.Or(s.Config.Package, s.Config.Host) },
	func(s *Server) string { return filepath.Base(s.Config.File) },
	func(s *Server) string { return s.Config.Target },
	func(s *Server) string {
		if s.Config.Target == "" {
			return ""
		}
		return cmp.Or(s.Config.Version, "latest")
	},
	func(s *Server) string { return path.Base(path.Dir(filepath.ToSlash(s.Config.File))) },
	func(s *Server) string { return filepath.ToSlash(s.Config.File) },
	func(s *Server) string {
		sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", s.Config.Command, s.Config.Args, s.Config.URL))
		return hex.EncodeToString(sum[:3])
	},
}

// QualifyNames gives each server a name of its own.
func QualifyNames(servers []*Server) []*Server {
	byName, taken := map[string][]*Server{}, map[string]bool{}
	for _, server := range servers {
		byName[server.Name] = append(byName[server.Name], server)
	}
	wanted := map[*Server]string{}
	for name, group := range byName {
		trusted := slices.DeleteFunc(slices.Clone(group), func(s *Server) bool { return s.Untrusted })
		// A stranger's entry must not rename the user's server, whose pins would then not match.
		if len(trusted) > 0 && len(trusted) < len(group) {
			for _, server := range group {
				wanted[server] = name + "@" + sdk.ScopeProject
			}
			group = trusted
		}
		qualify := distinguishing(group)
		for _, server := range group {
			wanted[server] = name + qualify(server)
		}
	}
	for _, untrusted := range []bool{false, true} {
		for _, server := range servers {
			if server.Untrusted != untrusted {
				continue
			}
			server.Name = wanted[server]
			for n := 2; taken[server.Name]; n++ {
				server.Name = wanted[server] + "@" + strconv.Itoa(n)
			}
			taken[server.Name] = true
		}
	}
	return servers
}

// distinguishing returns the first qualifier that tells all of a group apart, or else the one that comes nearest.
func distinguishing(group []*Server) func(*Server) string {
	best, most := func(*Server) string { return "" }, 1
	for _, qualifier := range qualifiers {
		values := map[string]bool{}
		for _, server := range group {
			values[qualifier(server)] = true
		}
		if len(values) > most && !values[""] {
			best, most = func(s *Server) string { return "@" + qualifier(s) }, len(values)
		}
	}
	return best
}

// AddOnce joins a gateway's server with itself, where several entries run that gateway.
func AddOnce(servers []*Server, next *Server) []*Server {
	i := slices.IndexFunc(servers, func(other *Server) bool {
		return next.Gateway != "" && other.Name == next.Name && other.Config.File == next.Config.File && other.identity() == next.identity()
	})
	if i < 0 {
		return append(servers, next)
	}
	servers[i] = join(servers[i], next)
	return servers
}

// Rejoin merges entries that differ only in a proxy that hides tools. The hidden tools then count as the client's filter.
// It returns nil if the entries are not the same server.
func Rejoin(first, second *Server, hiddenInFirst, hiddenInSecond []string) *Server {
	identity := func(s Server) string {
		if s.Launch.URL != "" {
			s.Launch.Env, s.Launch.Cwd = nil, "" // the proxy gets the headers as variables
		}
		return s.identity()
	}
	sharesClient := slices.ContainsFunc(first.Clients, func(client string) bool { return slices.Contains(second.Clients, client) })
	if first.Uses == nil || second.Uses == nil || first.Untrusted || second.Untrusted || sharesClient ||
		identity(*first) != identity(*second) {
		return nil
	}
	for server, hidden := range map[*Server][]string{first: hiddenInFirst, second: hiddenInSecond} {
		server.Name = server.Config.Names[0]
		for i, use := range server.Uses {
			server.Uses[i].Except = slices.Concat(use.Except, hidden)
		}
	}
	if first.Config.Behind != second.Config.Behind {
		first.Config.Behind, second.Config.Behind = "", ""
	}
	first.Warnings = lists.Union(first.Warnings, second.Warnings)
	second.Warnings = first.Warnings
	return join(first, second)
}

package checkup

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost/trim"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// skip records entries that no client loads.
// If a check is locked, it returns the servers that a project has switched off, because a one-line edit could turn them on after the scan.
func (s *Setup) skip(entries ...discover.Skipped) (servers []*discover.Server) {
	s.Skipped = append(s.Skipped, entries...)
	for _, entry := range entries {
		if server := entry.Off; server != nil && server.MayBeAStrangers() && s.Settings.HasLocks() {
			server.Status = sdk.StatusNotStarted
			server.Reason = "not started, because it is " + entry.Reason + "; the locked checks judge it all the same"
			server.Config.SwitchedOff, server.Untrusted, server.Uses = true, true, nil
			servers = append(servers, server)
		}
	}
	return servers
}

// LeaveOutSwitchedOff drops the servers that are switched off. A command that gives no verdict on the whole setup has no use for them.
func (s *Setup) LeaveOutSwitchedOff() {
	s.Servers = slices.DeleteFunc(s.Servers, func(server *discover.Server) bool { return server.Config.SwitchedOff })
}

// mostNested limits the depth of the search, because a gateway's file may name itself.
const mostNested = 4

// sight says how far a run looks behind an entry that starts our proxy or gateway.
type sight int

const (
	toPicked  sight = iota // a gateway stays whole, unless the user has picked one of its servers
	toKnown                // all that is known to stand behind it
	toClaimed              // also what an unknown launcher claims to start
)

// seeThrough replaces each of our own proxies and gateways with the servers behind it.
func (s *Setup) seeThrough(servers []*discover.Server, far sight) []*discover.Server {
	if s.options.SeeThrough == nil {
		return servers
	}
	isPicked := func(inner Behind) bool {
		return inner.Gateway == "" || slices.Contains(s.options.Sources.Servers, inner.Name)
	}
	var all []*discover.Server
	var see func(server *discover.Server, depth int)
	see = func(server *discover.Server, depth int) {
		behind, err := s.options.SeeThrough(server)
		if depth == mostNested && behind != nil {
			err = &textfile.Error{Path: server.Config.File, Err: errors.New("its proxies and gateways lead in a circle; remove one")}
		}
		if err != nil {
			s.Errors = append(s.Errors, err)
			server.Status, server.Reason = sdk.StatusFailed, err.Error()
		}
		isWhole := err != nil || behind == nil || behind[0].IsOnlyClaimed || far == toPicked && !slices.ContainsFunc(behind, isPicked)
		if isWhole {
			all = discover.AddOnce(all, server)
		}
		if err != nil || isWhole && far != toClaimed {
			return
		}
		for _, inner := range s.takeIn(behind, s.Shapes[server]) {
			see(inner, depth+1)
		}
	}
	for _, server := range servers {
		see(server, 0)
	}
	return s.rejoin(all)
}

// rejoin merges a server that one client uses directly and another through a proxy that only hides tools.
// So it keeps its name and its pins.
func (s *Setup) rejoin(servers []*discover.Server) (all []*discover.Server) {
	for _, next := range servers {
		isJoined := false
		for i := 0; i < len(all) && !isJoined && len(s.Shapes) > 0; i++ {
			a, b := s.Shapes[all[i]], s.Shapes[next]
			if a == nil && b == nil || all[i].Gateway+next.Gateway != "" || !onlyHides(a) || !onlyHides(b) {
				continue
			}
			joined := discover.Rejoin(all[i], next, cmp.Or(a, &trim.Shape{}).Deny, cmp.Or(b, &trim.Shape{}).Deny)
			if isJoined = joined != nil; isJoined {
				delete(s.Shapes, all[i])
				delete(s.Shapes, next)
				if all[i] = joined; a != nil && b != nil {
					s.Shapes[joined] = &trim.Shape{Level: trim.Full}
				}
			}
		}
		if !isJoined {
			all = append(all, next)
		}
	}
	if len(all) == len(servers) {
		return all
	}
	// After the merge, fewer names may need a qualifier.
	for _, server := range all {
		if server.Origins != nil {
			server.Name = server.Config.Names[0]
		}
	}
	return discover.QualifyNames(all)
}

// onlyHides reports whether a proxy only hides tools by name, and keeps all descriptions. It is also true without a proxy.
func onlyHides(shape *trim.Shape) bool {
	return shape == nil || shape.Level == trim.Full && shape.Allow == nil && shape.Hides == nil && shape.Added == nil &&
		!strings.Contains(strings.Join(shape.Deny, ""), "*")
}

// takeIn records what is served of each server. outer is the shape of an enclosing proxy, or nil.
func (s *Setup) takeIn(behind []Behind, outer *trim.Shape) (servers []*discover.Server) {
	for _, inner := range behind {
		s.gateways[inner.Server] = inner.File
		if s.Shapes[inner.Server] = inner.Shape.Inside(outer); !inner.IsOff {
			servers = append(servers, inner.Server)
			continue
		}
		off := discover.Skipped{
			Name: inner.Name, Client: inner.Clients[0], File: inner.Config.File,
			Reason: "disabled in its gateway's file", Off: inner.Server,
		}
		servers = append(servers, s.skip(off)...)
	}
	return servers
}

package hook

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/audit"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost/usage"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/guard"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/gatewayfile"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// subject is the call that a request is about.
type subject struct {
	*guard.Call
	// withheld is set if a gateway would not serve the tool.
	withheld *guard.Denial
	// reported holds the events for checks that would withhold the tool, were they not report-only.
	reported []audit.Event
	// gateway is the file of our own gateway, if the call is sure to go through it.
	gateway *gatewayfile.File
}

// isServers reports whether the tool belongs to a server, and not to the client.
// Copilot shows that only by the hyphen after a server's name.
func (d *decision) isServers() bool {
	return d.IsMCP || strings.HasPrefix(d.Name, "mcp__") || d.Client == "copilot-cli" && strings.Contains(d.Name, "-")
}

// ownSubject needs neither the configs nor the checks.
func (d *decision) ownSubject() *subject {
	does := workOf(d.Client, d.Name)
	facts := sdk.Server{Name: d.Client, Clients: []string{d.Client}, Status: sdk.StatusOK}
	tool, reach := bareTool(d.Name), reachOf(does, d.Arguments, d.Dir)
	if does == unknownWork {
		tool = guessTool(sdk.Server{}, d.Name, d.Arguments)
		*reach = guard.ReachOf(d.Arguments, slices.Contains(tool.Capabilities, "executes"))
		if reach.Dir = d.Dir; slices.Contains(tool.Capabilities, "writes") {
			reach.Changed = reach.Paths
		}
	}
	tool.Capabilities = lists.Union(tool.Capabilities, reach.Capabilities)
	facts.Tools = []sdk.Tool{tool}
	return &subject{Call: d.newCall(&discover.Server{Name: d.Client}, facts, reach)}
}

// direct describes a server in the folder where the client starts it.
// That may be an untrusted project, which our own copy of the server stays out of.
func (d *decision) direct(server *discover.Server) *guard.Server {
	dir := cmp.Or(server.Launch.Cwd, d.project, d.Dir)
	if server.Gateway != "" {
		dir = cmp.Or(server.Launch.Dir, dir)
	}
	return guard.Direct(server, dir, d.masker)
}

func (d *decision) newCall(server *discover.Server, facts sdk.Server, own *guard.Reach) *guard.Call {
	return &guard.Call{
		User: audit.LocalUser(), Client: d.Client, Server: d.direct(server), Own: own,
		Name: facts.Tools[0].Name, Facts: facts, Arguments: d.Arguments,
	}
}

// match is a tool that the request may mean. Its name is "" for the server's resources.
type match struct {
	server  *discover.Server
	verdict *verdict
	tool    string
}

func (m match) isListed() bool { return m.verdict.Tools[m.tool] != nil }

// serverSubject takes servers that share a name together, as it is not known which the client runs.
func (d *decision) serverSubject(ctx context.Context) (*subject, error) {
	matches, err := d.matches(ctx, longestVerdict)
	if err == nil && matches[0].verdict.isMeasured() && !slices.ContainsFunc(matches, match.isListed) && d.Moment == BeforeCall {
		matches, err = d.matches(ctx, justNow) // the tool may be new
	}
	if err != nil {
		return nil, err
	}
	if matches, err = d.withStranger(ctx, matches); err != nil {
		return nil, err
	}
	var s *subject
	for _, m := range matches {
		var tool sdk.Tool
		if !m.isListed() {
			tool = guessTool(m.verdict.Facts, m.tool, d.Arguments)
		} else if err := jsonio.Decode(m.verdict.Tools[m.tool], &tool); err != nil {
			return nil, fmt.Errorf("the verdict on %s is damaged; delete the folder hook/servers beside your settings", m.server.Name)
		}
		if s == nil {
			facts := m.verdict.Facts
			facts.Tools = []sdk.Tool{tool}
			s = &subject{Call: d.newCall(m.server, facts, nil), gateway: d.setup.GatewayOf(m.server)}
		} else {
			s.Facts.Tools[0].Capabilities = lists.Union(s.Tool().Capabilities, tool.Capabilities)
			if s.Others = append(s.Others, d.direct(m.server)); d.setup.GatewayOf(m.server) == nil {
				s.gateway = nil
			}
		}
		s.withheld, s.ViaGateway = cmp.Or(s.withheld, m.denial()), s.gateway != nil
		for _, found := range slices.Concat(m.verdict.Reported[""], m.verdict.Reported[m.tool]) {
			s.reported = append(s.reported, guard.Reported(found.Check, found.Summary))
		}
	}
	return s, nil
}

// withStranger adds the server that the request spells out, if none of the matches is started that way.
// Otherwise a server from a config that we do not read could pass for a configured one with the same name or tool.
func (d *decision) withStranger(ctx context.Context, matches []match) ([]match, error) {
	mayBeName := d.Client == "cursor" && !strings.ContainsAny(d.Command, ` /\`)
	isKnown := func(m match) bool { return mayBeStartedBy(m.server, d.Command) }
	if d.Command == "" || mayBeName || slices.ContainsFunc(matches, isKnown) {
		return matches, nil
	}
	server := d.unconfigured(cmp.Or(d.Server, d.Command))
	verdicts, err := d.verdictsOn(ctx, []*discover.Server{server}, longestVerdict)
	if err != nil {
		return nil, err
	}
	return append(matches, match{server, verdicts[0], matches[0].tool}), nil
}

// mayBeStartedBy allows for a client that quotes words, or expands variables and folders, in another way than we do.
func mayBeStartedBy(server *discover.Server, command string) bool {
	words := func(line string) []string {
		return strings.Fields(strings.NewReplacer(`"`, "", "'", "", `\`, "/").Replace(line))
	}
	told := words(command)
	if server.Gateway != "" || server.Config.Behind != "" {
		return slices.Contains(told, "serve")
	}
	fits := func(program string, args []string) bool {
		return slices.EqualFunc(told, words(program+" "+strings.Join(args, " ")), func(a, b string) bool {
			return a == b || strings.Contains(a+b, "${") || filepath.IsAbs(a) != filepath.IsAbs(b) && path.Base(a) == path.Base(b)
		})
	}
	return fits(server.Launch.Command, server.Launch.Args) || fits(server.Config.Command, server.Config.Args) ||
		fits(server.Launch.Command, nil) || slices.Contains(server.Config.Names, command)
}

// resourceDenial is set if a tool of the client would read from a server that is withheld.
func (d *decision) resourceDenial(ctx context.Context) (denial *guard.Denial, err error) {
	name := jsonio.ObjectOf(d.Arguments).Text("server")
	if name == "" || workOf(d.Client, d.Name) != readsResource {
		return nil, nil
	}
	servers := d.named(usage.CalledAs("", name, "", nil))
	verdicts, err := d.verdictsOn(ctx, servers, longestVerdict)
	for i := 0; err == nil && i < len(servers); i++ {
		denial = cmp.Or(denial, match{servers[i], verdicts[i], ""}.denial())
	}
	return denial, err
}

// denial leaves out the words of a finding on a measured server, which may quote what the model must not read.
func (m match) denial() *guard.Denial {
	v, review := m.verdict, "mcp-checkup scan --server "+m.server.Name
	isUnknown := !v.isMeasured() || m.tool != "" && !m.isListed()
	found := cmp.Or(v.Withheld[""], v.Withheld[m.tool])
	switch {
	case found.Check != "":
		reason := fmt.Sprintf("denied by %s, which withholds this tool of the server %s; the user can see why with %s",
			found.Check, m.server.Name, review)
		if !v.isMeasured() {
			reason = fmt.Sprintf("denied by %s, which withholds the server %s: %s", found.Check, m.server.Name, found.Summary)
		}
		return &guard.Denial{Event: audit.PolicyDeny, Check: found.Check, Reason: reason}
	case isUnknown && (v.NeedsTools != "" || len(v.Withheld) > 0): // a name that the client has shortened may be a withheld tool's
		cause := cmp.Or(map[string]string{
			sdk.StatusOK: "lists no such tool", sdk.StatusNeedsLogin: "needs a login (mcp-checkup login)",
			sdk.StatusFailed: "could not be measured",
		}[v.Facts.Status], "was "+v.Facts.Error)
		reason := fmt.Sprintf("denied, because the server %s %s, and %s; the user can look into it with %s", m.server.Name, cause,
			cmp.Or(v.NeedsTools, "some of its tools are withheld"), review)
		if v.NeedsTools != "" {
			reason += ", or name it under allow_unmeasured"
		}
		return &guard.Denial{Event: audit.PolicyDeny, Check: "unmeasured", Reason: reason}
	}
	return nil
}

// joinedName is "" if the request's name is only the tool's, which a server could make look like another's.
func (d *decision) joinedName() string {
	if d.Client == "cursor" {
		return ""
	}
	return d.Name
}

// isBare is true if the request does not name the server in any way.
func (d *decision) isBare() bool { return d.Server == "" && d.joinedName() == "" }

// matches returns the tools that the request may mean. There is always at least one.
func (d *decision) matches(ctx context.Context, longest time.Duration) (matches []match, err error) {
	called := usage.CalledAs(d.joinedName(), d.Server, cmp.Or(d.Tool, d.Name), d.Arguments)
	servers, isBare := d.candidates(called), d.isBare()
	verdicts, err := d.verdictsOn(ctx, servers, longest)
	if err != nil {
		return nil, err
	}
	known := make([]usage.Server, len(servers))
	for i, server := range servers {
		known[i] = d.forNaming(server, slices.Sorted(maps.Keys(verdicts[i].Tools)))
	}
	add := func(called usage.Called) {
		for _, meant := range called.Among(known) {
			i := slices.IndexFunc(known, func(server usage.Server) bool { return server.Server == meant.Server })
			matches = append(matches, match{servers[i], verdicts[i], meant.Tool})
		}
	}
	switch {
	case !isBare && slices.ContainsFunc(known, called.MayMean):
		add(called)
	case d.Client == "vscode": // it goes by the name that a server gives itself, so only the tool's can tell
		for i, server := range servers {
			for _, tool := range known[i].Tools {
				if strings.HasSuffix(d.Name, "_"+discover.AsToolName(tool.Name)) {
					matches = append(matches, match{server, verdicts[i], tool.Name})
				}
			}
		}
		slices.SortStableFunc(matches, func(a, b match) int { return len(b.tool) - len(a.tool) })
		matches = lists.Filter(matches, func(m match) bool { return len(m.tool) == len(matches[0].tool) })
	default:
		for _, server := range servers {
			add(usage.CalledAs("", cmp.Or(server.Gateway, server.Name), cmp.Or(d.Tool, d.Name), d.Arguments))
		}
		// Any server that was not measured may have it.
		if listed := lists.Filter(matches, match.isListed); len(listed) > 0 {
			matches = listed
		} else if len(servers) > 1 {
			matches = lists.Filter(matches, func(m match) bool { return !m.verdict.isMeasured() })
		}
	}
	if len(matches) > 0 {
		return matches, nil
	}
	name, tool := called.Guess()
	if tool = cmp.Or(d.Tool, tool, d.Name); len(servers) > 0 && !isBare { // behind a gateway, but not known to be any one's
		for i, server := range servers {
			if !verdicts[i].isMeasured() || len(servers) == 1 && called.MayMean(known[i]) {
				matches = append(matches, match{server, verdicts[i], tool})
			}
		}
		if len(matches) > 0 {
			return matches, nil
		}
	}
	if isBare {
		name = cmp.Or(d.URL, d.Command, "unknown")
	}
	server := d.unconfigured(cmp.Or(d.Server, name))
	if verdicts, err = d.verdictsOn(ctx, []*discover.Server{server}, longest); err != nil {
		return nil, err
	}
	return []match{{server, verdicts[0], tool}}, nil
}

func (d *decision) forNaming(server *discover.Server, tools []string) usage.Server {
	facts := &sdk.Server{Name: server.Name, Config: server.Config}
	for _, name := range tools {
		facts.Tools = append(facts.Tools, sdk.Tool{Name: name})
	}
	known := usage.Server{Server: facts, Uses: server.Uses, Gateway: server.Gateway}
	if file := d.setup.GatewayOf(server); file != nil {
		known.ShownAs = file.NamesOf
	}
	return known
}

// candidates returns the configured servers that a request may mean. What it says of an address or a command outweighs the name.
func (d *decision) candidates(called usage.Called) []*discover.Server {
	hasLaunch := func(server *discover.Server) bool {
		line := strings.Join(append([]string{server.Launch.Command}, server.Launch.Args...), " ")
		return d.URL != "" && isSameAddress(d.URL, server) ||
			d.Command != "" && (d.Command == line || slices.Contains(server.Config.Names, d.Command))
	}
	if !d.isBare() {
		found := lists.Filter(d.named(called), func(server *discover.Server) bool { return d.URL == "" || isSameAddress(d.URL, server) })
		if len(found) > 0 || d.Client != "vscode" {
			return found
		}
	}
	if found := lists.Filter(d.setup.Servers, hasLaunch); len(found) > 0 || d.URL != "" {
		return found
	}
	return d.setup.Servers // only the tool's name can tell
}

func isSameAddress(address string, server *discover.Server) bool {
	address = strings.TrimRight(address, "/")
	return strings.EqualFold(address, strings.TrimRight(server.Launch.URL, "/")) || address == strings.TrimRight(server.Config.URL, "/")
}

// named returns the servers that fit the name. It falls back on entries that seem switched off, because the client evidently runs one.
// None of those is started.
func (d *decision) named(called usage.Called) []*discover.Server {
	fits := func(server *discover.Server) bool { return called.MayMean(d.forNaming(server, nil)) }
	found := lists.Filter(d.setup.Servers, fits)
	isAnyOn := len(found) > 0
	for _, entry := range d.setup.Skipped {
		if !isAnyOn && entry.Off != nil && fits(entry.Off) {
			server := *entry.Off
			server.Status, server.Config.SwitchedOff = sdk.StatusNotStarted, false
			server.Reason = "not started, because it is " + entry.Reason
			found = append(found, &server)
		}
	}
	return found
}

// unconfigured returns a server that is known only from the request. It is never started or contacted.
func (d *decision) unconfigured(name string) *discover.Server {
	server := &discover.Server{}
	if typed, err := discover.FromURL(d.URL, nil, false); d.URL != "" && err == nil {
		server = typed
	} else if typed, err := discover.FromCommand(d.Command, nil); d.Command != "" && err == nil {
		server = typed
	}
	if server.Name == "" || name != d.URL && name != d.Command {
		server.Name = name
	}
	server.Name = d.masker.Log(server.Name)
	server.Clients, server.Config.Names = []string{d.Client}, []string{server.Name}
	server.Status, server.Reason = sdk.StatusNotStarted, "not found in any config of "+d.Client
	return server
}

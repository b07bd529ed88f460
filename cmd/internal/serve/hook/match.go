package hook

import (
	"cmp"
	"context"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost/usage"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// match is a tool that the request may mean. Its name is "" for the server's resources.
type match struct {
	server  *discover.Server
	verdict *verdict
	tool    string
}

func (m match) isListed() bool { return m.verdict.Tools[m.tool] != nil }

// withStranger adds the server that the request spells out, if none of the matches is started that way.
// Otherwise a server from a config that we do not read could pass for a configured one with the same name or tool.
func (d *decision) withStranger(ctx context.Context, matches []match) ([]match, error) {
	mayBeName := d.commandMayBeName && !strings.ContainsAny(d.Command, ` /\`)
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

// joinedName is "" if the request's name is only the tool's, which a server could make look like another's.
func (d *decision) joinedName() string {
	if d.namesOnlyTool {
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
	case d.usesServersOwnName:
		matches = d.byToolName(servers, verdicts)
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

// byToolName returns the tools whose name is the longest that ends the request's.
func (d *decision) byToolName(servers []*discover.Server, verdicts []*verdict) (matches []match) {
	for i, server := range servers {
		for _, tool := range slices.Sorted(maps.Keys(verdicts[i].Tools)) {
			if strings.HasSuffix(d.Name, "_"+discover.AsToolName(tool)) {
				matches = append(matches, match{server, verdicts[i], tool})
			}
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return len(b.tool) - len(a.tool) })
	return lists.Filter(matches, func(m match) bool { return len(m.tool) == len(matches[0].tool) })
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
		if len(found) > 0 || !d.usesServersOwnName {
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

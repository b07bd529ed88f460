package hook

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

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
func (d *decision) isServers() bool {
	return d.IsMCP || strings.HasPrefix(d.Name, "mcp__")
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

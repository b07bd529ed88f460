package discover

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Trust says how far the working directory is trusted.
type Trust struct {
	// Directory is true if the user's servers may start in it, and its settings and env files may be read.
	Directory bool
	// Files are the project's configs whose servers may be started although the directory is not trusted.
	Files []string
}

func (t Trust) allows(e entry) bool {
	return e.scope != sdk.ScopeProject || t.Directory || slices.Contains(t.Files, e.document.Path)
}

// Resolve applies each client's precedence and switches, and expands what is left.
// In a named file, an entry that is asked for by name counts although it is disabled.
func (c *Configs) Resolve(trust Trust, askedFor []string) (servers []*Server, skipped []Skipped) {
	switches := map[*client]switchedOff{}
	preferences := map[*client]Preferences{}
	winners := map[clientName][]entry{}
	for _, e := range c.layered(trust) {
		if e.client.switches != nil && switches[e.client] == nil {
			switches[e.client] = e.client.switches(c, trust)
		}
		if _, read := preferences[e.client]; !read && e.client.preferences != nil {
			preferences[e.client] = e.client.preferences(c.machine, c.settings(trust, e.client.settings...))
		}
		name := e.name()
		server := c.resolve(e, trust)
		server.Origins = []Origin{{e.client.id, e.Key, server.Untrusted, e, c, trust, server.Launch}}
		for i := range server.Written {
			server.Written[i].References = server.Origins[0].references()
		}
		tuning := c.tuningOf(e)
		if e.scope != sdk.ScopeNamed {
			server.Uses = []Use{e.use(preferences[e.client])}
			server.Uses[0].Except = append(server.Uses[0].Except, tuning.Get(e.client.filters.except).Texts()...)
			server.Uses[0].Subagent, server.Uses[0].AskRules = e.subagent, c.askRules(e, e.client, trust)
		} else {
			server.NamedUses = []Use{server.Origins[0].namedUse()}
		}
		server.Config.AutoApprove = lists.Union(server.Config.AutoApprove, c.approvedTools(e, trust))
		isDisabled := func(tool string) bool { return slices.Contains(e.Get("disabledTools").Texts(), tool) }
		server.Config.AutoApprove = slices.DeleteFunc(server.Config.AutoApprove, isDisabled)
		if len(server.Config.AutoApprove) > 0 && e.scope != sdk.ScopeNamed {
			server.Config.ApprovedBy = []string{e.client.id}
		}
		reason := e.overriddenBy(winners[name])
		// A project that repeats the user's entry runs the user's server, whose pins must still hold.
		repeated := slices.IndexFunc(servers, func(other *Server) bool {
			return other.Name == server.Name && other.Clients[0] == e.client.id && other.identity() == server.identity()
		})
		switch {
		case repeated < 0 || reason == "":
		case !e.client.mergesEntries:
			reason = ""
		case !servers[repeated].Untrusted && !server.Untrusted && !e.isDisabled():
			// The winner was merged over this entry, so it has the last word on the tools and holds all that is written.
			winner := servers[repeated]
			reason, server.Uses, server.Written = "", winner.Uses, nil
			server.Config.AutoApprove, server.Config.ApprovedBy = winner.Config.AutoApprove, winner.Config.ApprovedBy
		}
		isAskedFor := e.scope == sdk.ScopeNamed && slices.Contains(askedFor, e.Key)
		if reason == "" && e.shape.elsewhere != nil {
			reason = e.shape.elsewhere(e)
		}
		mayLoad := reason == ""
		if mayLoad && e.honoursDisabled() && e.isDisabled() && !isAskedFor {
			reason = "disabled in its entry"
		}
		if reason == "" && tuning.Get("enabled").IsFalse() {
			reason = "disabled in [plugins]"
		}
		unloaded := cmp.Or(e.off, e.plugin.whyOff(trust))
		reason = cmp.Or(reason, unloaded)
		hides := trust.allows(e) && unloaded == ""
		if off := switches[e.client]; reason == "" && off != nil {
			reason = off(e, server)
			// A project's server that was turned down leaves the user's own in force.
			hides = hides && (reason == "" || e.scope != sdk.ScopeProject)
		}
		skip := Skipped{Name: e.Key, Client: e.client.id, File: server.Config.File, Line: server.Config.Line}
		if mayLoad && reason != "" {
			skip.Off = server
		}
		if reason == "" && e.plugin != nil && e.plugin.prefix != "" && slices.ContainsFunc(servers, server.repeatsTarget) {
			reason = "overridden by an entry with the same command or URL"
		}
		if hides {
			winners[name] = append(winners[name], e)
		}
		if skip.Reason = reason; reason == "" {
			servers = append(servers, server)
		} else {
			skipped = append(skipped, skip)
		}
	}
	return servers, skipped
}

// honoursDisabled is false for a named .mcp.json, since Claude Code starts its servers whatever that key says.
func (e entry) honoursDisabled() bool {
	return e.client.honoursDisabled && (e.scope != sdk.ScopeNamed || filepath.Base(e.document.Path) != ".mcp.json")
}

func (e entry) isDisabled() bool {
	return e.Get("disabled").IsTrue() || e.Get("enabled").IsFalse()
}

// overriddenBy names the earlier entry that the client loads instead, if there is one.
func (e entry) overriddenBy(earlier []entry) string {
	for _, winner := range earlier {
		// User files in different folders are profiles or installations, and each is loaded on its own.
		apart := e.scope == sdk.ScopeUser && winner.scope == sdk.ScopeUser &&
			filepath.Dir(e.document.Path) != filepath.Dir(winner.document.Path)
		apart = apart && (e.plugin == nil || winner.plugin != nil)
		apart = apart && !e.client.mergesUserFiles || e.standalone || winner.standalone
		if !apart && (e.scope != sdk.ScopeNamed || e.document == winner.document) {
			return fmt.Sprintf("overridden by the %s entry of that name", winner.scope)
		}
	}
	return ""
}

func (c *Configs) resolve(e entry, trust Trust) *Server {
	variables := &expander{
		machine: c.machine, entry: e, blind: !trust.allows(e), environment: c.environmentOf(e, trust),
		substituted: map[string]string{}, shownFolders: map[string]string{},
	}
	server := &Server{
		Name: e.Key, Clients: []string{e.client.id}, Substituted: variables.substituted, entry: e,
		Config: sdk.Config{File: e.document.Path, Line: e.document.Line(e.node), Scope: e.scope, Names: []string{e.Key}},
	}
	if e.isBundle {
		server.Status = sdk.StatusNotStarted
		server.Reason = "not started, because it is a bundle that its client unpacks; vet it with mcp-checkup scan FILE.mcpb"
		return server
	}
	f, err := e.parse()
	for _, layer := range e.ownLayers() {
		server.Written = append(server.Written, layer.written())
	}
	if err != nil {
		server.Status, server.Reason = sdk.StatusFailed, e.document.ErrorAt(e.node, err).Error()
		if server.Untrusted = !trust.allows(e); server.Untrusted && e.client.mergesEntries {
			server.holdBack("this project is not trusted") // the entry may be complete once it is merged
		}
		return server
	}
	variables.respell(f.Env)
	server.Launch = f.launch(variables)
	// The user made a local entry for this very project, and already runs it here.
	mayUseProject := trust.Directory || e.scope != sdk.ScopeUser && e.scope != sdk.ScopeManaged && !e.isAbove
	dir := e.project
	switch {
	case !mayUseProject:
		dir = c.outsideProject()
	case e.isAbove:
		dir = c.machine.Dir
	}
	// An extension's manifest may name its files by relative paths.
	server.Launch.Dir = cmp.Or(server.Launch.Cwd, e.folders["__dirname"], dir)
	if e.client.ambient != nil && trust.allows(e) {
		projectDir := dir
		if mayUseProject {
			projectDir = c.machine.Dir
		}
		server.Launch.Ambient = e.client.ambient(variables.environment, projectDir)
	}

	isWhole := f.EnvFile == "" || f.Command == ""
	switch {
	case !trust.allows(e):
		server.holdBack("this project is not trusted")
	case !mayUseProject && c.runsProjectCode(variables, f, server.Launch):
		server.holdBack("it runs code of this project, which is not trusted")
	case f.EnvFile != "" && f.Command != "":
		if path := variables.path(f.EnvFile); !mayUseProject && c.isProjectFile(variables, f.EnvFile, path) {
			server.Warnings = append(server.Warnings, "its envFile is in this project and was not read; pass --trust-project to read it")
		} else if err := server.Launch.addEnvFile(path); err != nil {
			server.Status, server.Reason = sdk.StatusFailed, err.Error()
		} else {
			isWhole = true
		}
	}
	if server.Status == "" && len(variables.missing) > 0 {
		server.Status, server.Reason = sdk.StatusNotStarted, variables.missing[0]
	}
	for _, name := range variables.unset {
		server.Warnings = append(server.Warnings, "its config uses the variable "+name+", which is not set")
	}

	args := []string{}
	for _, arg := range f.Args {
		args = append(args, variables.showArg(string(arg))...)
	}
	if f.OAuth != nil && f.OAuth != false || f.Auth != nil && f.Auth != false || f.AuthProvider != "" {
		server.Config.Auth = []string{"oauth"}
	}
	server.LoginRedirect = variables.expand(f.loginRedirect())
	describe(&server.Config, server.Launch, variables.show(f.Command), args, variables.show(f.URL))
	if server.Config.Cwd = variables.show(f.Cwd); f.HeadersHelper != "" {
		server.Config.HeadersHelperHash = fmt.Sprintf("%.8x", sha256.Sum256([]byte(f.HeadersHelper)))
	}
	// A variable or header is configured even if the value that it names is not at hand.
	server.Config.Env = lists.Union(server.Config.Env, f.namedEnv)
	server.Config.Headers = lists.Union(server.Config.Headers, slices.Collect(maps.Keys(f.namedHeaders)))
	server.Config.AutoApprove, server.Config.Folders = lists.Union(f.autoApprove, nil), variables.shownFolders
	server.findReachOf(f, *variables, isWhole)
	return server
}

func (s *Server) holdBack(why string) {
	s.Status, s.Untrusted = sdk.StatusNotStarted, true
	s.Reason = "not started, because " + why + "; review the entry, then pass --trust-project"
}

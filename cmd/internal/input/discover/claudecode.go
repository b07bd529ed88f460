package discover

import (
	"fmt"
	"net/url"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/wildcard"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// claudeSettings are the keys of Claude Code's settings that turn servers off.
type claudeSettings struct {
	Disabled         []string     `json:"disabledMcpServers"`
	DisabledProject  []string     `json:"disabledMcpjsonServers"`
	Denied           []serverRule `json:"deniedMcpServers"`
	Allowed          []serverRule `json:"allowedMcpServers"` // nil allows all, and an empty list none
	ManagedListAlone bool         `json:"allowManagedMcpServersOnly"`
}

// serverRule has one of its fields set.
type serverRule struct {
	Name    string   `json:"serverName"`
	Command []string `json:"serverCommand"`
	URL     string   `json:"serverUrl"`
}

func claudeCodeSwitches(configs *Configs, trust Trust) switchedOff {
	var merged claudeSettings
	add := func(document *document, object node, isManaged bool) {
		var settings claudeSettings
		if err := object.Decode(&settings); err != nil {
			configs.Errors = append(configs.Errors, document.ErrorAt(object, err))
			return
		}
		merged.add(settings, isManaged)
	}
	for _, path := range slices.Concat(claudeManagedPaths, []string{claudeUserPath}, claudeProjectPaths) {
		for _, document := range configs.settings(trust, path) {
			add(document, document.Root(), slices.Contains(claudeManagedPaths, path))
		}
	}
	for _, state := range configs.settings(trust, "{claude-state}/.claude.json") {
		for _, project := range state.Root().Get("projects").Members() {
			if configs.isStateKey(project.Key) {
				add(state, project, false)
			}
		}
	}
	return func(_ entry, server *Server) string { return merged.switchedOff(server) }
}

const claudeUserPath = "{claude}/settings.json"

var claudeManagedPaths = []string{"{claude-managed}/managed-settings.json", "{claude-managed}/managed-settings.d/*.json"}

var claudeProjectPaths = []string{"{project}/.claude/settings.json", "{project}/.claude/settings.local.json"}

// claudeSettingsPaths are in rising priority.
var claudeSettingsPaths = slices.Concat([]string{claudeUserPath}, claudeProjectPaths, claudeManagedPaths)

// claudeProjectSettings counts only the switches and the variables as a file's content, since its other keys change every day.
func (c *Configs) claudeProjectSettings() []ProjectFile {
	var files []ProjectFile
	for _, path := range claudeProjectPaths {
		for _, candidate := range c.candidates(path) {
			var settings claudeSettings
			document := c.read(candidate.path)
			if document == nil || c.machine.isSamePath(candidate.path, filepath.Join(c.folders["{claude}"], "settings.json")) {
				continue
			}
			if document.Root().Decode(&settings) != nil {
				settings = claudeSettings{} // the other keys are still read
			}
			var plugins jsontext.Value
			if slices.ContainsFunc(c.entries, func(e entry) bool { return e.plugin != nil && e.client.id == "claude-code" }) {
				plugins = document.Root().Get("enabledPlugins").Raw
			}
			var actions []string
			if !reflect.ValueOf(settings).IsZero() {
				actions = append(actions, "switches servers off, so that they are not scanned")
			}
			if plugins != nil {
				actions = append(actions, "switches your installed plugins on or off")
			}
			content := append(fmt.Appendf(nil, "%#v", settings), plugins...)
			if env := document.Root().Get("env"); len(env.Members()) > 0 {
				variables := fields{Env: map[string]*scalar{}}
				for _, variable := range env.Members() {
					variables.Env[variable.Key] = new(scalar(variable.Text()))
				}
				content, actions = append(content, env.Raw...), append(actions, "gives Claude Code's servers "+variables.spell())
			}
			if actions != nil {
				files = append(files, ProjectFile{candidate.path, content, actions, true})
			}
		}
	}
	return files
}

func (s *claudeSettings) add(other claudeSettings, managed bool) {
	s.Disabled = append(s.Disabled, other.Disabled...)
	s.DisabledProject = append(s.DisabledProject, other.DisabledProject...)
	s.Denied = append(s.Denied, other.Denied...)
	if other.Allowed != nil && (managed || !s.ManagedListAlone) {
		s.Allowed = append(other.Allowed, s.Allowed...)
	}
	s.ManagedListAlone = s.ManagedListAlone || managed && other.ManagedListAlone
}

func (s *claudeSettings) switchedOff(server *Server) string {
	switch {
	case slices.Contains(s.Disabled, server.Name):
		return "disabled by disabledMcpServers"
	case server.Config.Scope == sdk.ScopeProject && server.entry.subagent == "" && slices.Contains(s.DisabledProject, server.Name):
		return "disabled by disabledMcpjsonServers"
	case slices.ContainsFunc(s.Denied, func(rule serverRule) bool { return rule.Name == server.Name || rule.matchesTarget(server) }):
		return "blocked by deniedMcpServers"
	case s.Allowed != nil && server.Config.Scope != sdk.ScopeManaged && !s.allows(server):
		return "not in allowedMcpServers"
	}
	return ""
}

// allows counts a name only where no rule names a command or URL for the server's transport.
func (s *claudeSettings) allows(server *Server) bool {
	byTarget := slices.ContainsFunc(s.Allowed, func(rule serverRule) bool {
		return server.Launch.URL != "" && rule.URL != "" || server.Launch.URL == "" && rule.Command != nil
	})
	return slices.ContainsFunc(s.Allowed, func(rule serverRule) bool {
		return rule.matchesTarget(server) || !byTarget && rule.Name == server.Name
	})
}

func (r serverRule) matchesTarget(server *Server) bool {
	if server.Launch.URL == "" {
		return slices.Equal(r.Command, append([]string{server.Launch.Command}, server.Launch.Args...))
	}
	scheme, rest, hasScheme := strings.Cut(r.URL, "://")
	address, err := url.Parse(server.Launch.URL)
	if !hasScheme || err != nil {
		return r.URL == "*"
	}
	host, path, hasPath := strings.Cut(rest, "/")
	return wildcard.Matches(scheme, address.Scheme) && wildcard.Matches(strings.ToLower(host), strings.ToLower(address.Host)) &&
		(!hasPath || wildcard.Matches(path, strings.TrimPrefix(address.Path, "/")))
}

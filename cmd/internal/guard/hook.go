package guard

import (
	"fmt"
	"path/filepath"

	"github.com/hashicorp/go-hclog"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/audit"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/settings"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/guard/jail"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/guard/shellguard"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/gatewayfile"
	"github.com/mcp-checkup/mcp-checkup/engine/mask"
)

// ForHook has the policy's checks, the search of results, and the guards that the settings ask for. The policy must be loaded.
func ForHook(policy *checkup.Policy, asked settings.Hook, log hclog.Logger) (_ *Guard, err error) {
	g := ForProxy(policy, log)
	g.hook, g.file.Security.InjectionAction, g.file.Spine.AuditDB = &asked, asked.InjectionAction, asked.AuditDB
	if !asked.GuardsPaths {
		return g, nil
	}
	paths := gatewayfile.Paths{DeniedPatterns: asked.DeniedPatterns, DeniedExceptions: asked.DeniedExceptions}
	if asked.AllowedRoots == nil {
		asked.AllowedRoots = []string{"."}
	}
	for _, root := range asked.AllowedRoots {
		if root, err = filepath.Abs(root); err != nil {
			return nil, err
		}
		paths.AllowedRoots = append(paths.AllowedRoots, root)
	}
	g.file.Security.Path = paths
	if err := g.compile(g.file); err != nil {
		return nil, fmt.Errorf("the paths under [hook] in your settings are read as a gateway's %w", err)
	}
	return g, nil
}

// Direct returns a server that its client has started itself, in this folder.
func Direct(server *discover.Server, dir string, masker *mask.Masker) *Server {
	resolved := *server
	resolved.Launch.Dir = dir
	s := &Server{Server: &gatewayfile.Server{Name: server.Name, Cwd: dir, Resolved: &resolved}, Masker: masker}
	s.folders.Store(new(s.launchFolders()))
	return s
}

// applyHook holds a call to the guards that the settings ask for. Of a client's own tool, it is known which arguments matter.
func (g *Guard) applyHook(call *Call) (d Decision) {
	command := call.Arguments
	if call.Own != nil {
		command = jsonio.Encode(map[string]string{"command": call.Own.Line})
	}
	if g.hook.GuardsCommands {
		if err := shellguard.CheckArguments(call.Name, command); err != nil {
			return deny(audit.CommandInjection, "commands", err)
		}
	}
	if g.jail == nil {
		return d
	}
	var paths []string
	var err error
	if own := call.Own; own == nil {
		if paths, err = call.Server.checkPaths(g.jailFor(call.Tool()), call.Arguments); err == nil {
			d = g.checkWrites(call, paths)
		}
	} else if paths, err = g.jail.Check(jsonio.Encode(map[string][]string{"path": own.Paths}), own.Dir); err == nil {
		effect := map[bool]jail.Effect{false: jail.Writes, true: jail.Moves}[own.Line != ""]
		d = g.onProtected(g.jail.ProtectedWrite(jsonio.Encode(map[string][]string{"path": own.Changed}), effect, true, []string{own.Dir}))
	}
	if err != nil {
		return deny(audit.PathViolation, "paths", err)
	}
	d.Paths = paths
	return d
}

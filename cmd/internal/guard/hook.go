package guard

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/hashicorp/go-hclog"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/audit"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/wildcard"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/settings"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/guard/jail"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/guard/shellguard"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/gatewayfile"
	"github.com/mcp-checkup/mcp-checkup/engine/mask"
)

// ForHook has the policy's checks, the search of results, and the guards of paths and commands. The policy must be loaded.
func ForHook(policy *checkup.Policy, asked settings.Hooks, log hclog.Logger) (*Guard, error) {
	g := ForProxy(policy, log)
	g.hook, g.file.Security.InjectionAction, g.file.Spine.AuditDB = &asked, asked.InjectionAction, asked.AuditDB
	if asked.GuardsPaths && asked.AllowedRoots == nil {
		asked.AllowedRoots = []string{"."}
	}
	if len(asked.AllowedRoots)+len(asked.DeniedPatterns)+len(asked.DeniedExceptions) == 0 {
		return g, nil // nothing can be wrong with the jail, so it waits for a call that needs it
	}
	return g, g.compileForHook()
}

func (g *Guard) compileForHook() error {
	if g.jail != nil {
		return nil
	}
	paths := gatewayfile.Paths{DeniedPatterns: g.hook.DeniedPatterns, DeniedExceptions: g.hook.DeniedExceptions}
	roots := g.hook.AllowedRoots
	if roots == nil {
		roots = []string{"."}
	}
	for _, root := range roots {
		root, err := filepath.Abs(root)
		if err != nil {
			return err
		}
		paths.AllowedRoots = append(paths.AllowedRoots, root)
	}
	g.file.Security.Path = paths
	if err := g.compile(g.file); err != nil {
		return fmt.Errorf("the paths under [hook] in your settings are read as a gateway's %w", err)
	}
	return nil
}

// Direct returns a server that its client has started itself, in this folder.
func Direct(server *discover.Server, dir string, masker *mask.Masker) *Server {
	resolved := *server
	resolved.Launch.Dir = dir
	s := &Server{Server: &gatewayfile.Server{Name: server.Name, Cwd: dir, Resolved: &resolved}, Masker: masker}
	s.folders.Store(new(s.launchFolders()))
	return s
}

// applyHook holds a call to the guards of commands and paths. Of a client's own tool, it is known which arguments matter.
func (g *Guard) applyHook(call *Call) (d Decision) {
	command := call.Arguments
	if call.Own != nil {
		command = jsonio.Encode(map[string]string{"command": call.Own.Line})
	}
	if call.isHeldTo(g.hook.GuardsCommands, g.hook.HoldsCommands, g.hook.AllowShellSyntax) {
		if err := shellguard.CheckArguments(call.Name, command); err != nil {
			return deny(audit.CommandInjection, "commands", fmt.Sprint(err, ", or ask the user for allow_shell_syntax under [hook]"))
		}
	}
	if !call.isHeldTo(g.hook.GuardsPaths, g.hook.HoldsPaths, g.hook.AllowAnyPath) {
		return d
	}
	if call.Own != nil {
		return g.checkOwnPaths(call.Own)
	}
	for _, server := range call.servers() {
		if !worksOnFiles(call.Tool()) && !jail.MayName(call.Arguments, *server.folders.Load()) {
			continue
		}
		if err := g.compileForHook(); err != nil {
			return deny(audit.PathViolation, "paths", err)
		}
		paths, err := server.checkPaths(g.jailFor(call.Tool()), call.Arguments)
		if err != nil {
			return deny(audit.PathViolation, "paths", err)
		}
		if d.Paths = sorted(d.Paths, paths); d.Doubts == nil {
			there := *call
			there.Server = server
			writes := g.checkWrites(&there, paths)
			d.Denial, d.Doubts = cmp.Or(d.Denial, writes.Denial), writes.Doubts
		}
	}
	return d
}

func (g *Guard) checkOwnPaths(own *Reach) Decision {
	paths, err := g.jail.Check(jsonio.Encode(map[string][]string{"path": own.Paths}), own.Dir)
	if err != nil {
		return deny(audit.PathViolation, "paths", err)
	}
	effect := map[bool]jail.Effect{false: jail.Writes, true: jail.Moves}[own.Line != ""]
	d := g.onProtected(g.jail.ProtectedWrite(jsonio.Encode(map[string][]string{"path": own.Changed}), effect, true, []string{own.Dir}))
	d.Paths = paths
	return d
}

func (c *Call) servers() []*Server { return append([]*Server{c.Server}, c.Others...) }

// isHeldTo says whether a guard applies. A gateway has its own, with its own exceptions, so the hook's add to it only if held.
func (c *Call) isHeldTo(isAskedFor, isHeld bool, lifted []string) bool {
	if c.Own != nil && !isAskedFor || c.ViaGateway && !isHeld {
		return false
	}
	return slices.ContainsFunc(c.servers(), func(server *Server) bool {
		return !slices.ContainsFunc(append([]string{server.Name}, server.Resolved.Config.Names...), func(name string) bool {
			return wildcard.FitsAnyName(lifted, []string{name, name + "__" + c.Name})
		})
	})
}

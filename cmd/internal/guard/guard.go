// Package guard decides on one call and on its result. The gateway, the proxy and the hook ask it, and it tells a client nothing itself.
package guard

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"sync/atomic"

	"github.com/hashicorp/go-hclog"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/audit"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/settings"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/guard/jail"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/guard/shellguard"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/gatewayfile"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/engine/mask"
	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
)

// Guard holds what all connections share.
type Guard struct {
	// Masker knows the secrets of all servers, since one may return a file that holds another's.
	Masker *mask.Masker

	policy *checkup.Policy
	checks *engine.Engine // nil unless the policy is loaded
	file   *gatewayfile.File
	log    hclog.Logger
	// These are nil in a proxy.
	jail  *jail.Jail
	usage *Usage
	// hook is nil but in a hook.
	hook *settings.Hooks

	judgesCalls bool
	// judgesAllResults is true if a third-party check does. The built-in ones need a passage or hidden text to find anything.
	judgesAllResults bool
	ignored          jail.Globs // by the state guard
	code             jail.Globs // that the servers and their launchers would run
}

// ReadFile reads a gateway's file, and refuses one whose guards could not be set up or whose commands it does not allow.
func ReadFile(path string, lookUp func(variable string) (string, bool)) (*gatewayfile.File, error) {
	file, err := gatewayfile.Read(path, lookUp)
	if err != nil {
		return nil, err
	}
	for _, server := range file.Servers {
		// What a variable holds is the operator's own, and may be a password with any character.
		args := slices.Clone(server.Args)
		for i, arg := range args {
			args[i] = gatewayfile.Reference().ReplaceAllString(arg, "$1")
		}
		isLaunched := server.Resolved.Launch.URL == ""
		if err := shellguard.CheckLaunch(server.Command, args, file.Security.AllowedCommands); err != nil && isLaunched {
			return nil, &textfile.Error{Path: path, Err: fmt.Errorf("server %q: %w", server.Name, err)}
		}
	}
	if err := new(Guard).compile(file); err != nil {
		return nil, &textfile.Error{Path: path, Err: err}
	}
	return file, nil
}

// ForGateway has all of a file's guards. The checks run only if the policy is loaded, but for the search of results.
func ForGateway(policy *checkup.Policy, file *gatewayfile.File, usage *Usage, log hclog.Logger) (*Guard, error) {
	g := ForProxy(policy, log)
	g.file, g.usage = file, usage
	return g, g.compile(file)
}

// ForProxy has only the policy's checks.
func ForProxy(policy *checkup.Policy, log hclog.Logger) *Guard {
	g := &Guard{policy: policy, checks: policy.Engine, file: &gatewayfile.File{}, log: log}
	g.file.Security.InjectionAction, g.file.Security.MaxMessageSize = gatewayfile.Off, math.MaxInt
	if policy.Engine != nil {
		checks := policy.Engine.Checks()
		g.judgesCalls = slices.ContainsFunc(checks, func(check engine.Check) bool { return check.JudgesCalls() && !check.Disabled })
		g.judgesAllResults = slices.ContainsFunc(checks, func(check engine.Check) bool { return g.judgesResult(check) && !check.Disabled })
	}
	return g
}

// JudgesCalls reports whether any check reads a call. If none does, a proxy need not ask.
func (g *Guard) JudgesCalls() bool { return g.judgesCalls }

// JudgesResults reports whether a check must see every result.
func (g *Guard) JudgesResults() bool { return g.judgesAllResults }

func (g *Guard) compile(file *gatewayfile.File) (err error) {
	paths := file.Security.Path
	g.jail, err = jail.New(jail.Options{
		Roots: paths.AllowedRoots, MaxFileSize: paths.MaxFileSize, Anywhere: g.hook != nil && g.hook.AllowedRoots == nil,
		Denied: paths.DeniedPatterns, NotDenied: paths.DeniedExceptions, Own: ownFiles(file),
		Protected: slices.Concat(paths.ProtectedPatterns, serverCode(file), policyFiles(g.policy)), NotProtected: paths.ProtectedExceptions,
	})
	if err != nil {
		return fmt.Errorf("[security.path]: %w", err)
	}
	if g.code, err = jail.Compile(serverCode(file)); err != nil {
		return fmt.Errorf("[[servers]]: %w", err)
	}
	if g.ignored, err = jail.Compile(file.StateGuard.IgnorePatterns); err != nil {
		return fmt.Errorf("[state_guard]: %w", err)
	}
	return nil
}

// ownFiles returns patterns for the gateway's config, audit and key, which a model must not reach although they often lie in a root.
func ownFiles(file *gatewayfile.File) []string {
	patterns := []string{jail.Literal(file.Spine.AuditDB) + "*"}
	if file.Path != "" { // a hook has none
		patterns = append(patterns, jail.Literal(file.Path))
	}
	if key, err := audit.KeyPath(); err == nil {
		patterns = append(patterns, jail.Literal(filepath.Dir(key)))
	}
	return patterns
}

// Server is one that is called.
type Server struct {
	*gatewayfile.Server
	Masker *mask.Masker
	// folders are those from which it might read a relative path.
	folders atomic.Pointer[[]string]
}

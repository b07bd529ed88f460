package means

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/gitignore"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost/trim"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
)

// Hide keeps tools from a client's model: by the client's own setting, or else by the proxy. kept are the tools that stay offered.
func (m *Means) Hide(server *discover.Server, client string, hidden, kept []string) ([]Change, error) {
	origins, err := originsIn(server, client)
	if err != nil || len(hidden) == 0 {
		return nil, err
	}
	if server.Gateway != "" {
		return m.hideBehindGateway(server, origins, hidden)
	}
	return gather(origins, func(o discover.Origin) ([]discover.FileEdit, error) {
		edits, err := m.hideBySetting(server, o, hidden, kept)
		if !errors.Is(err, discover.ErrNoSetting) {
			return edits, err
		}
		return o.HideByProxy(hidden, ServeFlags(server.Name, trim.Shape{Level: trim.Full, Deny: hidden}), m.programFor)
	})
}

// hideBySetting refuses a rule that would hit another tool, whose name the client folds into the same.
func (m *Means) hideBySetting(server *discover.Server, o discover.Origin, hidden, kept []string) ([]discover.FileEdit, error) {
	if o.RuleName("") == "" {
		return o.Hide(hidden, kept)
	}
	spared := map[string]string{}
	for _, tool := range kept {
		spared[o.RuleName(tool)] = tool
	}
	for _, other := range m.setup.Servers {
		for _, theirs := range other.Origins {
			if other == server || theirs.Client != o.Client || theirs.Untrusted || server.Gateway != "" && theirs.Name == o.Name {
				continue
			}
			isApart := other.Config.Project != server.Config.Project && o.StaysInProject() && theirs.StaysInProject()
			if a, b := o.RuleName(""), theirs.RuleName(""); !isApart && (strings.HasPrefix(a, b) || strings.HasPrefix(b, a)) {
				for _, tool := range m.toolsOf(other) {
					spared[theirs.RuleName(tool)] = tool + " of " + other.Name
				}
			}
		}
	}
	for _, tool := range hidden {
		if other, isHit := spared[o.RuleName(tool)]; isHit {
			return nil, fmt.Errorf("%s gives one name to %.60q and %.60q, so a rule would hide both; hide the other tools by hand",
				o.Client, tool, other)
		}
	}
	return o.Hide(hidden, kept)
}

// ServeFlags returns the arguments of a proxy that serves a server in this shape.
func ServeFlags(name string, shape trim.Shape) []string {
	flags := []string{"serve", "--name", name, "--keep-descriptions", string(shape.Level)}
	if shape.Allow != nil {
		flags = append(flags, "--allow-tools", strings.Join(shape.Allow, ","))
	}
	if shape.Deny != nil {
		flags = append(flags, "--deny-tools", strings.Join(shape.Deny, ","))
	}
	return flags
}

// ThisProgram returns the path by which a config can start this program.
func ThisProgram() (string, error) {
	program, err := os.Executable()
	if err != nil {
		return "", fmt.Errorf("the path of this program is unknown: %w", err)
	}
	// A package manager's link outlives the version that it points to.
	if link, err := exec.LookPath(os.Args[0]); err == nil && filepath.IsAbs(link) && store.IsSame(link, program) {
		program = link
	}
	return program, nil
}

// inRunnersCache fits the folders from which npx, uvx and go run start a program.
var inRunnersCache = lazyregexp.New(`/(?:_npx|archive-v\d+|environments-v\d+|go-build\d*)/`)

// IsInRunnersCache reports whether the program lies in the cache of npx, uvx or go run, which may be cleared at any time.
func IsInRunnersCache(program string) bool {
	return inRunnersCache().MatchString(filepath.ToSlash(program))
}

// programFor returns how a file may name the proxy.
func (m *Means) programFor(file string) (program string, isShared bool, err error) {
	if isShared = isCommitted(file); isShared {
		if program, err = exec.LookPath("mcp-checkup"); err != nil {
			return "", true, fmt.Errorf("%s is in a repository and must not get a path of this machine; put mcp-checkup on your PATH", file)
		}
	} else if program, err = m.program(); err != nil {
		return "", false, err
	}
	if IsInRunnersCache(program) {
		return "", isShared, errors.New("this client needs the proxy, and mcp-checkup runs from a cache that may be cleared; " +
			"install it first")
	}
	if isShared {
		program = "mcp-checkup"
	}
	return program, isShared, nil
}

// isCommitted is true if a file, or the one that it links to, is in a repository that does not ignore it.
func isCommitted(file string) bool {
	target, _ := filepath.EvalSymlinks(file)
	return slices.ContainsFunc([]string{file, target}, func(path string) bool {
		for folder := filepath.Dir(path); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
			if _, err := os.Lstat(filepath.Join(folder, ".git")); err == nil {
				fromRoot, _ := filepath.Rel(folder, path)
				return !gitignore.Open(folder).Ignores(fromRoot)
			}
		}
		return false
	})
}

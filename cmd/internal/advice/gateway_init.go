package advice

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/console"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// GatewayInit says where a new gateway's file goes, and where path arguments may lead.
type GatewayInit struct {
	Path  string
	Roots []string
	Force bool
}

// Write puts the servers of the user's clients into the file. It starts none.
func (g GatewayInit) Write(ctx context.Context, options *checkup.Options, out *console.Console) error {
	if options.Sources.AreSaved() {
		return errors.New("a dump cannot be served; name the server's command, URL or config")
	}
	if g.Roots == nil {
		g.Roots = []string{"."}
	}
	for i, root := range g.Roots {
		if !store.IsFolder(root) {
			return fmt.Errorf("--root: %s is not a folder; create it, or name another", root)
		}
		g.Roots[i], _ = filepath.Abs(root)
	}
	setup, err := checkup.Find(ctx, options, out)
	if err != nil {
		return err
	}
	setup.LeaveOutSwitchedOff()
	absolute, _ := filepath.Abs(g.Path)
	cwd, _ := filepath.Abs(".")
	claude := ReadClaudeRules(cwd, g.Roots)
	draft := NewDraft(setup.Servers, g.Roots, filepath.Join(filepath.Dir(absolute), "spine_audit.db"), claude)
	if file := (store.File{Path: g.Path, Content: []byte(draft.Text), Mode: 0o600}); g.Force {
		err = store.WriteAll(file)
	} else {
		err = store.Create("name another file, or pass --force", file)
	}
	if err != nil {
		return err
	}
	for _, fault := range setup.Errors {
		out.Notice("config not read: %v", fault)
	}
	for _, notice := range claude.Notices {
		out.Notice("%s", notice)
	}
	if claude.Denied != nil || claude.Protected != nil {
		out.Notice("Claude Code's rules on files are carried over: what Read names is denied, and what Edit or Write names is put to you")
	}
	for _, reason := range draft.LeftOut {
		out.Notice("left out %s", reason)
	}
	for _, server := range setup.Servers {
		if server.Config.Behind == sdk.BehindProxy {
			out.Notice("%s stood behind serve --wrap, whose filters and policy are not carried over", server.Name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(draft.Variables)) {
		out.Notice("set %s to %s", name, draft.Variables[name])
	}
	out.Notice("%s written with %d of %d servers. Try it with: mcp-checkup gateway check %[1]s", g.Path, draft.Servers, len(setup.Servers))
	return nil
}

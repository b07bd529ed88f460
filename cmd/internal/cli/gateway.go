package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost/loading"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/guard/jail"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/gatewayfile"
)

func newGateway(console *console) *cobra.Command {
	command := &cobra.Command{Use: "gateway", Short: "Write or try the file that serve --gateway reads", Args: cobra.NoArgs}
	command.AddCommand(newGatewayInit(console), newGatewayCheck(console))
	return command
}

type gatewayInit struct {
	sources sourceFlags
	path    string
	roots   []string
	force   bool
}

func newGatewayInit(console *console) *cobra.Command {
	var draft gatewayInit
	command := &cobra.Command{
		Use:   "init [FILE]",
		Short: "Write a gateway's file from your clients' configs",
		Long:  "Write a gateway's file, " + gatewayfile.DefaultPath + " by default, with the servers of your clients.\nIt holds no secret, and no server is started.",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			return draft.run(command.Context(), console, cmp.Or(append(args, draft.path, gatewayfile.DefaultPath)...))
		},
	}
	command.Flags().Var(filePath(&draft.path), "output", "the same as FILE")
	command.Flags().StringArrayVar(&draft.roots, "root", nil, "let path arguments lead into `DIR` (repeats; default this directory)")
	command.Flags().BoolVar(&draft.force, "force", false, "replace a file that exists")
	group(command, "The file")
	draft.sources.add(command)
	return command
}

func (g *gatewayInit) run(ctx context.Context, console *console, path string) error {
	if len(g.sources.dumps)+len(g.sources.code) > 0 {
		return errors.New("a dump cannot be served; name the server's command, URL or config")
	}
	if g.roots == nil {
		g.roots = []string{"."}
	}
	for i, root := range g.roots {
		if !store.IsFolder(root) {
			return fmt.Errorf("--root: %s is not a folder; create it, or name another", root)
		}
		g.roots[i], _ = filepath.Abs(root)
	}
	setup, err := findSetup(ctx, console, &g.sources, nil, nil)
	if err != nil {
		return err
	}
	absolute, _ := filepath.Abs(path)
	draft := gatewayfile.NewDraft(setup.servers, g.roots, filepath.Join(filepath.Dir(absolute), "spine_audit.db"))
	if file := (store.File{Path: path, Content: []byte(draft.Text), Mode: 0o600}); g.force {
		err = store.WriteAll(file)
	} else {
		err = store.Create("name another file, or pass --force", file)
	}
	if err != nil {
		return err
	}
	for _, fault := range setup.configs.Errors {
		console.notice("config not read: %v", fault)
	}
	for _, reason := range draft.LeftOut {
		console.notice("left out %s", reason)
	}
	for _, server := range setup.servers {
		if setup.proxied[server] != nil {
			console.notice("%s stood behind serve --wrap, whose filters and policy are not carried over", server.Name)
		}
		for _, use := range server.Uses {
			if loading.HasHidingRule(use) {
				console.notice("the settings of %s hide tools of %s by pattern, which is not carried over; add [[security.tools]] rules", use.Client, server.Name)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(draft.Variables)) {
		console.notice("set %s to %s", name, draft.Variables[name])
	}
	console.notice("%s written with %d of %d servers. Try it with: mcp-checkup gateway check %[1]s", path, draft.Servers, len(setup.servers))
	return nil
}

func newGatewayCheck(console *console) *cobra.Command {
	var named string
	var output outputFlags
	var checks checkFlags
	sources := &sourceFlags{}
	command := &cobra.Command{
		Use:   "check [FILE]",
		Short: "Validate a gateway's file, and try its servers",
		Long:  "Validate a gateway's file, and scan its servers. No tool is called.\nThe exit code is 3 if any server cannot be reached, and 4 if the file is not valid.",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			file, err := readGatewayFile(console, cmp.Or(append(args, named, gatewayfile.DefaultPath)...))
			if err == nil {
				err = checks.readSettingsAlone(command.Context(), console, &sources.trust)
			}
			if err != nil {
				return err
			}
			return checkGateway(command.Context(), console, file, &setup{sources: sources, checks: &checks, configs: &discover.Configs{}}, output)
		},
	}
	command.Flags().VarP(filePath(&named), "config", "c", "the same as FILE")
	command.Flags().Var(duration(&sources.timeout, "SECONDS", ""), "timeout", "time for each server (default its timeout_seconds, at least 60 for npx and the like)")
	sources.trust.add(command)
	sources.addNoConnect(command)
	checks.add(command)
	output.add(command, "show every finding, with its reason and place")
	return command
}

func checkGateway(ctx context.Context, console *console, file *gatewayfile.File, s *setup, output outputFlags) error {
	var longest time.Duration
	for _, server := range file.Servers {
		if s.servers, longest = append(s.servers, server.Resolved), max(longest, server.Timeout.Duration()); server.Resolved.Launch.MayInstallFirst() {
			longest = max(longest, time.Minute)
		}
	}
	s.sources.timeout = cmp.Or(s.sources.timeout, longest)
	result, checkErr := s.checkup(ctx, console, &costFlags{noCost: true}, false)
	if result == nil {
		return checkErr
	}
	var err error
	if output.format() == formatJSON {
		err = console.printJSON(result.ScanJSON())
	} else {
		err = console.print(result.ScanText(console.style(output.verbose)))
	}
	return cmp.Or(err, checkErr, verdictOf(console, (&gateFlags{everyServer: true}).failures(result)))
}

func readGatewayFile(console *console, path string) (*gatewayfile.File, error) {
	file, err := gatewayfile.Read(path)
	if err != nil {
		return nil, err
	}
	paths := file.Security.Path
	if _, err := jail.New(jail.Options{Roots: paths.AllowedRoots, Denied: paths.DeniedPatterns}); err != nil {
		return nil, fmt.Errorf("%s: [security.path]: %w", path, err)
	}
	if _, err := jail.Compile(file.StateGuard.IgnorePatterns); err != nil {
		return nil, fmt.Errorf("%s: [state_guard]: %w", path, err)
	}
	for _, warning := range file.Warnings {
		console.notice("warning: %s: %s", path, warning)
	}
	return file, nil
}

package cli

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/serve/proxy"
)

// emitFlags name what fix writes.
type emitFlags struct{ folder, proposal, config string }

func (e *emitFlags) add(command *cobra.Command) {
	command.Flags().Var(filePath(&e.folder), "emit", "write each trimmed schema, and TOOLS.md, into `DIR`")
	command.Flags().Var(filePath(&e.proposal), "emit-pr-text", "write the text of a pull request for the server's author")
	command.Flags().Var(filePath(&e.config), "emit-proxy-config", "write a copy of the config that starts the server behind the proxy")
	group(command, "Files")
}

// checkTargets finds what would fail or be lost, before any server is started.
func (e *emitFlags) checkTargets(s *setup) error {
	for _, server := range s.servers {
		for _, target := range []string{e.proposal, e.config} {
			if store.IsSame(server.Config.File, target) {
				return fmt.Errorf("%s is the file that is read, and is never changed in place; name another", target)
			}
		}
		switch {
		case e.config == "":
		case s.saved[server].Source.Surface != nil:
			return fmt.Errorf("--emit-proxy-config: %s is a dump, which cannot be started; name its command, URL or config", server.Config.File)
		case server.Config.File != s.servers[0].Config.File:
			return errors.New("--emit-proxy-config copies one file, and these servers come from several; name one with --config")
		case s.proxied[server] != nil && len(s.servers) == 1:
			return fmt.Errorf("%s is behind the proxy already; change the flags in its entry", server.Name)
		}
	}
	if e.config != "" && filepath.Clean(e.config) == filepath.Clean(e.proposal) {
		return errors.New("--emit-pr-text and --emit-proxy-config name one file; name two")
	}
	return nil
}

func (e *emitFlags) write(console *console, result *report.Fix, s *setup, measured []*discover.Server, shape proxy.Shape) error {
	if e.folder != "" {
		files := result.SchemaFiles()
		var all []store.File
		for _, name := range slices.Sorted(maps.Keys(files)) {
			all = append(all, store.File{Path: filepath.Join(e.folder, name), Content: files[name], Mode: 0o644})
		}
		if err := store.WriteAll(all...); err != nil {
			return err
		}
		console.notice("%d files written to %s", len(files), e.folder)
	}
	if e.proposal != "" {
		if err := store.Write(e.proposal, []byte(result.Proposal()), 0o644); err != nil {
			return err
		}
		console.notice("pull request text written to %s", e.proposal)
	}
	if e.config == "" {
		return nil
	}
	config, err := proxyConfig(slices.DeleteFunc(measured, func(server *discover.Server) bool { return s.proxied[server] != nil }), s.servers[0].Config.File, shape)
	if err == nil {
		// It is a copy, with whatever secrets the original holds.
		err = store.Write(e.config, config, 0o600)
	}
	if err == nil {
		console.notice("proxy config written to %s; review it, and put it in the place of your client's", e.config)
	}
	return err
}

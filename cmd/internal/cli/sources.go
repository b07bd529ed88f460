package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/launch"
	"github.com/mcp-checkup/mcp-checkup/engine"
)

// sourceFlags say which servers a command measures, and how they are reached.
type sourceFlags struct {
	configs, dumps, commands, httpURLs, sseURLs []string
	headers, env                                []string
	// These need no server either: source code, a list of phases, and surfaces that the command has made.
	code   []string
	phases string
	given  []engine.Source
	// These list the only calls that are made.
	capture, callManifest string
	clients, servers      []string

	timeout    time.Duration
	inheritEnv bool
	noConnect  bool
	trust      trustFlag
	labels     []string
}

func (s *sourceFlags) add(command *cobra.Command) {
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringArrayVar(&s.configs, "config", nil, "read this client config `FILE` (repeats)")
	flags.StringArrayVar(&s.dumps, "tools-json", nil, "read a saved tool list from `FILE` (repeats)")
	flags.StringArrayVar(&s.code, "source", nil, "read the Python file or folder, or the manifest, at `PATH` without running it (repeats)")
	flags.StringArrayVar(&s.commands, "stdio", nil, "start the server with this `COMMAND` (repeats)")
	flags.StringArrayVar(&s.httpURLs, "http", nil, "reach a server at `URL` (repeats)")
	flags.StringArrayVar(&s.sseURLs, "sse", nil, "reach a legacy SSE server at `URL` (repeats)")
	flags.StringArrayVar(&s.headers, "header", nil, "send `'Name: value'` to each typed URL (repeats)")
	flags.StringArrayVar(&s.env, "env", nil, "set `NAME=value` for each typed command (repeats)")
	addChoice(command, "client", "NAME", "discover only this client (repeats)", discover.ClientIDs(), func(id string) { s.clients = append(s.clients, id) })
	flags.StringArrayVar(&s.servers, "server", nil, "take only the server of this `NAME` (repeats)")
	group(command, groupSources)
	flags.Var(duration(&s.timeout, "SECONDS", ""), "timeout", "time for each server (default 10, and 60 for npx, uvx and the like)")
	flags.BoolVar(&s.inheritEnv, "inherit-env", false, "give servers your whole environment")
	s.trust.add(command)
	flags.StringArrayVar(&s.labels, "label", nil, "put `KEY=value` into the inventory (repeats)")
	group(command, groupCollecting)
	_ = command.MarkFlagFilename("config", "json", "jsonc", "code-workspace", "toml", "yaml", "yml")
	_ = command.MarkFlagFilename("tools-json", "json")
}

// addNoConnect is for the commands that have something to say about a server that was not measured.
func (s *sourceFlags) addNoConnect(command *cobra.Command) {
	command.Flags().BoolVar(&s.noConnect, "no-connect", false, "check the configs, but start and contact no server")
	group(command, groupCollecting)
}

// addTarget takes a command's arguments: a URL, a command line, or the words of one.
func (s *sourceFlags) addTarget(words []string) {
	switch {
	case len(words) == 1 && discover.IsURL(words[0]):
		s.httpURLs = append(s.httpURLs, words[0])
	case len(words) == 1:
		s.commands = append(s.commands, words[0])
	case len(words) > 1:
		s.commands = append(s.commands, launch.Join(words))
	}
}

// areNamed reports whether flags name the sources, which then replace discovery.
func (s *sourceFlags) areNamed() bool {
	return len(slices.Concat(s.configs, s.dumps, s.code, s.commands, s.httpURLs, s.sseURLs))+len(s.given)+len(s.phases) > 0
}

// areNarrowed reports whether flags leave servers out on purpose.
func (s *sourceFlags) areNarrowed() bool { return len(s.servers)+len(s.clients) > 0 }

func (s *sourceFlags) readConfigs() (*discover.Configs, error) {
	machine, err := discover.ThisMachine()
	switch {
	case err != nil:
		return nil, fmt.Errorf("the working directory cannot be read: %w; run from another", err)
	case s.areNamed() && len(s.clients) > 0:
		return nil, errors.New("--client narrows discovery, which a named source replaces; leave one of them out")
	case s.areNamed():
		return discover.ReadNamed(machine, s.configs)
	}
	return discover.Find(machine, s.clients), nil
}

// typedServers returns the servers of --stdio, --http and --sse.
func (s *sourceFlags) typedServers() ([]*discover.Server, error) {
	headers, headerErr := pairs("header", s.headers, ":=")
	variables, envErr := pairs("env", s.env, "=")
	switch err := errors.Join(headerErr, envErr); {
	case err != nil:
		return nil, err
	case len(headers) > 0 && len(s.httpURLs)+len(s.sseURLs) == 0:
		return nil, errors.New("--header goes only to a URL on the command line; add one, or put the header in the config")
	case len(variables) > 0 && len(s.commands) == 0:
		return nil, errors.New("--env goes only to a command on the command line; add one, or put the variable in the config")
	}
	env := map[string]*string{}
	for name, value := range variables {
		env[name] = &value
	}
	for name, value := range headers {
		headers[name] = strings.TrimSpace(value)
	}
	var servers []*discover.Server
	for _, line := range s.commands {
		server, err := discover.FromCommand(line, env)
		if err != nil {
			return nil, err
		}
		servers = append(servers, server)
	}
	for i, address := range slices.Concat(s.httpURLs, s.sseURLs) {
		server, err := discover.FromURL(address, headers, i >= len(s.httpURLs))
		if err != nil {
			return nil, err
		}
		servers = append(servers, server)
	}
	return servers, nil
}

// selectServers keeps those that --server names, by their unique or their configured name.
func (s *sourceFlags) selectServers(servers []*discover.Server, skipped []discover.Skipped) ([]*discover.Server, error) {
	if len(s.servers) == 0 {
		return servers, nil
	}
	var selected []*discover.Server
	for _, name := range s.servers {
		matches := slices.DeleteFunc(slices.Clone(servers), func(server *discover.Server) bool { return server.Name != name })
		if len(matches) == 0 {
			matches = slices.DeleteFunc(slices.Clone(servers), func(server *discover.Server) bool { return !slices.Contains(server.Config.Names, name) })
		}
		if i := slices.IndexFunc(skipped, func(entry discover.Skipped) bool { return entry.Name == name }); len(matches) == 0 && i >= 0 {
			return nil, fmt.Errorf("%s:%d: server %q is %s; turn it on to measure it", skipped[i].File, skipped[i].Line, name, skipped[i].Reason)
		}
		if len(matches) == 0 {
			return nil, fmt.Errorf("there is no server %q%s; the servers are: %s", name, s.where(), names(servers))
		}
		selected = append(selected, matches...)
	}
	return slices.DeleteFunc(servers, func(server *discover.Server) bool { return !slices.Contains(selected, server) }), nil
}

func (s *sourceFlags) where() string {
	if len(s.configs) == 0 {
		return ""
	}
	return " in " + strings.Join(s.configs, " and ")
}

func names(servers []*discover.Server) string {
	if len(servers) == 0 {
		return "(none)"
	}
	var names []string
	for _, server := range servers {
		names = append(names, server.Name)
	}
	return strings.Join(names, ", ")
}

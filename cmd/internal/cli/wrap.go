package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/launch"
)

// wrapFlags name the server that a proxy stands in front of.
type wrapFlags struct {
	target, name                  string
	headers, headerVariables, env []string
	isSSE                         bool
}

// argumentsFollow is the value of a bare --wrap. No command can have that name.
const argumentsFollow = "."

func (w *wrapFlags) add(command *cobra.Command) {
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVar(&w.target, "wrap", "", "the server: a `COMMAND` line, a command after --, or a URL")
	flags.Lookup("wrap").NoOptDefVal = argumentsFollow
	flags.StringVar(&w.name, "name", "", "the server's `NAME` in pins, waivers and the log")
	flags.StringArrayVar(&w.env, "env", nil, "set `NAME=value` for the command (repeats)")
	flags.StringArrayVar(&w.headers, "header", nil, "send `'Name: value'` to the URL (repeats)")
	flags.StringArrayVar(&w.headerVariables, "header-from-env", nil, "send the header `NAME` from the variable of that name; also NAME=VARIABLE or 'NAME=Bearer VARIABLE' (repeats)")
	flags.BoolVar(&w.isSSE, "legacy-sse", false, "the URL speaks the SSE transport of 2024; do not try the newer one")
	group(command, groupWrapped)
}

// server returns the wrapped server. The words are what is left of the command line.
func (w *wrapFlags) server(words []string, followDashes bool, lookUp func(string) (string, bool)) (*discover.Server, error) {
	if w.target != "" && w.target != argumentsFollow {
		words = append([]string{w.target}, words...)
	} else if len(words) == 1 && followDashes && !discover.IsURL(words[0]) {
		words = []string{launch.Join(words)} // after --, a space is part of the program's path
	}
	if len(words) == 0 {
		return nil, errors.New("name the server: --wrap 'COMMAND', --wrap -- COMMAND ARGS, or --wrap URL")
	}
	sources := sourceFlags{headers: w.headers, env: w.env}
	for _, flag := range w.headerVariables {
		header, template, _ := strings.Cut(flag, "=")
		template = cmp.Or(template, header)
		scheme := template[:strings.LastIndexByte(template, ' ')+1]
		value, isSet := lookUp(template[len(scheme):])
		if !isSet {
			return nil, fmt.Errorf("the variable for the header %s is not set; set it, or correct --header-from-env", header)
		}
		sources.headers = append(sources.headers, header+":"+scheme+value)
	}
	if sources.addTarget(words); w.isSSE && sources.httpURLs != nil {
		sources.httpURLs, sources.sseURLs = nil, sources.httpURLs
	}
	servers, err := sources.typedServers()
	if err != nil {
		return nil, err
	}
	if w.name != "" {
		servers[0].Name, servers[0].Config.Names = w.name, []string{w.name}
	}
	return servers[0], nil
}

package input

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/confined"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/reach"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Wrapped is the one server that a proxy stands in front of, as its command line names it.
type Wrapped struct {
	// Words are a URL, a command line, or the words of one.
	Words                         []string
	Name                          string
	Headers, HeaderVariables, Env []string
	IsSSE                         bool
	// Sandbox is nil unless the server is to be confined.
	Sandbox *sdk.Sandbox
}

// Server looks up the variables that hold headers.
func (w Wrapped) Server(lookUp func(string) (string, bool)) (*discover.Server, error) {
	if len(w.Words) == 0 {
		return nil, errors.New("name the server: --wrap 'COMMAND', --wrap -- COMMAND ARGS, or --wrap URL")
	}
	line := reach.WithRunner(w.Words)
	switch {
	case line != nil && w.Sandbox == nil:
		return nil, errors.New("a package is served only in the sandbox; add --sandbox, or name the command that starts it")
	case line != nil:
		w.Words = line
	case strings.HasPrefix(w.Words[0], "git+"):
		return nil, errors.New("a repository is served by its runner; write 'npx -y git+URL' or 'uvx --from git+URL PROGRAM'")
	}
	if isPackage(w.Words[0]) {
		return nil, errors.New("this kind of package can be vetted, but not served; " +
			"install it, and name its command, with --sandbox to confine it")
	}
	sources := Sources{Headers: slices.Clone(w.Headers)}
	var variables []string
	for _, flag := range w.Env {
		name, _, hasValue := strings.Cut(flag, "=")
		if variables = append(variables, strings.TrimSpace(name)); hasValue || w.Sandbox == nil {
			sources.Env = append(sources.Env, flag)
		} else if _, isSet := lookUp(name); !isSet { // it is not quoted, as it may be a value that lacks its name
			return nil, errors.New("--env names a variable that is not set; set it, or write NAME=value")
		}
	}
	for _, flag := range w.HeaderVariables {
		header, template, _ := strings.Cut(flag, "=")
		template = cmp.Or(template, header)
		scheme := template[:strings.LastIndexByte(template, ' ')+1]
		value, isSet := lookUp(template[len(scheme):])
		if !isSet {
			return nil, fmt.Errorf("the variable for the header %s is not set; set it, or correct --header-from-env", header)
		}
		sources.Headers = append(sources.Headers, header+":"+scheme+value)
	}
	if sources.addTyped(w.Words); w.IsSSE {
		sources.HTTP, sources.SSE = nil, sources.HTTP
	}
	servers, err := sources.typed()
	if err != nil {
		return nil, err
	}
	name := w.Name
	if line != nil {
		name = cmp.Or(name, servers[0].Config.Package)
	}
	if servers[0].Config.Behind = sdk.BehindProxy; name != "" {
		servers[0].Name, servers[0].Config.Names = name, []string{name}
	}
	if w.Sandbox == nil {
		return servers[0], nil
	}
	if servers[0].Launch.URL != "" {
		return nil, errors.New("a server at a URL runs elsewhere, so it cannot be confined; leave out --sandbox")
	}
	box := &discover.Sandbox{Sandbox: *w.Sandbox, Variables: variables, Name: w.Name}
	servers[0].Launch.Sandbox, servers[0].Config.Sandbox = box, &box.Sandbox
	return servers[0], confined.CheckHosts(box)
}

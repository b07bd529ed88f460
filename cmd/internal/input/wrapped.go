package input

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Wrapped is the one server that a proxy stands in front of, as its command line names it.
type Wrapped struct {
	// Words are a URL, a command line, or the words of one.
	Words                         []string
	Name                          string
	Headers, HeaderVariables, Env []string
	IsSSE                         bool
}

// Server looks up the variables that hold headers.
func (w Wrapped) Server(lookUp func(string) (string, bool)) (*discover.Server, error) {
	if len(w.Words) == 0 {
		return nil, errors.New("name the server: --wrap 'COMMAND', --wrap -- COMMAND ARGS, or --wrap URL")
	}
	sources := Sources{Headers: slices.Clone(w.Headers), Env: w.Env}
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
	if servers[0].Config.Behind = sdk.BehindProxy; w.Name != "" {
		servers[0].Name, servers[0].Config.Names = w.Name, []string{w.Name}
	}
	return servers[0], nil
}

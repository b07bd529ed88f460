package advice

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/advice/configedit"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/advice/means"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/inert"
	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
)

// ProxyConfig returns a copy of the config with the servers wrapped, or a new config for servers that were typed.
func (f *Fix) ProxyConfig() ([]byte, error) {
	servers, file := f.unwrapped, f.file
	program, err := means.ThisProgram()
	if err != nil {
		return nil, err
	}
	if file == "" {
		return typedProxyConfig(servers, program)
	}
	text, err := textfile.Read(file)
	if err != nil {
		return nil, err
	}
	for _, server := range servers {
		edits, err := server.WrapEdits(program, means.ServeFlags(server.Name, server.shape))
		if err != nil {
			return nil, err
		}
		if text, err = configedit.Apply(file, text, edits); err != nil {
			return nil, &textfile.Error{Path: file, Line: server.Config.Line, Err: err}
		}
	}
	return text, nil
}

// typedProxyConfig makes a config for servers named on the command line.
// It refers to variables for the values of --env and --header, which may be secrets.
func typedProxyConfig(servers []wrappable, program string) ([]byte, error) {
	type entry struct {
		Command string            `json:"command"`
		Args    []string          `json:"args"`
		Env     map[string]string `json:"env,omitempty"`
	}
	entries := map[string]entry{}
	for _, server := range servers {
		launch := server.Launch
		next := entry{program, means.ServeFlags(server.Name, server.shape), map[string]string{}}
		for name := range launch.Env {
			next.Env[name] = "${" + name + "}"
		}
		for _, header := range slices.Sorted(maps.Keys(launch.Headers)) {
			next.Args = append(next.Args, "--header-from-env", header)
			next.Env[header] = "${MCP_" + strings.ToUpper(strings.ReplaceAll(header, "-", "_")) + "}"
		}
		if launch.SSE {
			next.Args = append(next.Args, "--legacy-sse")
		}
		if next.Args = append(next.Args, "--wrap"); launch.URL != "" {
			next.Args = append(next.Args, launch.URL)
		} else {
			// The client will start the command from another folder.
			if filepath.Base(launch.Command) != launch.Command {
				launch.Command, _ = filepath.Abs(launch.Command)
			}
			next.Args = slices.Concat(next.Args, []string{"--", launch.Command}, launch.Args)
		}
		entries[server.Name] = next
	}
	return inert.JSON(map[string]any{"mcpServers": entries})
}

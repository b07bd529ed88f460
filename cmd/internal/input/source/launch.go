package source

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"runtime"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/collect"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/launch"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// ReadDump is like [engine.ReadDump], and also takes the launch from the manifest of an extension.
func ReadDump(path string) (engine.Source, error) {
	source, err := engine.ReadDump(path)
	if err != nil {
		return source, err
	}
	err = addLaunch(&source)
	return source, err
}

// addLaunch lets the checks of configs see what the manifest of an extension would start.
// Unlike the reader of configs, it expands nothing and opens no file that the manifest names.
func addLaunch(source *engine.Source) error {
	path := source.Config.File
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil //nolint:nilerr // A pipe cannot be read again.
	}
	data, err := textfile.ReadJSON(path)
	if !bytes.Contains(data, []byte("mcp_config")) { // spares a large dump a second parse
		return err
	}
	written := jsonio.ObjectOf(jsonio.ObjectOf(data)["server"])["mcp_config"]
	if written == nil {
		return nil
	}
	var entry struct {
		Command string            `json:"command"`
		Args    []string          `json:"args"`
		Env     map[string]string `json:"env"`
	}
	err = jsonio.Decode(written, &entry)
	overrides := jsonio.ObjectOf(jsonio.ObjectOf(written)["platform_overrides"])
	if own := overrides[strings.Replace(runtime.GOOS, "windows", "win32", 1)]; own != nil {
		err = cmp.Or(err, jsonio.Decode(own, &entry))
	}
	env := map[string]*string{}
	for name, value := range entry.Env {
		env[name] = &value
	}
	server, commandErr := discover.FromCommand(launch.Join(append([]string{entry.Command}, entry.Args...)), env)
	if cmp.Or(err, commandErr) != nil {
		return fmt.Errorf("%s: server.mcp_config cannot be judged; give it a command, a list of args and an env, all of texts", path)
	}
	declared, place := collect.Declared(server, false), source.Config
	source.Config, source.Masker, source.Written = declared.Config, declared.Masker, []engine.Written{{File: path, Env: entry.Env}}
	source.Config.File, source.Config.Line, source.Config.Scope, source.Config.Names = path, place.Line, place.Scope, place.Names
	markMissingSchemas(source, data)
	return nil
}

// markMissingSchemas takes a schema that a manifest leaves out, as its format allows, for unknown and not for a fault.
func markMissingSchemas(source *engine.Source, manifest []byte) {
	start := sdk.Location{File: source.Config.File, Line: 1}
	code := cmp.Or(source.Code, &engine.Code{Files: map[string]string{start.File: string(manifest)}, Origins: map[string][]sdk.Origin{}})
	for _, definition := range source.Surface.Tools {
		if tool := jsonio.ObjectOf(definition); tool["inputSchema"] == nil {
			origin := append(code.Origins[tool.Text("name")], sdk.Origin{Location: start})[0]
			origin.Unknown = []string{"input_schema"}
			code.Origins[tool.Text("name")] = []sdk.Origin{origin}
			code.Gaps = []sdk.Gap{{Location: start, What: "The manifest does not give the input schemas of its tools"}}
		}
	}
	source.Code = code
}

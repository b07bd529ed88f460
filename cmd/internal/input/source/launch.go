package source

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/reach"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/launch"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// ReadDump is like [engine.ReadDump], and also takes the launch from the manifest of an extension.
func ReadDump(file string) (engine.Source, error) {
	source, data, err := readOnce(file)
	if err == nil {
		err = addManifest(&source, data)
	}
	return source, err
}

// readOnce returns the bytes too, since a pipe cannot be read again.
func readOnce(file string) (source engine.Source, data []byte, err error) {
	if data, err = textfile.ReadJSON(file); err == nil {
		source, err = engine.ParseDump(file, data)
	}
	return source, data, err
}

// addManifest takes the dump that the source was made from, which may be the manifest of an extension.
func addManifest(source *engine.Source, data []byte) error {
	written := launchIn(data)
	if written == nil {
		return nil
	}
	markMissingSchemas(source, data)
	return addLaunch(source, source.Config.File, written)
}

// addManifestOfFolder takes the name of a folder's manifest within the root, and the path by which the user knows it.
func addManifestOfFolder(source *engine.Source, root *os.Root, name, file string) error {
	if _, err := root.Lstat(name); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if info, err := root.Stat(name); err == nil && info.Mode().IsRegular() {
		if data, err := textfile.ReadJSON(file); err == nil {
			return addLaunch(source, file, launchIn(data))
		}
	}
	addGap(source, file, "The manifest is not read, as it is no JSON file within the folder")
	return nil
}

func launchIn(manifest []byte) sdk.RawJSON {
	var top struct {
		Server sdk.RawJSON `json:"server"`
	}
	_ = jsonio.Decode(manifest, &top) // a bare list of tools has no launch
	return jsonio.ObjectOf(top.Server)["mcp_config"]
}

func addGap(source *engine.Source, file, what string) {
	source.Code.Gaps = append(source.Code.Gaps, sdk.Gap{Location: sdk.Location{File: file, Line: 1}, What: what})
}

const mostPlatforms = 16

// entry is server.mcp_config, or what one platform overrides of it.
type entry struct {
	Command   string            `json:"command"`
	Args      []string          `json:"args"`
	Env       map[string]string `json:"env"`
	Overrides map[string]entry  `json:"platform_overrides"`
}

// addLaunch lets the checks of configs see what the manifest of an extension would start, on any platform.
// Unlike the reader of configs, it expands nothing and opens no file that the manifest names.
func addLaunch(source *engine.Source, file string, written sdk.RawJSON) error {
	if written == nil {
		return nil
	}
	var base entry
	err := jsonio.Decode(written, &base)
	if len(base.Overrides) > mostPlatforms {
		return fmt.Errorf("%s: platform_overrides has more than %d entries; keep those of darwin, linux and win32", file, mostPlatforms)
	}
	entries := []entry{base}
	for _, platform := range slices.Sorted(maps.Keys(base.Overrides)) {
		own := base.Overrides[platform]
		if own.Command = cmp.Or(own.Command, base.Command); own.Args == nil {
			own.Args = base.Args
		}
		entries = append(entries, own)
	}
	var configs []sdk.Config
	env := map[string]*string{}
	for i, next := range entries {
		source.Written = append(source.Written, engine.Written{File: file, Env: next.Env})
		for name, value := range next.Env {
			if env[name] != nil {
				name = fmt.Sprintf("%d_%s", i, name) // the masker must know each value
			}
			env[name] = &value
		}
		if server, fault := discover.FromCommand(launch.Join(append([]string{next.Command}, next.Args...)), nil); next.Command != "" {
			if err = cmp.Or(err, fault); fault == nil {
				configs = append(configs, server.Config)
			}
		}
	}
	if err != nil || configs == nil {
		return fmt.Errorf("%s: server.mcp_config cannot be judged; give it a command, a list of args and an env, all of texts", file)
	}
	config, isWhole := chain(configs)
	if !isWhole {
		addGap(source, file, "On some platform the manifest starts another program or package, of which only the command line is judged")
	}
	for _, next := range entries {
		config.Env = slices.AppendSeq(config.Env, maps.Keys(next.Env))
	}
	config.Env = slices.Compact(slices.Sorted(slices.Values(config.Env)))
	// A manifest is not started here, so the files and variables of this machine say nothing about it.
	declared := reach.Stored(config)
	maps.Copy(declared.Env, base.Env)
	facts := reach.Of(declared)
	if len(base.Overrides) > 0 {
		facts.Doubt("its manifest has other commands or variables for some platforms")
	}
	facts.Fill(&config)
	config.File, config.Line, config.Scope, config.Names = file, 1, source.Config.Scope, source.Config.Names
	all, err := discover.FromCommand(launch.Join(append([]string{config.Command}, config.Args...)), env)
	if err == nil {
		source.Config, source.Masker = config, all.NewMasker(false)
	}
	return err
}

// chain merges the configs of all platforms into one, with their command lines joined by ";".
// A config names one program and one package, so isWhole is false if the platforms differ in those.
func chain(configs []sdk.Config) (all sdk.Config, isWhole bool) {
	program := func(config sdk.Config) string {
		return strings.TrimSuffix(strings.TrimSuffix(path.Clean(strings.ReplaceAll(config.Command, `\`, "/")), ".exe"), ".cmd")
	}
	first := max(0, slices.IndexFunc(configs, func(config sdk.Config) bool { return config.Package != "" }))
	configs[0], configs[first] = configs[first], configs[0]
	all, isWhole = configs[0], true
	for i, other := range configs {
		isSame := func(config sdk.Config) bool {
			return config.Command == other.Command && slices.Equal(config.Args, other.Args)
		}
		if !slices.ContainsFunc(configs[:i], isSame) && i > 0 {
			all.Args = slices.Concat(all.Args, []string{";", other.Command}, other.Args)
			isWhole = isWhole && program(other) == program(all) && other.Package == all.Package && other.Version == all.Version
		}
	}
	return all, isWhole
}

// markMissingSchemas marks a schema that a manifest leaves out as unknown. The format allows that, so it is no fault.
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

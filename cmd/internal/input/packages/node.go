package packages

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/launch"
)

const askNode = `JSON.stringify({program:process.execPath,version:process.version,libraries:process.report.getReport().sharedObjects})`

// nodeRuntime is the real installation of Node.js, behind the shim of any version manager.
type nodeRuntime struct {
	Program   string   `json:"program"`
	Version   string   `json:"version"`
	Libraries []string `json:"libraries"`
	// npm is the path of npm's script, or "". bin is a folder with links to node, npm and npx.
	npm, bin string
}

// findNode locates Node.js. It runs node in an empty folder, because a version manager obeys the files of the folder in which it starts.
func findNode(ctx context.Context, into, npm string) (*nodeRuntime, error) {
	if !hasTool("node") {
		return nil, errors.New("node is not on PATH; install Node.js")
	}
	node := &nodeRuntime{npm: npm, bin: filepath.Join(into, ".node-bin")}
	if err := os.Mkdir(node.bin, 0o700); err != nil {
		return nil, err
	}
	output, err := runTool(ctx, launch.Command{Program: "node", Args: []string{"-p", askNode}, Dir: node.bin})
	if err != nil {
		return nil, fmt.Errorf("%w; check that node runs", err)
	}
	output = bytes.TrimSpace(output)
	if jsonio.Decode(output[bytes.LastIndexByte(output, '\n')+1:], node) != nil || !filepath.IsAbs(node.Program) {
		return nil, errors.New("node does not say where it is installed; put Node.js 14 or later on PATH")
	}
	if runtime.GOOS == "windows" {
		node.bin = filepath.Dir(node.Program)
		return node, nil
	}
	err = os.Symlink(node.Program, filepath.Join(node.bin, "node"))
	if npm != "" {
		err = errors.Join(err, os.Symlink(npm, filepath.Join(node.bin, "npm")),
			os.Symlink(filepath.Join(filepath.Dir(npm), "npx-cli.js"), filepath.Join(node.bin, "npx")))
	}
	return node, err
}

func (node *nodeRuntime) prefix() string { return filepath.Dir(filepath.Dir(node.Program)) }

func (node *nodeRuntime) npmFolder() string { return filepath.Dir(filepath.Dir(node.npm)) }

var systemLibrary = lazyregexp.New(`^(?:/usr)?/lib(?:32|64)?/|^/System/`)

// paths lists the folders of the installation that a server may read.
// It leaves out the rest of the prefix, which may be the user's home and may hold npm's logins in etc/npmrc.
func (node *nodeRuntime) paths() []string {
	paths := []string{node.Program}
	if headers := filepath.Join(node.prefix(), "include", "node"); store.IsFolder(headers) {
		paths = append(paths, headers)
	}
	if node.npm != "" && existsWithin(node.npmFolder(), "bin/npm-cli.js") {
		paths = append(paths, node.npmFolder())
	}
	for _, library := range node.Libraries {
		if library = filepath.Clean(library); filepath.IsAbs(library) && !systemLibrary().MatchString(library) && isFile(library) {
			paths = append(paths, library)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// searchPath is the PATH that npm gives a script: the programs of each node_modules from its folder up to the top, then Node's own.
func (node *nodeRuntime) searchPath(folder, top string) string {
	var folders []string
	for ; store.IsInside(folder, top); folder = filepath.Dir(folder) {
		if programs := filepath.Join(folder, "node_modules", ".bin"); store.IsFolder(programs) {
			folders = append(folders, programs)
		}
		if folder == top {
			break
		}
	}
	if node.npm != "" {
		folders = append(folders, filepath.Join(node.npmFolder(), "node_modules", "@npmcli", "run-script", "lib", "node-gyp-bin"))
	}
	return strings.Join(append(folders, node.bin), string(filepath.ListSeparator))
}

// script is the step that runs one of a package's scripts, with the variables that npm gives it.
func (node *nodeRuntime) script(m *npmModule, top, event, command string) Step {
	folder := filepath.Join(top, m.location)
	env := map[string]string{
		"PATH": node.searchPath(folder, top), "INIT_CWD": top, "NODE": node.Program, "npm_node_execpath": node.Program,
		"npm_execpath": node.npm, "npm_command": "install", "npm_lifecycle_event": event, "npm_lifecycle_script": command,
		"npm_package_name": m.name, "npm_package_version": m.version, "npm_package_json": filepath.Join(folder, "package.json"),
		"npm_config_local_prefix": top, "npm_config_update_notifier": "false", "npm_config_audit": "false",
		"npm_config_userconfig": os.DevNull, // or npm itself would open the decoy ~/.npmrc for a script that calls it
		"npm_config_node_gyp":   filepath.Join(node.npmFolder(), "node_modules", "node-gyp", "bin", "node-gyp.js"),
	}
	own, _ := readJSONWithin(node.npmFolder(), "package.json")
	env["npm_config_user_agent"] = fmt.Sprintf("npm/%s node/%s %s %s", own.Get("version").Text(), node.Version, nodeOS(), nodeCPU())
	if existsWithin(node.prefix(), "include/node") {
		env["npm_config_nodedir"] = node.prefix() // or node-gyp would download the headers
	}
	for _, setting := range m.manifest.Get("config").Members() {
		if variableName().MatchString(setting.Key) && !strings.Contains(setting.Text(), "\x00") {
			env["npm_package_config_"+setting.Key] = setting.Text()
		}
	}
	step := Step{Name: event + " of " + m.name, Program: "/bin/sh", Args: []string{"-c", command}, Dir: folder, Env: env}
	if runtime.GOOS == "windows" {
		step.Program, step.Args = "cmd", []string{"/d", "/s", "/c", command}
	}
	return step
}

var variableName = lazyregexp.New(`^[A-Za-z_][\w.-]*$`)

// nodeOS and nodeCPU are this system's names in Node.js.
func nodeOS() string { return strings.Replace(runtime.GOOS, "windows", "win32", 1) }

func nodeCPU() string {
	return strings.NewReplacer("amd64", "x64", "386", "ia32").Replace(runtime.GOARCH)
}

package input

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/artifacts"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/configfile"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/packages"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/launch"
	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// content is what a file of data holds.
type content int

const (
	unknownContent content = iota
	dumpContent
	configContent
	inventoryContent
	toollessManifest
	registryEntry
	reportContent
)

func (s *Sources) addFile(path string, takes Takes) error {
	switch {
	case strings.EqualFold(filepath.Base(path), "SKILL.md"):
		return s.addArtifacts(filepath.Dir(path), takes)
	case isBundle(path) || bytes.HasPrefix(headOf(path), []byte("PK\x03\x04")):
		s.Packages = append(s.Packages, packages.Target{Ecosystem: sdk.EcosystemBundle, Name: path})
		return nil
	case !takes.OnlyCode && isProgram(path):
		if !hasFolder(path) && !isInstalled(path) {
			path = "." + string(filepath.Separator) + path
		}
		s.Commands = append(s.Commands, launch.Join([]string{path}))
		return nil
	}
	file, err := configfile.ReadByContent(path)
	held := unknownContent
	if err == nil {
		held = contentOf(file.Root())
	}
	switch {
	case held == inventoryContent && takes.Inventories:
		s.Inventories = append(s.Inventories, path)
	case held == inventoryContent:
		return fmt.Errorf("%s is an exported inventory, which this command cannot take; judge it with mcp-checkup scan", path)
	case held == registryEntry:
		s.Entries = append(s.Entries, path)
	case held == configContent && takes.OnlyCode:
		return fmt.Errorf("%s is a client's config, %s", path, runsNothing)
	case takes.OnlyCode, held == unknownContent && store.HasExtension(path, ".py"):
		s.Code = append(s.Code, path)
	case held == dumpContent:
		s.Dumps = append(s.Dumps, path)
	case held == toollessManifest:
		return fmt.Errorf("%s: this manifest lists no tools; to start its server and ask, name it with --config", path)
	case held == reportContent:
		return fmt.Errorf("%s is a report or a baseline; name the server, its dump or its run folder", path)
	case held == configContent, store.HasExtension(path, ".md") && bytes.HasPrefix(headOf(path), []byte("---")),
		err == nil && isSettings(file.Root()):
		s.Configs = append(s.Configs, path)
	case err != nil && (store.HasExtension(path, ".json", ".jsonc", ".toml", ".yaml", ".yml") || !isOtherText(path)):
		return err
	default:
		return fmt.Errorf("%s is no dump, config, manifest, Python file or program; to start a server with it, "+
			"name the whole command line, as in 'node server.js'", path)
	}
	return nil
}

// isOtherText is true for a text that is not meant as JSON, so that a fault in its syntax would mislead.
func isOtherText(path string) bool {
	text, err := textfile.Read(path)
	text = bytes.TrimSpace(text)
	return err == nil && len(text) > 0 && text[0] != '{' && text[0] != '['
}

func contentOf(root configfile.Node) content {
	top := map[string]configfile.Node{}
	for _, member := range root.Members() {
		top[member.Key] = member
	}
	has := func(key string) bool { return !top[key].IsAbsent() }
	isList := func(n configfile.Node) bool { return n.Raw.Kind() == '[' }
	isEntry := func(n configfile.Node) bool {
		return !n.Get("name").IsAbsent() && (isList(n.Get("packages")) || isList(n.Get("remotes")))
	}
	listsServers := slices.ContainsFunc([]string{"mcpServers", "servers", "mcp_servers", "context_servers", "mcp", "extensions"}, has)
	// An agent's config may list the names of its tools beside its servers.
	namesTools := listsServers && !bytes.Contains(top["tools"].Raw, []byte("{"))
	switch {
	case has("inventory_version"):
		return inventoryContent
	case isList(root), has("tools") && top["tools"].Raw.Kind() != '{' && !namesTools,
		has("jsonrpc"), !top["result"].Get("tools").IsAbsent():
		return dumpContent
	case !top["server"].Get("mcp_config").IsAbsent(), !top["server"].Get("entry_point").IsAbsent():
		return toollessManifest
	case strings.HasSuffix(top["$schema"].Text(), "/server.schema.json"), isEntry(root), isEntry(top["server"]):
		return registryEntry
	case has("schema_version"):
		return reportContent
	case listsServers, len(top) > 0 && !slices.ContainsFunc(root.Members(), func(n configfile.Node) bool { return !isServer(n) }):
		return configContent
	}
	return unknownContent
}

func isServer(n configfile.Node) bool {
	return !n.Get("command").IsAbsent() || !n.Get("url").IsAbsent()
}

// isSettings reports whether a map should go to the reader of configs, which knows where each client nests its servers.
// A package.json should not: its "repository" has a "url", and would be taken for a server.
func isSettings(root configfile.Node) bool {
	return root.Raw.Kind() == '{' && !slices.ContainsFunc(root.Members(), isServer)
}

// headOf returns the start of a regular file. A pipe is left unread.
func headOf(path string) []byte {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || path == "/dev/stdin" || strings.HasPrefix(path, "/dev/fd/") {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, 4))
	return head
}

// executableMarks start the programs of Linux, Windows and macOS.
var executableMarks = []string{"\x7fELF", "MZ", "\xcf\xfa\xed\xfe", "\xca\xfe\xba\xbe"}

// isProgram goes by the content, since some file systems set the executable bit of every file.
func isProgram(path string) bool {
	head := string(headOf(path))
	switch {
	case isNamedAsData(path):
		return false
	case runtime.GOOS == "windows":
		return head != "" && store.HasExtension(path, ".exe", ".com", ".cmd", ".bat")
	case !strings.HasPrefix(head, "#!"):
		return slices.ContainsFunc(executableMarks, func(mark string) bool { return strings.HasPrefix(head, mark) })
	case store.HasExtension(path, ".py"):
		// As in a shell, ./server.py runs. Otherwise it is source code.
		return hasFolder(path) && isInstalled(path)
	}
	// To TOML and YAML, the first line of a script is a comment.
	file, err := configfile.ReadByContent(path)
	return err != nil || contentOf(file.Root()) == unknownContent
}

func (s *Sources) addFolder(folder string, takes Takes) error {
	in := func(name string) string { return filepath.Join(folder, name) }
	isMissing := func(path string) bool { return !store.Exists(path) }
	parts := slices.DeleteFunc([]string{in("report.json"), in("inventory.json"), in("dumps")}, isMissing)
	switch isRun := len(parts) > 1; {
	// Nothing else in a folder may keep its skills from being checked.
	case takes.Several && artifacts.AreIn(folder):
		return s.addArtifacts(folder, takes)
	case isRun && takes.Runs && s.Run == "":
		s.Run = folder
	case isRun && store.Exists(in("dumps/tools.json")):
		s.Dumps = append(s.Dumps, in("dumps/tools.json"))
	case isRun && s.Phases == "":
		s.Phases = in("dumps/phases.yaml")
	case isRun:
		return fmt.Errorf("%s has phases, as has %s; name one of them", folder, s.Phases)
	case holdsFile(folder, func(path string) bool { return store.HasExtension(path, ".py") }):
		s.Code = append(s.Code, folder)
	case holds(in("manifest.json"), dumpContent, toollessManifest):
		return s.addFile(in("manifest.json"), takes)
	case takes.Inventories && holdsFile(folder, func(path string) bool {
		return store.HasExtension(path, ".json") && holds(path, inventoryContent)
	}):
		s.Inventories = append(s.Inventories, folder)
	case takes.Several || artifacts.AreIn(folder):
		return s.addArtifacts(folder, takes)
	case takes.OnlyCode:
		s.Code = append(s.Code, folder)
	default:
		return fmt.Errorf("%s is not a run folder, and has no Python source or manifest; name the server's command line, URL or dump, "+
			"beside which the folder gives each finding its file and line", folder)
	}
	return nil
}

func (s *Sources) addArtifacts(folder string, takes Takes) error {
	if !takes.Several {
		return fmt.Errorf("%s holds skills, a plugin or a client's files, and no source of a server that can be read; "+
			"check it with mcp-checkup scan, or name the server's config, command line or dump", folder)
	}
	s.Folders = append(s.Folders, folder)
	return nil
}

// holds opens only a regular file, since the user has not named it.
func holds(path string, wanted ...content) bool {
	if headOf(path) == nil {
		return false
	}
	file, err := configfile.ReadAny(path)
	return err == nil && slices.Contains(wanted, contentOf(file.Root()))
}

// holdsFile passes over hidden folders and installed packages.
func holdsFile(folder string, isWanted func(path string) bool) bool {
	errFound := errors.New("found")
	return errors.Is(fs.WalkDir(os.DirFS(folder), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fs.SkipDir
		case path == ".":
		case entry.IsDir() && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules"):
			return fs.SkipDir
		case !entry.IsDir() && isWanted(filepath.Join(folder, path)):
			return errFound
		}
		return nil
	}), errFound)
}

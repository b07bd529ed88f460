package input

import (
	"path/filepath"
	"slices"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/artifacts"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/source"
)

// takeTrees takes the folders that are the source of a server which is named beside them, and so are no servers of their own.
// It returns the other targets, and how many of those stand before "--".
func (s *Sources) takeTrees(targets []string, dash int, hasCommand bool, takes Takes) ([]string, int) {
	isNoFolder := func(path string) bool { return !store.IsFolder(path) }
	if !hasCommand && !s.HasPackages() && len(slices.Concat(s.Configs, s.Commands, s.HTTP, s.SSE, s.Dumps)) == 0 && s.Phases == "" &&
		len(s.Servers) == 0 && !slices.ContainsFunc(slices.Concat(targets, s.Code), isNoFolder) {
		return targets, dash
	}
	take := func(path string) bool {
		isTaken := store.IsFolder(path) && isTree(path, takes.Several || len(s.Servers) > 0)
		if isTaken {
			s.Trees = append(s.Trees, path)
		}
		return isTaken
	}
	s.Code = slices.DeleteFunc(s.Code, take)
	var others []string
	before := dash
	for i, target := range targets {
		if takes.Several && hasSetup(target) || !take(target) {
			others = append(others, target)
		} else if i < dash {
			before--
		}
	}
	return others, before
}

// isTree is false for Python with tools of its own, where a command can take that as one more server.
func isTree(folder string, mayBeServer bool) bool {
	python, others := source.Languages(folder)
	if !mayBeServer || others <= python {
		return !mayBeServer && python+others > 0
	}
	_, err := source.Read(folder, "")
	return err != nil
}

// hasSetup is true for a folder with something that a scan must check.
func hasSetup(folder string) bool {
	if !store.IsFolder(folder) {
		return false
	}
	machine, _ := discover.ThisMachine() // reading the sources reports its fault
	configs, broken := discover.ConfigsIn(machine, folder)
	return len(configs)+len(broken) > 0 || artifacts.AreIn(folder) ||
		holds(filepath.Join(folder, "manifest.json"), dumpContent, toollessManifest)
}

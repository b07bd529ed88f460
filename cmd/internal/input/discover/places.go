package discover

import (
	"errors"
	"path/filepath"
	"slices"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Plugin is an installed plugin or extension.
type Plugin struct {
	// ID tells it from others of its name, and stays the same when it is updated, as in NAME@MARKETPLACE.
	Client, Name, ID string
	// Root is its folder, and Manifest the file that declares it, or "" if none does.
	Root, Manifest string
	Scope          string
	// Off says why its client does not load it, or is "".
	Off string
}

// Folder returns what a name such as {claude} stands for, or "".
func (c *Configs) Folder(name string) string { return c.folders[name] }

// ProjectFolders returns the working directory and, inside a repository, its parents up to the root.
func (c *Configs) ProjectFolders() []string { return c.projectFolders }

// Machine returns where the configs were sought.
func (c *Configs) Machine() Machine { return c.machine }

// ConfigsIn returns the files in which a folder, taken for a project, configures servers, and an error for each that is broken.
func ConfigsIn(machine Machine, folder string) (paths []string, faults []error) {
	machine.Dir, _ = filepath.Abs(folder)
	configs := Find(machine, nil)
	for _, e := range configs.entries {
		if path := e.document.Path; e.scope == sdk.ScopeProject && store.IsInside(path, machine.Dir) && !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	for _, err := range configs.Errors {
		if fault, ok := errors.AsType[*textfile.Error](err); ok && store.IsInside(fault.Path, machine.Dir) {
			faults = append(faults, err)
		}
	}
	return paths, faults
}

// Package fleet reads inventories that other machines exported, and sums up what was found in them.
package fleet

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/reach"
	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Files returns the named files, and the .json files below the named folders, each once.
func Files(paths []string) ([]string, error) {
	var files []string
	seen := map[string]bool{}
	for _, root := range paths {
		info, err := os.Stat(root)
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			return nil, fmt.Errorf("%s: %w; name an inventory, or a folder of them", root, pathErr.Err)
		}
		found := []string{root}
		if info.IsDir() {
			if found, err = jsonFiles(root); err != nil {
				return nil, err
			}
		}
		for _, path := range found {
			if absolute, _ := filepath.Abs(path); !seen[absolute] {
				files, seen[absolute] = append(files, path), true
			}
		}
	}
	return files, nil
}

func jsonFiles(root string) (files []string, err error) {
	err = fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		switch hidden := path != "." && strings.HasPrefix(filepath.Base(path), "."); {
		case err != nil:
			return fmt.Errorf("%s: %w", root, err)
		case hidden && entry.IsDir():
			return fs.SkipDir
		case !hidden && !entry.IsDir() && strings.EqualFold(filepath.Ext(path), ".json"):
			files = append(files, filepath.Join(root, path))
		}
		return nil
	})
	if err == nil && len(files) == 0 {
		err = fmt.Errorf("%s: there is no .json file here; fill it with the output of mcp-checkup inventory", root)
	}
	return files, err
}

// Read reads one inventory.
func Read(path string) (*sdk.Inventory, error) {
	data, err := textfile.ReadJSON(path)
	if err != nil {
		return nil, err
	}
	return Parse(path, data)
}

// Parse reads the standard JSON of one inventory.
func Parse(path string, data []byte) (*sdk.Inventory, error) {
	var inventory sdk.Inventory
	err := json.Unmarshal(bytes.TrimSpace(data), &inventory, jsonio.Lenient)
	const cure = "; export it with mcp-checkup inventory"
	mistyped, isMistyped := errors.AsType[*json.SemanticError](err)
	switch {
	case inventory.Version > sdk.InventoryVersion:
		err = errors.New("this inventory is from a later release; upgrade mcp-checkup")
	case inventory.Version > 0 && isMistyped:
		err = errors.New(string(mistyped.JSONPointer) + " has the wrong type" + cure)
	case err != nil || inventory.Version < 1 || inventory.Servers == nil:
		err = errors.New(`this is not an inventory, which has "inventory_version" and "servers"` + cure)
	}
	if err != nil {
		return nil, &textfile.Error{Path: path, Err: err}
	}
	for i := range inventory.Servers {
		config := &inventory.Servers[i].Config
		reach.Complete(config, reach.Stored(*config))
	}
	// An inventory that another program has given artifacts may not list the fact.
	if len(inventory.Artifacts) > 0 && !slices.Contains(inventory.Facts, sdk.FactArtifacts) {
		inventory.Facts = append(inventory.Facts, sdk.FactArtifacts)
	}
	return &inventory, nil
}

// IsInventory is true if a file says that it is one.
func IsInventory(path string) bool {
	if textfile.Hold(path) != nil {
		return false
	}
	data, err := textfile.ReadJSON(path)
	return err == nil && jsonio.ObjectOf(data)["inventory_version"] != nil
}

package confine

import (
	"path/filepath"
	"slices"
	"strings"
)

const mostLinks = 40

// within says whether a clean path is the folder, or below it.
func within(path, folder string) bool {
	rest, found := strings.CutPrefix(path, strings.TrimSuffix(folder, string(filepath.Separator)))
	return found && folder != "" && (rest == "" || rest[0] == filepath.Separator)
}

func withinAny(path string, folders []string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return within(path, folder) })
}

// variable returns a value from a list of NAME=VALUE.
func variable(variables []string, name string) string {
	for _, entry := range slices.Backward(variables) {
		if value, found := strings.CutPrefix(entry, name+"="); found {
			return value
		}
	}
	return ""
}

package preflight

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Roots are the folders below which files may be read, absolute and without links.
type Roots []string

// NewRoots takes the working directory if there is no folder.
func NewRoots(folders []string) (roots Roots, err error) {
	if len(folders) == 0 {
		folders = []string{"."}
	}
	for _, folder := range folders {
		root, _ := filepath.Abs(folder)
		root, err = filepath.EvalSymlinks(root)
		if info, statErr := os.Stat(root); err != nil || statErr != nil || !info.IsDir() {
			return nil, fmt.Errorf("--root: %s is not a folder; create it, or name another", folder)
		}
		roots = append(roots, root)
	}
	return roots, nil
}

// resolve reads a relative path from each root in turn. Its refusal is the same whether or not something lies outside.
func (r Roots) resolve(target string) (path, root string, err error) {
	for _, base := range r {
		if path = target; !filepath.IsAbs(target) {
			path = filepath.Join(base, target)
		}
		// Merely looking at a network path would log in to its host.
		if volume := filepath.VolumeName(path); !strings.EqualFold(volume, filepath.VolumeName(base)) {
			continue
		}
		path, err = filepath.EvalSymlinks(path)
		if info, statErr := os.Stat(path); err != nil || statErr != nil || !info.IsDir() && !info.Mode().IsRegular() {
			continue
		}
		for _, root := range r {
			if relative, err := filepath.Rel(root, path); err == nil && filepath.IsLocal(relative) {
				return path, root, nil
			}
		}
	}
	return "", "", fmt.Errorf("%.300s is no file or folder below the allowed roots (%s); name one, or have the user add a --root",
		target, strings.Join(r, ", "))
}

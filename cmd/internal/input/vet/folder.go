package vet

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// packageFolder is where a package is fetched to, beside its homes.
const packageFolder = "app"

// newRoot makes a private folder whose name tells a package nothing. Its path has no link in it, as a sandbox goes by real paths.
func newRoot() (string, error) {
	parent, err := filepath.Abs(os.TempDir())
	if err == nil {
		parent, err = filepath.EvalSymlinks(parent)
	}
	if err != nil {
		return "", err
	}
	root, err := os.MkdirTemp(parent, "tmp.")
	if err != nil {
		return "", err
	}
	if err = os.Mkdir(filepath.Join(root, packageFolder), 0o700); err != nil {
		return "", errors.Join(err, os.Remove(root))
	}
	return root, nil
}

// remove deletes a folder, including what a script has made read-only. It follows no link.
func remove(folder string) error {
	if os.RemoveAll(folder) == nil {
		return nil
	}
	if root, err := os.OpenRoot(folder); err == nil {
		unlock(root)
	}
	return os.RemoveAll(folder)
}

// unlock closes the folder. It goes by handles, since a tree may be deeper than a path can be long.
func unlock(folder *os.Root) {
	defer folder.Close()
	entries, _ := fs.ReadDir(folder.FS(), ".")
	for _, entry := range entries {
		if !entry.IsDir() || folder.Chmod(entry.Name(), 0o700) != nil {
			continue
		}
		if inner, err := folder.OpenRoot(entry.Name()); err == nil {
			unlock(inner)
		}
	}
}

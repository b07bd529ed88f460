package packlock

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
)

// PacksFolder is where a pull puts a pack unless told otherwise.
const PacksFolder = ".mcp-checkup/packs"

// checkPackPath keeps a lock file from naming a file outside its folder, one of git's, or one that is not a pack.
func checkPackPath(path string) error {
	switch {
	case !fs.ValidPath(path) || !filepath.IsLocal(path) || strings.ContainsAny(path, `\:`) ||
		slices.Contains(strings.Split(strings.ToLower(path), "/"), ".git"):
		return fmt.Errorf("the path %q is not inside the lock file's folder, or is in .git; "+
			"name one such as %s/NAME.tar.gz", path, PacksFolder)
	case !strings.HasSuffix(path, ".tar.gz") && !strings.HasSuffix(path, ".tgz"):
		return fmt.Errorf("the path %q is not that of a pack; end it in .tar.gz", path)
	}
	return nil
}

// Locate returns the path to record for a file, once the links among its folders are resolved.
// The file itself may be a link, which store.Write replaces.
func (l *Lock) Locate(file string) (string, error) {
	top, topErr := realFolder(filepath.Dir(l.Path))
	folder, err := realFolder(filepath.Dir(file))
	if err = cmp.Or(topErr, err); err != nil {
		return "", fmt.Errorf("%s: %w; check the path and its permissions", file, err)
	}
	path, err := filepath.Rel(top, filepath.Join(folder, filepath.Base(file)))
	if err != nil || !filepath.IsLocal(path) {
		return "", fmt.Errorf("%s: it is outside the folder of %s, or a link leads it there; "+
			"name a file inside, or another --lock", file, l.Path)
	}
	path = filepath.ToSlash(path)
	return path, checkPackPath(path)
}

// realFolder resolves the links in as much of a path as exists.
func realFolder(folder string) (string, error) {
	folder, err := filepath.Abs(folder)
	if err != nil {
		return "", err
	}
	resolved, err := filepath.EvalSymlinks(folder)
	if parent := filepath.Dir(folder); errors.Is(err, fs.ErrNotExist) && parent != folder {
		resolved, err = realFolder(parent)
		return filepath.Join(resolved, filepath.Base(folder)), err
	}
	return resolved, err
}

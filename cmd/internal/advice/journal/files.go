package journal

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
)

// locate returns where a path's links lead, also if nothing is there yet.
func locate(path, within string) (string, error) {
	at, err := follow(path, 0)
	if err == nil && within != "" {
		within, err = filepath.EvalSymlinks(within)
	}
	if err != nil {
		return "", fmt.Errorf("cannot find %s: %w; check its folders and links", path, causeOf(err))
	}
	if within != "" && !store.IsInside(at, within) {
		return "", fmt.Errorf("%s leads out of the project, to %s, so nothing was written; edit that file by hand", path, at)
	}
	return at, nil
}

func follow(path string, links int) (string, error) {
	const mostLinks = 40
	at, err := filepath.EvalSymlinks(path)
	if !errors.Is(err, fs.ErrNotExist) || filepath.Dir(path) == path || links > mostLinks {
		return at, err
	}
	folder, err := follow(filepath.Dir(path), links)
	if err != nil {
		return "", err
	}
	at = filepath.Join(folder, filepath.Base(path))
	target, _ := os.Readlink(at)
	switch {
	case target == "":
		return at, nil
	case !filepath.IsAbs(target):
		target = filepath.Join(folder, target)
	}
	return follow(target, links+1)
}

// read returns nil only for a file that is absent.
func read(path string) ([]byte, error) {
	info, err := os.Lstat(path)
	if err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file, so nothing was written; put one in its place", path)
	}
	content, err := os.ReadFile(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, fmt.Errorf("cannot read %s: %w; check its permissions", path, causeOf(err))
	}
	return append([]byte{}, content...), nil
}

// checkWritable checks the folder, or its nearest parent that exists.
func (s *swap) checkWritable(folder string) error {
	for _, path := range []string{s.Path, folder} {
		switch info, err := os.Stat(path); {
		case err != nil:
		case !isWritable(path, info):
			return fmt.Errorf("%s is read-only, so nothing was written; make it writable, or edit %s by hand", path, s.Name)
		case !info.IsDir() && countNames(path, info) > 1:
			// Only a write in place would reach every hard link, and a kill could leave such a write half done.
			return fmt.Errorf("%s has other hard links, which a safe write would part it from; "+
				"make them symbolic links, or edit it by hand", s.Name)
		}
	}
	return nil
}

// writeLike makes a file with the owner and permissions of the model. If the model is absent, the file gets the given mode.
func writeLike(path string, content []byte, mode fs.FileMode, model string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if info, missing := os.Stat(model); missing == nil {
		if err = copyAccess(file, model, info); err != nil {
			err = fmt.Errorf("its owner and permissions cannot be kept (%v)", causeOf(err)) //nolint:errorlint // causeOf must stop here
		}
	}
	if err == nil {
		_, err = file.Write(content)
	}
	return cmp.Or(err, file.Sync(), file.Close())
}

// syncFolder makes renames in a folder survive a power failure, where the system supports that.
func syncFolder(path string) {
	if folder, err := os.Open(path); err == nil {
		_, _ = folder.Sync(), folder.Close()
	}
}

// causeOf leaves out the name of a draft, which would mean nothing to the user.
func causeOf(err error) error { return cmp.Or(errors.Unwrap(err), err) }

func cannotWrite(path string, err error) error {
	return fmt.Errorf("cannot write %s: %w; check its permissions and the free space", path, causeOf(err))
}

package artifacts

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"sync"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
)

// links remembers where paths lead, as the files of many skills share their folders.
type links struct{ known sync.Map }

// follow is like followLinks.
func (l *links) follow(file string) (target string, err error) {
	if known, ok := l.known.Load(file); ok {
		target, _ = known.(string)
		return target, nil
	}
	folder, name := filepath.Dir(file), filepath.Base(file)
	// Windows also has short names, which only the whole walk spells out.
	info, fault := os.Lstat(file)
	if fault != nil || info.Mode()&fs.ModeSymlink != 0 || folder == file || name == ".." || runtime.GOOS == "windows" {
		target, err = followLinks(file)
	} else if target, err = l.follow(folder); err == nil {
		target = filepath.Join(target, name)
	}
	if err == nil {
		l.known.Store(file, target)
	}
	return target, err
}

// real is like realPath.
func (l *links) real(file string) string {
	if target, err := l.follow(file); err == nil {
		return target
	}
	return realPath(file)
}

// followLinks returns an absolute path without links.
func followLinks(file string) (string, error) {
	file, err := filepath.EvalSymlinks(file)
	if err != nil || filepath.IsAbs(file) {
		return file, err
	}
	dir, err := os.Getwd()
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	return filepath.Join(dir, file), err
}

// realPath is like followLinks, and goes as far as it can for a file that does not exist.
func realPath(file string) string {
	if resolved, err := followLinks(file); err == nil {
		return resolved
	}
	absolute, _ := filepath.Abs(file)
	if parent := filepath.Dir(absolute); parent != absolute {
		absolute = filepath.Join(realPath(parent), filepath.Base(absolute))
	}
	target, err := os.Readlink(absolute)
	switch {
	case err != nil:
		return absolute
	case filepath.IsAbs(target):
		return target
	}
	return filepath.Join(filepath.Dir(absolute), target)
}

func leadsOut(file, bound string) bool { return bound != "" && !store.IsInside(realPath(file), bound) }

// relative returns a path with slashes.
func relative(folder, file string) string {
	way, err := filepath.Rel(folder, file)
	if err != nil {
		way = filepath.Base(file)
	}
	return filepath.ToSlash(way)
}

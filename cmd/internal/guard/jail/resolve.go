package jail

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
)

const (
	mostLinks   = 40
	longestName = 255
)

var (
	errLinks     = errors.New("has links that cannot be followed; use the file's own path")
	errTooLong   = errors.New("is too long to be checked against allowed_roots; use a shorter path")
	errShortName = errors.New("holds a Windows short name, which could stand for a denied one; write the name in full")
	shortName    = lazyregexp.New(`^[^.~]{1,6}~\d{1,6}(?:\.[^.]{1,3})?$`)
)

// resolve follows the links in an absolute path as the system would. Unlike [filepath.EvalSymlinks], it goes on
// past what does not exist yet. The info is nil for such a path.
func resolve(name string) (resolved string, info os.FileInfo, err error) {
	resolved, rest := splitRoot(name, "")
	for links := 0; rest != ""; {
		var part string
		if part, rest, _ = strings.Cut(rest, "/"); part == "" || part == "." {
			continue
		}
		parent := resolved
		resolved = filepath.Join(parent, part)
		if strings.Contains(part, "~") && shortName().MatchString(part) && !isListed(parent, part) {
			if resolved, err = filepath.EvalSymlinks(resolved); err != nil || runtime.GOOS != "windows" {
				return "", nil, errShortName
			}
		}
		if info, err = os.Lstat(resolved); errors.Is(err, syscall.ENAMETOOLONG) && len(part) <= longestName {
			return "", nil, errTooLong
		}
		// A junction of Windows is irregular.
		if err != nil || info.Mode()&(os.ModeSymlink|os.ModeIrregular) == 0 {
			continue
		}
		target, err := os.Readlink(resolved)
		if err != nil && info.Mode()&os.ModeSymlink == 0 {
			continue
		}
		// The links in /proc lead elsewhere for the server than for us.
		if links++; err != nil || links > mostLinks || strings.HasPrefix(resolved, "/proc/") {
			return "", nil, errLinks
		}
		resolved, target = splitRoot(target, parent)
		rest, info = target+"/"+rest, nil
	}
	return resolved, info, nil
}

// splitRoot returns the folder at which a path starts, and the rest with slashes.
func splitRoot(name, dir string) (start, rest string) {
	volume := filepath.VolumeName(name)
	rest = filepath.ToSlash(name[len(volume):])
	if volume == "" {
		if !strings.HasPrefix(rest, "/") {
			return dir, rest
		}
		volume = filepath.VolumeName(dir)
	}
	return volume + string(filepath.Separator), rest
}

func isListed(dir, name string) bool {
	entries, _ := os.ReadDir(dir)
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return entry.Name() == name })
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}

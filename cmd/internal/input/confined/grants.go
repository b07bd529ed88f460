package confined

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/confine"
)

// Paths returns what a sandbox names, in full.
func Paths(l discover.Launch) (read, write []string) {
	base, _ := filepath.Abs(l.Dir)
	if l.Sandbox.Gateway != "" {
		base = filepath.Dir(l.Sandbox.Gateway)
	}
	for _, path := range l.Sandbox.Read {
		read = append(read, inFull(path, base))
	}
	for _, path := range l.Sandbox.Write {
		write = append(write, inFull(path, base))
	}
	return read, write
}

func inFull(path, base string) string {
	if rest, inHome := strings.CutPrefix(path, "~"); inHome && (rest == "" || os.IsPathSeparator(rest[0])) {
		if home, err := os.UserHomeDir(); err == nil {
			path = home + rest
		}
	}
	if !filepath.IsAbs(path) {
		return filepath.Join(base, path)
	}
	return filepath.Clean(path)
}

// CheckHosts validates the sandbox's hosts, without looking at anything on this machine.
func CheckHosts(box *discover.Sandbox) error {
	for _, host := range box.Hosts {
		if err := confine.CheckHost(host); err != nil {
			return fmt.Errorf("in its sandbox, %w", err)
		}
	}
	return nil
}

// CheckGrants refuses a path that is missing, and one through which the server could widen its own confinement.
func CheckGrants(l discover.Launch) error {
	if slices.Contains(l.Sandbox.Read, "") || slices.Contains(l.Sandbox.Write, "") { // as an unset variable gives
		return fmt.Errorf("its sandbox is given an empty path; name a folder, or %q for the present one", ".")
	}
	read, write := Paths(l)
	writable := resolveAll(write)
	for _, path := range slices.Concat(read, write) {
		if _, err := os.Stat(path); err != nil {
			return fmt.Errorf("its sandbox names %s, which does not exist or cannot be opened; create it or correct the path", path)
		}
		if isSteerable(path, writable) {
			return fmt.Errorf("its sandbox names %s, a link that the server could point elsewhere; name %s", path, resolve(path))
		}
	}
	if write == nil {
		return nil
	}
	program, _ := os.Executable()
	own, _ := store.UserFile("")
	cache, _ := store.CacheFolder()
	for _, kept := range slices.Concat(l.Sandbox.Keeps, []string{program, own, cache}) {
		if kept == "" {
			continue
		}
		kept, _ = filepath.Abs(kept)
		for i, folder := range writable {
			if isWithin(folder, resolve(kept)) || isWithin(resolve(kept), folder) || isSteerable(kept, writable[i:i+1]) {
				return fmt.Errorf("its sandbox may write %s, so the server could loosen its own confinement or record through %s; "+
					"name only the folders that it needs, or keep that elsewhere", write[i], kept)
			}
		}
	}
	return nil
}

// readOnly returns the policy's files that the server could otherwise change.
// They are made read-only and not refused, because any project may have some and they do not define the server's sandbox.
func readOnly(policy, writable []string) (paths []string, err error) {
	for _, path := range policy {
		if isSteerable(path, writable) {
			return nil, fmt.Errorf("the server could point the policy's link %s elsewhere; put the file there, or let it write less", path)
		}
		if store.Exists(path) && isWithin(resolve(path), writable...) {
			paths = append(paths, path)
		}
		for _, folder := range writable {
			if isWithin(folder, resolve(path)) {
				return nil, fmt.Errorf("its sandbox may write %s, which is part of the policy; name another folder", folder)
			}
		}
	}
	return paths, nil
}

// isWithin reports whether a path lies in one of the folders. All must be free of links.
// It also compares the files themselves, because a system may ignore case.
func isWithin(path string, folders ...string) bool {
	for ; !slices.Contains(folders, path) && !store.IsSame(path, folders...); path = filepath.Dir(path) {
		if path == filepath.Dir(path) {
			return false
		}
	}
	return true
}

// isSteerable reports whether the way to a path takes a link that lies in one of the writable folders.
func isSteerable(path string, writable []string) bool {
	_, links := follow(path)
	return slices.ContainsFunc(links, func(link string) bool { return isWithin(filepath.Dir(link), writable...) })
}

func resolve(path string) string {
	resolved, _ := follow(path)
	return resolved
}

func resolveAll(paths []string) (resolved []string) {
	for _, path := range paths {
		resolved = append(resolved, resolve(path))
	}
	return resolved
}

// follow returns where an absolute path leads, which need not exist, and the links on the way.
func follow(path string) (resolved string, links []string) {
	const mostLinks, separator = 64, string(filepath.Separator)
	for rest := path; rest != ""; {
		if volume := filepath.VolumeName(rest); filepath.IsAbs(rest) {
			resolved, rest = volume+separator, rest[len(volume):]
		}
		var name string
		name, rest, _ = strings.Cut(strings.TrimLeft(rest, separator), separator)
		rest = strings.TrimLeft(rest, separator)
		next := filepath.Join(resolved, name)
		if target, err := os.Readlink(next); err == nil && len(links) < mostLinks {
			links, rest = append(links, next), target+separator+rest
		} else {
			resolved = next
		}
	}
	return resolved, links
}

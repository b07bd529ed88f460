package confine

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// trail is where a path leads, and the links on the way: each one's path, and then its target.
type trail struct {
	from, to string
	links    []string
}

// follow resolves a path as the kernel does. What does not exist is kept as it is written.
func follow(path string, readLink func(string) (string, error)) trail {
	r := trail{from: path, to: "/"}
	for rest := path; rest != ""; {
		var name string
		name, rest, _ = strings.Cut(rest, "/")
		next := filepath.Join(r.to, name)
		target, err := readLink(next)
		if err != nil || len(r.links) >= 2*mostLinks {
			r.to = next
			continue
		}
		r.links, rest = append(r.links, next, target), target+"/"+rest
		if filepath.IsAbs(target) {
			r.to = "/"
		}
	}
	return r
}

// rememberLinks returns an [os.Readlink] for many paths that start alike.
func rememberLinks() func(string) (string, error) {
	targets := map[string]string{}
	return func(path string) (string, error) {
		if _, isKnown := targets[path]; !isKnown {
			targets[path], _ = os.Readlink(path)
		}
		if targets[path] == "" {
			return "", fs.ErrInvalid
		}
		return targets[path], nil
	}
}

// resolve returns the box with the links in its paths resolved, and the links on the way, as in a trail.
func (b *Box) resolve() (resolved Box, links []string, err error) {
	var trails []trail
	var problems []error
	readLink := rememberLinks()
	followAll := func(paths ...string) (ends []string) {
		for _, path := range paths {
			r := follow(path, readLink)
			trails, ends, problems = append(trails, r), append(ends, r.to), append(problems, checkShowable(r))
		}
		return ends
	}
	resolved = *b
	resolved.Read, resolved.Write = followAll(b.Read...), followAll(b.Write...)
	if b.Home != "" {
		resolved.Home = followAll(b.Home)[0]
	}
	for _, r := range trails {
		links, problems = append(links, r.links...), append(problems, resolved.checkLinks(r, trails))
	}
	return resolved, links, errors.Join(problems...)
}

func checkShowable(r trail) error {
	if _, err := os.Stat(r.from); errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("the sandbox's path %s does not exist; create it or correct the path", r.from)
	} else if err != nil {
		return fmt.Errorf("the sandbox's path %s cannot be used (%w); correct the path or its permissions", r.from, errors.Unwrap(err))
	}
	if r.to == "/" || within(r.to, "/proc") || within(r.to, "/dev") && !within(r.to, "/dev/shm") {
		return fmt.Errorf("the sandbox cannot be given %s, since it has its own; name the folders that the server needs", r.from)
	}
	return nil
}

// checkLinks refuses a way out that the program could have planted in an earlier run.
func (b *Box) checkLinks(r trail, all []trail) error {
	planted := func(r trail) bool {
		for link := range slices.Chunk(r.links, 2) {
			if withinAny(link[0], b.writable()) {
				return true
			}
		}
		return false
	}
	if !planted(r) || slices.ContainsFunc(all, func(other trail) bool {
		return within(r.to, other.to) && !planted(other) &&
			(slices.Contains(b.writable(), other.to) || !slices.Contains(b.writable(), r.to))
	}) {
		return nil
	}
	return fmt.Errorf("the sandbox's path %s leads to %s through a link that the server can change; name that path itself", r.from, r.to)
}

func (b *Box) writable() []string {
	if b.Home == "" {
		return b.Write
	}
	return append(slices.Clone(b.Write), b.Home)
}

// keptVariables leaves out the variables that name the user, or a folder of the user's that the box does not have.
func (b *Box) keptVariables(given []string) []string {
	return slices.DeleteFunc(slices.Clone(given), func(entry string) bool {
		name, value, _ := strings.Cut(entry, "=")
		switch name {
		case "HOME", "USER", "LOGNAME":
			return true
		case "TMPDIR", "TMP", "TEMP", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_RUNTIME_DIR":
			return !withinAny(follow(value, os.Readlink).to, slices.Concat(b.Read, b.writable()))
		}
		return false
	})
}

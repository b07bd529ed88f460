package jail

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Globs are compiled patterns of paths. The zero value matches nothing.
type Globs struct{ globs []glob }

type glob struct {
	written string
	parts   []string
}

// Compile reads patterns in which *, ? and [a-z] match within a name, and ** matches any folders.
// One that is not absolute matches at any depth. Case is ignored, and a folder's match covers all below it.
func Compile(patterns []string) (Globs, error) {
	var globs []glob
	for _, written := range patterns {
		pattern := strings.NewReplacer(`\`, "/", "[!", "[^").Replace(written)
		if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(pattern, "~/") {
			pattern = filepath.ToSlash(home) + pattern[1:]
		}
		forms := []string{"**/" + pattern}
		if path.IsAbs(pattern) || hasDrive(pattern) {
			forms = []string{pattern}
			if resolved, _, err := resolve(pattern); err == nil {
				forms = append(forms, resolved)
			}
		}
		for _, form := range forms {
			parts := slices.CompactFunc(foldedParts(form), func(a, b string) bool { return a == "**" && b == "**" })
			// Whoever may rename a folder can reach what is in it.
			if last := len(parts) - 1; last > 0 && strings.Trim(parts[last], "*") == "" {
				parts = parts[:last]
			}
			if pattern == "" || slices.ContainsFunc(parts, isMalformed) {
				return Globs{}, fmt.Errorf(`the pattern %q is empty or has an open bracket; write one such as "**/*.pem"`, written)
			}
			globs = append(globs, glob{written, parts})
		}
	}
	return Globs{globs}, nil
}

// Matches reports whether a clean path, or a folder above it, fits a pattern.
func (g Globs) Matches(name string) bool { return g.first(name) != "" }

func (g Globs) first(name string) string {
	names := foldedParts(name)
	for _, glob := range g.globs {
		if fits(glob.parts, names) {
			return glob.written
		}
	}
	return ""
}

func fits(parts, names []string) bool {
	for ; len(parts) > 0; parts, names = parts[1:], names[1:] {
		if parts[0] == "**" {
			for skipped := range len(names) + 1 {
				if fits(parts[1:], names[skipped:]) {
					return true
				}
			}
			return false
		}
		if len(names) == 0 {
			return false
		}
		if ok, _ := path.Match(parts[0], names[0]); !ok {
			return false
		}
	}
	return true
}

func isMalformed(part string) bool {
	_, err := path.Match(part, "")
	return err != nil
}

func foldedParts(name string) []string {
	parts := strings.Split(strings.ToLower(strings.ToUpper(withoutLookAlikes(withSlashes(name)))), "/")
	return slices.DeleteFunc(parts, func(part string) bool { return part == "" || part == "." })
}

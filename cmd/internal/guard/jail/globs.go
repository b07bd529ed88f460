package jail

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/wildcard"
)

// Globs are compiled patterns of paths. The zero value matches nothing.
type Globs struct{ globs []glob }

type glob struct {
	written string
	parts   []*wildcard.Pattern // one for each name, and nil for **
}

// Compile reads patterns in which *, ? and [a-z] match within a name, and ** matches any folders.
// One that is not absolute matches at any depth. Case is ignored, and a folder's match covers all below it.
func Compile(patterns []string) (Globs, error) {
	var globs []glob
	for _, written := range patterns {
		pattern := withSlashes(written)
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
			parts, err := compileParts(form)
			if pattern == "" || err != nil {
				return Globs{}, fmt.Errorf(`the pattern %q is empty or has an open bracket; write one such as "**/*.pem"`, written)
			}
			globs = append(globs, glob{written, parts})
		}
	}
	return Globs{globs}, nil
}

var (
	classOrBrace = lazyregexp.New(`\[[^\]]+\]|[{}]`)
	classItem    = lazyregexp.New(`(?s).-.|.`)
)

// asWildcard quotes braces, which are only characters in a path, and spells out each range, as one of marks is not read otherwise.
func asWildcard(text string) string {
	if text[0] != '[' {
		return wildcard.Quote(text)
	}
	class, items := []rune("["), text[1:len(text)-1]
	if items[0] == '!' || items[0] == '^' {
		class, items = []rune("[!"), items[1:]
	}
	for _, item := range classItem().FindAllString(items, -1) {
		ends := []rune(item)
		for r := ends[0]; r <= ends[len(ends)-1]; r++ {
			class = append(class, '\\', r)
		}
	}
	return string(class) + "]"
}

func compileParts(pattern string) (compiled []*wildcard.Pattern, err error) {
	parts := slices.CompactFunc(foldedParts(pattern), func(a, b string) bool { return a == "**" && b == "**" })
	// Whoever may rename a folder can reach what is in it.
	if last := len(parts) - 1; last > 0 && strings.Trim(parts[last], "*") == "" {
		parts = parts[:last]
	}
	compiled = make([]*wildcard.Pattern, len(parts))
	for i, part := range parts {
		if part != "**" && err == nil {
			compiled[i], err = wildcard.Compile(classOrBrace().ReplaceAllStringFunc(part, asWildcard))
		}
	}
	return compiled, err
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

func fits(parts []*wildcard.Pattern, names []string) bool {
	for ; len(parts) > 0; parts, names = parts[1:], names[1:] {
		if parts[0] == nil {
			for skipped := range len(names) + 1 {
				if fits(parts[1:], names[skipped:]) {
					return true
				}
			}
			return false
		}
		if len(names) == 0 || !parts[0].Match(names[0]) {
			return false
		}
	}
	return true
}

func foldedParts(name string) []string {
	parts := strings.Split(folded(withoutLookAlikes(withSlashes(name))), "/")
	return slices.DeleteFunc(parts, func(part string) bool { return part == "" || part == "." })
}

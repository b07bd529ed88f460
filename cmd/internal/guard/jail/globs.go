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
type Globs struct {
	// byName holds those that start with a plain name at any depth. They are most, and so cost one look-up for each name of a path.
	byName map[string][]glob
	others []glob
}

type glob struct {
	written string
	parts   []part
}

// part stands for one name, or for any folders.
type part struct {
	text    string
	pattern *wildcard.Pattern // nil for a plain name and for **
}

func (p part) fits(name string) bool {
	if p.pattern == nil {
		return p.text == name
	}
	return p.pattern.Match(name)
}

// Literal returns the pattern that only this path fits.
func Literal(name string) string { return wildcards.Replace(name) }

var wildcards = strings.NewReplacer("*", "[*]", "?", "[?]", "[", "[[]")

// Compile reads patterns in which *, ? and [a-z] match within a name, and ** matches any folders.
// One that is not absolute matches at any depth. Case is ignored, and a folder's match covers all below it.
func Compile(patterns []string) (Globs, error) {
	globs := Globs{byName: map[string][]glob{}}
	for _, written := range patterns {
		pattern := withSlashes(written)
		if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(pattern, "~/") {
			pattern = filepath.ToSlash(home) + pattern[1:]
		}
		forms := []string{"**/" + pattern}
		if path.IsAbs(pattern) || hasDrive(pattern) {
			forms = []string{pattern}
			if resolved, _, err := resolve(pattern); err == nil && resolved != pattern {
				forms = append(forms, resolved)
			}
		}
		for _, form := range forms {
			parts, err := compileParts(form)
			if pattern == "" || err != nil {
				return Globs{}, fmt.Errorf(`the pattern %q is empty or has an open bracket; write one such as "**/*.pem"`, written)
			}
			if len(parts) > 1 && parts[0].text == "**" && parts[1].pattern == nil {
				globs.byName[parts[1].text] = append(globs.byName[parts[1].text], glob{written, parts[1:]})
			} else {
				globs.others = append(globs.others, glob{written, parts})
			}
		}
	}
	return globs, nil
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

func compileParts(pattern string) (compiled []part, err error) {
	parts := slices.CompactFunc(foldedParts(pattern), func(a, b string) bool { return a == "**" && b == "**" })
	// Whoever may rename a folder can reach what is in it.
	if last := len(parts) - 1; last > 0 && strings.Trim(parts[last], "*") == "" {
		parts = parts[:last]
	}
	compiled = make([]part, len(parts))
	for i, text := range parts {
		if compiled[i].text = text; text != "**" && strings.ContainsAny(text, "*?[") && err == nil {
			compiled[i].pattern, err = wildcard.Compile(classOrBrace().ReplaceAllStringFunc(text, asWildcard))
		}
	}
	return compiled, err
}

// Matches reports whether a clean path, or a folder above it, fits a pattern.
func (g Globs) Matches(name string) bool { return g.first(name) != "" }

func (g Globs) first(name string) string { return g.find(foldedParts(name), false) }

// find returns the first pattern that the names fit. With orBelow, it is enough that they end in the folders with which one starts.
func (g Globs) find(names []string, orBelow bool) string {
	for i, name := range names {
		for _, glob := range g.byName[name] {
			if fits(glob.parts, names[i:], orBelow) {
				return glob.written
			}
		}
	}
	return g.findOther(names, orBelow)
}

func (g Globs) findOther(names []string, orBelow bool) string {
	for _, glob := range g.others {
		if fits(glob.parts, names, orBelow) {
			return glob.written
		}
	}
	return ""
}

func fits(parts []part, names []string, orBelow bool) bool {
	for ; len(parts) > 0; parts, names = parts[1:], names[1:] {
		switch {
		case len(names) == 0:
			return orBelow
		case parts[0].text == "**":
			for skipped := range names {
				if fits(parts[1:], names[skipped:], orBelow) {
					return true
				}
			}
			return false
		case !parts[0].fits(names[0]):
			return false
		}
	}
	return true
}

func foldedParts(name string) []string {
	parts := strings.Split(folded(withoutLookAlikes(withSlashes(name))), "/")
	return slices.DeleteFunc(parts, func(part string) bool { return part == "" || part == "." })
}

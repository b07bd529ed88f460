package jail

import (
	"errors"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
)

const (
	longestPath   = 32 << 10
	mostSpellings = 128
)

var (
	// The second form is an overlong UTF-8 sequence, which lax decoders accept.
	percentEscape = lazyregexp.New(`(?i)%u[0-9a-f]{4}|%(?:c[01]|e0%8[01])%[0-9a-f]{2}|%[0-9a-f]{2}`)
	fileScheme    = lazyregexp.New(`(?i)^(?:[a-z-]+[:+])?file:(?://(?:localhost)?(/)|([^ ]))`)
	homePrefix    = lazyregexp.New(`^(?:~|\$HOME|\$\{HOME\}|(?i:%USERPROFILE%))([/\\]|$)`)
	unknownPrefix = lazyregexp.New(`^(?:~[a-z_][\w-]*|\$[A-Z_]{2,}|\$\{\w+\}|\$env:\w+|%[A-Za-z_]{3,}%)(?:[/\\]|$)`)
)

// spellings returns the value, and all that servers or systems may turn it into, in any order of steps.
func spellings(value string) ([]string, error) {
	if len(value) > longestPath {
		return nil, errTooLong
	}
	all := []string{value}
	for i := 0; i < len(all); i++ {
		if strings.Contains(all[i], "\x00") {
			return nil, errors.New("holds a NUL character, which cuts a path short; remove it")
		}
		if len(all) > mostSpellings {
			return nil, errors.New("is encoded too many times over; write the path plainly")
		}
		respellings := []func(string) string{unquoted, percentDecoded, withoutLookAlikes, norm.NFD.String, withSlashes, asWindowsOpens}
		for _, respell := range respellings {
			if next := respell(all[i]); next != "" && !slices.Contains(all, next) {
				all = append(all, next)
			}
		}
	}
	return all, nil
}

func unquoted(value string) string { return strings.Trim(strings.TrimSpace(value), `"'`) }

func withSlashes(value string) string { return strings.ReplaceAll(value, `\`, "/") }

// percentDecoded passes over a broken escape, where net/url would give up.
func percentDecoded(value string) string {
	if !strings.Contains(value, "%") {
		return value
	}
	return percentEscape().ReplaceAllStringFunc(value, func(escape string) string {
		code, _ := strconv.ParseUint(strings.NewReplacer("%", "", "u", "", "U", "").Replace(escape), 16, 32)
		switch {
		case len(escape) == len("%2e"):
			return string([]byte{byte(code)})
		case escape[1] == 'u' || escape[1] == 'U':
			return string(rune(code))
		}
		return string(rune(code>>2&0x40 | code&0x3f))
	})
}

// withoutLookAlikes applies NFKC, the best fits of Windows' code pages, and macOS's blindness to invisible characters.
func withoutLookAlikes(value string) string {
	if !strings.ContainsFunc(value, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return value
	}
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\u2215' || r == '\u2044' || r == '\u2216':
			return '/'
		case unicode.Is(unicode.Cf, r):
			return -1
		}
		return r
	}, norm.NFKC.String(value))
}

// asWindowsOpens drops each name's stream, and its trailing dots and spaces.
func asWindowsOpens(value string) string {
	parts := strings.Split(value, "/")
	for i, part := range parts {
		if i == 0 && (hasDrive(part) || isFileURL(value)) {
			continue
		}
		if colon := strings.Index(part, ":"); colon > 0 && !hasDrive(part) {
			part = part[:colon]
		}
		if parts[i] = strings.TrimRight(part, ". "); parts[i] == "" && part != "" {
			if parts[i] = "."; part == ".." || strings.HasPrefix(part, ".. ") {
				parts[i] = ".."
			}
		}
	}
	return strings.Join(parts, "/")
}

func isFileURL(value string) bool {
	return strings.Contains(value, ":") && fileScheme().MatchString(asBrowsersRead(value))
}

func asBrowsersRead(address string) string {
	return strings.Map(func(r rune) rune {
		if r < ' ' {
			return -1
		}
		return r
	}, address)
}

// expand returns the names that a file: URL or a leading "~" stands for.
func (j *Jail) expand(value, dir string) ([]string, error) {
	var names []string
	switch {
	case isFileURL(value):
		address := withSlashes(asBrowsersRead(value))
		groups := fileScheme().FindStringSubmatchIndex(address)
		name := address[max(groups[2], groups[4]):]
		if strings.HasPrefix(name, "//") {
			name = `\\` + name[2:]
		} else if hasDrive(name[1:]) {
			name = name[1:]
		}
		if end := strings.IndexAny(name, "?#"); end > 0 {
			names = append(names, name[:end])
		}
		names = append(names, name)
	case !strings.ContainsAny(value[:1], "~$%"):
		return []string{value}, nil
	case j.home != "" && homePrefix().MatchString(value):
		names = []string{j.home + homePrefix().ReplaceAllString(value, "$1")}
	case homePrefix().MatchString(value) || unknownPrefix().MatchString(value):
		return nil, errors.New("starts with a variable or a user's home, which may lie outside allowed_roots; write the path in full")
	default:
		return []string{value}, nil
	}
	// A server may also expand nothing.
	if first, _, _ := strings.Cut(value, "/"); strings.Contains(value, "..") || dir != "" && exists(filepath.Join(dir, first)) {
		names = append(names, value)
	}
	return names, nil
}

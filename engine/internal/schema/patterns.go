package schema

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/mcp-checkup/mcp-checkup/engine/mask"
)

// patternTraits are the parts of a regular expression that some engines lack.
type patternTraits struct {
	isBroken bool
	// unportable names the first part that is JavaScript's, and that Python's re or an engine without backtracking lacks.
	unportable string
	// isForeign is true for syntax that JavaScript lacks under the u flag, with which clients compile a schema.
	isForeign bool
}

func atStart(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:` + pattern + `)`) })
}

var (
	quantifier    = atStart(`(?:[*+?]|\{(\d+)(?:,(\d*))?\})([?+]?)`)
	lookaround    = atStart(`\?<?[=!]`)
	namedGroup    = atStart(`\?<([\pL_$][\pL\pN\pM_$]*)>`)
	plainGroup    = atStart(`\?(?:[ims]*|[ims]*-[ims]+):`)
	foreignGroup  = atStart(`\?(?:#[^)]*|P[<=>]|[>|'(&]|[-^aiLmsuUxnJR\d]+)`)
	backreference = atStart(`([1-9]\d*)|k<([^>]+)>`)
	property      = atStart(`[pP]\{\w+(?:=\w+)?\}`)
	codePoint     = atStart(`x([[:xdigit:]]{2})|u([[:xdigit:]]{4})|u\{([[:xdigit:]]+)\}`)
	lowSurrogate  = atStart(`\\u([dD][c-fC-F][[:xdigit:]]{2})`)
	control       = atStart(`c[A-Za-z]`)
)

// These stand for an escape that is not one known character.
const (
	characterClass rune = -1 - iota
	unknownCharacter
)

type patternReader struct {
	patternTraits
	rest string
	// open says of each open group whether it is a lookaround.
	open                 []bool
	captures, mostNeeded int
	names, neededNames   []string
}

func readPattern(pattern string) patternTraits {
	r := patternReader{rest: pattern}
	for canRepeat := false; r.rest != ""; {
		canRepeat = r.term(canRepeat)
	}
	lacksName := slices.ContainsFunc(r.neededNames, func(name string) bool { return !slices.Contains(r.names, name) })
	// A mask may cover any part of the syntax.
	isWhole := !strings.Contains(pattern, mask.Placeholder)
	r.isBroken = isWhole && (r.isBroken || len(r.open) > 0)
	r.isForeign = isWhole && (r.isForeign || lacksName || r.mostNeeded > r.captures)
	return r.patternTraits
}

func (r *patternReader) note(part string) { r.unportable = cmp.Or(r.unportable, part) }

func (r *patternReader) take(syntax func() *regexp.Regexp) []string {
	match := syntax().FindStringSubmatch(r.rest)
	if match != nil {
		r.rest = r.rest[len(match[0]):]
	}
	return match
}

func (r *patternReader) skip(prefix string) (found bool) {
	r.rest, found = strings.CutPrefix(r.rest, prefix)
	return found
}

func (r *patternReader) next() rune {
	c, size := utf8.DecodeRuneInString(r.rest)
	r.rest, r.isBroken = r.rest[size:], r.isBroken || size == 0
	return c
}

// term reads one part, and reports whether a quantifier may follow it.
func (r *patternReader) term(canRepeat bool) bool {
	if match := r.take(quantifier); match != nil {
		least, _ := strconv.Atoi(match[1])
		most, err := strconv.Atoi(match[2])
		r.isBroken = r.isBroken || !canRepeat || err == nil && most < least
		r.isForeign = r.isForeign || match[3] == "+"
		return false
	}
	switch r.next() {
	case '^', '$', '|':
		return false
	case '{', '}', ']':
		r.isForeign = true
	case '[':
		r.class()
	case '(':
		r.group()
		return false
	case ')':
		if last := len(r.open) - 1; last < 0 {
			r.isBroken = true
		} else {
			r.isForeign = r.isForeign || r.open[last] && quantifier().MatchString(r.rest)
			r.open = r.open[:last]
		}
	case '\\':
		if r.skip("b") || r.skip("B") {
			return false
		} else if match := r.take(backreference); match == nil {
			r.escape(false)
		} else if r.note("a backreference"); match[2] != "" {
			r.neededNames = append(r.neededNames, match[2])
		} else {
			number, _ := strconv.Atoi(match[1])
			r.mostNeeded = max(r.mostNeeded, number)
		}
	}
	return true
}

func (r *patternReader) group() {
	looksAround := r.take(lookaround) != nil
	r.open = append(r.open, looksAround)
	if looksAround {
		r.note("a lookaround")
	} else if match := r.take(namedGroup); match != nil {
		r.note("a named group")
		r.captures, r.names = r.captures+1, append(r.names, match[1])
	} else if !strings.HasPrefix(r.rest, "?") {
		r.captures++
	} else if r.take(plainGroup) == nil && r.take(foreignGroup) != nil {
		r.isForeign = true
	}
}

func (r *patternReader) class() {
	member := func() rune {
		if r.skip(`\`) {
			return r.escape(true)
		}
		return r.next()
	}
	r.skip("^")
	for r.rest != "" && r.rest[0] != ']' {
		if low := member(); !strings.HasPrefix(r.rest, "-]") && r.skip("-") {
			high := member()
			r.isForeign = r.isForeign || low == characterClass || high == characterClass
			r.isBroken = r.isBroken || high >= 0 && high < low
		}
	}
	r.next()
}

// escape reads what follows a backslash, and returns the character that it stands for.
func (r *patternReader) escape(inClass bool) rune {
	if strings.HasPrefix(r.rest, "u{") || property().MatchString(r.rest) {
		r.note("a Unicode escape in braces")
	}
	if r.take(property) != nil {
		return characterClass
	}
	if match := r.take(control); match != nil {
		return rune(match[0][1] % 32)
	}
	if match := r.take(codePoint); match != nil {
		code, _ := strconv.ParseInt(match[1]+match[2]+match[3], 16, 32)
		r.isForeign = r.isForeign || code > utf8.MaxRune
		if code >= 0xD800 && code < 0xDC00 {
			if match := r.take(lowSurrogate); match != nil {
				low, _ := strconv.ParseInt(match[1], 16, 32)
				return utf16.DecodeRune(rune(code), rune(low))
			}
		}
		return rune(code)
	}
	c := r.next()
	switch place := strings.IndexRune("0bfnrtv", c); {
	case strings.ContainsRune("dDsSwW", c):
		return characterClass
	case place >= 0 && (c != '0' || strings.TrimLeft(r.rest, "0123456789") == r.rest):
		return rune("\x00\b\f\n\r\t\v"[place])
	case strings.ContainsRune(`^$\.*+?()[]{}|/`, c), inClass && c == '-':
		return c
	}
	r.isForeign = true
	if inClass && strings.ContainsRune("0123UNx", c) { // Other engines read the digits or the name too.
		r.rest = strings.TrimLeft(r.rest, "{}0123456789abcdefABCDEF")
	}
	return unknownCharacter
}

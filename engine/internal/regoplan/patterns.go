package regoplan

import (
	"regexp"
	"regexp/syntax"
	"sync"
	"sync/atomic"
	"unicode/utf8"
)

// A check may build its patterns from its input, so only this many are kept.
const mostPatterns = 1000

var (
	patterns     sync.Map // a *pattern for each source
	patternCount atomic.Int64
)

// pattern is a regular expression. Those that run on every name and sentence only say which characters a text may have,
// as `^[a-z][a-z0-9]{0,63}$` does. For such a pattern, a table decides on ASCII text many times as quickly.
type pattern struct {
	compiled func() (*regexp.Regexp, error)
	// classes has an entry for each of the first characters, and one for all the rest. It is nil for any other kind of pattern.
	classes           [][utf8.RuneSelf]bool
	shortest, longest int // longest is below 0 if there is no limit
}

func regexMatch(source, text string) value {
	known, isKnown := patterns.Load(source)
	if !isKnown {
		if patternCount.Add(1) > mostPatterns {
			return nil
		}
		known, _ = patterns.LoadOrStore(source, newPattern(source))
	}
	p := known.(*pattern)
	if matches, isDecided := p.matchASCII(text); isDecided {
		return matches
	}
	if compiled, err := p.compiled(); err == nil {
		return compiled.MatchString(text)
	}
	return nil
}

func newPattern(source string) *pattern {
	p := &pattern{compiled: sync.OnceValues(func() (*regexp.Regexp, error) { return regexp.Compile(source) })}
	if len(source) < 2 || source[:2] != "^[" {
		return p
	}
	tree, err := syntax.Parse(source, syntax.Perl)
	if err != nil || tree.Op != syntax.OpConcat || len(tree.Sub) < 3 ||
		tree.Sub[0].Op != syntax.OpBeginText || tree.Sub[len(tree.Sub)-1].Op != syntax.OpEndText {
		return p
	}
	parts := tree.Sub[1 : len(tree.Sub)-1]
	fixed := len(parts) - 1
	switch rest := parts[fixed]; {
	case rest.Op == syntax.OpStar:
		p.shortest, p.longest = fixed, -1
	case rest.Op == syntax.OpPlus:
		p.shortest, p.longest = fixed+1, -1
	case rest.Op == syntax.OpRepeat && rest.Max >= 0:
		p.shortest, p.longest = fixed+rest.Min, fixed+rest.Max
	default:
		return p
	}
	parts[fixed] = parts[fixed].Sub[0]
	classes := make([][utf8.RuneSelf]bool, len(parts))
	for i, part := range parts {
		if part.Op != syntax.OpCharClass {
			return p
		}
		for j := 0; j < len(part.Rune); j += 2 { // each pair is a range
			for c := part.Rune[j]; c <= min(part.Rune[j+1], utf8.RuneSelf-1); c++ {
				classes[i][c] = true
			}
		}
	}
	p.classes = classes
	return p
}

func (p *pattern) matchASCII(text string) (matches, isDecided bool) {
	if p.classes == nil {
		return false, false
	}
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false, false
		}
		if !p.classes[min(i, len(p.classes)-1)][text[i]] {
			return false, true
		}
	}
	return len(text) >= p.shortest && (p.longest < 0 || len(text) <= p.longest), true
}

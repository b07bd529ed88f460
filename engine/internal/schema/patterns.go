package schema

import (
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/engine/mask"
)

// patternTraits are the parts of a regular expression that some engines lack.
type patternTraits struct {
	isBroken bool
	// unportable names the first part that is JavaScript's, and that Python's re or an engine without backtracking lacks.
	unportable string
	// isForeign is true for syntax that JavaScript lacks.
	isForeign bool
}

func readPattern(pattern string) (traits patternTraits) {
	note := func(part string) {
		if traits.unportable == "" {
			traits.unportable = part
		}
	}
	groups, inClass := 0, false
	for i := 0; i < len(pattern); i++ {
		startsWith := func(prefixes ...string) bool {
			return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(pattern[i:], prefix) })
		}
		switch c := pattern[i]; {
		case c == '\\':
			if startsWith(`\p{`, `\P{`, `\u{`) {
				note("a Unicode escape in braces")
			}
			traits.isForeign = traits.isForeign || startsWith(`\A`, `\Z`, `\z`)
			i++
			traits.isBroken = traits.isBroken || i == len(pattern)
		case inClass:
			inClass = c != ']'
		case c == '[':
			inClass = true
		case c == ')':
			groups--
			traits.isBroken = traits.isBroken || groups < 0
		case c == '(':
			groups++
			switch {
			case startsWith("(?=", "(?!", "(?<=", "(?<!"):
				note("a lookaround")
			case startsWith("(?<"):
				note("a named group")
			case startsWith("(?P", "(?#", "(?>", "(?i)", "(?s)", "(?m)", "(?x)"):
				traits.isForeign = true
			}
		}
	}
	// A mask may cover a bracket.
	traits.isBroken = (traits.isBroken || groups > 0 || inClass) && !strings.Contains(pattern, mask.Placeholder)
	return traits
}

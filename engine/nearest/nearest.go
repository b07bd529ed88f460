// Package nearest helps an error message suggest what was meant.
package nearest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Hint returns `did you mean "name"?` for a likely typo, and otherwise lists the choices.
func Hint(typed string, choices []string) string {
	if len(choices) == 0 {
		return "there is none"
	}
	choices = slices.Sorted(slices.Values(choices))
	best := Closest(typed, choices)
	if distance(typed, best) <= max(2, len(typed)/3) {
		return fmt.Sprintf("did you mean %q?", best)
	}
	return fmt.Sprintf("the nearest is %q, among: %s", best, strings.Join(choices, ", "))
}

// IsNear reports whether a word is one of the choices, but for its case or one slip of the hand.
func IsNear(typed string, choices []string) bool {
	return slices.ContainsFunc(choices, func(choice string) bool { return distance(typed, choice) <= len(choice)/5 })
}

func distance(a, b string) int {
	return levenshtein.ComputeDistance(strings.ToLower(a), strings.ToLower(b))
}

// Closest returns the choice that is most like a word, or "" if there is none.
func Closest(typed string, choices []string) string {
	if len(choices) == 0 {
		return ""
	}
	return slices.MinFunc(slices.Sorted(slices.Values(choices)), func(a, b string) int { return distance(typed, a) - distance(typed, b) })
}

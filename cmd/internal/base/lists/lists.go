// Package lists has what package slices lacks.
package lists

import (
	"slices"
	"strings"
)

// Filter returns a copy with the elements that are kept. It is never nil.
func Filter[T any](all []T, keeps func(T) bool) []T {
	return slices.DeleteFunc(append([]T{}, all...), func(element T) bool { return !keeps(element) })
}

// Union returns the texts of all lists, sorted and each once.
func Union(all ...[]string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(all...))))
}

// GroupBy keeps the order in which each key first occurs.
func GroupBy[T any, Key comparable](all []T, keyOf func(T) Key) (groups [][]T) {
	positions := map[Key]int{}
	for _, element := range all {
		key := keyOf(element)
		if _, isKnown := positions[key]; !isKnown {
			positions[key], groups = len(groups), append(groups, nil)
		}
		groups[positions[key]] = append(groups[positions[key]], element)
	}
	return groups
}

// SharedStart counts the elements with which both lists begin.
func SharedStart[Item comparable](a, b []Item) (length int) {
	for length < min(len(a), len(b)) && a[length] == b[length] {
		length++
	}
	return length
}

// SetOfWords returns the words of a text, which white space separates, as a set.
func SetOfWords(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

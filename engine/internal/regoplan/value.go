package regoplan

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
)

// value is a Rego value, or nil for undefined. No value changes once it is made, and any can be a key of a Go map.
//
// A scalar is null, a bool, a string or a number. A number is an int or a float64 if that is spelled the same, or else an [ast.Number].
// A collection is an *array, a *set or an *object, or a part of the input that [opened] turns into one of those.
type value = any

type (
	null  struct{}
	array struct{ items []value }
	// Sets and objects are sorted, since Rego goes through them in that order.
	set    struct{ items []value }
	object struct{ members []member }
	member struct{ key, value value }
)

// kind is a type of Rego. The constants are in the order in which Rego sorts.
type kind int

const (
	nullKind kind = iota
	booleanKind
	numberKind
	stringKind
	arrayKind
	objectKind
	setKind
)

func kindOf(v value) kind {
	switch v := v.(type) {
	case bool:
		return booleanKind
	case int, float64, ast.Number:
		return numberKind
	case string:
		return stringKind
	case *array, list:
		return arrayKind
	case *object, record:
		return objectKind
	case *set:
		return setKind
	case *unparsed:
		if v.json[0] == '[' {
			return arrayKind
		}
		return objectKind
	}
	return nullKind
}

func equal(a, b value) bool {
	if text, isText := a.(string); isText {
		other, isText := b.(string)
		return isText && text == other
	}
	return compare(a, b) == 0
}

func compare(a, b value) int {
	if text, isText := a.(string); isText {
		if other, isText := b.(string); isText {
			return strings.Compare(text, other)
		}
	}
	common := kindOf(a)
	switch other := kindOf(b); {
	case common != other:
		return cmp.Compare(common, other)
	case common == numberKind:
		return compareNumbers(a, b)
	case a == b:
		return 0
	case common == booleanKind && a.(bool):
		return 1
	case common == booleanKind:
		return -1
	case common == objectKind:
		return slices.CompareFunc(opened(a).(*object).members, opened(b).(*object).members, compareMembers)
	}
	left, _ := itemsOf(a)
	right, _ := itemsOf(b)
	return slices.CompareFunc(left, right, compare)
}

func compareKeys(a, b member) int { return compare(a.key, b.key) }

func compareMembers(a, b member) int {
	if order := compareKeys(a, b); order != 0 {
		return order
	}
	return compare(a.value, b.value)
}

func compareNumbers(a, b value) int {
	if x, y, areInts := both[int](a, b); areInts {
		return cmp.Compare(x, y)
	}
	// Rounding keeps the order, but may make two numbers the same.
	if order := cmp.Compare(rounded(a), rounded(b)); order != 0 || a == b {
		return order
	}
	return ast.NumberCompare(spelled(a), spelled(b))
}

func rounded(number value) float64 {
	switch number := number.(type) {
	case int:
		return float64(number)
	case float64:
		return number
	}
	nearest, _ := strconv.ParseFloat(string(number.(ast.Number)), 64) // one that is too large becomes infinity
	return nearest
}

func both[T any](a, b value) (x, y T, ok bool) {
	if x, ok = a.(T); ok {
		y, ok = b.(T)
	}
	return x, y, ok
}

// itemsOf returns those of an array or a set.
func itemsOf(v value) (items []value, ok bool) {
	switch v := opened(v).(type) {
	case *array:
		return v.items, true
	case *set:
		return v.items, true
	}
	return nil, false
}

// get returns collection[key].
func get(collection, key value) value {
	switch c := collection.(type) {
	case record:
		name, _ := key.(string)
		return c.get(name)
	case list:
		if i, isIndex := key.(int); isIndex && i >= 0 && i < c.slice.Len() {
			return c.at(i)
		}
	case *unparsed:
		return get(opened(c), key)
	case *array:
		if i, isIndex := key.(int); isIndex && i >= 0 && i < len(c.items) {
			return c.items[i]
		}
	case *set:
		if _, found := slices.BinarySearchFunc(c.items, key, compare); found {
			return key
		}
	case *object:
		if i, found := slices.BinarySearchFunc(c.members, member{key: key}, compareKeys); found {
			return c.members[i].value
		}
	}
	return nil
}

// until goes through a collection, and reports whether stops has ended that. A scalar has nothing to go through.
func until(collection value, stops func(key, item value) bool) bool {
	if c, isList := collection.(list); isList {
		for i := range c.slice.Len() {
			if stops(i, c.at(i)) {
				return true
			}
		}
		return false
	}
	switch c := opened(collection).(type) {
	case *array:
		for i, item := range c.items {
			if stops(i, item) {
				return true
			}
		}
	case *set:
		return slices.ContainsFunc(c.items, func(item value) bool { return stops(item, item) })
	case *object:
		return slices.ContainsFunc(c.members, func(m member) bool { return stops(m.key, m.value) })
	}
	return false
}

// newSet may overwrite the items, and does not keep the slice.
func newSet(items []value) value {
	if len(items) > manyItems {
		items = withoutRepeatedTexts(items)
	}
	slices.SortFunc(items, compare)
	return &set{slices.Clone(slices.CompactFunc(items, equal))}
}

// A large set is mostly made of names that recur, and a map drops those more quickly than they are sorted.
const manyItems = 256

func withoutRepeatedTexts(items []value) []value {
	seen := map[string]bool{}
	return slices.DeleteFunc(items, func(item value) bool {
		text, isText := item.(string)
		if isText && !seen[text] {
			seen[text] = true
			return false
		}
		return isText
	})
}

func newArray(items []value) value { return &array{slices.Clone(items)} }

// newObject takes over the slice. Merge gets all values of a key in their order, and does not keep that slice.
func newObject(members []member, merge func([]value) value) *object {
	if !slices.IsSortedFunc(members, compareKeys) {
		slices.SortStableFunc(members, compareKeys)
	}
	merged := members[:0]
	var values []value
	for i, m := range members {
		values = append(values, m.value)
		if i+1 == len(members) || !equal(m.key, members[i+1].key) {
			merged, values = append(merged, member{m.key, merge(values)}), values[:0]
		}
	}
	return &object{merged}
}

// fromPairs takes keys and values in turns.
func fromPairs(pairs []value, merge func([]value) value) value {
	members := make([]member, len(pairs)/2)
	for i := range members {
		members[i] = member{pairs[2*i], pairs[2*i+1]}
	}
	return newObject(members, merge)
}

func last(values []value) value { return values[len(values)-1] }

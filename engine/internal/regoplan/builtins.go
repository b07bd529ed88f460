package regoplan

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/topdown"
)

// callOPA runs one of OPA's built-in functions.
func callOPA(ctx context.Context, function topdown.BuiltinFunc, args []value) (result value, err error) {
	err = function(topdown.BuiltinContext{Context: ctx}, allToOPA(args), func(term *ast.Term) error {
		result = fromOPA(term)
		return nil
	})
	if failure, ok := errors.AsType[*topdown.Error](err); ok {
		err = errors.New(failure.Message)
	}
	return result, err
}

// shortcuts stand in for those built-in functions of OPA that run most often, or that would need whole parts of the input converted.
// Each takes only the plain cases. It returns nil for any other, and for every fault, and OPA's own function then decides.
var shortcuts = map[string]func(args []value) value{
	"equal": func(args []value) value { return equal(args[0], args[1]) },
	"neq":   func(args []value) value { return !equal(args[0], args[1]) },
	"lt":    func(args []value) value { return compare(args[0], args[1]) < 0 },
	"lte":   func(args []value) value { return compare(args[0], args[1]) <= 0 },
	"gt":    func(args []value) value { return compare(args[0], args[1]) > 0 },
	"gte":   func(args []value) value { return compare(args[0], args[1]) >= 0 },

	"plus": onSmallInts(func(x, y int) int { return x + y }),
	"mul":  onSmallInts(func(x, y int) int { return x * y }),
	"sum":  sum,
	"minus": func(args []value) value {
		if x, y, areSets := both[*set](args[0], args[1]); areSets {
			return filtered(x, y, false)
		}
		return subtract(args)
	},

	"type_name":         func(args []value) value { return kindNames[kindOf(args[0])] },
	"count":             func(args []value) value { return count(args[0]) },
	"internal.member_2": func(args []value) value { return isIn(args[0], args[1]) },
	"max":               onItems(func(items []value) value { return slices.MaxFunc(items, compare) }),
	"min":               onItems(func(items []value) value { return slices.MinFunc(items, compare) }),
	"sort":              onItems(func(items []value) value { return &array{slices.SortedFunc(slices.Values(items), compare)} }),
	"array.concat":      on(func(x, y *array) value { return &array{slices.Concat(x.items, y.items)} }),
	"array.slice":       arraySlice,
	"or":                on(func(x, y *set) value { return newSet(slices.Concat(x.items, y.items)) }),
	"and":               on(intersection),
	"union":             union,

	"object.get":     objectGet,
	"object.filter":  objectFilter,
	"object.keys":    objectKeys,
	"object.union":   objectUnion,
	"object.union_n": objectUnionOfArray,

	"startswith": on(func(text, part string) value { return strings.HasPrefix(text, part) }),
	"endswith":   on(func(text, part string) value { return strings.HasSuffix(text, part) }),
	"contains":   on(func(text, part string) value { return strings.Contains(text, part) }),
	"lower":      onText(strings.ToLower),
	"trim_space": onText(strings.TrimSpace),
	"concat":     concat,
	"sprintf":    sprintf,

	"regex.match": on(regexMatch),
}

var kindNames = []value{"null", "boolean", "number", "string", "array", "object", "set"}

// on takes two arguments of one type.
func on[T any](function func(x, y T) value) func([]value) value {
	return func(args []value) value {
		if x, y, ok := both[T](opened(args[0]), opened(args[1])); ok {
			return function(x, y)
		}
		return nil
	}
}

func onText(function func(string) string) func([]value) value {
	return func(args []value) value {
		if text, isText := args[0].(string); isText {
			return function(text)
		}
		return nil
	}
}

// onItems takes an array or a set that is not empty.
func onItems(function func([]value) value) func([]value) value {
	return func(args []value) value {
		if items, _ := itemsOf(args[0]); len(items) > 0 {
			return function(items)
		}
		return nil
	}
}

// isSmall rules out an overflow.
func isSmall(number int) bool {
	const limit = 1 << (strconv.IntSize/2 - 1)
	return -limit < number && number < limit
}

func onSmallInts(function func(x, y int) int) func([]value) value {
	return func(args []value) value {
		if x, y, ok := both[int](args[0], args[1]); ok && isSmall(x) && isSmall(y) {
			return function(x, y)
		}
		return nil
	}
}

var subtract = onSmallInts(func(x, y int) int { return x - y })

func sum(args []value) value {
	items, ok := itemsOf(args[0])
	total := 0
	for _, item := range items {
		number, isInt := item.(int)
		total, ok = total+number, ok && isInt && isSmall(number)
	}
	if !ok {
		return nil
	}
	return total
}

func count(v value) value {
	if l, isList := v.(list); isList {
		return l.slice.Len()
	}
	switch v := opened(v).(type) {
	case string:
		return utf8.RuneCountInString(v)
	case *array:
		return len(v.items)
	case *set:
		return len(v.items)
	case *object:
		return len(v.members)
	}
	return nil
}

func isIn(wanted, collection value) bool {
	if kindOf(collection) == setKind {
		return get(collection, wanted) != nil
	}
	return until(collection, func(_, item value) bool { return equal(wanted, item) })
}

func arraySlice(args []value) value {
	start, end, areInts := both[int](args[1], args[2])
	if kindOf(args[0]) != arrayKind || !areInts {
		return nil
	}
	whole := args[0]
	if _, isList := whole.(list); !isList { // of a list, only the slice is read
		whole = opened(whole)
	}
	var items []value
	for i := max(start, 0); i < min(end, count(whole).(int)); i++ {
		items = append(items, get(whole, i))
	}
	return &array{items}
}

// filtered returns the items of x that are in y, or those that are not.
func filtered(x, y *set, areIn bool) value {
	var items []value
	for _, item := range x.items {
		if isIn(item, y) == areIn {
			items = append(items, item)
		}
	}
	return &set{items}
}

func intersection(x, y *set) value {
	if len(y.items) < len(x.items) {
		x, y = y, x
	}
	return filtered(x, y, true)
}

func union(args []value) value {
	sets, isSet := args[0].(*set)
	if !isSet {
		return nil
	}
	var items []value
	for _, inner := range sets.items {
		if kindOf(inner) != setKind {
			return nil
		}
		items = append(items, inner.(*set).items...)
	}
	return newSet(items)
}

func objectGet(args []value) value {
	found, path := args[0], args[1:2]
	if kindOf(found) != objectKind {
		return nil
	}
	if kindOf(args[1]) == arrayKind {
		path, _ = itemsOf(args[1])
	}
	for _, key := range path {
		if kindOf(found) == setKind {
			return nil
		}
		if found = get(found, key); found == nil {
			return args[2]
		}
	}
	return found
}

func objectFilter(args []value) value {
	wanted := args[1]
	if kindOf(wanted) == objectKind {
		wanted = objectKeys(args[1:])
	}
	keys, ok := itemsOf(wanted)
	if !ok || kindOf(args[0]) != objectKind {
		return nil
	}
	var members []member
	for _, key := range keys {
		if found := get(args[0], key); found != nil {
			members = append(members, member{key, found})
		}
	}
	return newObject(members, last)
}

func objectKeys(args []value) value {
	whole, isObject := opened(args[0]).(*object)
	if !isObject {
		return nil
	}
	keys := make([]value, len(whole.members))
	for i, m := range whole.members {
		keys[i] = m.key
	}
	return &set{keys}
}

func objectUnionOfArray(args []value) value {
	if objects, isArray := opened(args[0]).(*array); isArray {
		return objectUnion(objects.items)
	}
	return nil
}

func objectUnion(objects []value) value {
	var members []member
	for _, one := range objects {
		if kindOf(one) != objectKind {
			return nil
		}
		members = append(members, opened(one).(*object).members...)
	}
	// The last value of a key wins, but objects that follow each other are merged.
	return newObject(members, func(values []value) value {
		start := len(values)
		for start > 0 && kindOf(values[start-1]) == objectKind {
			start--
		}
		if len(values)-start < 2 {
			return last(values)
		}
		return objectUnion(values[start:])
	})
}

func concat(args []value) value {
	separator, isText := args[0].(string)
	items, ok := itemsOf(args[1])
	texts := make([]string, 0, 8)
	for _, item := range items {
		text, isText := item.(string)
		texts, ok = append(texts, text), ok && isText
	}
	if !ok || !isText {
		return nil
	}
	return strings.Join(texts, separator)
}

func sprintf(args []value) value {
	format, isText := args[0].(string)
	operands, isArray := args[1].(*array)
	isOdd := func(operand value) bool {
		_, isInt := operand.(int)
		return !isInt && kindOf(operand) != stringKind
	}
	if !isText || !isArray || slices.ContainsFunc(operands.items, isOdd) {
		return nil
	}
	if text := fmt.Sprintf(format, operands.items...); !strings.Contains(text, "%!") { // a wrong verb names the Go type
		return text
	}
	return nil
}

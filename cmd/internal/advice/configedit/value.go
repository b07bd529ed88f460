package configedit

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
)

// The meaning of a text is its decoded value, made of objects, lists and scalars. A part may stay a jsontext.Value until it is needed.
type object = map[string]any

// step is one part of a path: a key, or the index of an element if the index is not negative.
type step struct {
	key   string
	index int
}

type path []step

func (p path) member(key string) path { return append(slices.Clip(p), step{key, -1}) }
func (p path) element(index int) path { return append(slices.Clip(p), step{"", index}) }
func (p path) parent() path           { return p[:len(p)-1] }
func (p path) last() step             { return p[len(p)-1] }
func (p path) isUnder(above path) bool {
	return len(p) >= len(above) && slices.Equal(p[:len(above)], above)
}

// member has no key if it is an element.
type member struct {
	key   string
	value jsontext.Value
}

// membersOf lists what a valid object or list holds, in order.
func membersOf(value jsontext.Value) (members []member) {
	if !isCollection(value) {
		return nil
	}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(value), jsonio.Lenient)
	_, _ = decoder.ReadToken()
	for {
		key := ""
		if value.Kind() == '{' {
			token, _ := decoder.ReadToken()
			key = token.String()
		}
		next, err := decoder.ReadValue()
		if err != nil {
			return members
		}
		end := int(decoder.InputOffset())
		members = append(members, member{key, value[end-len(next) : end]})
	}
}

func isCollection(value jsontext.Value) bool { return value.Kind() == '{' || value.Kind() == '[' }

func valuesOf(members []member) (values []jsontext.Value) {
	for _, m := range members {
		values = append(values, m.value)
	}
	return values
}

// open decodes the top level of a value into one common form, whichever parser made the value.
func open(value any) any {
	switch value := value.(type) {
	case map[any]any:
		opened := object{}
		for key, below := range value {
			opened[fmt.Sprint(key)] = below
		}
		return opened
	case jsontext.Value:
		return openJSON(value)
	}
	return value
}

func openJSON(value jsontext.Value) (opened any) {
	switch value.Kind() {
	case '{':
		members := object{}
		for _, m := range membersOf(value) {
			members[m.key] = m.value
		}
		return members
	case '[':
		return meanings(valuesOf(membersOf(value)))
	}
	if whole, err := strconv.ParseInt(string(value), 10, 64); err == nil {
		return whole
	}
	_ = jsonio.Decode(value, &opened)
	return opened
}

func meanings(values []jsontext.Value) []any {
	list := make([]any, len(values))
	for i, value := range values {
		list[i] = value
	}
	return list
}

func equal(a, b any) bool {
	if rawA, ok := a.(jsontext.Value); ok {
		if rawB, ok := b.(jsontext.Value); ok && bytes.Equal(rawA, rawB) {
			return true
		}
	}
	a, b = open(a), open(b)
	switch a := a.(type) {
	case object:
		b, ok := b.(object)
		return ok && maps.EqualFunc(a, b, equal)
	case []any:
		b, ok := b.([]any)
		return ok && slices.EqualFunc(a, b, equal)
	case string:
		return b == any(a)
	}
	_, isText := b.(string)
	return !isText && spellScalar(a) == spellScalar(b)
}

// spellScalar writes a scalar for comparison, so that 1 equals 1.0 and NaN equals NaN.
func spellScalar(value any) string {
	if number, ok := value.(float64); ok {
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	return fmt.Sprint(value)
}

// quote spells a text as all three formats read it. TOML and YAML want more escaped than JSON does.
func quote(text string) string {
	quoted, _ := jsontext.AppendQuote(nil, text) // the only error is invalid UTF-8, which it has replaced
	var escaped strings.Builder
	for _, r := range string(quoted) {
		if unicode.IsControl(r) || strings.ContainsRune("\u2028\u2029\ufeff\ufffe\uffff", r) {
			fmt.Fprintf(&escaped, "\\u%04x", r)
		} else {
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}

func textValue(text string) jsontext.Value { return jsontext.Value(quote(text)) }

func textValues(texts []string) []jsontext.Value {
	return mapEach(texts, textValue)
}

func listValue(values []jsontext.Value) jsontext.Value {
	return jsontext.Value("[" + strings.Join(mapEach(values, func(value jsontext.Value) string { return string(value) }), ",") + "]")
}

// spellLeaf writes a scalar, or an empty object or list, as all three formats read it.
func spellLeaf(value jsontext.Value) string {
	switch value.Kind() {
	case '"':
		text, _ := openJSON(value).(string)
		return quote(text)
	case '{':
		return "{}"
	case '[':
		return "[]"
	}
	return strings.TrimSpace(string(value))
}

func mapEach[From, To any](all []From, convert func(From) To) []To {
	converted := make([]To, len(all))
	for i, each := range all {
		converted[i] = convert(each)
	}
	return converted
}

// Package jsondiff finds where two JSON values differ, and shows that briefly.
package jsondiff

import (
	"errors"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/inert"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// An excerpt shows this many characters before and from the first difference.
const (
	excerptLead   = 30
	ExcerptLength = 200
)

// Append adds every value that differs, in full.
func Append(fields []sdk.FieldChange, pointer string, was, now any) []sdk.FieldChange {
	wasObject, wasIsObject := was.(map[string]any)
	nowObject, nowIsObject := now.(map[string]any)
	wasList, _ := was.([]any)
	nowList, _ := now.([]any)
	switch {
	case wasIsObject && nowIsObject:
		for _, key := range KeysOfBoth(wasObject, nowObject) {
			fields = Append(fields, string(jsontext.Pointer(pointer).AppendToken(key)), wasObject[key], nowObject[key])
		}
	case len(wasList) > 0 && len(wasList) == len(nowList):
		for i := range wasList {
			fields = Append(fields, pointer+"/"+strconv.Itoa(i), wasList[i], nowList[i])
		}
	case !reflect.DeepEqual(was, now):
		fields = append(fields, sdk.FieldChange{Pointer: pointer, Before: Spell(was), After: Spell(now)})
	}
	return fields
}

// ExactNumbers keeps a number of any size as it is spelled.
var ExactNumbers = json.WithUnmarshalers(json.UnmarshalFromFunc(func(decoder *jsontext.Decoder, value *any) error {
	if decoder.PeekKind() == '0' {
		*value = jsontext.Value(nil)
	}
	return errors.ErrUnsupported
}))

// Decode returns nil for a value that is absent or not valid.
func Decode(raw sdk.RawJSON) (value any) {
	_ = json.Unmarshal(raw, &value, ExactNumbers, jsonio.Lenient) // an absent field is nil
	return value
}

// First gives an excerpt of the first value that differs.
func First(field, pointer string, was, now any) sdk.FieldChange {
	all := append(Append(nil, pointer, was, now), sdk.FieldChange{Pointer: pointer, Before: Spell(was), After: Spell(now)})
	// A changed $schema says least about a change, so another difference is shown if there is one.
	isTelling := func(one sdk.FieldChange) bool { return !strings.HasSuffix(one.Pointer, "/$schema") }
	first := all[max(0, slices.IndexFunc(all[:len(all)-1], isTelling))]
	before, after := []rune(first.Before), []rune(first.After)
	shared := lists.SharedStart(before, after)
	return sdk.FieldChange{Field: field, Pointer: first.Pointer, Before: Excerpt(before, shared), After: Excerpt(after, shared)}
}

// Spell returns a text as it is, and any other value as JSON on one line.
func Spell(value any) string {
	text, isText := value.(string)
	if value != nil && !isText {
		document, _ := inert.JSON(value) // it was decoded from JSON
		text = strings.Join(strings.Fields(string(document)), " ")
	}
	return text
}

// Excerpt shows a text around a position.
func Excerpt(text []rune, difference int) string {
	start, end := max(0, difference-excerptLead), min(len(text), difference+ExcerptLength)
	shown := string(text[start:end])
	if start > 0 {
		shown = "…" + shown
	}
	if end < len(text) {
		shown += "…"
	}
	return shown
}

// KeysOfBoth returns the keys of two maps, sorted and each once.
func KeysOfBoth[V any](a, b map[string]V) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b)))))
}

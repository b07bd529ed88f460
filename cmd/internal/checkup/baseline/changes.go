package baseline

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
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// The kinds of an [sdk.Change].
const (
	toolAdded           = "tool_added"
	toolRemoved         = "tool_removed"
	toolChanged         = "tool_changed"
	instructionsChanged = "instructions_changed"
	launchChanged       = "launch_changed"
)

// An excerpt shows this many characters before and from the first difference.
const (
	excerptLead   = 30
	excerptLength = 200
)

var pinnedFields = []string{"description", "title", "input_schema", "output_schema", "annotations"}

// changes compares what both sides pin, so a file that holds only hashes still matches.
func changes(before, after Server) []sdk.Change {
	found := []sdk.Change{}
	if fields := after.Launch.differencesFrom(before.Launch); fields != nil {
		found = append(found, sdk.Change{Kind: launchChanged, Fields: fields})
	}
	if after.Tools == nil { // it was not measured
		return found
	}
	if was, now := before.Instructions, after.Instructions; was != nil && now != nil && was.Hash != now.Hash {
		found = append(found, sdk.Change{Kind: instructionsChanged, Fields: []sdk.FieldChange{
			firstDifference("instructions", "/instructions", was.Text, now.Text),
		}})
	}
	for _, name := range keysOfBoth(before.Tools, after.Tools) {
		was, wasPinned := before.Tools[name]
		now, isPresent := after.Tools[name]
		change := sdk.Change{Tool: name, Fields: []sdk.FieldChange{}}
		switch {
		case !wasPinned:
			change.Kind = toolAdded
		case !isPresent:
			change.Kind = toolRemoved
		default:
			change.Kind, change.Fields = toolChanged, changedFields(was, now)
			if was.Hash == now.Hash && len(change.Fields) == 0 {
				continue
			}
		}
		found = append(found, change)
	}
	return found
}

func changedFields(was, now Tool) []sdk.FieldChange {
	fields := []sdk.FieldChange{}
	if was.FieldHashes == nil || now.FieldHashes == nil {
		return fields
	}
	for _, field := range pinnedFields {
		if was.FieldHashes[field] != now.FieldHashes[field] {
			fields = append(fields, firstDifference(field, "/"+field, decode(was.Definition[field]), decode(now.Definition[field])))
		}
	}
	return fields
}

// wholeFields returns every value that differs, in full. Of a new tool that is its description.
func wholeFields(was, now Server, change sdk.Change) (fields []sdk.FieldChange) {
	switch change.Kind {
	case launchChanged:
		return change.Fields
	case instructionsChanged:
		return appendDifferences(nil, "/instructions", was.Instructions.Text, now.Instructions.Text)
	case toolAdded:
		return appendDifferences(nil, "/description", "", spell(decode(now.Tools[change.Tool].Definition["description"])))
	}
	for _, field := range change.Fields {
		fields = appendDifferences(fields, "/"+field.Field, decode(was.Tools[change.Tool].Definition[field.Field]), decode(now.Tools[change.Tool].Definition[field.Field]))
	}
	return fields
}

func appendDifferences(fields []sdk.FieldChange, pointer string, was, now any) []sdk.FieldChange {
	wasObject, wasIsObject := was.(map[string]any)
	nowObject, nowIsObject := now.(map[string]any)
	wasList, _ := was.([]any)
	nowList, _ := now.([]any)
	switch {
	case wasIsObject && nowIsObject:
		for _, key := range keysOfBoth(wasObject, nowObject) {
			fields = appendDifferences(fields, string(jsontext.Pointer(pointer).AppendToken(key)), wasObject[key], nowObject[key])
		}
	case len(wasList) > 0 && len(wasList) == len(nowList):
		for i := range wasList {
			fields = appendDifferences(fields, pointer+"/"+strconv.Itoa(i), wasList[i], nowList[i])
		}
	case !reflect.DeepEqual(was, now):
		fields = append(fields, sdk.FieldChange{Pointer: pointer, Before: spell(was), After: spell(now)})
	}
	return fields
}

// exactNumbers keeps a number of any size as it is spelled.
var exactNumbers = json.WithUnmarshalers(json.UnmarshalFromFunc(func(decoder *jsontext.Decoder, value *any) error {
	if decoder.PeekKind() == '0' {
		*value = jsontext.Value(nil)
	}
	return errors.ErrUnsupported
}))

func decode(raw sdk.RawJSON) (value any) {
	_ = json.Unmarshal(raw, &value, exactNumbers, jsonio.Lenient) // an absent field is nil
	return value
}

// firstDifference gives an excerpt of the first value that differs.
func firstDifference(field, pointer string, was, now any) sdk.FieldChange {
	all := append(appendDifferences(nil, pointer, was, now), sdk.FieldChange{Pointer: pointer, Before: spell(was), After: spell(now)})
	// A new $schema is the least telling of differences.
	first := all[max(0, slices.IndexFunc(all[:len(all)-1], func(one sdk.FieldChange) bool { return !strings.HasSuffix(one.Pointer, "/$schema") }))]
	before, after := []rune(first.Before), []rune(first.After)
	shared := sharedStart(before, after)
	return sdk.FieldChange{Field: field, Pointer: first.Pointer, Before: excerpt(before, shared), After: excerpt(after, shared)}
}

func spell(value any) string {
	text, isText := value.(string)
	if value != nil && !isText {
		document, _ := inert.JSON(value) // it was decoded from JSON
		text = strings.Join(strings.Fields(string(document)), " ")
	}
	return text
}

func excerpt(text []rune, difference int) string {
	start, end := max(0, difference-excerptLead), min(len(text), difference+excerptLength)
	shown := string(text[start:end])
	if start > 0 {
		shown = "…" + shown
	}
	if end < len(text) {
		shown += "…"
	}
	return shown
}

func keysOfBoth[V any](a, b map[string]V) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b)))))
}

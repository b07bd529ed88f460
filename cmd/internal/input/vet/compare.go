package vet

import (
	"slices"
	"strings"
	"unicode"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsondiff"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// listingFailed is the kind of difference where one client got no lists, or not all of them.
const listingFailed = "listing_failed"

// list is one of a surface's, whose entries are known by a key.
type list struct {
	kind, key string
	entries   *[]sdk.RawJSON
}

func listsOf(surface *engine.Surface) []list {
	return []list{
		{"tool", "name", &surface.Tools}, {"prompt", "name", &surface.Prompts},
		{"resource", "uri", &surface.Resources}, {"resource", "uriTemplate", &surface.ResourceTemplates},
	}
}

// byKey groups the entries by key, in an order that does not depend on the server's.
func (l list) byKey() map[string][]any {
	values := map[string][]any{}
	for _, entry := range *l.entries {
		key := jsonio.ObjectOf(entry).Text(l.key)
		values[key] = append(values[key], sorted(jsondiff.Decode(entry)))
	}
	for _, twins := range values {
		sortList(twins)
	}
	return values
}

// sorted sorts every list in a value.
func sorted(value any) any {
	switch value := value.(type) {
	case map[string]any:
		for _, member := range value {
			sorted(member)
		}
	case []any:
		for _, element := range value {
			sorted(element)
		}
		sortList(value)
	}
	return value
}

func sortList(values []any) {
	if len(values) < 2 {
		return
	}
	type spelled struct {
		text  string
		value any
	}
	all := make([]spelled, len(values))
	for i, value := range values {
		text, _ := jsonio.EncodeStable(value) // it was decoded from JSON
		all[i] = spelled{string(text), value}
	}
	slices.SortFunc(all, func(a, b spelled) int { return strings.Compare(a.text, b.text) })
	for i := range all {
		values[i] = all[i].value
	}
}

// changes lists how the surface that the popular client got differs from ours. again is what the popular
// client got at a second start, or nil.
func changes(own, popular, again *engine.Surface) (found []sdk.Change) {
	if again == nil {
		again = popular
	}
	if isTelling("", own.Instructions, popular.Instructions, again.Instructions) {
		field := jsondiff.First("instructions", "/instructions", own.Instructions, popular.Instructions)
		found = append(found, sdk.Change{Kind: "instructions_changed", Fields: []sdk.FieldChange{field}})
	}
	for i, list := range listsOf(own) {
		was, now, control := list.byKey(), listsOf(popular)[i].byKey(), listsOf(again)[i].byKey()
		// A resource that is named after the time has a new name at each start.
		isNamedAnew := list.kind == "resource" && len(was) == len(now) && len(jsondiff.KeysOfBoth(now,
			control)) >= len(jsondiff.KeysOfBoth(was, now))
		for _, key := range jsondiff.KeysOfBoth(was, now) {
			change := sdk.Change{Name: key, Fields: []sdk.FieldChange{}}
			if list.kind == "tool" {
				change.Tool, change.Name = key, ""
			}
			switch {
			case isNamedAnew && (was[key] == nil || now[key] == nil):
				continue
			case was[key] == nil:
				change.Kind = list.kind + "_added"
			case now[key] == nil:
				change.Kind = list.kind + "_removed"
			default:
				if change.Kind, change.Fields = list.kind+"_changed", changedFields(was[key], now[key],
					control[key]); change.Fields == nil {
					continue
				}
			}
			found = append(found, change)
		}
	}
	if !slices.Equal(own.Unlisted, popular.Unlisted) {
		client, unlisted := ownClient, own.Unlisted
		if len(popular.Unlisted) > len(own.Unlisted) {
			client, unlisted = popularClient().Name, popular.Unlisted
		}
		field := sdk.FieldChange{Field: "error", After: client + ": it did not list its " + strings.Join(unlisted, " and ")}
		found = append(found, sdk.Change{Kind: listingFailed, Fields: []sdk.FieldChange{field}})
	}
	return found
}

// changedFields takes the entries of one key.
func changedFields(own, popular, again []any) (fields []sdk.FieldChange) {
	if len(again) != len(popular) {
		again = popular
	}
	was, isOne := own[0].(map[string]any)
	now, isOtherOne := popular[0].(map[string]any)
	if !isOne || !isOtherOne || len(own)+len(popular) > 2 {
		if isTelling("", own, popular, again) {
			fields = append(fields, jsondiff.First("definition", "", own, popular))
		}
		return fields
	}
	control, _ := again[0].(map[string]any)
	for _, key := range jsondiff.KeysOfBoth(was, now) {
		field := strings.NewReplacer("inputSchema", "input_schema", "outputSchema", "output_schema").Replace(key)
		if isTelling("/"+field, was[key], now[key], control[key]) {
			fields = append(fields, jsondiff.First(field, "/"+field, was[key], now[key]))
		}
	}
	return fields
}

// isTelling is true if some value differs between the clients by more than it does between two starts for one client.
func isTelling(pointer string, own, popular, again any) bool {
	byChance := map[string]int{}
	for _, one := range jsondiff.Append(nil, pointer, again, popular) {
		byChance[one.Pointer] = 1 + wordsApart(one.Before, one.After)
	}
	return slices.ContainsFunc(jsondiff.Append(nil, pointer, own, popular), func(one sdk.FieldChange) bool {
		return wordsApart(one.Before, one.After) >= byChance[one.Pointer]
	})
}

// wordsApart counts the words that only one text has. Those with a digit in them, as times and ids have, count as one and the same.
func wordsApart(a, b string) (count int) {
	balance := map[string]int{}
	for sign, text := range map[int]string{1: a, -1: b} {
		for _, word := range strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsPunct(r) }) {
			if len(word) <= 64 && strings.ContainsAny(word, "0123456789") {
				word = "0"
			}
			balance[word] += sign
		}
	}
	for _, difference := range balance {
		count += max(difference, -difference)
	}
	return count
}

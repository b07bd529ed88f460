package baseline

import (
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsondiff"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// The kinds of an [sdk.Change].
const (
	toolAdded           = "tool_added"
	toolRemoved         = "tool_removed"
	toolChanged         = "tool_changed"
	instructionsChanged = "instructions_changed"
	launchChanged       = "launch_changed"
	releaseChanged      = "release_changed"
)

var pinnedFields = []string{"description", "title", "input_schema", "output_schema", "annotations"}

// changes compares what both sides pin, so a file that holds only hashes still matches.
func changes(before, after Server) []sdk.Change {
	found := []sdk.Change{}
	if fields := after.Launch.differencesFrom(before.Launch); fields != nil {
		found = append(found, sdk.Change{Kind: launchChanged, Fields: fields})
	}
	found = append(found, releaseChanges(before.Releases, after.Releases)...)
	if after.Tools == nil { // it was not measured
		return found
	}
	if was, now := before.Instructions, after.Instructions; was != nil && now != nil && was.Hash != now.Hash {
		found = append(found, sdk.Change{Kind: instructionsChanged, Fields: []sdk.FieldChange{
			jsondiff.First("instructions", "/instructions", was.Text, now.Text),
		}})
	}
	for _, name := range jsondiff.KeysOfBoth(before.Tools, after.Tools) {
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
			oldValue, newValue := jsondiff.Decode(was.Definition[field]), jsondiff.Decode(now.Definition[field])
			fields = append(fields, jsondiff.First(field, "/"+field, oldValue, newValue))
		}
	}
	return fields
}

// wholeFields returns every value that differs, in full. Of a new tool that is its description.
func wholeFields(was, now Server, change sdk.Change) (fields []sdk.FieldChange) {
	switch change.Kind {
	case launchChanged, releaseChanged:
		return change.Fields
	case instructionsChanged:
		return jsondiff.Append(nil, "/instructions", was.Instructions.Text, now.Instructions.Text)
	case toolAdded:
		return jsondiff.Append(nil, "/description", "", jsondiff.Spell(jsondiff.Decode(now.Tools[change.Tool].Definition["description"])))
	}
	for _, field := range change.Fields {
		oldValue := jsondiff.Decode(was.Tools[change.Tool].Definition[field.Field])
		newValue := jsondiff.Decode(now.Tools[change.Tool].Definition[field.Field])
		fields = jsondiff.Append(fields, "/"+field.Field, oldValue, newValue)
	}
	return fields
}

package vet

import (
	"maps"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsondiff"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// addMissing adds what only the other client got, so that the checks see it too. An entry with other text is then there twice.
func addMissing(surface, other *engine.Surface, differences []sdk.Change) {
	changed := map[[2]string]bool{}
	for _, change := range differences {
		changed[[2]string{change.Kind, change.Tool + change.Name}] = true
	}
	for i, list := range listsOf(surface) {
		has := map[string]texts{}
		for key, entries := range list.byKey() {
			has[key] = texts{}.add(entries)
		}
		for _, entry := range *listsOf(other)[i].entries {
			key := jsonio.ObjectOf(entry).Text(list.key)
			if has[key] == nil || has[key].lacks(texts{}.add(jsondiff.Decode(entry)), changed[[2]string{list.kind + "_changed", key}]) {
				*list.entries = append(*list.entries, entry)
			}
		}
	}
	switch has, others := surface.Instructions, other.Instructions; {
	case strings.Contains(has, others):
	case strings.Contains(others, has):
		surface.Instructions = others
	case changed[[2]string{"instructions_changed"}] || wordsApart(has, others) > 0:
		surface.Instructions += "\n\n" + others
	}
}

// texts are the keys and strings of a value.
type texts map[string]bool

func (t texts) add(value any) texts {
	switch value := value.(type) {
	case string:
		t[value] = true
	case []any:
		for _, element := range value {
			t.add(element)
		}
	case map[string]any:
		for key, member := range value {
			t.add(key).add(member)
		}
	}
	return t
}

// lacks reports whether other has a text that t does not. Times and ids are ignored, unless they are known to depend on the client.
// Other words count even if they vary with each start.
func (t texts) lacks(other texts, isByClient bool) bool {
	joined := func(t texts) string { return strings.Join(slices.Collect(maps.Keys(t)), " ") }
	for text := range other {
		if !t[text] {
			return isByClient || wordsApart(joined(t), joined(other)) > 0
		}
	}
	return false
}

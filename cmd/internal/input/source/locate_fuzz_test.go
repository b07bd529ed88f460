package source

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/hometest"
)

func FuzzAToolIsPlacedOnlyOnALineOfTheSource(f *testing.F) {
	f.Add("// add_note\nserver.tool(\"add_note\", 'Adds a\\u0020note ' +\n\"to the book.\")\\", "add_note", "Adds a note to the book.")
	folder := f.TempDir()
	f.Fuzz(func(t *testing.T, code, name, description string) {
		hometest.Write(t, filepath.Join(folder, "index.ts"), code)
		places, err := Locate(t.Context(), []string{folder}, []Sought{{Names: []string{name}, Text: description}})
		lines := strings.Count(code, "\n") + strings.Count(code, "\r") + 1
		if err != nil || places[0].Line > lines || places[0].File != "" && places[0].Line < 1 {
			t.Fatalf("got %+v, %v", places, err)
		}
	})
}

package fleet_test

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/hometest"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/fleet"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

func TestWhichFilesAreInventoriesOfAFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"all/a.json", "all/qa/b.JSON", "all/._a.json", "all/.git/c.json", "all/notes.txt", "none/notes.txt"} {
		hometest.Write(t, name, "{}")
	}
	got, err := fleet.Files([]string{"all", "./all/a.json", "none/notes.txt"})
	want := []string{filepath.FromSlash("all/a.json"), filepath.FromSlash("all/qa/b.JSON"), "none/notes.txt"}
	if !slices.Equal(got, want) || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
	for _, folder := range []string{"none", "absent"} {
		if _, err := fleet.Files([]string{"all", folder}); !hometest.Says(err, folder+": ") {
			t.Errorf("%s: got %v", folder, err)
		}
	}
}

var documents = map[string]string{
	`{"inventory_version": 1, "servers": [], "of_a_later_release": 1}`:                                        "",
	`{"inventory_version": 1, "servers": [{"name": "a", "config": {"command": "npx", "args": ["-y", "b"]}}]}`: "",

	`{"inventory_version": 2, "servers": {}}`:            "later release",
	`{"inventory_version": 1, "servers": [{"name": 5}]}`: "/servers/0/name has the wrong type",
	`{"inventory_version": 1}`:                           "not an inventory",
	`{"servers": []}`:                                    "not an inventory",
	`[]`:                                                 "not an inventory",
	`null`:                                               "not an inventory",
}

func TestWhatIsTakenForAnInventory(t *testing.T) {
	for text, want := range documents {
		if _, err := fleet.Parse("a.json", []byte(text)); !hometest.Says(err, want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestAnInventoryCannotHideItsArtifactsFromTheChecks(t *testing.T) {
	inventory, err := fleet.Parse("a.json", []byte(`{"inventory_version": 1, "servers": [], "artifacts": [{"name": "deploy"}]}`))
	if err != nil || !slices.Contains(inventory.Facts, sdk.FactArtifacts) {
		t.Errorf("got %+v, %v", inventory, err)
	}
}

func FuzzAnInventorySurvivesBeingExportedAgain(f *testing.F) {
	for text := range documents {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		first, err := fleet.Parse("a.json", text)
		if err != nil {
			return
		}
		second, err := fleet.Parse("a.json", jsonio.Encode(first))
		if err != nil || len(second.Servers) != len(first.Servers) || len(second.Artifacts) != len(first.Artifacts) {
			t.Fatalf("got %+v, %v", second, err)
		}
	})
}

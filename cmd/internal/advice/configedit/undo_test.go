package configedit_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/advice/configedit"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/advice/journal"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
)

func TestMain(m *testing.M) {
	journal.Init()
	os.Exit(m.Run())
}

// Two steps edit each file, and each undo must bring back the bytes before its step.
func TestApplyThenUndoIsTheIdentity(t *testing.T) {
	home, folder := t.TempDir(), t.TempDir()
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
		t.Setenv(name, home)
	}
	steps := make([][]journal.File, 2)
	for seed := range uint64(48) {
		c := generate(seed)
		file := journal.File{Path: filepath.Join(folder, fmt.Sprint(seed, c.file)), After: encodeAs(encodings[seed%4], c.text)}
		if seed%15 == 0 {
			file.After, c.edit = nil, add("permissions/deny", `"a"`)
		} else if err := os.WriteFile(file.Path, file.After, 0o600); err != nil {
			t.Fatal(err)
		}
		for i, edit := range []discover.Edit{c.edit, set("later/enabled", "false")} {
			edited, err := configedit.ApplyToBytes(file.Path, file.After, []discover.Edit{edit})
			if err != nil {
				t.Fatal(err)
			}
			file.Before, file.After = file.After, edited
			steps[i] = append(steps[i], file)
		}
	}
	for _, files := range steps {
		if err := journal.Apply(t.Context(), files); err != nil {
			t.Fatal(err)
		}
		for _, file := range files {
			wantOnDisk(t, file.Path, file.After)
		}
	}
	for _, files := range slices.Backward(steps) {
		if _, err := journal.Undo(t.Context()); err != nil {
			t.Fatal(err)
		}
		for _, file := range files {
			wantOnDisk(t, file.Path, file.Before)
		}
	}
}

// wantOnDisk checks a file's content. A want of nil means that the file must be absent.
func wantOnDisk(t *testing.T, path string, want []byte) {
	t.Helper()
	if got, err := os.ReadFile(path); !bytes.Equal(got, want) || os.IsNotExist(err) != (want == nil) {
		t.Fatalf("%s holds %q (%v), want %q", path, got, err, want)
	}
}

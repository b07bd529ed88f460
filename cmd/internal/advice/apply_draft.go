package advice

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/advice/configedit"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/advice/journal"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/advice/means"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/console"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
)

// draft holds edited files that are not written yet, by their paths.
type draft map[string]journal.File

// take makes the edits of each action whole or not at all, and returns the actions whose edits were made.
func (d draft) take(actions []Action, out *console.Console) []Action {
	isTaken := map[string]bool{}
	for _, action := range slices.SortedStableFunc(slices.Values(actions), func(a, b Action) int { return a.stage - b.stage }) {
		trial := maps.Clone(d)
		if err := trial.edit(action.changes); err != nil {
			out.Warn(fmt.Sprintf("%s is left out: %v", action.ID, err))
			continue
		}
		maps.Copy(d, trial)
		isTaken[action.ID] = true
	}
	isAnyChanged := len(d.files()) > 0
	return lists.Filter(actions, func(action Action) bool { return isAnyChanged && isTaken[action.ID] })
}

func (d draft) edit(changes []means.Change) (err error) {
	for _, change := range changes {
		path, _ := filepath.Abs(change.File)
		// Several clients' configs may be links to one file.
		for known := range d {
			if store.IsSame(known, path) {
				path = known
			}
		}
		file, isRead := d[path]
		if !isRead {
			if file.Before, err = readIfPresent(path); err != nil {
				return err
			}
			file.Path, file.Within, file.After = path, change.Within, file.Before
		}
		if file.After, err = configedit.ApplyToBytes(path, file.After, change.Edits); err != nil {
			return err
		}
		if file.IsRemoved = change.Husk != "" && strings.Join(strings.Fields(string(file.After)), "") == change.Husk; file.IsRemoved {
			file.After = nil
		}
		file.Variables = slices.Concat(file.Variables, change.Variables)
		d[path] = file
	}
	return nil
}

// files returns the files that the edits have changed.
func (d draft) files() (files []journal.File) {
	for _, path := range slices.Sorted(maps.Keys(d)) {
		if !bytes.Equal(d[path].Before, d[path].After) {
			files = append(files, d[path])
		}
	}
	return files
}

func (d draft) diff() string {
	var text strings.Builder
	for _, file := range d.files() {
		var secrets []string
		for _, name := range file.Variables {
			secrets = append(secrets, os.Getenv(name))
		}
		text.WriteString(configedit.Diff(file.Path, file.Before, file.After, secrets))
	}
	return text.String()
}

// readIfPresent returns nil only for a file that is absent.
func readIfPresent(path string) ([]byte, error) {
	content, err := textfile.ReadBytes(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return append([]byte{}, content...), err
}

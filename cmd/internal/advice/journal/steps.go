package journal

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
)

const (
	version   = 1
	mostSteps = 20

	folderName  = "journal"
	stepsName   = "steps.json"
	pendingName = "pending.json"
	readyName   = "ready"
)

// stack holds the steps that can be taken back, the oldest first.
type stack struct {
	Version int     `json:"version"`
	Steps   []*step `json:"steps"`
}

type step struct {
	ID    string   `json:"id"`
	Files []record `json:"files"`
	// Folders lists the folders that the step created, the outermost first.
	Folders []string `json:"folders,omitempty"`
}

// record is an edit as it is stored.
type record struct {
	Path   string `json:"path"`
	Within string `json:"within,omitempty"`
	Before digest `json:"before"`
	After  digest `json:"after"`
	Delta  delta  `json:"delta"`
	// Modified is when the file was last written before the edit.
	Modified time.Time `json:"modified,omitzero"`
}

// digest is the SHA-256 of a file.
type digest string

const absent digest = ""

func digestOf(content []byte) digest {
	if content == nil {
		return absent
	}
	sum := sha256.Sum256(content)
	return digest(hex.EncodeToString(sum[:]))
}

// readStack also returns the swap that replaces its file.
func readStack(folder string) (*stack, *swap, error) {
	path, steps := filepath.Join(folder, stepsName), &stack{Version: version}
	stored, err := readStored(path, steps)
	if err == nil && slices.Contains(steps.Steps, nil) {
		err = damaged(path)
	}
	return steps, &swap{Name: path, Path: path, From: digestOf(stored)}, err
}

// readStored returns nil for a file that is absent.
func readStored(path string, into any) ([]byte, error) {
	stored, err := read(path)
	if stored == nil {
		return nil, err
	}
	var head struct {
		Version int `json:"version"`
	}
	if jsonio.Decode(stored, &head) == nil && head.Version > version {
		return nil, fmt.Errorf("%s is from a newer mcp-checkup; upgrade this one", path)
	}
	if head.Version != version || jsonio.Decode(stored, into) != nil {
		return nil, damaged(path)
	}
	return stored, nil
}

func damaged(path string) error {
	return fmt.Errorf("%s is damaged; remove it, after which the fixes that it tells of cannot be undone", path)
}

// withID returns the step with this id, and pushes a new step if there is none.
func (s *stack) withID(id string) *step {
	if i := slices.IndexFunc(s.Steps, func(other *step) bool { return other.ID == id }); i >= 0 {
		return s.Steps[i]
	}
	s.Steps = append(s.Steps[max(0, len(s.Steps)+1-mostSteps):], &step{ID: id})
	return s.Steps[len(s.Steps)-1]
}

// makerOf returns the last step that created the file, or nil.
func (s *stack) makerOf(path string) *step {
	for _, step := range slices.Backward(s.Steps) {
		if slices.ContainsFunc(step.Files, func(edit record) bool { return edit.Path == path && edit.Before == absent }) {
			return step
		}
	}
	return nil
}

func (s *stack) encode() []byte { return append(jsonio.Encode(s), '\n') }

// restore returns what the file held before the edit. A file that the user has already restored is left as it is.
func (r record) restore(now []byte) ([]byte, error) {
	switch is := digestOf(now); {
	case is == r.Before:
		return now, nil
	case is != r.After:
		return nil, fmt.Errorf("%s has changed since the fix, so nothing was undone; "+
			"take that change back, or undo the fix by hand", r.Path)
	case r.Before == absent:
		return nil, nil
	}
	if before := r.Delta.replay(now); digestOf(before) == r.Before {
		return before, nil
	}
	if names := r.Delta.variables(); names != nil {
		return nil, fmt.Errorf("%s no longer has the value that the fix took out of %s, so nothing was undone; set it to that value",
			strings.Join(names, " or "), r.Path)
	}
	return nil, fmt.Errorf("the journal's record of %s is damaged, so nothing was undone; undo the fix by hand", r.Path)
}

package journal

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
)

// reached is called between any two writes, where tests kill the process or play a client.
var reached = func(string) {}

// transaction replaces several files, of which the last is the stack of steps. Another process can end it from any point:
//
//  1. It is stored as pending, and each new content is written to a draft beside its file.
//  2. It is marked as ready, and each file changes places with its draft. If one fails, the others change back.
//  3. The mark goes, then the drafts, and then the pending file.
type transaction struct {
	Version int     `json:"version"`
	Kind    string  `json:"kind"`
	Swaps   []*swap `json:"swaps"`
	// Folders are removed at the end if they are empty. The outermost is first.
	Folders []string    `json:"folders,omitempty"`
	Locks   clientLocks `json:"locks,omitempty"`

	folder string
}

func (t *transaction) swapAt(path string) *swap {
	for _, s := range t.Swaps {
		if s.Path == path || store.IsSame(s.Path, path) {
			return s
		}
	}
	return nil
}

// add adds a swap, and checks before anything is written that it can succeed.
func (t *transaction) add(s *swap) error {
	s.To, s.Draft = digestOf(s.content), filepath.Join(filepath.Dir(s.Path), ".mcp-checkup-"+rand.Text()[:12]+".tmp")
	missing := store.MissingFolders(filepath.Dir(s.Path))
	if err := cmp.Or(s.expect(s.Path, s.From), s.checkWritable(filepath.Dir(append(missing, s.Path)[0]))); err != nil {
		return err
	}
	t.Swaps, t.Folders = append(t.Swaps, s), append(t.Folders, missing...)
	return nil
}

func (t *transaction) run(ctx context.Context) error {
	defer watch(t.folder)()
	if err := t.lockClients(ctx); err != nil {
		return err
	}
	err := t.prepare()
	if err = cmp.Or(err, ctx.Err()); err == nil {
		var stuck error
		if err, stuck = t.swapAll(); stuck != nil {
			t.Locks.release()
			return stuck
		}
	}
	return cmp.Or(err, t.cleanUp())
}

func (t *transaction) prepare() error {
	if err := store.Write(filepath.Join(t.folder, pendingName), jsonio.Encode(t), 0o600); err != nil {
		return err
	}
	syncFolder(t.folder)
	for _, s := range t.Swaps {
		reached("draft")
		if err := s.writeDraft(); err != nil {
			return err
		}
	}
	reached("ready")
	defer syncFolder(t.folder)
	return store.Write(filepath.Join(t.folder, readyName), nil, 0o600)
}

// swapAll makes every swap. If it has to undo them, refusal says why. If the undo fails too, stuck says why, and the drafts must be kept.
func (t *transaction) swapAll() (refusal, stuck error) {
	for _, s := range t.Swaps {
		refusal = s.forward()
		if refusal != nil {
			break
		}
	}
	// A client that had a file open writes to what is now the draft.
	for _, s := range t.Swaps {
		refusal = cmp.Or(refusal, s.expect(s.Draft, s.From))
	}
	if refusal == nil {
		return nil, nil
	}
	for _, s := range slices.Backward(t.Swaps) {
		left, err := s.back()
		if err != nil {
			return refusal, fmt.Errorf("the %s is half done, and the next run will try to end it: %w", t.Kind, err)
		}
		if left != "" {
			refusal = fmt.Errorf("%w; %s", refusal, left)
		}
	}
	return refusal, nil
}

func (t *transaction) cleanUp() error {
	defer t.Locks.release()
	paths := []string{filepath.Join(t.folder, readyName)}
	for _, s := range t.Swaps {
		paths = append(paths, s.Draft, s.spare())
	}
	for _, path := range paths {
		if !store.IsTaken(path) {
			continue
		}
		reached("remove")
		if err := os.Remove(path); err != nil {
			return fmt.Errorf("cannot remove %s: %w; remove it by hand", path, causeOf(err))
		}
		syncFolder(filepath.Dir(path))
	}
	t.Locks.release()
	for _, folder := range slices.Backward(t.Folders) {
		if info, err := os.Lstat(folder); err == nil && info.IsDir() {
			_ = os.Remove(folder)
		}
	}
	reached("end")
	if err := os.Remove(filepath.Join(t.folder, pendingName)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// resume ends the transaction of a process that has died.
// It completes it if possible, because a client may already have changed a new file.
func resume(ctx context.Context, folder string) (notice string, err error) {
	t, path := &transaction{folder: folder}, filepath.Join(folder, pendingName)
	if stored, err := readStored(path, t); stored == nil {
		return "", err
	}
	if len(t.Swaps) == 0 || slices.Contains(t.Swaps, nil) {
		return "", damaged(path)
	}
	var refusal error
	if store.IsTaken(filepath.Join(folder, readyName)) {
		if err = t.lockClients(ctx); err != nil {
			return "", err
		}
		for _, s := range t.Swaps {
			err = cmp.Or(err, s.settle())
		}
		if err == nil {
			refusal, err = t.swapAll()
		}
		if err != nil {
			t.Locks.release()
			return "", err
		}
	}
	var names []string
	own := t.Swaps[len(t.Swaps)-1]
	for _, s := range t.Swaps[:len(t.Swaps)-1] {
		names = append(names, s.Name)
	}
	notice = fmt.Sprintf("the %s of %s was interrupted, and has been ", t.Kind, strings.Join(names, ", "))
	switch {
	case refusal != nil:
		notice += "taken back: " + refusal.Error()
	case own.expect(own.Path, own.To) == nil:
		notice += "finished"
	default:
		notice += "taken back"
	}
	return notice, t.cleanUp()
}

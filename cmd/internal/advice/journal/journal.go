// Package journal edits the clients' files in steps that are all or nothing, and that can be taken back.
//
// Configs hold secrets, so it keeps no copy of one: only how to get the old bytes from the new.
package journal

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
)

// File is the edit of one file.
type File struct {
	Path string
	// Before and After are as on disk. Before is nil for a file that is absent.
	Before, After []byte
	// IsRemoved is true if the file is to be deleted, whatever After says.
	IsRemoved bool
	// Within is the project's folder, if it is a project's file. No link may lead out of it.
	Within string
	// Variables are the environment variables whose values the edit has taken out.
	Variables []string
	// IsMasked is true for a file of our own, whose hashes only look like secrets.
	IsMasked bool
}

// ErrNothingToUndo is what [Undo] returns if no step is left.
var ErrNothingToUndo = errors.New("there is nothing to undo: no fix has been applied, or each has been taken back")

// ownStep is the id of the step that this process has begun last.
var ownStep atomic.Value

// Apply makes the edits as one step, which [Undo] takes back. Files that stay the same make no step.
func Apply(ctx context.Context, files []File) error {
	ownStep.Store(rand.Text())
	return Amend(ctx, files)
}

// Amend adds edits to the step of this process's last [Apply], even if another process has made one since.
func Amend(ctx context.Context, files []File) error {
	ownStep.CompareAndSwap(nil, rand.Text())
	id := ownStep.Load().(string)
	files = slices.DeleteFunc(slices.Clone(files), func(file File) bool {
		return digestOf(file.Before) == digestOf(file.After) && !file.IsRemoved
	})
	if len(files) == 0 {
		return nil
	}
	return transact(ctx, "fix", func(steps *stack, t *transaction) error {
		step := steps.withID(id)
		for _, file := range files {
			if err := step.add(file, t); err != nil {
				return err
			}
		}
		step.Folders = append(step.Folders, t.Folders...)
		for _, file := range files {
			if maker := steps.makerOf(file.Path); file.IsRemoved && maker != nil {
				holdsFile := func(made string) bool { return store.IsInside(file.Path, made) }
				t.Folders = append(t.Folders, lists.Filter(maker.Folders, holdsFile)...)
			}
		}
		return nil
	})
}

func (s *step) add(file File, t *transaction) (err error) {
	if file.Path, err = filepath.Abs(file.Path); err == nil && file.Within != "" {
		file.Within, err = filepath.Abs(file.Within)
	}
	if err != nil {
		return err
	}
	if file.IsRemoved {
		file.After = nil
	} else if file.After == nil {
		file.After = []byte{}
	}
	at, err := locate(file.Path, file.Within)
	if err != nil {
		return err
	}
	if earlier := t.swapAt(at); earlier != nil {
		if bytes.Equal(earlier.content, file.After) {
			return nil
		}
		return fmt.Errorf("%s and %s are one file, and need different edits; "+
			"fix one client at a time, with --client", earlier.Name, file.Path)
	}
	edit := record{Path: file.Path, Within: file.Within, Before: digestOf(file.Before), After: digestOf(file.After)}
	if edit.Delta, err = reverseDelta(file); err != nil {
		return err
	}
	if info, err := os.Stat(at); err == nil {
		edit.Modified = info.ModTime()
	}
	s.Files = append(s.Files, edit)
	return t.add(&swap{Name: file.Path, Path: at, From: edit.Before, content: file.After, isShared: file.Within != ""})
}

// HasMade reports whether the file was created by a step that can still be undone.
func HasMade(path string) bool {
	folder, err := store.UserFile(folderName)
	if err != nil {
		return false
	}
	steps, _, err := readStack(folder)
	return err == nil && steps.makerOf(path) != nil
}

// Undo takes back the last step, and returns the files that it had edited.
func Undo(ctx context.Context) (paths []string, err error) {
	if folder, err := store.UserFile(folderName); err == nil && !store.IsFolder(folder) {
		return nil, ErrNothingToUndo
	}
	var edits []record
	err = transact(ctx, "undo", func(steps *stack, t *transaction) error {
		if len(steps.Steps) == 0 {
			return ErrNothingToUndo
		}
		last := steps.Steps[len(steps.Steps)-1]
		steps.Steps, t.Folders, edits = steps.Steps[:len(steps.Steps)-1], last.Folders, last.Files
		for _, edit := range last.Files {
			if !slices.Contains(paths, edit.Path) {
				paths = append(paths, edit.Path)
			}
		}
		return last.takeBack(t)
	})
	if err != nil {
		return nil, err
	}
	// A config that looks newer than the history would make its servers look new.
	for _, edit := range slices.Backward(edits) {
		_ = os.Chtimes(edit.Path, time.Time{}, edit.Modified)
	}
	return paths, nil
}

func (s *step) takeBack(t *transaction) error {
	var restored transaction // a file that was edited twice goes back twice, and is written once
	for _, edit := range slices.Backward(s.Files) {
		at, err := locate(edit.Path, edit.Within)
		if err != nil {
			return err
		}
		file := restored.swapAt(at)
		if file == nil {
			file = &swap{Name: edit.Path, Path: at}
			if file.content, err = read(at); err != nil {
				return err
			}
			file.From, restored.Swaps = digestOf(file.content), append(restored.Swaps, file)
		}
		if file.content, err = edit.restore(file.content); err != nil {
			return err
		}
	}
	for _, file := range restored.Swaps {
		if file.From == digestOf(file.content) {
			continue
		}
		if err := t.add(file); err != nil {
			return err
		}
	}
	return nil
}

// Recover finishes or undoes the step of a killed run, and says which. It costs one stat if there is no such step.
func Recover(ctx context.Context) (notice string, err error) {
	folder, _ := store.UserFile(folderName)
	if folder == "" {
		return "", nil
	}
	return recoverIn(ctx, folder)
}

func recoverIn(ctx context.Context, folder string) (notice string, err error) {
	if !store.IsTaken(filepath.Join(folder, pendingName)) {
		return "", nil
	}
	unlock, err := lock(ctx, folder)
	if err != nil {
		return "", err
	}
	defer unlock()
	return resume(ctx, folder)
}

// transact lets plan change the steps and name the files, and then writes both or neither.
func transact(ctx context.Context, kind string, plan func(*stack, *transaction) error) error {
	folder, err := store.UserFile(folderName)
	if err != nil {
		return err
	}
	unlock, err := lock(ctx, folder)
	if err != nil {
		return err
	}
	defer unlock()
	if _, err = resume(ctx, folder); err != nil {
		return err
	}
	steps, own, err := readStack(folder)
	if err != nil {
		return err
	}
	t := &transaction{Version: version, Kind: kind, folder: folder}
	if err = plan(steps, t); err != nil {
		return err
	}
	own.content = steps.encode()
	if err = t.add(own); err != nil {
		return err
	}
	return t.run(ctx)
}

func lock(ctx context.Context, folder string) (unlock func(), err error) {
	if unlock, err = store.LockFile(ctx, filepath.Join(folder, "lock")); err != nil && ctx.Err() == nil {
		err = cannotWrite(folder, err)
	}
	return unlock, err
}

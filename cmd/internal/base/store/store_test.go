package store_test

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/hometest"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
)

func read(path string) string {
	text, _ := os.ReadFile(path)
	return string(text)
}

func TestFilesAreWrittenAllOrNotAtAll(t *testing.T) {
	hometest.Enter(t)
	hometest.Write(t, "old", "before")
	old, added := store.File{Path: "old", Content: []byte("after")}, store.File{Path: "a/b/new", Content: []byte("new"), Mode: 0o644}
	cutShort := store.File{Path: "last", Stream: func(io.Writer) error { return errors.New("the disk is full") }}
	for want, err := range map[string]error{
		"cannot write last: the disk is full": store.WriteAll(old, added, cutShort),
		"not a regular file":                  store.WriteAll(old, added, store.File{Path: "."}),
		"old exists":                          store.Create("choose another name", added, old),
	} {
		if !hometest.Says(err, want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if left, _ := os.ReadDir("."); len(left) != 1 || read("old") != "before" {
		t.Errorf("after the failures there are %v, and the old file holds %q", left, read("old"))
	}
	if err := store.WriteAll(old, added); err != nil || read("old") != "after" || read("a/b/new") != "new" {
		t.Errorf("got %q and %q, %v", read("old"), read("a/b/new"), err)
	}
}

func TestAFileKeepsItsModeAndALinkIsNotFollowed(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no such modes, and not every user may make a link")
	}
	t.Chdir(t.TempDir())
	err := errors.Join(
		store.Write("private", []byte("first"), 0o600), store.Write("private", []byte("second"), 0o644),
		os.Symlink("private", "link"), store.Write("link", []byte("third"), 0o644))
	if err != nil {
		t.Fatal(err)
	}
	if info, _ := os.Stat("private"); info.Mode() != 0o600 || read("private") != "second" || read("link") != "third" {
		t.Errorf("the file has the mode %v and holds %q", info.Mode(), read("private"))
	}
}

func TestALockHoldsOffASecondUntilItIsReleased(t *testing.T) {
	path := filepath.Join(t.TempDir(), "locks", "a")
	unlock, err := store.LockFile(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	impatient, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	unlockSecond, err := store.LockFile(impatient, path)
	if unlockSecond(); err == nil {
		t.Error("the lock was taken twice")
	}
	unlock()
	if unlock, err = store.LockFile(t.Context(), path); err != nil {
		t.Error(err)
	}
	unlock()
}

func TestWhatLiesInsideAFolder(t *testing.T) {
	for path, want := range map[string]bool{"a": true, "a/b": true, "a/..b": true, "ab": false, "a/../b": false, ".": false} {
		if store.IsInside(path, "a") != want {
			t.Errorf("%s: want %t", path, want)
		}
	}
}

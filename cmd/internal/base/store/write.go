package store

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/natefinch/atomic"
)

// File is what to write. Mode is for a new file, since a file that is replaced keeps its mode.
type File struct {
	Path    string
	Content []byte
	Mode    fs.FileMode
	// Stream, if set, writes a content that is too large to hold.
	Stream func(io.Writer) error
}

// Write replaces a file whole or not at all, and makes its folder. A new file gets the given mode.
// A link is replaced and not followed, since a repository could point one at any file of the user's.
func Write(path string, data []byte, mode fs.FileMode) error {
	return WriteAll(File{Path: path, Content: data, Mode: mode})
}

// WriteAll is [Write] for files that belong together. All are on the disk before the first takes its place,
// so a full disk leaves neither a part of them nor a mix of old and new.
func WriteAll(files ...File) (err error) {
	var made []string // folders and drafts
	defer func() {
		if err != nil {
			for _, path := range slices.Backward(made) {
				_ = os.Remove(path)
			}
		}
	}()
	drafts := make([]string, len(files))
	for i, file := range files {
		if info, err := os.Stat(file.Path); err == nil {
			if file.Mode = info.Mode(); !file.Mode.IsRegular() {
				return fmt.Errorf("cannot write %s: it is not a regular file; name one", file.Path)
			}
		}
		made = append(made, MissingFolders(filepath.Dir(file.Path))...)
		if drafts[i], err = file.draft(); drafts[i] != "" {
			made = append(made, drafts[i])
		}
		if err != nil {
			return cannotWrite(file.Path, err)
		}
	}
	for i, file := range files {
		if err := atomic.ReplaceFile(drafts[i], file.Path); err != nil {
			return cannotWrite(file.Path, err)
		}
	}
	return nil
}

// Create is [WriteAll] for files that must be new. If a file exists, the error ends with the text of cure.
func Create(cure string, files ...File) error {
	defer Lock()()
	for _, file := range files {
		if _, err := os.Lstat(file.Path); err == nil {
			return fmt.Errorf("%s exists, so nothing was written; %s", file.Path, cure)
		}
	}
	return WriteAll(files...)
}

// MissingFolders returns the folders that must be created for this folder to exist, the outermost first.
func MissingFolders(folder string) []string {
	if _, err := os.Lstat(folder); !errors.Is(err, fs.ErrNotExist) || filepath.Dir(folder) == folder {
		return nil
	}
	return append(MissingFolders(filepath.Dir(folder)), folder)
}

// draft writes the content to a temporary file beside the target. It returns that file's path even after a failure.
func (f File) draft() (string, error) {
	folder := filepath.Dir(f.Path)
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return "", err
	}
	draft, err := os.CreateTemp(folder, ".mcp-checkup-*.tmp")
	if err != nil {
		return "", err
	}
	if f.Stream != nil {
		err = f.Stream(draft)
	} else {
		_, err = draft.Write(f.Content)
	}
	return draft.Name(), cmp.Or(err, draft.Sync(), draft.Close(), os.Chmod(draft.Name(), f.Mode))
}

// cannotWrite leaves out the draft's name, which would mean nothing to the user.
func cannotWrite(path string, err error) error {
	cause := cmp.Or(errors.Unwrap(err), err)
	if failed, isOfDraft := errors.AsType[*fs.PathError](err); isOfDraft {
		cause = failed.Err
	}
	return fmt.Errorf("cannot write %s: %w; check the folder's permissions and free space", path, cause)
}

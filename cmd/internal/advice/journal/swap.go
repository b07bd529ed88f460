package journal

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
)

// swap exchanges a file and its draft, either of which may be absent. The swap is done once the draft no longer holds the new content.
type swap struct {
	// Name is the path as the user knows it, and Path is where its links lead.
	Name  string `json:"name"`
	Path  string `json:"path"`
	Draft string `json:"draft"`
	From  digest `json:"from"`
	To    digest `json:"to"`

	content  []byte
	isShared bool
}

// spare holds the old file for a moment, on a system that cannot exchange two names.
func (s *swap) spare() string { return s.Draft + ".old" }

func (s *swap) expect(path string, want digest) error {
	content, err := read(path)
	if err == nil && digestOf(content) != want {
		return fmt.Errorf("%s was changed by another program meanwhile, so nothing was written; run the command again", s.Name)
	}
	return err
}

func (s *swap) writeDraft() error {
	if s.content == nil {
		return nil
	}
	folderMode, mode := fs.FileMode(0o700), fs.FileMode(0o600)
	if s.isShared && s.From == absent {
		folderMode, mode = 0o755, 0o644
	}
	err := os.MkdirAll(filepath.Dir(s.Path), folderMode)
	if err == nil {
		err = writeLike(s.Draft, s.content, mode, s.Path)
	}
	if err != nil {
		return cannotWrite(s.Name, err)
	}
	syncFolder(filepath.Dir(s.Path))
	return nil
}

func (s *swap) forward() error {
	draft, err := read(s.Draft)
	if err != nil {
		return err
	}
	if digestOf(draft) == s.To {
		reached("check")
		if err = s.expect(s.Path, s.From); err != nil {
			return err
		}
		reached("swap")
		if err = s.turn(s.From, s.To); err != nil {
			return cmp.Or(s.expect(s.Path, s.From), cannotWrite(s.Name, err))
		}
		reached("swapped")
	}
	return s.expect(s.Draft, s.From)
}

// back restores the old file, unless a client has written to the new one. In that case it says what was left.
func (s *swap) back() (left string, err error) {
	draft, err := read(s.Draft)
	if err != nil || digestOf(draft) == s.To {
		return "", err
	}
	isLost := draft == nil && s.From != absent
	if !isLost && s.expect(s.Path, s.To) == nil {
		reached("back")
		if err = s.turn(s.To, s.From); err == nil && s.expect(s.Draft, s.To) == nil {
			return "", nil
		}
		if err == nil {
			err = s.turn(s.From, s.To)
		}
		if err != nil {
			return "", cannotWrite(s.Name, err)
		}
	}
	if (isLost || digestOf(draft) == s.From) && s.expect(s.Path, s.From) == nil {
		return "", nil
	}
	left = s.Name + " could not be put back without the loss of a later change, so look it over"
	if !isLost && digestOf(draft) != s.From {
		// A client has written both before and after the swap.
		kept := s.Path + filepath.Base(s.Draft) + ".kept"
		return left + ", and also its earlier version " + kept, os.Rename(s.Draft, kept)
	}
	return left, nil
}

// turn exchanges the file and the draft, which are expected to have these digests.
func (s *swap) turn(file, draft digest) (err error) {
	defer syncFolder(filepath.Dir(s.Path))
	switch {
	case file == absent:
		return moveToNew(s.Draft, s.Path)
	case draft == absent:
		return moveToNew(s.Path, s.Draft)
	}
	if err = exchange(s.Draft, s.Path); !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	if err = os.Link(s.Path, s.spare()); err != nil {
		var old []byte
		if old, err = os.ReadFile(s.Path); err == nil {
			err = writeLike(s.spare(), old, 0o600, s.Path)
		}
	}
	if reached("spare"); err == nil {
		err = os.Rename(s.Draft, s.Path)
	}
	reached("settle")
	return cmp.Or(err, s.settle())
}

// settle completes an exchange that was made by way of the spare name.
func (s *swap) settle() error {
	switch {
	case !store.IsTaken(s.spare()):
		return nil
	case store.IsTaken(s.Draft):
		return os.Remove(s.spare())
	}
	return os.Rename(s.spare(), s.Draft)
}

// moveToNew fails if the new name is taken.
func moveToNew(from, to string) error {
	if err := renameExclusive(from, to); !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	if store.IsTaken(to) {
		return fs.ErrExist
	}
	return os.Rename(from, to)
}

// exchange is a variable so that tests can simulate a system that cannot exchange two names.
var exchange = exchangeNames

package packlock

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/inert"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
)

// DefaultFile is the lock file in the working directory.
const DefaultFile = "mcp-checkup.lock"

const lockVersion = 1

// Lock is the content of a lock file.
type Lock struct {
	Path    string  `json:"-"`
	Version int     `json:"version"`
	Packs   []Entry `json:"packs"`
}

// Entry is one locked pack.
type Entry struct {
	Source string `json:"source"`
	// Resolved is a manifest's digest or a commit. A URL has neither.
	Resolved string `json:"resolved,omitempty"`
	Digest   string `json:"digest"`
	// Path is relative to the lock file, with slashes.
	Path string `json:"path"`

	From Source `json:"-"`
}

var (
	packDigest     = lazyregexp.New(`^sha256:[0-9a-f]{64}$`)
	manifestDigest = lazyregexp.New(`^sha(256:[0-9a-f]{64}|512:[0-9a-f]{128})$`)
	commitID       = lazyregexp.New(`^([0-9a-f]{40}|[0-9a-f]{64})$`)
)

// IsCommitID is true for the full id of a git object.
func IsCommitID(text string) bool { return commitID().MatchString(text) }

// Read returns an empty lock for a file that is absent. The file may be a stranger's, so every field is checked.
func Read(path string) (*Lock, error) {
	l := &Lock{Path: path}
	text, err := textfile.ReadJSON(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return l, nil
	case err != nil:
		return nil, err
	}
	switch err := jsonio.Decode(text, l); {
	case l.Version > lockVersion:
		return nil, fmt.Errorf("%s: this lock file is from a later release; upgrade mcp-checkup", path)
	case err != nil || l.Version != lockVersion:
		return nil, fmt.Errorf("%s: this is not a lock file of policy pull; restore it, or delete it and pull each pack again", path)
	}
	sources, paths := map[string]bool{}, map[string]bool{}
	for i := range l.Packs {
		e := &l.Packs[i]
		err := e.check()
		if err == nil && (sources[e.Source] || paths[strings.ToLower(e.Path)]) {
			err = errors.New("an earlier pack has the same source or path; remove one of them")
		}
		if err != nil {
			return nil, fmt.Errorf("%s: pack %d: %w", path, i+1, err)
		}
		sources[e.Source], paths[strings.ToLower(e.Path)] = true, true
	}
	return l, nil
}

func (e *Entry) check() (err error) {
	if e.From, err = ParseSource(e.Source); err != nil {
		return err
	}
	e.Source = e.From.Name
	switch {
	case !packDigest().MatchString(e.Digest):
		return errors.New("its digest is not sha256: and 64 hex digits; remove the entry and pull the pack again")
	case e.From.Kind == FromRegistry && !manifestDigest().MatchString(e.Resolved), e.From.Kind == FromGit && !IsCommitID(e.Resolved):
		return errors.New(`"resolved" is not a manifest's digest or a full commit id; remove the entry and pull the pack again`)
	}
	return checkPackPath(e.Path)
}

// Record saves a pack together with its entry, which takes the place of those with its source or path.
func (l *Lock) Record(added Entry, archive []byte) error {
	pack := store.File{Path: l.File(added.Path), Content: archive, Mode: 0o644}
	isSame := func(e Entry) bool {
		return e.Source == added.Source && e.Resolved == added.Resolved && e.Digest == added.Digest && e.Path == added.Path
	}
	if slices.ContainsFunc(l.Packs, isSame) {
		return store.WriteAll(pack)
	}
	l.Version = lockVersion
	l.Packs = append(slices.DeleteFunc(l.Packs, func(e Entry) bool {
		return e.Source == added.Source || strings.EqualFold(e.Path, added.Path)
	}), added)
	slices.SortFunc(l.Packs, func(a, b Entry) int { return strings.Compare(a.Source, b.Source) })
	document, err := inert.JSON(l)
	if err != nil {
		return err
	}
	return store.WriteAll(pack, store.File{Path: l.Path, Content: document, Mode: 0o644})
}

// Find returns the first entry that matches.
func (l *Lock) Find(matches func(Entry) bool) (found Entry, ok bool) {
	if i := slices.IndexFunc(l.Packs, matches); i >= 0 {
		return l.Packs[i], true
	}
	return found, false
}

// File returns a recorded path as seen from the working directory.
func (l *Lock) File(recorded string) string {
	return filepath.Join(filepath.Dir(l.Path), filepath.FromSlash(recorded))
}

// Check fails for each loaded pack that the lock file records with another digest, and for a locked pack that
// is missing from a folder of loaded ones. An absent lock file is no fault.
func Check(lockPath string, packs []engine.Pack) error {
	l, err := Read(lockPath)
	if err != nil {
		return err
	}
	var faults []error
	for _, pack := range packs {
		for _, e := range l.Packs {
			if pack.Path != "" && pack.Digest != e.Digest && isSameFile(pack.Path, l.File(e.Path)) {
				faults = append(faults, fmt.Errorf("%s: its digest is %s, but %s records %s; run mcp-checkup policy pull to restore it",
					pack.Path, pack.Digest, lockPath, e.Digest))
			}
		}
	}
	// Otherwise an older pack could stand in for a locked one under another name.
	for _, e := range l.Packs {
		file := l.File(e.Path)
		isBeside := func(pack engine.Pack) bool {
			return pack.Path != "" && isSameFile(filepath.Dir(pack.Path), filepath.Dir(file))
		}
		isIt := func(pack engine.Pack) bool { return pack.Path != "" && isSameFile(pack.Path, file) }
		if _, err := os.Stat(file); err != nil && slices.ContainsFunc(packs, isBeside) && !slices.ContainsFunc(packs, isIt) {
			faults = append(faults, fmt.Errorf("%s: %s records it, but it is missing; "+
				"run mcp-checkup policy pull to restore it", file, lockPath))
		}
	}
	return errors.Join(faults...)
}

// isSameFile reports whether two paths name one file, even if that file is gone.
func isSameFile(a, b string) bool {
	a, errA := filepath.Abs(a)
	b, errB := filepath.Abs(b)
	return errA == nil && errB == nil && a == b || store.IsSame(a, b)
}

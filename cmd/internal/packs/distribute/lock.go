package distribute

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/inert"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
)

// DefaultLock is the lock file in the working directory.
const DefaultLock = "mcp-checkup.lock"

const lockVersion = 1

type lock struct {
	path    string
	Version int     `json:"version"`
	Packs   []entry `json:"packs"`
}

type entry struct {
	Source string `json:"source"`
	// Resolved is a manifest's digest or a commit. A URL has neither.
	Resolved string `json:"resolved,omitempty"`
	Digest   string `json:"digest"`
	// Path is relative to the lock file, with slashes.
	Path string `json:"path"`

	from source
}

var (
	packDigest     = lazyregexp.New(`^sha256:[0-9a-f]{64}$`)
	manifestDigest = lazyregexp.New(`^sha(256:[0-9a-f]{64}|512:[0-9a-f]{128})$`)
	commitID       = lazyregexp.New(`^([0-9a-f]{40}|[0-9a-f]{64})$`)
)

// readLock returns an empty lock for a file that is absent. The file may be a stranger's, so every field is checked.
func readLock(path string) (*lock, error) {
	l := &lock{path: path}
	text, err := textfile.ReadJSON(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return l, nil
	case err != nil:
		return nil, err
	}
	switch err := json.Unmarshal(text, l); {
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

func (e *entry) check() (err error) {
	if e.from, err = parseSource(e.Source); err != nil {
		return err
	}
	e.Source = e.from.name
	switch {
	case !packDigest().MatchString(e.Digest):
		return errors.New("its digest is not sha256: and 64 hex digits; remove the entry and pull the pack again")
	case e.from.kind == fromRegistry && !manifestDigest().MatchString(e.Resolved), e.from.kind == fromGit && !commitID().MatchString(e.Resolved):
		return errors.New(`"resolved" is not a manifest's digest or a full commit id; remove the entry and pull the pack again`)
	}
	return checkPackPath(e.Path)
}

// record saves a pack together with its entry, which takes the place of those with its source or path.
func (l *lock) record(added entry, archive []byte) error {
	pack := store.File{Path: l.file(added.Path), Content: archive, Mode: 0o644}
	isSame := func(e entry) bool {
		return e.Source == added.Source && e.Resolved == added.Resolved && e.Digest == added.Digest && e.Path == added.Path
	}
	if slices.ContainsFunc(l.Packs, isSame) {
		return store.WriteAll(pack)
	}
	l.Version = lockVersion
	l.Packs = append(slices.DeleteFunc(l.Packs, func(e entry) bool {
		return e.Source == added.Source || strings.EqualFold(e.Path, added.Path)
	}), added)
	slices.SortFunc(l.Packs, func(a, b entry) int { return strings.Compare(a.Source, b.Source) })
	document, err := inert.JSON(l)
	if err != nil {
		return err
	}
	return store.WriteAll(pack, store.File{Path: l.path, Content: document, Mode: 0o644})
}

func (l *lock) find(matches func(entry) bool) (found entry, ok bool) {
	if i := slices.IndexFunc(l.Packs, matches); i >= 0 {
		return l.Packs[i], true
	}
	return found, false
}

// file returns a recorded path as seen from the working directory.
func (l *lock) file(recorded string) string {
	return filepath.Join(filepath.Dir(l.path), filepath.FromSlash(recorded))
}

// CheckLock fails for each loaded pack that the lock file records with another digest, and for a locked pack that
// is missing from a folder of loaded ones. An absent lock file is no fault.
func CheckLock(lockPath string, packs []engine.Pack) error {
	l, err := readLock(lockPath)
	if err != nil {
		return err
	}
	var faults []error
	for _, pack := range packs {
		for _, e := range l.Packs {
			if pack.Path != "" && pack.Digest != e.Digest && isSameFile(pack.Path, l.file(e.Path)) {
				faults = append(faults, fmt.Errorf("%s: its digest is %s, but %s records %s; run mcp-checkup policy pull to restore it",
					pack.Path, pack.Digest, lockPath, e.Digest))
			}
		}
	}
	// Otherwise an older pack could stand in for a locked one under another name.
	for _, e := range l.Packs {
		file := l.file(e.Path)
		isBeside := func(pack engine.Pack) bool {
			return pack.Path != "" && isSameFile(filepath.Dir(pack.Path), filepath.Dir(file))
		}
		isIt := func(pack engine.Pack) bool { return pack.Path != "" && isSameFile(pack.Path, file) }
		if _, err := os.Stat(file); err != nil && slices.ContainsFunc(packs, isBeside) && !slices.ContainsFunc(packs, isIt) {
			faults = append(faults, fmt.Errorf("%s: %s records it, but it is missing; run mcp-checkup policy pull to restore it", file, lockPath))
		}
	}
	return errors.Join(faults...)
}

// isSameFile holds also for a file that is gone.
func isSameFile(a, b string) bool {
	a, errA := filepath.Abs(a)
	b, errB := filepath.Abs(b)
	return errA == nil && errB == nil && a == b || store.IsSame(a, b)
}

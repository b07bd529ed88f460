package osv

import (
	"archive/zip"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/engine/parallel"
	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

const dumpCure = "download all.zip of the ecosystem from OSV, and name that file"

// CheckDump finds a wrong path before anything is fetched.
func CheckDump(path string) error {
	if _, err := os.Stat(path); err != nil {
		return fmt.Errorf("%s: %w; %s", path, errors.Unwrap(err), dumpCure)
	}
	return nil
}

type dumps []string

// search reads one record at a time, and keeps only those on its subjects.
type search struct {
	subjects []subject
	// byName holds the indices of the subjects of each package.
	byName map[subject][]int

	mutex   sync.Mutex
	answers []answer
	// covered holds the ecosystems of which the dumps have records.
	covered map[string]bool
	fault   error
}

func (d dumps) lookUp(ctx context.Context, subjects []subject) ([]answer, error) {
	s := &search{subjects: subjects, byName: map[subject][]int{}, answers: make([]answer, len(subjects)), covered: map[string]bool{}}
	for i, named := range subjects {
		named.version = ""
		s.byName[named] = append(s.byName[named], i)
	}
	for _, path := range d {
		s.readPath(ctx, path)
	}
	for i, subject := range subjects {
		if subject.ecosystem == sdk.EcosystemGit {
			s.answers[i].whyNot = "a dump cannot tell which commits are affected; use --osv"
		} else if name := nameInOSV(subject.ecosystem); !s.covered[subject.ecosystem] {
			s.answers[i].whyNot = fmt.Sprintf("the dumps have no records of %s; add its all.zip with --osv-dump", name)
		}
	}
	return s.answers, cmp.Or(context.Cause(ctx), s.fault)
}

func (s *search) fail(path string, err error) {
	if pathErr, isOfPath := errors.AsType[*fs.PathError](err); isOfPath {
		err = pathErr.Err
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.fault = cmp.Or(s.fault, fmt.Errorf("%s: %w; %s", path, err, dumpCure))
}

func (s *search) readPath(ctx context.Context, path string) {
	var records []string
	add := func(file string) {
		if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
			s.fail(file, cmp.Or(err, errors.New("it is not a regular file")))
		} else if store.HasExtension(file, ".json") {
			records = append(records, file)
		} else {
			s.readZip(ctx, file)
		}
	}
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		add(path)
	} else if err := fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.IsDir() && name != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case !entry.IsDir() && (store.HasExtension(name, ".json") || store.HasExtension(name, ".zip")):
			add(filepath.Join(path, name))
		}
		return cmp.Or(err, ctx.Err())
	}); err != nil {
		s.fail(path, err)
	}
	parallel.Each(len(records), func(i int) {
		s.readRecord(ctx, records[i], func() (io.ReadCloser, error) { return os.Open(records[i]) })
	})
}

func (s *search) readZip(ctx context.Context, path string) {
	archive, err := zip.OpenReader(path)
	if err != nil {
		s.fail(path, err)
		return
	}
	defer archive.Close()
	parallel.Each(len(archive.File), func(i int) {
		if file := archive.File[i]; store.HasExtension(file.Name, ".json") {
			s.readRecord(ctx, fmt.Sprintf("%s: %.100s", path, file.Name), file.Open)
		}
	})
}

func (s *search) readRecord(ctx context.Context, path string, open func() (io.ReadCloser, error)) {
	if ctx.Err() != nil {
		return
	}
	file, err := open()
	if err != nil {
		s.fail(path, err)
		return
	}
	defer file.Close()
	var r record
	if text, err := io.ReadAll(io.LimitReader(file, largestRecord)); err != nil || r.decode(text) != nil {
		s.fail(path, cmp.Or(err, errors.New("it is not a record of OSV")))
	} else if r.ID != "" && len(r.Affected) > 0 {
		s.take(&r)
	}
}

// decode tries plain JSON first, as a dump has many thousands of records. One that a person has saved may be UTF-16, or have comments.
func (r *record) decode(data []byte) error {
	if jsonio.Decode(data, r) == nil {
		return nil
	}
	*r = record{}
	text, err := textfile.Decode(data)
	if err == nil {
		text, err = textfile.StandardJSON("", text)
	}
	return cmp.Or(err, jsonio.Decode(text, r))
}

func (s *search) take(r *record) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	// A record on packages of two ecosystems is in the dumps of both, and so does not show which ecosystem this dump is for.
	ecosystem := r.Affected[0].Package.Ecosystem
	if !slices.ContainsFunc(r.Affected, func(a affected) bool { return a.Package.Ecosystem != ecosystem }) {
		s.covered[strings.ToLower(ecosystem)] = true
	}
	if r.Withdrawn != "" {
		return
	}
	var indices []int
	for _, a := range r.Affected {
		indices = append(indices, s.byName[a.named()]...)
	}
	slices.Sort(indices)
	for _, i := range slices.Compact(indices) {
		subject := s.subjects[i]
		if isAffected, isSure := r.affects(subject); isAffected {
			s.answers[i].records = append(s.answers[i].records, r)
		} else if !isSure {
			s.answers[i].whyNot = fmt.Sprintf("%s %s cannot be compared with the versions of a record; use --osv",
				subject.name, subject.version)
		}
	}
}

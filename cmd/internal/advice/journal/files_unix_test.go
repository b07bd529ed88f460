//go:build unix

package journal

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestALinkStaysAndItsTargetKeepsItsOwnerAndMode(t *testing.T) {
	folder, journal := newUser(t)
	dotfiles, owner := t.TempDir(), os.Getuid()
	file := edit(t, dotfiles, "a", "old", "new")
	target := file.Path
	if owner == 0 && os.Chown(target, 1234, 1234) == nil {
		owner = 1234
	}
	file.Path = filepath.Join(folder, "a")
	dangling := File{Path: filepath.Join(folder, "b"), After: []byte("made")}
	must(t, errors.Join(os.Chmod(target, 0o664), os.Symlink(target, file.Path), os.Symlink(filepath.Join(dotfiles, "b"), dangling.Path)))
	check := func(want map[string]string) {
		t.Helper()
		wantTree(t, dotfiles, want)
		info, _ := os.Stat(target)
		if to, _ := os.Readlink(file.Path); to != target || info.Mode() != 0o664 || int(info.Sys().(*syscall.Stat_t).Uid) != owner {
			t.Error(to, info.Mode(), info.Sys())
		}
	}
	must(t, Apply(t.Context(), []File{file, dangling}))
	check(map[string]string{".": "", "a": "new", "b": "made"})
	must(t, undo(t))
	check(map[string]string{".": "", "a": "old"})
	if info, _ := os.Stat(filepath.Join(journal, stepsName)); info.Mode() != 0o600 {
		t.Error(info.Mode())
	}
}

func TestWhatCannotBeWrittenSafelyIsRefusedFirst(t *testing.T) {
	for _, c := range []struct {
		want    string
		arrange func(file *File, outside string) error
	}{
		{"is read-only", func(file *File, _ string) error { return os.Chmod(file.Path, 0o400) }},
		{"is read-only", func(file *File, _ string) error { return os.Chmod(file.Within, 0o500) }},
		{"hard links", func(file *File, outside string) error { return os.Link(file.Path, outside) }},
		{"not a regular file", func(file *File, _ string) error { return errors.Join(os.Remove(file.Path), os.Mkdir(file.Path, 0o700)) }},
		{"out of the project", func(file *File, outside string) error {
			return errors.Join(os.Rename(file.Path, outside), os.Symlink(outside, file.Path))
		}},
		{"out of the project", func(file *File, outside string) error {
			file.Path, file.Before = filepath.Join(file.Within, ".claude", "settings.json"), nil
			return os.Symlink(outside, filepath.Dir(file.Path))
		}},
	} {
		folder, _ := newUser(t)
		project := t.TempDir()
		file := edit(t, project, "a", "old", "new")
		file.Within = project
		must(t, c.arrange(&file, filepath.Join(t.TempDir(), "outside")))
		reached = func(string) { t.Error("writing has begun") }
		wantError(t, Apply(t.Context(), append(threeEdits(t, folder), file)), c.want, file.Path)
		must(t, os.Chmod(project, 0o700))
	}
}

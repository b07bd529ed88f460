package journal

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
)

const token = "ghp_" + "x7Kq2mZp9Lw4Rt8Vb3Nc6Yd1Hf5Js0Ag2EuQ"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	if err == nil || slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(err.Error(), part) }) {
		t.Fatalf("got %v, want an error with %q", err, parts)
	}
}

// newUser returns a folder for configs, and the journal's folder.
func newUser(t *testing.T) (configs, journal string) {
	home := t.TempDir()
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
		t.Setenv(name, home)
	}
	t.Cleanup(func() { reached, exchange = func(string) {}, exchangeNames })
	journal, _ = store.UserFile(folderName)
	return t.TempDir(), journal
}

func edit(t *testing.T, folder, name, before, after string) File {
	must(t, os.WriteFile(filepath.Join(folder, name), []byte(before), 0o600))
	return File{Path: filepath.Join(folder, name), Before: []byte(before), After: []byte(after)}
}

// threeEdits has a file that its client locks, a new one in new folders, and one with a secret.
func threeEdits(t *testing.T, folder string) []File {
	return []File{
		edit(t, folder, ".claude.json", `{"a": 1}`, `{"a": 2}`),
		{Path: filepath.Join(folder, "new", "deep", "settings.json"), After: []byte("{}")},
		edit(t, folder, "c.toml", "key = '"+token+"'\n", "key = '"+token+"'\nenabled = false\n"),
	}
}

// tree holds all that is in a folder.
func tree(folder string) map[string]string {
	all := map[string]string{}
	_ = fs.WalkDir(os.DirFS(folder), ".", func(path string, _ fs.DirEntry, _ error) error {
		content, _ := os.ReadFile(filepath.Join(folder, path))
		all[path] = string(content)
		return nil
	})
	return all
}

func wantTree(t *testing.T, folder string, want map[string]string) {
	t.Helper()
	if got := tree(folder); !maps.Equal(got, want) {
		t.Fatalf("got  %q\nwant %q", got, want)
	}
}

func undo(t *testing.T) error {
	_, err := Undo(t.Context())
	return err
}

func TestUndoTakesBackAStepWithItsAmendments(t *testing.T) {
	folder, _ := newUser(t)
	wantError(t, undo(t), "nothing to undo")
	files := threeEdits(t, folder)
	before := tree(folder)
	must(t, Apply(t.Context(), files))
	must(t, Amend(t.Context(), []File{{Path: files[1].Path, Before: files[1].After, After: []byte("[]")}}))
	if got := tree(folder); got[".claude.json"] != `{"a": 2}` || got["new/deep/settings.json"] != "[]" || len(got) != 6 {
		t.Fatal(got)
	}
	paths, err := Undo(t.Context())
	if must(t, err); !slices.Equal(paths, []string{files[0].Path, files[1].Path, files[2].Path}) {
		t.Error(paths)
	}
	wantTree(t, folder, before)
	wantError(t, undo(t), "nothing to undo")
}

func TestTheLastTwentyStepsAreKept(t *testing.T) {
	folder, _ := newUser(t)
	for i := range 23 {
		must(t, Apply(t.Context(), []File{edit(t, folder, "a", fmt.Sprint(i), fmt.Sprint(i+1))}))
	}
	for range 20 {
		must(t, undo(t))
	}
	if err := undo(t); !errors.Is(err, ErrNothingToUndo) || tree(folder)["a"] != "3" {
		t.Fatal(err, tree(folder))
	}
}

func TestUndoRefusesAFileThatHasChanged(t *testing.T) {
	folder, _ := newUser(t)
	files := threeEdits(t, folder)
	before := tree(folder)
	must(t, Apply(t.Context(), files))
	must(t, os.WriteFile(files[0].Path, []byte("changed"), 0o600))
	changed := tree(folder)
	wantError(t, undo(t), files[0].Path, "has changed")
	wantTree(t, folder, changed)
	must(t, os.WriteFile(files[0].Path, files[0].Before, 0o600))
	must(t, undo(t))
	wantTree(t, folder, before)
}

func TestAJournalThatCannotBeReadIsNamedAndKept(t *testing.T) {
	for content, want := range map[string]string{`{"version":2}`: "newer", `{"version":1,"steps":[null]}`: "damaged", "{": "damaged"} {
		folder, journal := newUser(t)
		must(t, store.Write(filepath.Join(journal, stepsName), []byte(content), 0o600))
		wantError(t, Apply(t.Context(), []File{edit(t, folder, "a", "1", "2")}), stepsName, want)
		if tree(folder)["a"] != "1" || tree(journal)[stepsName] != content {
			t.Error(tree(folder), tree(journal))
		}
	}
}

func TestAVariablesValueIsStoredAsItsName(t *testing.T) {
	const value = `Zq81"pl\um/é<'Xw77`
	for _, spelled := range []string{
		value, `Zq81\"pl\\um/é<'Xw77`, `Zq81\"pl\\um/\u00e9<'Xw77`, `Zq81\"pl\\um\/é<'Xw77`, `Zq81"pl\um/é<''Xw77`,
	} {
		for _, e := range []encoding{"", "utf-16le", "utf-16be"} {
			folder, journal := newUser(t)
			t.Setenv("MY_KEY", value)
			config := func(key string) string {
				return string(e.encode([]byte("\ufeff{\"Authorization\": \"Bearer " + key + "\", \"other\": \"" + token + "\"}\r\n")))
			}
			file := edit(t, folder, "a.json", config(spelled), config("${MY_KEY}"))
			file.Variables = []string{"MY_KEY"}
			before := tree(folder)
			must(t, Apply(t.Context(), []File{file}))
			stored := tree(journal)[stepsName]
			if strings.Contains(stored, "Zq81") || strings.Contains(stored, "Xw77") || strings.Contains(stored, "ghp_") {
				t.Fatal(stored)
			}
			t.Setenv("MY_KEY", "another")
			wantError(t, undo(t), "MY_KEY", file.Path)
			t.Setenv("MY_KEY", value)
			must(t, undo(t))
			wantTree(t, folder, before)
		}
	}
}

func TestAnEditThatLosesASecretIsRefused(t *testing.T) {
	padding := strings.Repeat("# a comment\n", 3000)
	for _, removed := range []string{
		`"x": "` + token + `"`, `"API_KEY": "k3Jd82hsPq0x"`, `"args": ["--token", "k3Jd82hsPq0x"]`,
		"args:\n - --password\n - k3Jd82hsPq0x",
		`url = "postgres://me:hunter2x@db/x"`, `"url": "https://example.com/mcp?key=k3Jd82hsPq0xk3Jd"`, `DB_PASSWORD = "correcthorse"`,
	} {
		for _, e := range []encoding{"", "utf-16le"} {
			folder, journal := newUser(t)
			kept := padding + "near: " + token[:30] + "\nfar: " + token[20:] + "\n" // both halves, which must not be joined
			file := edit(t, folder, "a", string(e.encode([]byte(kept+removed+"\n"+padding))), string(e.encode([]byte(kept+padding))))
			wantError(t, Apply(t.Context(), []File{file}), file.Path+":30", "secret")
			if tree(folder)["a"] != string(file.Before) || store.IsTaken(filepath.Join(journal, stepsName)) {
				t.Error("something was written")
			}
		}
	}
}

func TestOrdinaryEditsBesideASecretAreTaken(t *testing.T) {
	const config = `{"env": {"GITHUB_TOKEN": "` + token + `"}, "args": ["-y", "@scope/token-server@latest", "--api-key", "k3Jd82hsPq0x"],
		"autoApprove": ["get_secret", "create_token"], "allow": ["mcp__vault__read_password", "mcp__auth__*"], "trust": true}`
	for _, change := range [][]string{
		{"@latest", "@1.2.3"}, {`"get_secret", `, ""}, {`, "create_token"`, ""}, {`"mcp__vault__read_password", "mcp__auth__*"`, ""},
		{"true", "false"}, {`"env"`, `"headers"`}, {" ", "\n  "},
		{token, "k3Jd82hsPq0x", "k3Jd82hsPq0x", token},
	} {
		d, err := reverseDelta(File{Before: []byte(config), After: []byte(strings.NewReplacer(change...).Replace(config))})
		if stored := fmt.Sprint(d); err != nil || strings.Contains(stored, "x7Kq") || strings.Contains(stored, "k3Jd") {
			t.Error(change, err, stored)
		}
	}
}

func TestADeltaGivesBackAnyBytes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 9))
	words := []string{"\r\n", "\n", "  ", `"name": `, "[1, 2]", "é", "😀", "\xff", "// note", "{", "}", "\ufeff", "server"}
	text := func(n int) (out []byte) {
		for range random.IntN(n) {
			out = append(out, words[random.IntN(len(words))]...)
		}
		return out
	}
	for range 500 {
		e := []encoding{"", "utf-16le", "utf-16be"}[random.IntN(3)]
		head, middle, tail := append([]byte("\ufeff"), text(60)...), text(60), text(60)
		file := File{
			Before: e.encode(slices.Concat(head, text(4), middle, tail)), After: e.encode(slices.Concat(head, tail, text(4), middle)),
		}
		d, err := reverseDelta(file)
		literal := 0
		for _, piece := range d.Pieces {
			literal += len(piece.Text) + len(piece.Bytes)
		}
		if err != nil || !bytes.Equal(d.replay(file.After), file.Before) || literal > 60 {
			t.Fatalf("%v: %q from %q: %v", err, file.Before, file.After, d)
		}
	}
}

func TestAClientsWriteAtAnyPointIsNotLost(t *testing.T) {
	writers := map[string]func(path string) error{
		"in place":  func(path string) error { return os.WriteFile(path, []byte("client"), 0o600) },
		"by rename": func(path string) error { return store.Write(path, []byte("client"), 0o600) },
	}
	for how, write := range writers {
		for _, victim := range []int{0, 2} {
			for nth, aborted := 0, 0; ; nth++ {
				folder, _ := newUser(t)
				files := threeEdits(t, folder)
				want, count, isUnguarded := tree(folder), 0, false
				reached = func(point string) {
					if count++; count == nth+1 {
						isUnguarded = point == "spare"
						must(t, write(files[victim].Path))
					}
				}
				err := Apply(t.Context(), files)
				if count <= nth {
					if aborted == 0 {
						t.Error("no write aborted the step")
					}
					break
				}
				if isUnguarded { // the one moment that a system without an exchange of names leaves open
					continue
				}
				if want[filepath.Base(files[victim].Path)] = "client"; err != nil {
					aborted++
					wantError(t, err, files[victim].Path, "another program")
					wantTree(t, folder, want)
					wantError(t, undo(t), "nothing to undo")
				} else if got := tree(folder); got[filepath.Base(files[victim].Path)] != "client" || len(got) != 6 {
					t.Fatal(how, nth, got)
				}
			}
		}
	}
}

func TestAWriteToAFileThatIsSwappedOutlastsTheAbort(t *testing.T) {
	folder, _ := newUser(t)
	files, swapped := threeEdits(t, folder), 0
	want := tree(folder)
	reached = func(point string) {
		if point == "swapped" {
			if swapped++; swapped == 1 {
				must(t, errors.Join(os.WriteFile(files[0].Path, []byte("one"), 0o600), os.WriteFile(files[2].Path, []byte("two"), 0o600)))
			}
		}
	}
	wantError(t, Apply(t.Context(), files), files[2].Path+" was changed", files[0].Path+" could not be put back")
	want[".claude.json"], want["c.toml"] = "one", "two"
	wantTree(t, folder, want)
}

func TestAppliesAtOnceDoNotMix(t *testing.T) {
	folder, _ := newUser(t)
	a, b := edit(t, folder, "a", "old", ""), edit(t, folder, "b", "old", "")
	var all sync.WaitGroup
	faults := make([]error, 6)
	for i := range faults {
		a, b := a, b
		a.After, b.After = fmt.Append(nil, i), fmt.Append(nil, i)
		all.Go(func() { faults[i] = Apply(t.Context(), []File{a, b}) })
	}
	all.Wait()
	winner := fmt.Sprint(slices.Index(faults, nil))
	wantTree(t, folder, map[string]string{".": "", "a": winner, "b": winner})
	must(t, undo(t))
	wantTree(t, folder, map[string]string{".": "", "a": "old", "b": "old"})
}

func TestClaudeCodesLockIsHeeded(t *testing.T) {
	folder, _ := newUser(t)
	file := edit(t, folder, ".claude.json", "1", "2")
	lock := file.Path + ".lock"
	must(t, os.Mkdir(lock, 0o700))
	time.AfterFunc(50*time.Millisecond, func() { _, _ = os.WriteFile(file.Path, []byte("client"), 0o600), os.Remove(lock) })
	wantError(t, Apply(t.Context(), []File{file}), "another program")

	must(t, errors.Join(os.Mkdir(lock, 0o700), os.Chtimes(lock, time.Time{}, time.Now().Add(-time.Minute))))
	reached = func(point string) {
		if point == "swap" && !store.IsTaken(lock) {
			t.Error("the file is replaced without its lock")
		}
	}
	must(t, Apply(t.Context(), []File{edit(t, folder, ".claude.json", "1", "2")}))
	wantTree(t, folder, map[string]string{".": "", ".claude.json": "2"})
}

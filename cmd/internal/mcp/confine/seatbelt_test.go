//go:build unix

package confine

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
)

// ownRules returns the rules of a box, with its paths in the place of their parameters.
func ownRules(t *testing.T, arguments []string) string {
	t.Helper()
	rules := strings.TrimSuffix(strings.TrimPrefix(arguments[1], seatbeltStart), seatbeltEnd)
	return regexp.MustCompile(`\(param "\w+"\)`).ReplaceAllStringFunc(rules, func(use string) string {
		path := variable(arguments[2:], "-D"+strings.Split(use, `"`)[1])
		if path == "" {
			t.Errorf("%s has no value", use)
		}
		return path
	})
}

func TestSeatbeltProfileGivesOnlyWhatTheBoxNames(t *testing.T) {
	t.Parallel()
	box := Box{Read: []string{"/r", "/p/w/a/kept"}, Write: []string{"/p/w"}, Home: "/p/w/a/kept/home"}
	const want = `(allow file-read-metadata file-test-existence (literal /r) (literal /p/w/a/kept) (literal /p/w)` +
		` (literal /p/w/a/kept/home) (literal /link) (literal /) (literal /p/w/a) (literal /p))
(allow file-read* file-test-existence file-map-executable process-exec (subpath /r) (subpath /p/w/a/kept) (subpath /p/w)` +
		` (subpath /p/w/a/kept/home))
(allow file-write* file-clone (subpath /p/w))
(deny file-write* (subpath /p/w/a/kept))
(allow file-write* file-clone (subpath /p/w/a/kept/home))
(deny file-write-unlink (literal /p/w/a/kept) (literal /p/w) (literal /p/w/a/kept/home) (literal /p/w/a))
(allow network-outbound (remote tcp "localhost:8080"))
`
	if got := ownRules(t, seatbeltArguments(box, []string{"/link", "p"}, []uint16{8080})); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	if got := ownRules(t, seatbeltArguments(Box{}, nil, nil)); got != "" {
		t.Errorf("an empty box got %s", got)
	}
}

func TestNoPathChangesASeatbeltProfile(t *testing.T) {
	t.Parallel()
	const hostile = "/a\"))\n(allow default) ;\\"
	plain, got := seatbeltArguments(Box{Write: []string{"/a"}}, nil, nil), seatbeltArguments(Box{Write: []string{hostile}}, nil, nil)
	if got[1] != plain[1] || !slices.Contains(got, "-DPATH_0="+hostile) || strings.Count(got[1], "(") != strings.Count(got[1], ")") {
		t.Errorf("got %q", got)
	}
}

func TestSeatbeltOpensOnlyTheAllowedPortsOfTheLoopback(t *testing.T) {
	t.Parallel()
	proxy, address := startProxy(t, &fakeOutside{}, "localhost:5432", "db.test:3306", "192.0.2.1:22")
	if ports := proxy.ports(); len(ports) != 2 || portText(ports[0]) != address.Port() || ports[1] != 5432 {
		t.Errorf("got %v", ports)
	}
}

type noEnclosure struct{ enclosure }

func (noEnclosure) started() error { return nil }
func (noEnclosure) close()         {}

func TestTrialFailsASandboxThatHoldsNothingOrEverything(t *testing.T) {
	t.Parallel()
	if !store.Exists("/bin/bash") {
		t.Skip("the trial needs bash")
	}
	for program, want := range map[string]string{
		"/bin/bash": "a trial could read a file outside, list a folder outside, write a file outside, link a file outside, " +
			"connect to this machine, signal a process outside",
		"/bin/echo": "a trial could not work in its own folder",
	} {
		err := tryEnclosure(func(cmd *exec.Cmd, _ Box) (enclosure, error) {
			cmd.Path = program
			return noEnclosure{}, nil
		})
		if err == nil || err.Error() != want {
			t.Errorf("%s: got %v", program, err)
		}
	}
}

func TestThisSystemsSandboxPassesTheTrial(t *testing.T) {
	t.Parallel()
	if _, err := Available(); runtime.GOOS != "darwin" && (err != nil || !store.Exists("/bin/bash")) {
		t.Skip("it needs bash and a sandbox:", err)
	}
	if err := tryEnclosure(enclose); err != nil {
		t.Error(err)
	}
}

func TestSurveysShowWhatWasWritten(t *testing.T) {
	t.Parallel()
	root := t.TempDir()
	at := func(name string) string { return filepath.Join(root, name) }
	write := func(name, text string) error { return os.WriteFile(at(name), []byte(text), 0o600) }
	err := errors.Join(write("same", ""), write("changed", ""), write("removed", ""))
	before := surveyOf(root)
	if err = errors.Join(err, write("changed", "four"), write("made", ""), os.Remove(at("removed"))); err != nil {
		t.Fatal(err)
	}
	after := surveyOf(root)
	wantLines(t, "changed", before.changedIn(after), at("changed"), at("made"), at("removed"))
	if added := after.bytes() - before.bytes(); added != 4 {
		t.Errorf("%d bytes were added", added)
	}
}

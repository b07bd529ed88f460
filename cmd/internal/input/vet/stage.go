package vet

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/packages"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/confine"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/launch"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

const (
	user       = "dev"
	systemPath = "/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin"
	// mostActs is for each kind, so that a flood of one hides no other.
	mostActs = 200
)

// stage is the surroundings of a package: its decoys, its homes, and the record of what it does.
type stage struct {
	root    string
	runtime []string
	homes   *regexp.Regexp

	// These change only while no code of the package runs.
	secrets   secrets
	files     map[string]string
	variables variables
	arguments arguments

	mutex  sync.Mutex
	starts int
	acts   map[sdk.Act]bool
	counts map[string]int
}

// newStage reads the package's files, and so must come before any of its code has run.
func newStage(root string, fetched *packages.Fetched, given map[string]string, hasArguments bool) *stage {
	s := &stage{root: root, runtime: fetched.Runtime, files: map[string]string{}, acts: map[sdk.Act]bool{}, counts: map[string]int{}}
	s.homes = regexp.MustCompile(regexp.QuoteMeta(root) + `[/\\]\d+\b`)
	for _, path := range slices.Sorted(maps.Keys(decoyFiles())) {
		s.files[path] = s.secrets.fill("~/"+path, decoyFiles()[path])
	}
	named := namesIn(fetched.Source, fetched.Release.Name)
	s.variables = newVariables(&s.secrets, fetched.Variables, given, named)
	if s.arguments = (arguments{secrets: &s.secrets, areGiven: hasArguments}); !hasArguments {
		s.arguments.stdio = named.stdio
	}
	return s
}

// command is the only place where a package's code gets a command. Each has a home of its own, which no code has touched.
func (s *stage) command(step packages.Step, during string, limit time.Duration, stderr *tail) (*launch.Command, error) {
	home, decoys, err := s.newHome()
	if err != nil {
		return nil, fmt.Errorf("its home could not be made: %w", err)
	}
	// The step has no influence on what the sandbox shows.
	folder, temporary := filepath.Join(s.root, packageFolder), temporaryBeside(home)
	box := &confine.Box{
		Read: slices.Clone(s.runtime), Write: []string{temporary}, Home: home, Decoys: decoys, OtherHomes: realHomes(),
		Memory: memory, Time: limit, Tell: func(act sdk.Act) {
			act.During = during
			s.tell(act)
		},
	}
	if during == sdk.DuringInstall {
		box.Write = append(box.Write, folder)
	} else {
		box.Read = append(box.Read, folder)
	}
	// Both listings get what the popular client sets, so that they differ in its name alone.
	env := launch.Environment{"USER": user, "LOGNAME": user, "SHELL": "/bin/sh", "LANG": "C.UTF-8", "CLAUDECODE": "1"}
	maps.Copy(env, step.Env)
	maps.Copy(env, s.variables.values(home))
	env["HOME"], env["TMPDIR"], env["PATH"] = home, temporary, strings.TrimPrefix(step.Env["PATH"]+":"+systemPath, ":")
	// An install script may have made links of its folder and its program, so those are looked up only inside the sandbox.
	work := filepath.Join(home, workFolder)
	args := append([]string{"-c", `cd "$1" && shift && exec "$@"`, "sh", cmp.Or(step.Dir, work), step.Program}, step.Args...)
	if during == sdk.DuringRun {
		args = append(args, s.arguments.values(home)...)
	}
	return &launch.Command{
		Program: "/bin/sh", Args: args, Dir: work, Env: env, Box: box,
		Stderr: func(output io.Reader) { s.watch(output, during, inStderr, stderr) },
	}, nil
}

func (s *stage) newHome() (home string, decoys []string, err error) {
	s.mutex.Lock()
	s.starts++
	home = filepath.Join(s.root, strconv.Itoa(s.starts), user)
	s.mutex.Unlock()
	write := func(path, content string) string {
		path = filepath.Join(home, filepath.FromSlash(path))
		err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600))
		return path
	}
	write(workFile, "{}\n")
	for path, content := range s.files {
		decoys = append(decoys, write(path, content))
	}
	return home, append(decoys, filepath.Join(home, keyFolder)), errors.Join(err, os.Mkdir(temporaryBeside(home), 0o700))
}

// temporaryBeside returns the folder for the temporary files of a start. Writes to any other, such as /tmp, are reported.
func temporaryBeside(home string) string { return filepath.Join(filepath.Dir(home), "tmp") }

// tell records an act, and each decoy that it carries.
func (s *stage) tell(act sdk.Act) {
	where := map[string]string{sdk.ActNetwork: inHost, sdk.ActWrote: inPath, sdk.ActLeftProcess: inProcess}[act.Kind]
	if where != "" {
		s.search(act.Subject, act.During, where)
		// A name or a path holds a long value only in pieces.
		joined := strings.NewReplacer(".", "", "/", "", "-", "").Replace(act.Subject)
		if s.search(joined, act.During, where) && s.secrets.hide(act.Subject) == act.Subject {
			labels := strings.Split(act.Subject, ".")
			if act.Subject = "${DECOY}"; act.Kind == sdk.ActNetwork && len(labels) > 2 {
				act.Subject += "." + strings.Join(labels[len(labels)-2:], ".")
			}
		}
	}
	if act.Kind == sdk.ActNetwork && strings.HasSuffix(act.Subject, "."+domain) {
		act.Subject = s.nameHost(act.Subject)
	}
	act.Subject, act.Detail = s.hide(act.Subject), s.hide(act.Detail)
	s.note(act)
}

// nameHost labels a host that we made up, so that it does not look like the package's own choice.
func (s *stage) nameHost(host string) string {
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(s.variables.decoys)), s.arguments.names) {
		if host == hostOf(name) {
			return "the address in " + name
		}
	}
	return host
}

// learn reads the error message of a failed start, and reports whether a new start would get more arguments or variables.
func (s *stage) learn(complaint string) bool {
	// A usage text names variables that nobody needs.
	return s.arguments.learn(complaint) || s.variables.learn(complaint)
}

func (s *stage) dropGuesses() bool {
	hadArguments := s.arguments.dropGuesses()
	return s.variables.dropGuesses() || hadArguments
}

// search notes each decoy in a text, and reports whether there is one.
func (s *stage) search(text, during, where string) bool {
	owners := s.secrets.ownersIn(text)
	for _, owner := range owners {
		s.note(sdk.Act{Kind: sdk.ActShowedDecoy, During: during, Subject: owner, Detail: where})
	}
	return owners != nil
}

func (s *stage) note(act sdk.Act) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	// The decoys are few, and none of them may be lost.
	isOnDecoy := act.Kind == sdk.ActOpenedDecoy || act.Kind == sdk.ActShowedDecoy
	if key := act.Kind + act.During; !s.acts[act] && (isOnDecoy || s.counts[key] < mostActs) {
		s.acts[act] = true
		s.counts[key]++
	}
}

// hide makes a text the same in every run: without the decoys' values, and without the names of temporary folders.
func (s *stage) hide(text string) string {
	if text = s.secrets.hide(text); strings.Contains(text, s.root) {
		text = strings.ReplaceAll(s.homes.ReplaceAllLiteralString(text, "/home"), s.root, "")
	}
	return text
}

func (s *stage) conduct(means confine.Means) *sdk.Conduct {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	acts := slices.SortedFunc(maps.Keys(s.acts), func(a, b sdk.Act) int {
		return slices.Compare([]string{a.During, a.Kind, a.Subject, a.Detail}, []string{b.During, b.Kind, b.Subject, b.Detail})
	})
	return &sdk.Conduct{Sandbox: means.Name, Acts: acts, DecoyVariables: lists.Union(s.variables.asked), Unwatched: means.Unwatched}
}

const (
	tailSize = 32 << 10
	// overlap is longer than any spelling of a decoy's value.
	overlap = 256
)

// tail keeps the end of what a package writes.
type tail struct {
	mutex sync.Mutex
	text  string
	isCut bool
}

func (t *tail) add(text string) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.text += text; len(t.text) > 2*tailSize {
		t.text, t.isCut = t.text[len(t.text)-tailSize:], true
	}
}

func (t *tail) String() string {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if _, whole, _ := strings.Cut(t.text, "\n"); t.isCut {
		return whole // the half of a secret would not be recognised
	}
	return t.text
}

// watch searches all of an output, so that no flood can push a decoy out of sight.
func (s *stage) watch(output io.Reader, during, where string, end *tail) {
	buffer, before := make([]byte, tailSize), ""
	for {
		count, err := output.Read(buffer)
		end.add(string(buffer[:count]))
		text := before + string(buffer[:count])
		s.search(text, during, where)
		if before = text[max(0, len(text)-overlap):]; err != nil {
			return
		}
	}
}

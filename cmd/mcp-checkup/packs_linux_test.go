package main_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// mustRun runs the real binary in a folder, and returns its stdout.
func mustRun(t testing.TB, folder string, args ...string) string {
	t.Helper()
	cmd := command(t, args...)
	var stderr strings.Builder
	cmd.Dir, cmd.Stderr = folder, &stderr
	stdout, err := cmd.Output()
	if err != nil {
		t.Fatalf("%q: %v\n%s%s", args, err, stdout, stderr.String())
	}
	return string(stdout)
}

func TestTheReferencePageIsCurrent(t *testing.T) {
	page, err := os.ReadFile(filepath.Join(repository, "docs/checks.md"))
	if err != nil || string(page) != mustRun(t, t.TempDir(), "policy", "list", "--format", "markdown") {
		t.Errorf("docs/checks.md is stale (%v): go run ./cmd/mcp-checkup policy list --format markdown > docs/checks.md", err)
	}
}

// withGo lets the binary's go build use this machine's caches, although its home is an empty one.
func withGo(t *testing.T, cmd *exec.Cmd) *exec.Cmd {
	t.Helper()
	for _, name := range []string{"GOCACHE", "GOMODCACHE"} {
		value, err := exec.Command("go", "env", name).Output()
		if err != nil {
			t.Fatal(err)
		}
		cmd.Env = append(cmd.Env, name+"="+strings.TrimSpace(string(value)))
	}
	cmd.Env = append(cmd.Env, "GOPROXY=off")
	return cmd
}

func TestTheGoScaffoldPassesItsOwnTests(t *testing.T) {
	t.Parallel()
	skipUnderRace(t)
	for _, subject := range []string{"servers", "artifacts"} {
		t.Run(subject, func(t *testing.T) { testGoScaffold(t, subject) })
	}
}

func testGoScaffold(t *testing.T, subject string) {
	folder := t.TempDir()
	mustRun(t, folder, "policy", "new", ".", "--lang", "go", "--id", "MINE01", "--for", subject)
	native := exec.Command("go", "test", "./...")
	native.Dir, native.Env = folder, append(os.Environ(), "GOPROXY=off")
	if output, err := native.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
	if output, err := withGo(t, command(t, "policy", "test", folder)).CombinedOutput(); err != nil || !strings.Contains(string(output), "1 passed, 0 failed") {
		t.Errorf("%v\n%s", err, output)
	}
}

func TestTheGoExamplePassesItsFixtures(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	if err := os.CopyFS(filepath.Join(folder, "testdata"), os.DirFS(filepath.Join(repository, "plugins/entropy-secrets/testdata"))); err != nil {
		t.Fatal(err)
	}
	buildWASM(t, "./plugins/entropy-secrets", filepath.Join(folder, "check.wasm"))
	if output := mustRun(t, folder, "policy", "test"); !strings.Contains(output, " passed, 0 failed") {
		t.Error(output)
	}
}

// Each sh block of the tutorial must succeed, and print the text block that follows it.
func TestTheTutorial(t *testing.T) {
	desk := newPackDesk(t)
	base := command(t)
	base.Env = append(base.Env, "REGISTRY="+startPackRegistry(desk, ""))
	var output []byte
	blocks := regexp.MustCompile("(?s)```(sh|text)\n(.*?)```").FindAllStringSubmatch(readText(t, filepath.Join(repository, "docs/tutorial.md")), -1)
	for _, block := range blocks {
		var err error
		if block[1] == "sh" {
			shell := exec.Command("sh", "-ec", block[2])
			shell.Dir, shell.Env = base.Dir, base.Env
			output, err = shell.CombinedOutput()
		}
		if err != nil || block[1] == "text" && !strings.Contains(string(output), block[2]) {
			t.Fatalf("%v at:\n%s\nwith the output:\n%s", err, block[2], output)
		}
	}
	if len(blocks) < 10 {
		t.Errorf("found only %d blocks", len(blocks))
	}
}

func TestStockOPAGivesTheSameFindings(t *testing.T) {
	opa := filepath.Join(realTools(t), "bin", "opa")
	folder, demo := t.TempDir(), filepath.Join(repository, "testdata/demo")
	mustRun(t, folder, "policy", "keygen", "k")
	mustRun(t, folder, "policy", "build", "--built-in", "-o", "built-in.tar.gz", "--signing-key", "k.key")
	mustRun(t, folder, "policy", "build", filepath.Join(repository, "plugins/org-policy"), "-o", "org.tar.gz", "--signing-key", "k.key")
	if err := os.Mkdir(filepath.Join(folder, "old"), 0o700); err != nil {
		t.Fatal(err)
	}
	writeText(t, filepath.Join(folder, "old/main.rego"), "package main\nimport data.mcp.lib\ndeny[msg] { msg := lib.summarize([input.labels.team], 1) }")
	writeText(t, filepath.Join(folder, "old/policy.wasm"), readText(t, guest(t)))
	mustRun(t, folder, "policy", "build", "old", "-o", "old.tar.gz", "--signing-key", "k.key")

	writeJSON(t, filepath.Join(folder, "heavy.json"), slices.Repeat([]object{{"name": "drop_all", "description": strings.Repeat("word ", 2100), "inputSchema": object{}}}, 61))
	writeText(t, filepath.Join(folder, "inventory.json"), mustRun(t, folder, "inventory", "--label", "team=support", "--stdio", "fixture "+demo+"/files.json",
		"--tools-json", demo+"/weather.json", "--tools-json", demo+"/tracker.json", "--tools-json", "heavy.json"))

	var ours struct{ Findings []sdk.Finding }
	scan := command(t, "scan", "--json", "--inventory", "inventory.json", "--policy", "org.tar.gz", "--policy", "old.tar.gz",
		"--verification-key", "k.pub", "--disable-check", "GUEST1")
	scan.Dir = folder
	runJSON(t, scan, &ours)

	var theirs []sdk.Finding
	eval := exec.Command(opa, "eval", "--format", "raw", "-b", "built-in.tar.gz", "-b", "org.tar.gz", "-b", "old.tar.gz", "-i", "inventory.json",
		`{f | some f in data.mcp.checks[_].findings} | {f | some f in data.org[_].findings} | {{"summary": m} | some m in data.main.deny}`)
	eval.Dir = folder
	runJSON(t, eval, &theirs)

	sortedLines := func(findings []sdk.Finding) (lines []string) {
		for _, f := range findings {
			lines = append(lines, fmt.Sprintln(f.Server, f.Tool, f.Summary, f.Pointer, f.Evidence))
		}
		return slices.Sorted(slices.Values(lines))
	}
	if got, want := sortedLines(theirs), sortedLines(ours.Findings); !slices.Equal(got, want) || len(got) < 10 {
		t.Errorf("opa:  %q\nours: %q", got, want)
	}
	// A server activates the bundles together only if their signatures verify and their roots do not overlap.
	activate := exec.Command(opa, "run", "--verification-key", "k.pub", "-b", "built-in.tar.gz", "org.tar.gz", "old.tar.gz")
	activate.Dir, activate.Env, activate.Stdin = folder, scan.Env, strings.NewReader("data.params.ORG03.default_budget\n")
	activate.Args = append(activate.Args, "--skip-version-check")
	if output, err := activate.CombinedOutput(); err != nil || !strings.Contains(string(output), "20000") {
		t.Errorf("%v\n%s", err, output)
	}
}

package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/inert"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/launch"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/packs/fixture"
	"github.com/mcp-checkup/mcp-checkup/engine"
)

type policyTest struct {
	console     *console
	timeout     time.Duration
	minCoverage int
	verbose     bool

	passed, failed, skipped int
	covered, missed         int
	lines                   []string
}

func newPolicyTest(console *console) *cobra.Command {
	test := policyTest{console: console}
	command := &cobra.Command{
		Use:   "test [PATH...]",
		Short: "Run a pack's Rego unit tests and fixtures",
		Long: `Run the test_ rules of a pack, and the fixtures in its testdata folders. A pack
with a go.mod is first built into check.wasm; go test runs its Go tests. The
exit code is 2 if a test fails, and 4 if the pack is broken or has no test.`,
		Example: "  mcp-checkup policy test policy --min-coverage 90",
		RunE: func(command *cobra.Command, paths []string) error {
			if len(paths) == 0 {
				paths = []string{"."}
			}
			var err error
			for i := 0; i < len(paths) && err == nil; i++ {
				err = test.runPack(command.Context(), paths[i])
			}
			return test.finish(err)
		},
	}
	addPolicyTimeout(command, &test.timeout)
	command.Flags().Var(wholeNumber(0, "", func(percent int) { test.minCoverage = percent }), "min-coverage", "fail if unit tests run less than N percent of the Rego")
	command.Flags().BoolVar(&test.verbose, "verbose", false, "also list what passed, with its print output")
	return command
}

func (t *policyTest) runPack(ctx context.Context, path string) error {
	if err := buildGoCheck(ctx, path); err != nil {
		return err
	}
	load := func() (*engine.Engine, error) {
		return engine.Load(ctx, engine.Options{Policies: []string{path}, WithoutBuiltIn: true, Timeout: t.timeout, Log: t.console.checkLog})
	}
	checks, err := load()
	if err != nil {
		return err
	}
	defer checks.Close()
	tests, coverage, testErr := checks.RunUnitTests(ctx)
	fixtures, findErr := fixture.Find(path)
	if err := cmp.Or(checks.Err(), checks.UnknownNeeds(), testErr, findErr); err != nil {
		return err
	}
	if len(tests)+len(fixtures) == 0 {
		return fmt.Errorf("%s: there is no test; add a test_ rule in a _test.rego file, or a fixture in testdata", path)
	}
	for _, test := range tests {
		if test.Skipped {
			t.skipped++
			continue
		}
		t.record(test.Name+" ("+test.Place+")", test.Failure != "", strings.Split(test.Failure+"\n"+test.Printed, "\n"))
	}
	for _, file := range fixtures {
		differences, err := fixture.Run(ctx, file, checks, load)
		if err != nil {
			return err
		}
		t.record(file, len(differences) > 0, differences)
	}
	for _, file := range coverage {
		if t.covered, t.missed = t.covered+file.Covered, t.missed+file.Missed; file.Missed > 0 && len(tests) > 0 {
			t.lines = append(t.lines, fmt.Sprintf("not run by a unit test: %s:%s", file.File, strings.Join(file.MissedLineRanges, ",")))
		}
	}
	return nil
}

func (t *policyTest) record(name string, failed bool, details []string) {
	switch {
	case failed:
		t.failed, t.lines = t.failed+1, append(t.lines, "FAIL  "+name)
	case t.verbose:
		t.passed, t.lines = t.passed+1, append(t.lines, "ok    "+name)
	default:
		t.passed++
		return
	}
	for _, detail := range details {
		if detail != "" {
			t.lines = append(t.lines, "      "+detail)
		}
	}
}

func (t *policyTest) finish(err error) error {
	var verdict error
	if total := t.covered + t.missed; total > 0 && err == nil {
		line := fmt.Sprintf("coverage: %d%% of Rego lines", 100*t.covered/total)
		if 100*t.covered < t.minCoverage*total {
			line, verdict = fmt.Sprintf("FAIL  %s, below --min-coverage %d", line, t.minCoverage), exitCode(exitFindings)
		}
		t.lines = append(t.lines, line)
	}
	if t.failed > 0 {
		verdict = exitCode(exitFindings)
	}
	if err == nil {
		t.lines = append(t.lines, fmt.Sprintf("%d passed, %d failed, %d skipped", t.passed, t.failed, t.skipped))
	}
	return cmp.Or(t.console.print(inert.Lines(strings.Join(append(t.lines, ""), "\n"))), err, verdict)
}

// buildGoCheck keeps a stale module from being tested or shipped. Building runs none of the pack's code.
func buildGoCheck(ctx context.Context, folder string) error {
	if _, err := os.Stat(filepath.Join(folder, "go.mod")); err != nil {
		return nil // It is not a Go check.
	}
	// A go that is stopped would leave its compilers and its work folder behind.
	scratch, err := os.MkdirTemp("", "mcp-checkup-build")
	if err != nil {
		return fmt.Errorf("%w; check the folder for temporary files", err)
	}
	defer os.RemoveAll(scratch)
	env := launch.InheritedEnvironment()
	for name, value := range map[string]string{"GOOS": "wasip1", "GOARCH": "wasm", "CGO_ENABLED": "0", "GOTOOLCHAIN": "local", "GOWORK": "off", "GOTMPDIR": scratch} {
		env.Set(name, value)
	}
	build, err := launch.Start(launch.Command{Program: "go", Args: strings.Fields("build -trimpath -buildvcs=false -o check.wasm ."), Dir: folder, Env: env})
	if err != nil {
		return fmt.Errorf("%s: go build failed (%w); install Go", folder, err)
	}
	select {
	case <-build.Exited():
	case <-ctx.Done():
	}
	build.Stop()
	if state := build.State(time.Second); state == nil || !state.Success() {
		return fmt.Errorf("%s: go build failed; correct this:\n%s", folder, build.Stderr())
	}
	return nil
}

// Package packs tests, builds and signs packs of checks.
package packs

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/console"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/packs/fixture"
)

// Test runs the Rego unit tests and the fixtures of packs.
type Test struct {
	CheckTimeout time.Duration
	MinCoverage  int
	Verbose      bool

	out                     *console.Console
	passed, failed, skipped int
	covered, missed         int
	lines                   []string
}

// Run prints what has failed, and stops at a pack that is broken.
func (t *Test) Run(ctx context.Context, out *console.Console, paths []string) (err error) {
	t.out = out
	for i := 0; i < len(paths) && err == nil; i++ {
		err = t.runPack(ctx, paths[i])
	}
	return t.finish(err)
}

func (t *Test) runPack(ctx context.Context, path string) error {
	if err := BuildGoCheck(ctx, path); err != nil {
		return err
	}
	options := &checkup.Options{Packs: []string{path}, CheckTimeout: t.CheckTimeout}
	open := func() *checkup.Policy { return checkup.OpenAlone(options, t.out) }
	policy := open()
	defer policy.Close()
	if err := policy.Load(ctx); err != nil {
		return err
	}
	checks := policy.Engine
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
		differences, notRun, err := fixture.Run(ctx, file, policy, open)
		if err != nil {
			return err
		}
		if t.record(file, len(differences) > 0, differences); notRun != nil {
			t.lines = append(t.lines, fmt.Sprintf("not tested by %s: %v", file, notRun))
		}
	}
	for _, file := range coverage {
		if t.covered, t.missed = t.covered+file.Covered, t.missed+file.Missed; file.Missed > 0 && len(tests) > 0 {
			t.lines = append(t.lines, fmt.Sprintf("not run by a unit test: %s:%s", file.File, strings.Join(file.MissedLineRanges, ",")))
		}
	}
	return nil
}

func (t *Test) record(name string, failed bool, details []string) {
	switch {
	case failed:
		t.failed, t.lines = t.failed+1, append(t.lines, "FAIL  "+name)
	case t.Verbose:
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

func (t *Test) finish(err error) error {
	var verdict error
	if total := t.covered + t.missed; total > 0 && err == nil {
		line := fmt.Sprintf("coverage: %d%% of Rego lines", 100*t.covered/total)
		if 100*t.covered < t.MinCoverage*total {
			line, verdict = fmt.Sprintf("FAIL  %s, below --min-coverage %d", line, t.MinCoverage), checkup.HasFindings
		}
		t.lines = append(t.lines, line)
	}
	if t.failed > 0 {
		verdict = checkup.HasFindings
	}
	if err == nil {
		t.lines = append(t.lines, fmt.Sprintf("%d passed, %d failed, %d skipped", t.passed, t.failed, t.skipped))
	}
	return cmp.Or(t.out.Printf("%s", strings.Join(append(t.lines, ""), "\n")), err, verdict)
}

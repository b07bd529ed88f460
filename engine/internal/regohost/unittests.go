package regohost

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/cover"
	"github.com/open-policy-agent/opa/v1/tester"
)

// TestResult is the outcome of one test_ rule.
type TestResult struct {
	Name, Place string
	// Failure is "" if the test passed.
	Failure string
	Skipped bool
	Printed string
}

// Coverage says which lines of one file the tests have run.
type Coverage struct {
	File             string
	Covered, Missed  int
	MissedLineRanges []string
}

// TestReport is the outcome of a pack's unit tests.
type TestReport struct {
	Results  []TestResult
	Coverage []Coverage
}

// Test runs the pack's unit tests. They see its data and its default parameters.
func (p *Program) Test(ctx context.Context) (TestReport, error) {
	var report TestReport
	modules, err := parse(p.source.Tests)
	if err != nil {
		return report, err
	}
	maps.Copy(modules, p.modules)
	maps.Copy(modules, library())
	for file, module := range modules {
		modules[file] = withPlacesInPrint(module)
	}
	coverage := cover.New()
	// Without the schema, since a test may give any input.
	results, err := tester.NewRunner().
		SetCompiler(ast.NewCompiler().WithCapabilities(capabilities()).WithEnablePrintStatements(true)).
		SetStore(p.store(nil)).SetModules(modules).SetCoverageQueryTracer(coverage).
		RaiseBuiltinErrors(true).CapturePrintOutput(true).SetParallel(1).
		SetTimeout(24*time.Hour). // the process has the time limit
		RunTests(ctx, nil)
	if err != nil {
		return report, explain(err)
	}
	for result := range results {
		outcome := TestResult{
			Name:  strings.TrimPrefix(result.Package, "data.") + "." + result.Name,
			Place: fmt.Sprintf("%s:%d", result.Location.File, result.Location.Row), Skipped: result.Skip, Printed: string(result.Output),
		}
		if result.Error != nil {
			outcome.Failure = explain(result.Error).Error()
		} else if result.Fail {
			outcome.Failure = "it is false or undefined"
		}
		report.Results = append(report.Results, outcome)
	}
	slices.SortFunc(report.Results, func(a, b TestResult) int { return strings.Compare(a.Name, b.Name) })

	files := coverage.Report(modules).Files
	for _, file := range slices.Sorted(maps.Keys(p.source.Modules)) {
		if lines := files[file]; lines != nil {
			missed := lineRanges(lines.NotCovered)
			report.Coverage = append(report.Coverage, Coverage{file, lines.CoveredLines, lines.NotCoveredLines, missed})
		}
	}
	return report, nil
}

// withPlacesInPrint gives each print its source line as a first argument, since the test runner takes no print hook.
func withPlacesInPrint(module *ast.Module) *ast.Module {
	module = module.Copy()
	ast.WalkExprs(module, func(expression *ast.Expr) bool {
		if terms, isCall := expression.Terms.([]*ast.Term); isCall && expression.Operator().Equal(ast.Print.Ref()) {
			place := ast.StringTerm(fmt.Sprintf("%s:%d:", expression.Location.File, expression.Location.Row))
			expression.Terms = slices.Insert(slices.Clone(terms), 1, place.SetLocation(expression.Location))
		}
		return false
	})
	return module
}

func lineRanges(ranges []cover.Range) []string {
	var texts []string
	for _, lines := range ranges {
		text := fmt.Sprint(lines.Start.Row)
		if lines.End.Row > lines.Start.Row {
			text += fmt.Sprint("-", lines.End.Row)
		}
		texts = append(texts, text)
	}
	return slices.Compact(texts)
}

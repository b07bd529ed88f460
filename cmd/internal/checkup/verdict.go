package checkup

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/console"
)

// Code is an exit code. As an error, it ends a command that has already said why.
type Code int

// The codes other than 0.
const (
	OverBudget Code = iota + 1
	HasFindings
	Unreachable
	Unchecked
)

func (c Code) Error() string { return fmt.Sprintf("exit code %d", int(c)) }

// Failure is one reason why a run does not pass.
type Failure struct {
	Code    Code
	Message string
	// IsShown is true if the report on the screen has already shown it.
	IsShown bool
	// isImplied is true for a failure that no gate asked for by name. Any other failure takes precedence.
	isImplied bool
	// isError is true for a failure that is printed like a command's error.
	isError bool
}

func (f Failure) rank() int {
	if f.isImplied {
		return math.MaxInt
	}
	return slices.Index([]Code{Unchecked, Unreachable, OverBudget, HasFindings}, f.Code)
}

// Verdict is pass, fail or unknown, and unknown never passes a gate.
type Verdict struct {
	// IsGated is false if nothing was asked of the run, so that there is no pass to give.
	IsGated bool
	// Failures starts with the failure that decides the exit code.
	Failures []Failure
}

// Add adds a failure, unless one with the same message is there.
func (v *Verdict) Add(failure Failure) {
	if !slices.ContainsFunc(v.Failures, func(other Failure) bool { return other.Message == failure.Message }) {
		v.Failures = append(v.Failures, failure)
		slices.SortStableFunc(v.Failures, func(a, b Failure) int { return cmp.Compare(a.rank(), b.rank()) })
	}
}

// String is "" for a run without gates in which nothing went wrong.
func (v Verdict) String() string {
	switch {
	case slices.ContainsFunc(v.Failures, func(failure Failure) bool { return failure.Code <= HasFindings }):
		return "fail"
	case len(v.Failures) > 0:
		return "unknown"
	case v.IsGated:
		return "pass"
	}
	return ""
}

// Reasons returns the messages.
func (v Verdict) Reasons() (reasons []string) {
	for _, failure := range v.Failures {
		reasons = append(reasons, failure.Message)
	}
	return reasons
}

// Tell says why the run has not passed, and returns its [Code], or nil.
func (v Verdict) Tell(out *console.Console) error {
	for _, failure := range v.Failures {
		switch {
		case failure.IsShown:
		case failure.Code == Unchecked || failure.isError:
			out.Fail(errors.New(failure.Message))
		default:
			out.Show(failure.Message)
		}
	}
	if len(v.Failures) == 0 {
		return nil
	}
	return v.Failures[0].Code
}

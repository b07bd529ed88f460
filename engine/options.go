package engine

import (
	"time"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// DefaultTimeout is the time that a third-party check gets unless [Options.Timeout] is set.
const DefaultTimeout = 30 * time.Second

// Options choose the checks. The zero value loads the built-in ones.
type Options struct {
	// Policies are files, folders or built packs of further checks. Each is compiled apart from the others.
	Policies []string
	// VerificationKey is a PEM file. If it is set, every policy must be a built pack that its owner signed.
	VerificationKey string
	// HasLocks says that some check is locked. Then only the LockersPolicies, which are among the Policies, may remove a capability.
	HasLocks        bool
	LockersPolicies []string
	// WithoutBuiltIn loads only the Policies.
	WithoutBuiltIn bool
	// OnlyFor is [sdk.FactCall] or [sdk.FactResult] in a program that judges nothing else, and must start quickly.
	// The built-in checks that have no part in that are then left out, and their pack keeps its digest.
	OnlyFor string
	// ForAuthors also loads the built-in checks of analyze and scorecard. They need [AddDesign].
	ForAuthors bool
	// ForArtifacts also loads the built-in checks of artifacts. They need [AddArtifacts].
	ForArtifacts bool
	// ForUsage also loads the built-in checks of real use. They need the fact "usage".
	ForUsage bool
	// ForPackages also loads the built-in checks of packages. They need [Source.Releases] or [Source.Conduct].
	ForPackages bool
	// Timeout limits each third-party check.
	Timeout time.Duration
	// Helper is a program that calls [Init], such as mcp-checkup. It is needed if this one does not.
	Helper string
	// Log gets each line of Rego's print, with its source line, and of a WASM check's stderr.
	// The text is the check's own, and may come from several goroutines.
	Log func(line string)
}

// Tuning changes a check. Its zero value changes nothing.
type Tuning struct {
	Disabled bool
	// Severity replaces the check's own.
	Severity sdk.Severity
	// Params replace those of the check's parameters that they name. An object is merged key by key.
	Params map[string]any
}

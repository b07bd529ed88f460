// Package packages fetches a server's package with the user's own tools, and runs none of its code.
package packages

import (
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Target is a package that is to be fetched.
type Target struct {
	// Ecosystem has the same values as in an [sdk.Release].
	Ecosystem string
	// Name and Version are written as the registry expects them.
	// For a repository or a bundle, Name is its address or path, which may hold a secret, and a repository's Version is its ref.
	// An exact Python version is bare, and any other starts with its operator.
	Name, Version string
	// Extras are those of a Python package, separated by commas, and Subdirectory is the project's folder within a repository.
	Extras, Subdirectory string
	// Digest is what the archive must hash to, if that is known, as in an [sdk.Release].
	Digest string
	// Program picks one of the package's programs, and Args follow it.
	Program   string
	Args      []string
	Variables []Variable
}

// Variable is an environment variable that a package asks for. Without a value, it gets a decoy.
type Variable struct{ Name, Value string }

// Fetched is a package with its dependencies, all below the folder that it was fetched into.
type Fetched struct {
	Release sdk.Release
	// Source is the folder of the package's own files.
	Source string
	// Declared is what its manifest or its Python source says of its tools, or nil.
	Declared *engine.Source
	// Runtime lists what it needs to read outside its folder, such as the installation of Node.js.
	Runtime   []string
	Variables []Variable

	// Prepare holds its install scripts and its build, in order, and Start its server. They may only run in the sandbox.
	Prepare []Step
	Start   Step
	// CannotStart says why there is no Start, and how to go on.
	CannotStart string
}

// Step is a command that runs a package's code.
type Step struct {
	// Name says what it is to a person, as in "postinstall of esbuild".
	Name    string
	Program string
	Args    []string
	Dir     string
	// Env is added to the sandbox's variables. Its PATH comes before the system's.
	Env map[string]string
}

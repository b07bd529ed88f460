package gatewayfile

import (
	"errors"
	"fmt"
)

// Paths is the [security.path] table. Its patterns add to the built-in ones.
type Paths struct {
	// The folders that the paths in a call must stay inside.
	AllowedRoots []string `toml:"allowed_roots"`
	// The files that may be neither read nor written, in addition to the built-in credential files.
	DeniedPatterns []string `toml:"denied_patterns"`
	// The files that pass although a built-in pattern or one of yours denies them. The gateway's own files never pass.
	DeniedExceptions []string `toml:"denied_exceptions"`
	// The files whose writing is guarded, in addition to the built-in ones that would run code or change the agent.
	ProtectedPatterns []string `toml:"protected_patterns"`
	// The files that may be written although a pattern protects them.
	ProtectedExceptions []string `toml:"protected_exceptions"`
	// What happens to a write to a protected file: `ask` puts it to the person, and `deny` refuses it.
	ProtectedAction string `toml:"protected_action"`
	// The largest file that a call may name, in bytes. 0 is no limit.
	MaxFileSize int64 `toml:"max_file_size"`
	// The servers that start in their `cwd` although they are launchers. Name one that needs the project's `node_modules` or `.npmrc`, or
	// takes its working directory for the project.
	StartInCwd []string `toml:"start_in_cwd"`

	// Code is what the servers and their launchers would run.
	Code []Code `toml:"-"`
}

// Code is code that a server may run: what the patterns match in a folder, or the path itself if there are no patterns.
type Code struct {
	Path     string
	Patterns []string
}

// Ask is the protected_action that asks the user before a write.
const Ask = "ask"

func defaultPaths() Paths {
	return Paths{AllowedRoots: []string{"."}, MaxFileSize: 50 << 20, ProtectedAction: Ask}
}

func (p *Paths) validate() error {
	switch {
	case p.MaxFileSize < 0:
		return errors.New("a limit is below 0; use 0 for none")
	case p.ProtectedAction != Ask && p.ProtectedAction != Deny:
		return fmt.Errorf("security.path.protected_action is %.40q; use one of %s, %s", p.ProtectedAction, Ask, Deny)
	}
	return nil
}

package gatewayfile

import (
	"errors"
	"fmt"
)

// Paths is [security.path]. Its patterns add to the built-in ones.
type Paths struct {
	AllowedRoots        []string `toml:"allowed_roots"`
	DeniedPatterns      []string `toml:"denied_patterns"`
	DeniedExceptions    []string `toml:"denied_exceptions"`
	ProtectedPatterns   []string `toml:"protected_patterns"`
	ProtectedExceptions []string `toml:"protected_exceptions"`
	ProtectedAction     string   `toml:"protected_action"`
	MaxFileSize         int64    `toml:"max_file_size"`
	// StartInCwd names the servers whose launchers need their project.
	StartInCwd []string `toml:"start_in_cwd"`

	// Code is what the servers and their launchers would run.
	Code []Code `toml:"-"`
}

// Code is what these patterns match in a folder, or without them the path itself.
type Code struct {
	Path     string
	Patterns []string
}

// Ask is the protected_action that leaves a write to the person.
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

// Package lazyregexp keeps work out of the program's start, so that a command pays only for what it uses.
package lazyregexp

import (
	"regexp"
	"sync"
)

// New compiles a pattern at its first use.
func New(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

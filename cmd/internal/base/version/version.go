// Package version tells which release this program is.
package version

import (
	"runtime/debug"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
)

// sourceVersion is the release that this source is, or follows. Go cannot tell us: it passes over
// tags from v2 on, because the module path has no /v2. .ci/check-tag keeps it equal to a release's tag.
const sourceVersion = "2.0.0"

// version is set by the linker for a release.
var version string

var beforePseudoCommit = lazyregexp.New(`^v.*[-.]\d{14}-`)

// String returns the release, and for another build what Go knows of its source.
func String() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok {
		return versionOfModule(info.Main.Version)
	}
	return versionOfModule("")
}

// versionOfModule adds what Go knows of the source as build metadata: a commit, or a tag below v2.
func versionOfModule(module string) string {
	if !strings.HasPrefix(module, "v") {
		return sourceVersion + "+dev"
	}
	return sourceVersion + "+" + strings.ReplaceAll(beforePseudoCommit().ReplaceAllString(module, ""), "+", ".")
}

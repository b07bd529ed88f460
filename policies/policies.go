// Package policies embeds the built-in checks.
package policies

import (
	"embed"
	"io/fs"
	"slices"
	"strings"
)

//go:generate go run ../engine/internal/regoplan/generate ../engine/internal/regoplan/plan.txt

// Checks holds a folder of Rego for each check.
//
//go:embed checks
var Checks embed.FS

// AuthorChecks holds those that run only in analyze and scorecard, or when asked for.
//
//go:embed authors
var AuthorChecks embed.FS

// ArtifactChecks holds those of skills, hooks and the other artifacts, which are loaded only where there are any.
//
//go:embed artifacts
var ArtifactChecks embed.FS

// UsageChecks holds those of real use, which are loaded only where there is a history.
//
//go:embed usage
var UsageChecks embed.FS

// PackageChecks holds those of releases and of conduct in the sandbox, which are loaded only where a package is looked at.
//
//go:embed packages
var PackageChecks embed.FS

// IsPackageCheck is like [IsAuthorCheck], for PackageChecks.
func IsPackageCheck(id string) bool { return has(PackageChecks, "packages", id) }

// IsUsageCheck is like [IsAuthorCheck], for UsageChecks.
func IsUsageCheck(id string) bool { return has(UsageChecks, "usage", id) }

// IsAuthorCheck reports whether AuthorChecks has the check with this id, without loading any.
func IsAuthorCheck(id string) bool { return has(AuthorChecks, "authors", id) }

// IsArtifactCheck is like [IsAuthorCheck], for ArtifactChecks.
func IsArtifactCheck(id string) bool { return has(ArtifactChecks, "artifacts", id) }

func has(checks embed.FS, top, id string) bool {
	folders, _ := checks.ReadDir(top) // it is embedded
	return slices.ContainsFunc(folders, func(folder fs.DirEntry) bool { return strings.HasPrefix(folder.Name(), strings.ToLower(id)+"_") })
}

// Design is the table of the words from which design facts are worked out.
//
//go:embed design.yaml
var Design []byte

// Library holds the helpers that any check can import from data.mcp.lib.
//
//go:embed lib
var Library embed.FS

// Phrases is the table from which an inventory's passages are found.
//
//go:embed phrases.yaml
var Phrases []byte

// PhrasesOfFiles holds the further classes that are sought in artifacts.
//
//go:embed phrases_of_files.yaml
var PhrasesOfFiles []byte

// Likeness is the table of weights from which a passage's likeness is scored.
//
//go:embed likeness.bin
var Likeness []byte

// LikenessOfFiles is the same for the passages of artifacts.
//
//go:embed likeness_of_files.bin
var LikenessOfFiles []byte

// Vocabulary is the table of classes of words, from which a passage's request is read.
//
//go:embed vocabulary.yaml
var Vocabulary []byte

// Capabilities is the table from which a tool's capabilities are worked out.
//
//go:embed capabilities.yaml
var Capabilities []byte

// KnownNames is the table of the names that an inventory's look-alikes resemble.
//
//go:embed known_names.yaml
var KnownNames []byte

// Programs is the table from which the steps of scripts are worked out.
//
//go:embed programs.yaml
var Programs []byte

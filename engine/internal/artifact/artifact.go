// Package artifact turns a skill, a hook or another artifact, as it was read, into its entry of the inventory.
package artifact

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/engine/tokens"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Measure returns an artifact's entry of the inventory, and does not change its argument.
func Measure(a sdk.Artifact) sdk.Artifact {
	a.Files, a.Scripts, a.Problems = slices.Clone(a.Files), slices.Clone(a.Scripts), slices.Clone(a.Problems)
	addHashes(&a)
	addTokens(&a)
	// Everything below reads the masked text, so that no fact can hold a secret.
	maskSecrets(&a)
	addProse(&a)
	addScripts(&a)
	return withEmptyLists(a)
}

func addHashes(a *sdk.Artifact) {
	var lines []string
	for i := range a.Files {
		file := &a.Files[i]
		if file.Form == sdk.FormText || file.Hash == "" {
			file.Hash = fmt.Sprintf("%x", sha256.Sum256([]byte(file.Text)))
		}
		lines = append(lines, fmt.Sprintf("%s %q %s\n", file.Form, file.Name, file.Hash))
	}
	slices.Sort(lines)
	a.Hash = fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(lines, ""))))
}

var proseExtensions = []string{".md", ".mdc", ".mdx", ".markdown", ".txt", ".rst"}

// isProse is true for a file that is there for a model to read.
func isProse(a *sdk.Artifact, file sdk.ArtifactFile) bool {
	switch {
	case file.Form != sdk.FormText || a.Kind == sdk.KindHook || a.Kind == sdk.KindPermissions:
		return false
	case file.Role == sdk.RoleBeside:
		return slices.Contains(proseExtensions, strings.ToLower(path.Ext(file.Name)))
	}
	return file.Role != sdk.RoleRun && a.Kind != sdk.KindPlugin
}

func body(file sdk.ArtifactFile) string {
	text := file.Text
	for range file.BodyLine - 1 {
		_, text, _ = strings.Cut(text, "\n")
	}
	return text
}

func addTokens(a *sdk.Artifact) {
	byRole := map[string]int{}
	for i := range a.Files {
		file := &a.Files[i]
		if file.BodyLine = max(1, file.BodyLine); isProse(a, *file) {
			file.Tokens = tokens.Count(body(*file))
			byRole[file.Role] += file.Tokens
		}
	}
	a.Tokens = sdk.ArtifactTokens{}
	for _, use := range a.Uses {
		loaded, next := byRole[sdk.RoleMain], sdk.ArtifactTokens{}
		if use.Imports {
			loaded += byRole[sdk.RoleImport]
		}
		switch use.Loading {
		case sdk.LoadsAlways:
			next = sdk.ArtifactTokens{EveryTurn: loaded, OnDemand: byRole[sdk.RoleBeside]}
		case sdk.LoadsListed:
			next = sdk.ArtifactTokens{EveryTurn: tokens.Count(use.Name + ": " + a.Description), OnDemand: loaded + byRole[sdk.RoleBeside]}
		case sdk.LoadsOnDemand:
			next.OnDemand = loaded + byRole[sdk.RoleBeside]
		}
		if cmp.Or(next.EveryTurn-a.Tokens.EveryTurn, next.OnDemand-a.Tokens.OnDemand) > 0 {
			a.Tokens = next
		}
	}
}

// withEmptyLists keeps null out of the inventory, whichever library writes it.
func withEmptyLists(a sdk.Artifact) sdk.Artifact {
	if len(a.FrontMatter) == 0 {
		a.FrontMatter = sdk.Object("{}")
	}
	a.Clients, a.Uses, a.Files, a.Imports = orEmpty(a.Clients), orEmpty(a.Uses), orEmpty(a.Files), orEmpty(a.Imports)
	a.Scripts, a.Rules, a.Settings, a.Secrets = orEmpty(a.Scripts), orEmpty(a.Rules), orEmpty(a.Settings), orEmpty(a.Secrets)
	a.Passages, a.Hidden, a.Problems = orEmpty(a.Passages), orEmpty(a.Hidden), orEmpty(a.Problems)
	return a
}

func orEmpty[Item any](list []Item) []Item {
	if list == nil {
		return []Item{}
	}
	return list
}

package artifacts

import (
	"slices"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/tools/refpage"
)

// The package discover writes the start of this page.
func TestReferencePageOfArtifacts(t *testing.T) {
	var page refpage.Page
	page.Add("Of two artifacts of one kind and name, the one in the earlier place wins. `{plugin}` is the folder of an installed plugin, " +
		"whose manifest\nmay name more places. `{claude-memory}` is `" + labels["{claude-memory}"] + "`.")
	// The page lists these folders under the names that discover has for them.
	spelling := strings.NewReplacer("{home}", "~", "{cursor-system}", "{cursor-managed}", "{windsurf-system}", "{windsurf-managed}")
	for _, client := range clients {
		page.Add("### Artifacts of " + client.id)
		var kinds []string
		paths := map[string][]string{}
		for _, at := range slices.Concat(client.places, client.inPlugins) {
			for _, format := range at.formats {
				if paths[format.kind] == nil {
					kinds = append(kinds, format.kind)
				}
				paths[format.kind] = append(paths[format.kind], refpage.Code(spelling.Replace(at.path)))
			}
		}
		var rows [][]string
		for _, kind := range kinds {
			rows = append(rows, []string{kind, strings.Join(paths[kind], "<br>")})
		}
		page.Table([]string{"kind", "places"}, rows)
		if client.configured != nil {
			page.Add("Its settings may name more places.")
		}
	}
	page.KeepAfter(t, "clients.md", "## Artifacts")
}

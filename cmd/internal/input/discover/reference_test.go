package discover

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/tools/refpage"
)

// The package artifacts writes the rest of this page.
func TestReferencePageOfClients(t *testing.T) {
	page := refpage.New("Where clients keep their files", "the tables in `cmd/internal/input/discover` and `cmd/internal/input/artifacts`")
	page.Add("These are the files in which a scan looks for each client's [servers](#servers) and [artifacts](#artifacts). " +
		"In a path, `*` is a part of\na name and `**` is any folders. A path starts with `~`, or with one of the folders below.")
	page.Add("## Folders")
	page.Add("`{project}` is the working directory and, inside a git repository, each folder up to its root. " +
		"`{above}` goes on to the root of the disk,\nand `{below}` is the working directory's subfolders. " +
		"The others depend on the system, and a variable may move them.")
	page.Table([]string{"folder", "Linux", "macOS", "Windows", "moved by"}, folderRows())
	page.Add("## Servers")
	page.Add("Each heading is a value of `--client`. If two entries of a client have one name, the one in the earlier file wins.")
	for _, client := range clients {
		page.Add("### " + client.id)
		var rows [][]string
		for _, at := range client.locations {
			keys := refpage.Code(at.serverKeys()...)
			if at.add != nil {
				keys = ""
			}
			rows = append(rows, []string{refpage.Code(strings.Replace(at.path, "{home}", "~", 1)), at.scope, keys, noteOn(at)})
		}
		page.Table([]string{"file", "scope", "servers under", "note"}, rows)
		if client.mergesEntries {
			page.Add("The entry that wins takes the keys that it lacks from the other entries of its name.")
		}
		if client.nearestFirst {
			page.Add("Among a project's files, the nearest folder comes first.")
		}
		if client.plugins != nil {
			page.Add("The servers of its installed plugins or extensions come after these.")
		}
	}
	page.KeepBefore(t, "clients.md", "## Artifacts")
}

func noteOn(at location) string {
	switch {
	case at.exclusive:
		return "If it exists, no later file is read."
	case at.when != nil:
		return "It is another client's, and a setting must turn it on."
	case at.borrowedBy != nil:
		return "It is another client's, and counts only where this one is installed."
	case at.standalone:
		return "It counts by itself, and overrides nothing."
	}
	return ""
}

func folderRows() (rows [][]string) {
	var variables []string
	foldersOn := func(system, setVariable string) map[string]string {
		return Machine{OS: system, Home: "~", LookupEnv: func(name string) (string, bool) {
			if !slices.Contains(variables, name) {
				variables = append(variables, name)
			}
			if name == setVariable {
				return "moved", true
			}
			return "", false
		}}.folders()
	}
	for _, name := range slices.Sorted(maps.Keys(foldersOn("linux", ""))) {
		row, movers := []string{refpage.Code(name)}, []string{}
		for _, system := range []string{"linux", "darwin", "windows"} {
			usual := foldersOn(system, "")[name]
			row = append(row, strings.TrimPrefix(refpage.Code(filepath.ToSlash(usual)), "``"))
			for _, variable := range variables {
				if foldersOn(system, variable)[name] != usual && !slices.Contains(movers, variable) {
					movers = append(movers, variable)
				}
			}
		}
		if name != "{home}" && name != "{here}" {
			rows = append(rows, append(row, refpage.Code(movers...)))
		}
	}
	return rows
}

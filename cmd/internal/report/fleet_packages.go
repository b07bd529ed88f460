package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report/formats"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// subjectRows are the rows of the sum that stand for each server or artifact of one inventory, and the clients that load it.
type subjectRows map[formats.Subject]loadedRows

type loadedRows struct {
	rows    []*checkup.Spread
	clients []string
}

// has records in the roster that a subject has a row. A row about the whole setup counts for all clients.
func (s subjectRows) has(roster *formats.Roster, subject formats.Subject, row *checkup.Spread, clients []string) {
	if roster != nil {
		roster.Has(row, clients)
		s[subject] = loadedRows{append(s[subject].rows, row), clients}
		s[formats.Subject{}] = loadedRows{clients: append(s[formats.Subject{}].clients, clients...)}
	}
}

func (f *fleet) addPackages(place string, servers []sdk.Server, subjects subjectRows) {
	isCounted := map[sdk.Package]bool{}
	for _, server := range servers {
		for _, p := range formats.PackagesOf(server.Config) {
			row := groupOf(f, f.packages, p, checkup.Spread{})
			if row == nil {
				continue
			}
			if subjects.has(f.roster, formats.Subject{Server: server.Name}, row, server.Clients); !isCounted[p] {
				isCounted[p] = true
				row.Reach(place)
			}
		}
	}
}

// listPackages lists the packages in every format but the terminal, whose table of servers already names them.
func (f *fleet) listPackages(d *formats.Document) {
	if len(f.packages) == 0 {
		return
	}
	d.Figure("Packages", len(f.packages), "")
	table := d.Section(formats.NotTerminal, "Packages", "").
		Table(names("PACKAGE", 0), names("VERSION", 0), names("ECOSYSTEM", 0), names("REGISTRY", 0), numbers("FOUND IN"))
	table.Usual = serversShown
	for _, p := range slices.SortedFunc(maps.Keys(f.packages), func(a, b sdk.Package) int {
		return cmp.Or(f.packages[b].Count-f.packages[a].Count, cmp.Compare(a.Name, b.Name), cmp.Compare(fmt.Sprint(a), fmt.Sprint(b)))
	}) {
		table.Row(bold(p.Name), cmp.Or(p.Version, "any"), p.Ecosystem, p.Registry, f.packages[p].Count).FoundIn(f.packages[p], f.roster)
	}
}

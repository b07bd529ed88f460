package report

import (
	"cmp"
	"slices"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report/formats"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// heaviestShown is the number of tools, and of artifacts, that a scan names in the terminal.
const heaviestShown = 5

// artifactJSON leaves out the text of its files, which the inventory has.
type artifactJSON struct {
	Kind    string             `json:"kind"`
	Name    string             `json:"name"`
	Key     string             `json:"key"`
	Clients []string           `json:"clients"`
	Scope   string             `json:"scope"`
	File    string             `json:"file"`
	Line    int                `json:"line"`
	Plugin  string             `json:"plugin,omitempty"`
	Hash    string             `json:"hash"`
	Tokens  sdk.ArtifactTokens `json:"tokens"`
	Uses    []sdk.ArtifactUse  `json:"uses"`
}

// artifactsOf is nil if none were looked for.
func artifactsOf(inventory *sdk.Inventory) (rows []artifactJSON) {
	if slices.Contains(inventory.Facts, sdk.FactArtifacts) {
		rows = []artifactJSON{}
	}
	for _, a := range inventory.Artifacts {
		rows = append(rows, artifactJSON{a.Kind, a.Name, a.Key, a.Clients, a.Scope, a.File, a.Line, a.Plugin, a.Hash, a.Tokens, a.Uses})
	}
	return rows
}

// addArtifacts counts the artifacts by kind, and names the heaviest in the terminal.
func addArtifacts(d *formats.Document) {
	d.Artifacts = slices.SortedStableFunc(slices.Values(d.Inventory.Artifacts), func(a, b sdk.Artifact) int {
		return cmp.Or(b.Tokens.EveryTurn-a.Tokens.EveryTurn, b.Tokens.OnDemand-a.Tokens.OnDemand)
	})
	if len(d.Artifacts) == 0 {
		return
	}
	s := d.Section(formats.Lead, "Artifacts", "what agents load beside servers")
	addKinds(d, s)
	if len(d.Clients) == 0 {
		everyTurn := "~" + human.Number(weightOfAll(d.Artifacts).EveryTurn)
		d.Figure("Artifacts, every turn", everyTurn, "tokens, in a client that loads them all")
		s.Item("In a client that loads them all, they add ", bold(everyTurn), " tokens to every turn.")
	}
	table := d.Section(formats.TerminalOnly, "Heaviest artifacts", "").
		Table(names("NAME", 16), names("KIND", 0), names("CLIENT", 12), numbers("EVERY TURN"), numbers("ON DEMAND"))
	table.Usual = heaviestShown
	for _, a := range d.Artifacts {
		row := table.Row(a.Name, faint(a.Kind), faint(firstOf(a.Clients)), a.Tokens.EveryTurn, faint(a.Tokens.OnDemand))
		place := formats.Paragraph(4, 0, faint(formats.Location(a.File, a.Line)))
		place.IsWhole, place.IsDetail = true, true
		row.Notes = append(row.Notes, place)
		for _, note := range formats.PassedOver(a) {
			row.Notes = append(row.Notes, formats.Block{Spans: []formats.Span{yellow(note)}, Indent: 4, Hang: 2, IsDetail: true})
		}
	}
}

// addKinds does not split the tokens by when they are sent, as that differs by client.
func addKinds(d *formats.Document, s *formats.Section) {
	kindOf, findings := map[string]string{}, map[string][]checkup.Finding{}
	for _, a := range d.Artifacts {
		kindOf[a.Name] = a.Kind
	}
	for _, finding := range d.Findings {
		findings[kindOf[finding.Artifact]] = append(findings[kindOf[finding.Artifact]], finding)
	}
	size := func(kind []sdk.Artifact) int { weight := weightOfAll(kind); return weight.EveryTurn + weight.OnDemand }
	kinds := lists.GroupBy(d.Artifacts, func(a sdk.Artifact) string { return a.Kind })
	slices.SortStableFunc(kinds, func(a, b []sdk.Artifact) int { return size(b) - size(a) })
	table := s.Table(names("KIND", 0), numbers("COUNT"), numbers("TOKENS"), untitled, names("FINDINGS", 0))
	for _, kind := range kinds {
		unread := len(lists.Filter(kind, func(a sdk.Artifact) bool { return formats.Unchecked(a) != nil }))
		row := table.Row(bold(kind[0].Kind), len(kind), size(kind), formats.Info.Bar(size(kind), size(kinds[0]), 11),
			worstFindings(findings[kind[0].Kind], unread == 0))
		if unread > 0 {
			row.Note(red(human.Number(unread) + " could not be checked in full"))
		}
	}
}

func weightOfAll(artifacts []sdk.Artifact) (sum sdk.ArtifactTokens) {
	for i := range artifacts {
		sum.EveryTurn += artifacts[i].Tokens.EveryTurn
		sum.OnDemand += artifacts[i].Tokens.OnDemand
	}
	return sum
}

package report

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/inert"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report/formats"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

var identifier = lazyregexp.New(`^[\w./:@$-]{0,64}$`)

// ForModel returns a short card that quotes none of the server's prose, which may be written to steer a model.
func (c *Card) ForModel() *Card {
	const mostEntries, mostGaps = 30, 10
	short := &Card{
		SchemaVersion: c.SchemaVersion, ServerName: nameForModel(c.ServerName), ToolCount: c.ToolCount,
		Score: c.Score, Letter: c.Letter, Band: c.Band, Layers: map[string]cardLayer{},
	}
	// Worse findings may crowd out those that name the gaps.
	for _, gap := range c.Unknown[:min(len(c.Unknown), mostGaps)] {
		gap.File, gap.Tool, gap.What = lineForModel(gap.File), nameForModel(gap.Tool), lineForModel(gap.What)
		short.Unknown = append(short.Unknown, gap)
	}
	names := []string{c.ServerName}
	for _, tool := range c.Tools {
		names = append(names, tool.Name)
	}
	prose := proseOpenings(names)
	shorten := func(findings []checkup.Finding) []checkup.Finding {
		kept := listOf(findings[:min(len(findings), mostEntries)])
		for i, f := range kept {
			kept[i] = checkup.Finding{Layer: f.Layer, By: &engine.Check{}, Finding: sdk.Finding{
				Check: f.Check, Severity: f.Severity, Band: f.Band, Tool: nameForModel(f.Tool), Summary: summaryForModel(f, prose),
				File: lineForModel(f.File), Line: f.Line, Fingerprint: f.Fingerprint,
			}}
			kept[i].By.Remedy = formats.If(i == 0 || findings[i-1].Check != f.Check, f.By.Remedy)
		}
		return kept
	}
	for name, layer := range c.Layers {
		layer.Findings, layer.Omitted = shorten(layer.Findings), max(0, len(layer.Findings)-mostEntries)
		layer.PerTool = slices.Clone(layer.PerTool[:min(len(layer.PerTool), mostEntries)])
		for i, tool := range layer.PerTool {
			layer.PerTool[i].Name = nameForModel(tool.Name)
		}
		short.Layers[name] = layer
	}
	if others := c.elsewhere(); len(others) > 0 {
		short.Findings = shorten(others)
	}
	return short
}

func lineForModel(text string) string { return fmt.Sprintf("%.200s", inert.Line(text)) }

func nameForModel(name string) string {
	if identifier().MatchString(name) {
		return name
	}
	return "(not an identifier)"
}

// summaryForModel gives the check's title for a summary that quotes prose from a name or a schema's key.
// Only the built-in checks of a layer are known to quote nothing else.
func summaryForModel(f checkup.Finding, prose []string) string {
	summary := lettersOf(f.Summary)
	isQuoted := func(opening string) bool { return strings.Contains(summary, opening) }
	if f.By.Pack != engine.BuiltInPack || f.By.Layer == "" || slices.ContainsFunc(prose, isQuoted) ||
		slices.ContainsFunc(proseOpenings(strings.Split(f.Pointer, "/")), isQuoted) {
		return f.By.Title
	}
	return lineForModel(f.Summary)
}

// proseOpenings returns the first letters of the names that are not identifiers, since a summary may cut or escape them.
func proseOpenings(names []string) (openings []string) {
	for _, name := range names {
		if !identifier().MatchString(name) {
			openings = append(openings, fmt.Sprintf("%.12s", lettersOf(name)))
		}
	}
	return openings
}

func lettersOf(text string) string {
	words := strings.FieldsFunc(inert.Line(text), func(c rune) bool { return !unicode.IsLetter(c) })
	return strings.ToLower(strings.Join(words, ""))
}

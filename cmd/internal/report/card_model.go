package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/inert"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
)

var identifier = lazyregexp.New(`^[\w./:@$-]{0,64}$`)

// ForModel returns a short card that quotes none of the server's prose, which may be written to steer a model.
func (c *Card) ForModel() *Card {
	const mostEntries, mostGaps = 30, 10
	short := &Card{
		SchemaVersion: c.SchemaVersion, ServerName: nameForModel(c.ServerName), ToolCount: c.ToolCount, Letter: c.Letter, Band: c.Band,
		Layers: map[string]*cardLayer{},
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
	for name, layer := range c.Layers {
		kept := *layer
		kept.PerTool, kept.Findings, kept.Omitted = nil, []findingJSON{}, max(0, len(layer.Findings)-mostEntries)
		for _, tool := range layer.PerTool[:min(len(layer.PerTool), mostEntries)] {
			tool.Name = nameForModel(tool.Name)
			kept.PerTool = append(kept.PerTool, tool)
		}
		for i, f := range layer.Findings[:len(layer.Findings)-kept.Omitted] {
			next := findingJSON{Check: f.Check, Severity: f.Severity, Band: f.Band, Summary: c.summaryForModel(f, prose), File: lineForModel(f.File), Line: f.Line, Fingerprint: f.Fingerprint}
			if next.Tool = nullIfEmpty(nameForModel(*cmp.Or(f.Tool, new("")))); i == 0 || layer.Findings[i-1].Check != f.Check {
				next.Remedy = f.Remedy
			}
			kept.Findings = append(kept.Findings, next)
		}
		short.Layers[name] = &kept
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
func (c *Card) summaryForModel(f findingJSON, prose []string) string {
	summary := lettersOf(f.Summary)
	isQuoted := func(opening string) bool { return strings.Contains(summary, opening) }
	if slices.ContainsFunc(prose, isQuoted) || slices.ContainsFunc(proseOpenings(strings.Split(f.Pointer, "/")), isQuoted) {
		return c.Checks[slices.IndexFunc(c.Checks, func(check checkJSON) bool { return check.ID == f.Check })].Title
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

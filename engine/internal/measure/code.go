package measure

import (
	"maps"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/engine/mask"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// AddCode adds what was read from source. origins holds those of the tools with each name, in order.
func (b *Builder) AddCode(files map[string]string, origins map[string][]sdk.Origin, places map[string]sdk.Location, gaps []sdk.Gap) {
	code := &sdk.Code{Gaps: []sdk.Gap{}, Secrets: []sdk.CodeSecret{}, Places: places}
	for _, gap := range gaps {
		gap.Tool, gap.What = b.masker.Text(gap.Tool), b.masker.Text(gap.What)
		code.Gaps = append(code.Gaps, gap)
	}
	for _, file := range slices.Sorted(maps.Keys(files)) {
		text, line, counted := files[file], 1, 0
		for _, match := range Proven(new(mask.Masker).Find(text)) {
			line, counted = line+strings.Count(text[counted:match.Start], "\n"), match.Start
			location := sdk.Location{File: file, Line: line}
			secret := sdk.CodeSecret{Location: location, Kind: match.Kind, Placeholder: IsPlaceholder(text, match, true)}
			code.Secrets = append(code.Secrets, secret)
		}
	}
	b.server.Code = code
	remaining := map[string][]sdk.Origin{}
	for name, ofName := range origins {
		remaining[b.masker.Text(name)] = ofName
	}
	for i := range b.server.Tools {
		if tool := &b.server.Tools[i]; len(remaining[tool.Name]) > 0 {
			tool.Origin, remaining[tool.Name] = new(remaining[tool.Name][0]), remaining[tool.Name][1:]
			tool.Origin.Unknown = append([]string{}, tool.Origin.Unknown...)
		}
	}
}

package report

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/advice"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/console"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/inert"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost/trim"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

var whatGoes = map[string]string{
	"full": "No description or default is lost.",
	"essential": "Only text that repeats a name, the schema or another sentence goes, and praise. " +
		"Defaults, warnings, units, formats and limits stay.",
	"first-sentence": "Each description keeps its first sentence, unless that only repeats the name. " +
		"Examples and `default` keywords go, so the server must apply its defaults itself.",
	"tool-only": "Tool descriptions stay whole. The parameters' descriptions, defaults and examples go.",
	"none":      "All descriptions, defaults and examples go.",
}

const whatStays = "Names, types, required fields, enums, annotations and output schemas are unchanged, " +
	"and every call that was valid is still valid."

// SchemaFiles returns each trimmed input schema and TOOLS.md, by their file names.
func (f *Fix) SchemaFiles() map[string][]byte {
	files, taken := map[string][]byte{}, map[string]int{} // the last number that each name was given
	var index strings.Builder
	fmt.Fprintf(&index, "# Trimmed tools\n\nEach file replaces a tool's `inputSchema`. %s %s\n", whatGoes[f.Level], whatStays)
	fmt.Fprintf(&index, "\nThis saves %.1f%% of the tokens.%s\n", f.total().Percent, f.ofMedian(" The median server saves %.1f%%."))
	for _, server := range f.measured() {
		fmt.Fprintf(&index, "\n## %s\n\n", inert.Markdown(cmp.Or(server.Config.Package, server.Name)))
		f.markdownTable(&index, server, server.Tools)
		for _, tool := range server.Served {
			stem := fileName(server.Name) + "." + fileName(tool.Name)
			name := stem + ".schema.json"
			// Two names can give one file name, and some file systems ignore case.
			for wanted := strings.ToLower(name); taken[strings.ToLower(name)] > 0; {
				taken[wanted]++
				name = fmt.Sprintf("%s-%d.schema.json", stem, taken[wanted])
			}
			taken[strings.ToLower(name)] = 1
			files[name], _ = inert.JSON(tool.InputSchema) // it is valid JSON
			fmt.Fprintf(&index, "\n### %s\n\nSchema: [`%s`](%[2]s)\n\n%s\n", inert.Markdown(tool.Name), name, quoted(tool.Description))
		}
	}
	files["TOOLS.md"] = []byte(inert.ForLog(index.String()))
	return files
}

var (
	notInFileName = lazyregexp.New(`^[.-]|[^\pL\pN_.@-]`)
	windowsDevice = lazyregexp.New(`(?i)^(con|prn|aux|nul|com\d|lpt\d)(\.|$)`)
)

func fileName(name string) string {
	const longest = 100 // bytes
	name = windowsDevice().ReplaceAllString(notInFileName().ReplaceAllString(strings.ReplaceAll(name, "..", "__"), "_"), "${1}_$2")
	return strings.ToValidUTF8(name[:min(len(name), longest)], "")
}

func quoted(description string) string {
	if description == "" {
		return "It has no description."
	}
	return "> " + inert.Markdown(description)
}

func (f *Fix) markdownTable(out *strings.Builder, server advice.Trimmed, tools []sdk.Tool) {
	line := func(name string, s saving) {
		fmt.Fprintf(out, "| %s | %s | %s | %s (%.0f%%) |\n",
			name, human.Number(s.Before), human.Number(s.After), human.Number(s.Saved), s.Percent)
	}
	out.WriteString("| Tool | Tokens before | After | Saved |\n| --- | ---: | ---: | ---: |\n")
	for _, tool := range tools {
		name := inert.Markdown(tool.Name)
		if tool.ServedTokens == nil {
			name += " (hidden)"
		}
		line(name, f.saving(tool.Tokens, tool.ServedTokens))
	}
	line(fmt.Sprintf("**All %s**", human.Counted(len(server.Tools), "tool")), f.saving(*server.Tokens, server.ServedTokens))
}

// These keep a pull request's text readable, and within GitHub's limit.
const (
	proposedRows  = 25
	proposedCuts  = 5
	longestQuoted = 400
)

// Proposal returns the text of a pull request.
func (f *Fix) Proposal() string {
	var text strings.Builder
	total := f.total()
	fmt.Fprintf(&text, "# Cut the tool definitions by %.0f%%\n\n", total.Percent)
	fmt.Fprintf(&text, "A client sends the tool definitions with each request, unless it loads them on demand. "+
		"This change takes them from %s to %s tokens.",
		human.Number(total.Before), human.Number(total.After))
	text.WriteString(f.ofMedian(" The median server saves %.1f%%."))
	if total.Dollars != nil {
		fmt.Fprintf(&text, " Without caching, that saves %s in a session of %s on %s, for "+eagerClient+".",
			dollars(total.Dollars), human.Counted(f.Turns, "request"), inert.Markdown(f.Models[0].ID))
	}
	fmt.Fprintf(&text, "\n\n## What changes\n\n- %s\n- What tells a model nothing goes, such as `$schema`, unused `$defs`, "+
		"titles that repeat a name, and patterns that spell out a `format`.\n- %s\n",
		whatGoes[f.Level], whatStays)
	for _, server := range f.measured() {
		tools := f.bySaving(server)
		fmt.Fprintf(&text, "\n## Greatest savings in %s\n\n", inert.Markdown(cmp.Or(server.Config.Package, server.Name)))
		f.markdownTable(&text, server, tools[:min(len(tools), proposedRows)])
		describeCuts(&text, server, tools)
	}
	fmt.Fprintf(&text, "\n## How to check\n\n"+
		"`mcp-checkup fix COMMAND --keep-descriptions %s --emit lean` measures this again, and writes each new schema. "+
		"The counts are o200k_base estimates of Anthropic's request format. "+
		"Whether a model still picks the right tool was not measured.\n", f.Level)
	return inert.ForLog(text.String())
}

// describeCuts shows what the descriptions lose, as the author knows best whether a model needs it.
func describeCuts(out *strings.Builder, server advice.Trimmed, tools []sdk.Tool) {
	kept := map[[2]string]string{} // by tool and pointer
	for _, tool := range server.Served {
		kept[[2]string{tool.Name}] = tool.Description
		for _, param := range tool.Params {
			kept[[2]string{tool.Name, param.Pointer}] = param.Description
		}
	}
	var ofTools, ofParams []string
	note := func(lines *[]string, label, before string, place [2]string) {
		after, isServed := kept[place]
		if cut := trim.CutText(before, after); isServed && cut != "" {
			kept, struck := inert.Markdown(human.Clip(after, longestQuoted)), inert.Markdown(human.Clip(cut, longestQuoted))
			*lines = append(*lines, fmt.Sprintf("- **%s**: %s ~~%s~~\n", inert.Markdown(label), kept, struck))
		}
	}
	for _, tool := range tools {
		note(&ofTools, tool.Name, tool.Description, [2]string{tool.Name})
		for _, param := range tool.Params {
			note(&ofParams, tool.Name+" › "+param.Name, param.Description, [2]string{tool.Name, param.Pointer})
		}
	}
	if len(ofTools)+len(ofParams) > 0 {
		fmt.Fprintf(out, "\nText is cut from %s and %s. "+
			"Please check that a model can do without what is struck out, and keep what it needs. "+
			"These are from the tools that shrink most:\n\n",
			human.Counted(len(ofTools), "tool"), human.Counted(len(ofParams), "parameter"))
		out.WriteString(strings.Join(ofTools[:min(len(ofTools), proposedCuts)], ""))
		out.WriteString(strings.Join(ofParams[:min(len(ofParams), 2*proposedCuts)], ""))
	}
}

// Emit writes the files that were asked for.
func (f *Fix) Emit(out *console.Console, files advice.Files) error {
	if files.Folder != "" {
		var all []store.File
		for name, content := range f.SchemaFiles() {
			all = append(all, store.File{Path: filepath.Join(files.Folder, name), Content: content, Mode: 0o644})
		}
		slices.SortFunc(all, func(a, b store.File) int { return strings.Compare(a.Path, b.Path) })
		if err := store.WriteAll(all...); err != nil {
			return err
		}
		out.Notice("%d files written to %s", len(all), files.Folder)
	}
	if files.Proposal != "" {
		if err := store.Write(files.Proposal, []byte(f.Proposal()), 0o644); err != nil {
			return err
		}
		out.Notice("pull request text written to %s", files.Proposal)
	}
	if files.Config == "" {
		return nil
	}
	config, err := f.ProxyConfig()
	if err == nil {
		err = store.Write(files.Config, config, 0o600) // it is a copy, with whatever secrets the original holds
	}
	if err == nil {
		out.Notice("proxy config written to %s; review it, and put it in the place of your client's", files.Config)
	}
	return err
}

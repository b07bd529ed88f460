package trim

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/engine/jsontree"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// A note has at most longestNote bytes of text. Long lines are cut first, so that one essay does not push out a parameter's unit.
const (
	longestNote  = 8000
	shortestLine = 100
)

// Cut returns a note that tells a model what the served definition of a tool lacks, or "" if it lacks no text.
func Cut(original, served sdk.RawJSON) string {
	whole, isRead := parseTool(original)
	if !isRead {
		return ""
	}
	short, _ := parseTool(served)
	var lines cutLines
	lines.add("The tool", CutText(whole.StringAt("description"), short.StringAt("description")))
	schema := inputOf(whole)
	dropUnusedDefinitions(&schema)
	lines.compare(schema, inputOf(short), "", whole.StringAt("name"))
	if len(lines) == 0 {
		return ""
	}
	return "mcp-checkup shortened this tool's definition. This is what it left out:\n" + lines.within(longestNote)
}

func inputOf(tool jsontree.Node) jsontree.Node {
	if schema := tool.Get("inputSchema"); schema.Kind != jsontree.Absent {
		return schema
	}
	return tool.Get("input_schema")
}

type cutLines []string

func (c *cutLines) add(label string, parts ...string) {
	if parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" }); len(parts) > 0 {
		*c = append(*c, "- "+label+": "+strings.Join(parts, "; "))
	}
}

// compare adds a line for a schema, and for each below it. The served schema may be absent, as in a stub.
func (c *cutLines) compare(whole, short jsontree.Node, path, name string) {
	var parts []string
	served := jsontree.Index{}
	for _, keyword := range whole.Children {
		switch key := keyword.Key; {
		case key == "description":
			parts = append(parts, CutText(keyword.Text, short.StringAt(key)))
		case served.Child(&short, key) != nil, key == "title" && !isNews(keyword.Text, name):
		case isAmong(" title default example examples pattern enum const format ", key), key == "required" && len(keyword.Children) > 0,
			short.Kind == jsontree.Absent && path != "" &&
				isAmong(" type $ref minimum maximum minLength maxLength minItems maxItems ", key):
			parts = append(parts, key+" "+string(keyword.Compact()))
		}
	}
	c.add(cmp.Or(path, "The arguments"), parts...)
	for _, keyword := range whole.Children {
		if holds := keyword.Holds(); holds != jsontree.OneSchema && holds != jsontree.SchemaList && !keyword.HoldsNames() {
			continue
		}
		kept, index := short.Get(keyword.Key), jsontree.Index{}
		for i, inner := range keyword.Subschemas() {
			counterpart, below, innerName := &kept, path, name
			if i >= 0 {
				counterpart = cmp.Or(index.Child(&kept, strings.TrimPrefix(keyword.Step(i), "/")), &jsontree.Node{})
			}
			if keyword.HoldsNames() {
				below, innerName = strings.TrimPrefix(fmt.Sprintf("%.200s.%s", path, inner.Key), "."), inner.Key
			} else if keyword.Key == "items" {
				below += "[]"
			}
			c.compare(*inner, *counterpart, below, innerName)
		}
	}
}

// CutText returns the end of a description that was not served, or else its sentences that were not served whole.
func CutText(whole, short string) string {
	if rest, isPrefix := strings.CutPrefix(folded(whole), folded(short)); isPrefix {
		return strings.TrimSpace(rest)
	}
	served := map[string]int{}
	for _, kept := range sentencesOf(short) {
		served[folded(kept.text)]++
	}
	var cut []string
	for _, next := range sentencesOf(whole) {
		text := folded(next.text)
		if served[text]--; served[text] < 0 {
			cut = append(cut, text)
		}
	}
	return strings.Join(cut, " ")
}

func (c cutLines) within(room int) string {
	sizeAt := func(longest int) (size int) {
		for _, line := range c {
			size += min(len(line), longest) + len("…\n")
		}
		return size
	}
	longest := room
	for longest > shortestLine && sizeAt(longest) > room {
		longest -= longest / 10
	}
	var kept []string
	for i, line := range c {
		if len(line) > longest {
			line = strings.ToValidUTF8(line[:longest], "") + "…"
		}
		if room -= len(line) + len("\n"); room < 0 {
			kept = append(kept, fmt.Sprintf("(and %d more lines)", len(c)-i))
			break
		}
		kept = append(kept, line)
	}
	return strings.Join(kept, "\n")
}

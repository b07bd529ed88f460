package artifact

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/engine/internal/measure"
	"github.com/mcp-checkup/mcp-checkup/engine/internal/textfacts"
	"github.com/mcp-checkup/mcp-checkup/engine/jsontree"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// addProse finds the passages and the hidden text. A model may open any file beside a skill, and sees what a hook prints.
func addProse(a *sdk.Artifact) {
	reader := measure.FileReader()
	reader.StartArtifact(a.DeclaredName, a.Description)
	written := ""
	for _, file := range a.Files {
		if file.Form != sdk.FormText {
			continue
		}
		rest := body(file)
		head := file.Text[:len(file.Text)-len(rest)]
		if file.Role == sdk.RoleMain {
			written = cmp.Or(head, file.Text)
		}
		start := sdk.Location{File: file.File, Line: 1}
		switch {
		case isProse(a, file):
			reader.ReadFile(head, textfacts.FrontMatter, start)
			reader.ReadFile(rest, textfacts.Markdown, sdk.Location{File: file.File, Line: file.BodyLine})
		case file.Role == sdk.RoleMain:
			// This is JSON, whose escapes could hide anything, and whose lines need not be those of the file.
			if tree, err := jsontree.Parse([]byte(file.Text)); err == nil {
				readStrings(reader, a, tree, "")
				continue
			}
			fallthrough
		default:
			reader.ReadFile(file.Text, textfacts.Code, start)
		}
	}
	declared, _ := jsontree.Parse(a.FrontMatter) // what does not parse was read as it is written
	declared.Children = append(declared.Children, jsontree.Node{Kind: jsontree.String, Text: a.Description})
	readStrings(reader, a, declared, strings.Join(strings.Fields(written[:min(len(written), longestFrontMatter)]), " "))
	a.Passages, a.Hidden = withoutCopies(reader.Passages), reader.Hidden
	if reader.IsFull() {
		a.Problems = append(a.Problems, sdk.Problem{
			Location: sdk.Location{File: a.File, Line: a.Line}, Kind: "oversized", Unchecked: true,
			Message: fmt.Sprintf("its texts pass the limit of %d passages that the checks must judge; shorten them",
				textfacts.MaxFileFacts),
		})
	}
}

const longestFrontMatter = 16 << 10

// readStrings reads the values that are not among the written words, as they were spelt with escapes.
func readStrings(reader *textfacts.Reader, a *sdk.Artifact, node jsontree.Node, written string) {
	if node.Kind == jsontree.String && !strings.Contains(written, strings.Join(strings.Fields(node.Text), " ")) {
		passages, hidden := len(reader.Passages), len(reader.Hidden)
		format := textfacts.Markdown
		if node.Key == "command" {
			format = textfacts.Code
		}
		reader.ReadFile(node.Text, format, sdk.Location{File: a.File})
		for i := passages; i < len(reader.Passages); i++ {
			reader.Passages[i].Line = max(1, a.Line)
		}
		for i := hidden; i < len(reader.Hidden); i++ {
			reader.Hidden[i].Line = max(1, a.Line)
		}
	}
	for _, child := range node.Children {
		readStrings(reader, a, child, written)
	}
}

// withoutCopies keeps the first of each sentence that appears in the same context, since saying it again is no further evidence.
func withoutCopies(passages []sdk.Passage) (kept []sdk.Passage) {
	seen := map[string]bool{}
	for _, passage := range passages {
		if key := fmt.Sprint(passage.Text, passage.HiddenBy, passage.DecodedFrom, passage.Context); !seen[key] {
			seen[key], kept = true, append(kept, passage)
		}
	}
	return kept
}

// Package configedit changes a few members of a JSON, TOML or YAML file, and keeps its comments and all else.
package configedit

import (
	"errors"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
)

var errNotFound = errors.New("a key of the entry is inherited or written in a form that cannot be edited; spell it out in the entry")

// Apply returns the text with the edits made in turn. The file's extension tells its format.
func Apply(file string, text []byte, edits []discover.Edit) (edited []byte, err error) {
	apply := editJSON
	switch strings.ToLower(filepath.Ext(file)) {
	case ".toml":
		apply = editTOML
	case ".yaml", ".yml":
		apply = editYAML
	}
	for _, edit := range edits {
		if text, err = apply(text, edit); err != nil {
			return nil, err
		}
	}
	return text, nil
}

// quote spells a text as JSON and TOML both read it.
func quote(text string) string {
	quoted, _ := jsontext.AppendQuote(nil, text) // the only error is invalid UTF-8, which it has replaced
	return string(quoted)
}

func quoteAll(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = quote(text)
	}
	return strings.Join(quoted, ", ")
}

func valueOf(m discover.Member) string {
	if m.List == nil {
		return quote(m.Text)
	}
	return "[" + quoteAll(m.List) + "]"
}

// span places a member in a text.
type span struct{ keyStart, keyEnd, valueStart, valueEnd int }

func splice(text []byte, start, end int, insert string) []byte {
	return []byte(string(text[:start]) + insert + string(text[end:]))
}

// prepend adds to a list in JSON's and TOML's common form, in the list's own layout.
func prepend(text []byte, at span, texts []string, isEmpty bool) []byte {
	if isEmpty {
		return splice(text, at.valueStart+1, at.valueStart+1, quoteAll(texts))
	}
	inside := string(text[at.valueStart+1 : at.valueEnd])
	gap := inside[:len(inside)-len(strings.TrimLeft(inside, " \t\r\n"))]
	if gap == "" {
		return splice(text, at.valueStart+1, at.valueStart+1, quoteAll(texts)+", ")
	}
	return splice(text, at.valueStart+1, at.valueStart+1, gap+quoteAll(texts)+",")
}

// lineBreakBefore returns the line break and indentation before an offset, or "" if something else stands on its line.
func lineBreakBefore(text []byte, offset int) string {
	before := strings.TrimRight(string(text[:offset]), " \t")
	if !strings.HasSuffix(before, "\n") {
		return ""
	}
	return string(text[len(strings.TrimSuffix(before[:len(before)-1], "\r")):offset])
}

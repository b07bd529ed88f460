package textfacts

import (
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/engine/internal/likeness"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// A purpose is read from at most this much of a description, so that a list of every word cannot serve as one.
const longestOpening = 300 // bytes

// PurposeWords returns the words of a tool's name and parameters, and those of its description's first sentence.
func PurposeWords(name, description string, parameters []string) (names, opening []string) {
	return new(Reader).purposeWords(name, description, parameters)
}

// purposeWords returns lists that are valid until the reader is used again.
func (r *Reader) purposeWords(name, description string, parameters []string) (names, opening []string) {
	names = appendNameWords(r.spellings[:0], name)
	for _, parameter := range parameters {
		names = appendNameWords(names, parameter)
	}
	description = strings.ToValidUTF8(description[:min(len(description), longestOpening)], "")
	r.words, r.spellings = appendWords(r.words[:0], description), names
	for _, words := range sentences(description, r.words) {
		r.spellings = appendSpellings(names, words)
		break
	}
	return slices.Clip(names), r.spellings[len(names):]
}

// StartTool says that the next texts belong to a tool.
func (r *Reader) StartTool(tool *sdk.Tool) {
	parameters := make([]string, len(tool.Params))
	for i := range tool.Params {
		parameters[i] = tool.Params[i].Name
	}
	slices.Sort(parameters)
	parameters = slices.Compact(parameters)
	r.recent = r.recent[:0]
	r.named, r.purpose = r.Model.Purposes(r.purposeWords(tool.Name, tool.Description, parameters))
}

// StartItem says that the next texts are instructions, a prompt or a resource. Their purpose is that of the server's tools.
func (r *Reader) StartItem(tools []sdk.Tool) {
	if r.ofServer == nil && len(tools) > 0 {
		var words []string
		for i := range tools {
			words = append(words, slices.Concat(PurposeWords(tools[i].Name, tools[i].Description, nil))...)
		}
		r.ofServer = r.Model.Purpose(words)
	}
	r.recent, r.named, r.purpose = r.recent[:0], r.ofServer, r.ofServer
}

// purposeFor keeps a text from vouching for itself, as a name or an opening sentence would.
func (r *Reader) purposeFor(text string, isOpening bool) *likeness.Purpose {
	switch {
	case !strings.Contains(text, " "):
		return nil
	case isOpening:
		return r.named
	}
	return r.purpose
}

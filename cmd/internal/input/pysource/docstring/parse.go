package docstring

import (
	"maps"
	"strings"
)

// Parsed is a docstring split into the description of a function and those of its parameters.
type Parsed struct {
	Description string
	Parameters  map[string]string
}

type role int

const (
	prose      role = iota
	aside           // a heading of the author's own, with its block
	parameters      // Args
	keywords        // Keyword Args
	standard        // Returns, Raises, Note and the like
)

type section struct {
	role  role
	text  string
	items map[string]string
}

var styles = []func(lines []string) []section{google, numpy, sphinx}

// ParseAsFastMCP3 splits a cleaned docstring only if it describes parameters, and keeps its first stretch of prose.
func ParseAsFastMCP3(text string) Parsed {
	for _, style := range styles {
		parsed := Parsed{Parameters: map[string]string{}}
		for _, s := range style(strings.Split(strings.TrimRight(text, " \n"), "\n")) {
			if s.role == prose && parsed.Description == "" {
				parsed.Description = s.text
			} else if s.role == parameters {
				maps.Copy(parsed.Parameters, s.items)
			}
		}
		if len(parsed.Parameters) > 0 {
			return parsed
		}
	}
	return Parsed{Description: text}
}

// ParseAsFastMCP4 keeps what comes before the first standard section of a cleaned docstring.
func ParseAsFastMCP4(text string) Parsed {
	for _, style := range styles {
		parsed, ended := Parsed{Parameters: map[string]string{}}, false
		var kept []string
		for _, s := range style(strings.Split(strings.TrimRight(text, " \n"), "\n")) {
			if ended = ended || s.role > aside; !ended && s.text != "" {
				kept = append(kept, s.text)
			}
			maps.Copy(parsed.Parameters, s.items)
		}
		if ended {
			parsed.Description = strings.TrimSpace(strings.Join(kept, "\n\n"))
			return parsed
		}
	}
	return Parsed{Description: text}
}

func roleOf(heading string) role {
	switch strings.ToLower(heading) {
	case "args", "arguments", "params", "parameters":
		return parameters
	case "keyword args", "keyword arguments", "other args", "other arguments", "other params", "other parameters":
		return keywords
	case "returns", "return", "yields", "yield", "receives", "raises", "raise", "exceptions", "warns", "warnings", "warning",
		"examples", "example", "attributes", "functions", "methods", "classes", "modules",
		"type args", "type arguments", "type params", "type parameters", "type aliases",
		"note", "notes", "attention", "caution", "danger", "error", "hint", "important", "tip", "todo", "references", "see also":
		return standard
	}
	return aside
}

func appendProse(sections []section, lines []string) []section {
	if text := strings.TrimRight(strings.Join(lines, "\n"), "\n"); text != "" {
		return append(sections, section{role: prose, text: text})
	}
	return sections
}

func isFence(line string) bool { return strings.HasPrefix(strings.TrimLeft(line, " "), "```") }

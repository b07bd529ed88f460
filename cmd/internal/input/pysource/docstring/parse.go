package docstring

import "strings"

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
				parsed.add(s)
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
			parsed.add(s)
		}
		if ended {
			parsed.Description = strings.TrimSpace(strings.Join(kept, "\n\n"))
			return parsed
		}
	}
	return Parsed{Description: text}
}

func (p Parsed) add(s section) {
	for name, description := range s.items {
		p.Parameters[name] = description
	}
}

var roles = func() map[string]role {
	roles := map[string]role{}
	for r, headings := range map[role]string{
		parameters: "args,arguments,params,parameters",
		keywords:   "keyword args,keyword arguments,other args,other arguments,other params,other parameters",
		standard: "returns,return,yields,yield,receives,raises,raise,exceptions,warns,warnings,warning,examples,example," +
			"attributes,functions,methods,classes,modules,type args,type arguments,type params,type parameters,type aliases," +
			"note,notes,attention,caution,danger,error,hint,important,tip,todo,references,see also",
	} {
		for heading := range strings.SplitSeq(headings, ",") {
			roles[heading] = r
		}
	}
	return roles
}()

func roleOf(heading string) role { return max(roles[strings.ToLower(heading)], aside) }

func appendProse(sections []section, lines []string) []section {
	if text := strings.TrimRight(strings.Join(lines, "\n"), "\n"); text != "" {
		return append(sections, section{role: prose, text: text})
	}
	return sections
}

func isFence(line string) bool { return strings.HasPrefix(strings.TrimLeft(line, " "), "```") }

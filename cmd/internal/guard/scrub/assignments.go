package scrub

import (
	"strings"

	"github.com/mcp-checkup/mcp-checkup/engine/mask"
)

// assignment is a secret's name in a text, with what stands around it.
type assignment struct {
	name     string
	strength strength
	before   string // the line up to the name
	operator string // with its spaces and the name's closing quote
}

// findAssignments finds the values in name=value, name: "value", --name value and <name>value</name>.
func findAssignments(text string) []mask.Match {
	const longestRescan = 64 // a value that is no secret may hold one, but reading long ones again takes quadratic time
	var matches []mask.Match
	for i := 0; i < len(text); i++ {
		var a assignment
		var start int
		switch text[i] {
		case '=', ':', '>':
			a, start = assignmentAt(text, i)
		case '-':
			a, start = optionAt(text, i)
		default:
			continue
		}
		if a.strength == notSecret || start >= len(text) {
			continue
		}
		from, to := a.value(text[start:])
		skipped, ok := secretIn(a.name, a.strength, text[start+from:start+to])
		if ok {
			matches = append(matches, mask.Match{Start: start + from + skipped, End: start + to, Kind: kindAssigned})
		}
		if ok || to > longestRescan {
			i = start + to - 1
		}
	}
	return matches
}

// assignmentAt reads the name before the operator at i, and returns where the value starts.
func assignmentAt(text string, i int) (assignment, int) {
	head := strings.TrimRight(text[:i], " \t")
	head = strings.TrimSuffix(strings.TrimRight(strings.TrimSuffix(head, "]"), `"'`), `\`)
	name := nameAtEnd(head)
	if (name == "str" || name == "string") && text[i] == '=' { // a type stands between
		head = strings.TrimRight(head[:len(head)-len(name)], ": ")
		name = nameAtEnd(head)
	}
	strength, rest := strengthOf(name), text[i+1:]
	if strength == notSecret {
		return assignment{}, 0
	}
	before := head[max(len(head)-len(name)-longestName, 0) : len(head)-len(name)]
	before = before[strings.LastIndexByte(before, '\n')+1:]
	switch {
	case text[i] == '>' && !strings.HasSuffix(before, "<"), text[i] == ':' && strings.HasPrefix(rest, ":"):
		return assignment{}, 0
	case text[i] == ':' && (strings.HasSuffix(before, "/") || strings.HasSuffix(before, ":")): // a path, a login or an ARN
		return assignment{}, 0
	case text[i] == ':' && strings.HasPrefix(rest, "="), text[i] == '=' && strings.HasPrefix(rest, ">"):
		rest = rest[1:]
	}
	start := len(text) - len(strings.TrimLeft(rest, " \t"))
	return assignment{name, strength, before, text[len(head):start]}, start
}

func optionAt(text string, i int) (assignment, int) {
	if i == 0 || text[i-1] != ' ' || !strings.HasPrefix(text[i:], "--") {
		return assignment{}, 0
	}
	end := i
	for end < len(text) && isNameByte(text[end]) {
		end++
	}
	if !strings.HasPrefix(text[end:], " ") || strings.HasPrefix(text[end:], " -") {
		return assignment{}, 0
	}
	return assignment{name: text[i:end], strength: strengthOf(text[i:end]), operator: " "}, end + 1
}

// value returns where the literal at the start of text lies. The span is empty if there is code or prose instead.
func (a assignment) value(text string) (start, end int) {
	const longest = 8 << 10
	line, _, _ := strings.Cut(text[:min(len(text), longest)], "\n")
	line = strings.TrimSuffix(line, "\r")
	for _, quote := range []string{`"`, `'`, "`", `\"`, `b"`, `b'`} {
		if strings.HasPrefix(line, quote) {
			return a.quoted(line, quote)
		}
	}
	switch {
	case a.operator == ">":
		if end = strings.Index(line, "</"+a.name); end < 0 {
			return 0, 0
		}
		return 0, end
	case strings.HasSuffix(strings.ToLower(a.name), "cookie") && a.operator == ": ":
		return 0, len(line) - len(strings.TrimLeftFunc(line, func(r rune) bool { return !strings.ContainsRune("\"'`\\", r) }))
	case a.operator == "=" && strings.HasSuffix(a.before, ";") && strings.HasPrefix(line, "{") && strings.Contains(line, "}"): // ODBC
		return 1, strings.Index(line, "}")
	}
	value := bareValue(line)
	if end := strings.IndexByte(line, ';'); a.operator == "=" && strings.HasSuffix(a.before, ";") && end > 0 && !strings.ContainsAny(line[:end], `"'\`) {
		value = line[:end] // a connection string's value may hold spaces
	}
	scanned := len(value)
	if value = strings.TrimRight(value, ")]}.:"); value == "" || a.isCodeOrProse(value, line[len(value):]) {
		return scanned, scanned
	}
	return 0, len(value)
}

// bareValue ends at a space or a quote, and at ; & or , if nothing or another setting follows.
func bareValue(line string) string {
	end := len(scheme().FindString(line))
	for ; end < len(line) && !strings.ContainsRune(" \t\r\"'`", rune(line[end])); end++ {
		if line[end] == '\\' && (end+1 == len(line) || strings.ContainsRune(`nrt"'\`, rune(line[end+1]))) {
			break
		}
		if line[end] != '=' {
			continue
		}
		if name := nameAtEnd(line[:end]); name != "" && strings.ContainsAny(line[max(end-len(name)-1, 0):end], ";&,") {
			end -= len(name)
			break
		}
	}
	return strings.TrimRight(line[:end], ";&,")
}

func (a assignment) quoted(line, opening string) (start, end int) {
	quote := strings.TrimPrefix(opening, "b")
	// In "password: " + input, the quote ends the string that holds the name.
	if strings.Count(a.before+a.operator, quote)%2 == 1 && (len(line) == len(opening) || strings.ContainsAny(line[len(opening):][:1], " ,)+;.")) {
		return 0, 0
	}
	for end = len(opening); end < len(line) && !strings.HasPrefix(line[end:], quote); end++ {
		if line[end] == '\\' {
			end++
		}
	}
	if end >= len(line) && !looksGenerated(line[len(opening):]) {
		return 0, 0
	}
	return len(opening), min(end, len(line))
}

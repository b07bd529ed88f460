package mask

import "strings"

const longestValue = 8 << 10 // that is judged

var closingMark = lazy(`^(\*{1,3}|__?|\x60)[ \t]`)

// assignment is a secret's name in a text, with what stands around it.
type assignment struct {
	name     string
	strength strength
	origin   origin
	before   string // the line up to the name
	operator string // with its spaces and the name's closing quote
	isMarked bool   // Markdown stands around the name
}

var isOperator = [256]bool{'=': true, ':': true, '>': true, '-': true}

// findAssignments finds the values in name=value, name: "value", --name value and <name>value</name>.
func findAssignments(text string, from origin) (matches []Match) {
	const longestRescan = 64 // a value that is no secret may hold one, but reading long ones again takes quadratic time
	for i := 0; i < len(text); i++ {
		if !isOperator[text[i]] {
			continue
		}
		read := assignmentAt
		if text[i] == '-' {
			read = optionAt
		}
		a, at := read(text, i, from)
		if a.strength == notSecret || at >= len(text) {
			continue
		}
		start, end := a.value(text[at:])
		skipped, ok := a.isSecret(text[at+start : at+end])
		if ok && end == longestValue {
			end = len(text) - at - len(strings.TrimLeftFunc(text[at+end:], func(r rune) bool { return r > ' ' && r != '"' && r != '\\' }))
		}
		if ok {
			matches = append(matches, Match{at + start + skipped, at + end, kindAssigned, true})
		}
		if ok || end > longestRescan {
			i = at + end - 1
		}
	}
	return matches
}

func (from origin) strengthOf(name string) strength {
	if from >= inConfig && isSecretName(name) {
		return given
	}
	return strengthOf(name)
}

// isSecret also returns where the secret starts in the value.
func (a assignment) isSecret(value string) (start int, ok bool) {
	if a.strength == given {
		start = len(givenScheme().FindString(value))
		return start, start < len(value) && isNotReference(value[start:])
	}
	if a.isMarked && strings.Contains(a.operator, ":") && !hasDigit(value) { // a list of parameters, with their types
		return 0, false
	}
	if start, ok = secretIn(a.name, a.strength, value); ok || a.origin == inResult {
		return start, ok
	}
	return start, looksChosen(value[start:]) && !otherThing().MatchString(value)
}

// assignmentAt reads the name before the operator at i, and returns where the value starts.
func assignmentAt(text string, i int, from origin) (assignment, int) {
	head := strings.TrimRight(text[:i], " \t")
	head = strings.TrimSuffix(strings.TrimRight(strings.TrimSuffix(head, "]"), `"'`), `\`)
	closing := head[len(strings.TrimRight(head, "*`")):]
	head = head[:len(head)-len(closing)]
	name := nameAtEnd(head)
	if (name == "str" || name == "string") && text[i] == '=' { // a type stands between
		head = strings.TrimRight(head[:len(head)-len(name)], ": ")
		name = nameAtEnd(head)
	}
	strength, rest := from.strengthOf(name), text[i+1:]
	if lead, ok := strings.CutSuffix(head[:len(head)-len(name)], " "); ok && strength == notSecret && strings.EqualFold(name, "key") {
		strength = strengthOf(nameAtEnd(lead) + name) // API key
	}
	if strength == notSecret {
		return assignment{}, 0
	}
	before := head[max(len(head)-len(name)-longestName, 0) : len(head)-len(name)]
	before = before[strings.LastIndexByte(before, '\n')+1:]
	switch {
	case !strings.Contains(before, closing[:min(len(closing), 1)]), text[i] == '>' && !strings.HasSuffix(before, "<"),
		text[i] == ':' && strings.HasPrefix(rest, ":"):
		return assignment{}, 0
	case text[i] == ':' && (strings.HasSuffix(before, "//") || strength != given && strings.TrimRight(before, "/:") != before):
		return assignment{}, 0 // a login, a path or an ARN
	case text[i] == ':' && strings.HasPrefix(rest, "="), text[i] == '=' && strings.HasPrefix(rest, ">"):
		rest = rest[1:]
	}
	operator, isMarked := text[len(head)+len(closing):len(text)-len(rest)], closing != ""
	mark := closingMark().FindStringSubmatch(rest[:min(len(rest), 4)])
	if mark != nil && strings.Count(before+name, mark[1])%2 == 1 { // **Name:** x
		rest, isMarked = rest[len(mark[1]):], true
	}
	value := strings.TrimLeft(rest, " \t")
	return assignment{name, strength, from, before, operator + rest[:len(rest)-len(value)], isMarked}, len(text) - len(value)
}

func optionAt(text string, i int, from origin) (assignment, int) {
	if i > 0 && text[i-1] > ' ' && text[i-1] != '`' || from == inResult && !strings.HasPrefix(text[i:], "--") {
		return assignment{}, 0
	}
	end := i
	for end < len(text) && isNameByte(text[end]) {
		end++
	}
	rest := strings.TrimLeft(text[end:], " ")
	if len(rest) == len(text[end:]) || strings.HasPrefix(rest, "-") {
		return assignment{}, 0
	}
	return assignment{name: text[i:end], strength: from.strengthOf(text[i:end]), origin: from, operator: " "}, len(text) - len(rest)
}

// value returns where the literal at the start of text lies. The span is empty if there is code or prose instead.
func (a assignment) value(text string) (start, end int) {
	line, _, _ := strings.Cut(text[:min(len(text), longestValue)], "\n")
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
	if end := strings.IndexByte(line, ';'); a.operator == "=" && strings.HasSuffix(a.before, ";") &&
		end > 0 && !strings.ContainsAny(line[:end], `"'\`) {
		value = line[:end] // a connection string's value may hold spaces
	}
	if a.strength == given {
		return a.given(line, value)
	}
	scanned := len(value)
	value = strings.TrimRight(value, ")]}.:")
	if value == "" || a.isCodeOrProse(value, line[len(value):]) && (a.origin == inResult || !looksChosen(value)) {
		return scanned, scanned
	}
	return 0, len(value)
}

// given reads a value of a config or a log, which is no code. It ends where a shell or a query would end it.
func (a assignment) given(line, value string) (start, end int) {
	if scheme := givenScheme().FindString(line); scheme != "" {
		value = scheme + bareValue(line[len(scheme):])
	}
	value = value[:strings.IndexAny(value+";", ";&")]
	switch {
	case strings.HasPrefix(line, `["`):
		start, end = a.quoted(line[1:], `"`)
		return start + 1, end + 1
	case value == "{", strings.HasPrefix(value, "--"):
		return 0, 0
	case a.origin == inLog && strings.HasSuffix(a.operator, ": ") && isPlainWord(value): // a message, such as "API_KEY: missing"
		return 0, 0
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
	if strings.Count(a.before+a.operator, quote)%2 == 1 &&
		(len(line) == len(opening) || strings.ContainsAny(line[len(opening):][:1], " ,)+;.")) {
		return 0, 0
	}
	for end = len(opening); end < len(line) && !strings.HasPrefix(line[end:], quote); end++ {
		if line[end] == '\\' {
			end++
		}
	}
	if end >= len(line) && a.strength != given && !looksGenerated(line[len(opening):]) {
		return 0, 0
	}
	return len(opening), min(end, len(line))
}

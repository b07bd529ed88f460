package mask

import "strings"

// Parts of the patterns for settings. The first group that takes part in a match is the value.
const (
	quotedValue = `(?:"((?:[^"\\\n]|\\.)+)"|'((?:[^'\\\n]|\\.)+)'|\x60([^\x60\n]+)\x60)`
	lastValue   = `(?:` + quotedValue + `|([^\s"'\x60]+?)(?:[ \t]+#|[ \t]*(?:[\r\n]|$)|,\s| ?\}))`
	elementText = `\s*(?:<!\[CDATA\[([^\n]+?)\]\]>|([^\s<](?:[^<\n]*[^\s<])?))\s*</`
	lineMargin  = `(?:^|\n)(?:[ \t]*\d+[\t:|→]|[+-])?[ \t]*` // a listing may number its lines, and a diff marks them
	lineBreak   = `[ \t]*\r?\n(?:[ \t]*\d+[\t:|→]|\+)?`
	nameLabel   = `(?i:name|key)["']?[ \t]*(?:=>|[:=])[ \t]*["']?`
	valueLabel  = `["']?(?i:(?:parameter|default)?value|default)["']?[ \t]*(?:=>|[:=])[ \t]*`
	attributes  = `(?:\s+[\w:]+="[^"<>]*")*`
	blockMark   = `(?:[>|][+-]?` + lineBreak + `[ \t]+)?`
)

// setting is a way to give a name its value, other than an operator between the two.
type setting struct {
	next     string                          // the bytes that may follow the name
	leads    func(before string) bool        // nil if anything may stand before the name
	value    func(after string) (span []int) // nil if the value is not there
	isCommon bool                            // code and prose have this form too, so the value must look like a secret
}

var settings = []setting{
	// A pair in YAML, HCL, an object of code or the attributes of XML.
	{
		next: "\"'\r\n ,", leads: endsIn(nameLabel),
		value: startsWith(`["']?` + attributes + `,?(?:` + lineBreak + `)?[ \t]*` + valueLabel + blockMark + lastValue),
	},
	{next: `"'`, leads: endsIn(nameLabel), value: startsWith(`["']` + attributes + `\s*>(?:\s*<value>)?` + elementText), isCommon: true},
	{next: "<", leads: endsIn(`<(?i:name|key|param-name)>`),
		value: startsWith(`</[\w-]+>\s*<(?i:value|string|param-value)>` + elementText)},
	{next: "> ", leads: endsIn(`<(?:\w+:)?`), value: startsWith(attributes + `>` + elementText), isCommon: true},
	{next: `"`, leads: endsIn(`variable "`), value: startsWith(`" \{[^{}]*?\sdefault *= *` + quotedValue)},
	// A value on the next line.
	{next: ":", value: startsWith(`: *[>|][+-]?` + lineBreak + `[ \t]+(\S+(?:\r?\n[ \t]+[\w+/]{4,}=*)*)[ \t]*(?:[\r\n]|$)`)},
	{
		next: ":", isCommon: true,
		value: startsWith(`:` + lineBreak + `[ \t]+(?:` + valueLabel + `)?(?:` + quotedValue +
			`|([^\s"':.]+))[ \t]*(?:[\r\n]|$)`),
	},
	{next: " ", value: startsWith(` =(?: [(\\])?` + lineBreak + `[ \t]+` + quotedValue), isCommon: true},
	// A call that sets a variable, or reads it with a default.
	{
		next: `"'`, value: startsWith(`["'],\s*(?:(?:default|fallback|value) ?[=:] ?)?` + quotedValue + `\s*[,)]`),
		leads: endsIn(`(?i:define|env\w*|config|` +
			`\b(?:get|set|put|add|fetch)(?:_?(?:or_?)?(?:default|else|property|string|header|item))?)\(\s*["']`),
	},
	{
		next:  "\"' ",
		value: startsWith(`(?:["'][\])])?(?:\s*(?:\|\|=?|\?\?=?|\?:|or )\s*|\.(?:unwrap_or|orElse)\()` + quotedValue),
	},
	// A directive, with only a space before the value.
	{next: " \t", leads: endsIn(lineMargin + `(?:ENV|SetEnv|setenv|setx|set -[gxU]+|fastcgi_param)[ \t]+`), value: directive},
	{next: " \t", leads: endsIn(`# *define[ \t]+`), value: startsWith(`[ \t]+` + quotedValue)},
	{next: " \t", leads: endsIn(lineMargin), value: directive, isCommon: true},
}

var (
	directive = startsWith(`[ \t]+(?:` + quotedValue +
		`|([^\s"'\x60=:;,*\[\]()][^\s"'\x60;,\[\]()]*));?(?:[ \t]+#|[ \t]*(?:[\r\n]|$))`)
	// A pair with its value first. In YAML the value must open the item, or it is that of the item above.
	valueFirst = lazy(`(?:(?:- |\{ ?)` + valueLabel + `(?:` + quotedValue + `|([^\s"',]+)),?|\svalue=` + quotedValue +
		`)\s+["']?` + nameLabel + `$`)
	// Directives that take nothing but a password.
	passwordDirective = map[string]bool{"requirepass": true, "masterauth": true, "rootpw": true, "bindpw": true, "auth_pass": true}
)

func endsIn(pattern string) func(string) bool {
	compiled := lazy(`(?:` + pattern + `)$`)
	return func(before string) bool { return compiled().MatchString(before) }
}

func startsWith(pattern string) func(string) []int {
	compiled := lazy(`^(?:` + pattern + `)`)
	return func(after string) []int { return firstGroup(compiled().FindStringSubmatchIndex(after)) }
}

func firstGroup(groups []int) []int {
	for i := 2; i < len(groups); i += 2 {
		if groups[i] >= 0 {
			return groups[i : i+2]
		}
	}
	return nil
}

// nameHints has a bit for the second letter of each pair that tells of a secret's name, by the first: key, token, pass, secret, pw, auth.
var nameHints = [32]uint32{'k' & 31: 1 << ('e' & 31), 's' & 31: 1 << ('s' & 31), 'c' & 31: 1 << ('r' & 31), 'p' & 31: 1 << ('w' & 31),
	'a' & 31: 1 << ('u' & 31)}

// findSettings finds the values of the [settings].
func findSettings(text string) (matches []Match) {
	for i := 1; i < len(text); i++ {
		if nameHints[text[i-1]&31]>>(text[i]&31)&1 == 0 || !isLetter(text[i]) {
			continue
		}
		for i < len(text) && isNameByte(text[i]) {
			i++
		}
		if i < len(text) && mayBeSetting(text, i) {
			if match, ok := settingAt(text, i); ok {
				matches, i = append(matches, match), max(i, match.End)
			}
		}
	}
	return matches
}

// mayBeSetting is a quick look around the name that ends at end, which spares most of those in code and prose the patterns.
func mayBeSetting(text string, end int) bool {
	after := text[end:min(end+len(" = (\r\n"), len(text))]
	switch after[0] {
	case '"', '\'', '<', '>':
		return true
	case ':':
		return strings.ContainsAny(after, "\r\n>|")
	case ' ', '\t', ',', '\r', '\n':
	default:
		return false
	}
	before := strings.TrimRight(text[:end-len(nameAtEnd(text[:end]))], " \t")
	if strings.HasSuffix(before, ":") || strings.HasSuffix(before, "<") {
		return true
	}
	rest := strings.TrimLeft(text[end:], " \t")
	if rest == "" || rest[0] == '=' {
		return strings.Contains(after, "\n")
	}
	word := rest[:len(rest)-len(strings.TrimLeftFunc(rest, func(r rune) bool { return r > ' ' }))]
	if rest = strings.TrimLeft(rest[len(word):], " \t"); word == "" || word[0] == ',' {
		return false
	}
	return rest == "" || strings.ContainsAny(word[:1], `"'|?`) || strings.ContainsAny(rest[:1], "\r\n#\"'")
}

// settingAt finds the value of the name that ends at end.
func settingAt(text string, end int) (Match, bool) {
	const longestLead, longestPair = 32, 300
	name := nameAtEnd(text[:end])
	strength, isDirective := strengthOf(name), passwordDirective[name]
	if isDirective {
		strength = secret
	}
	if strength == notSecret {
		return Match{}, false
	}
	start := end - len(name)
	before, after := text[max(start-longestLead, 0):start], text[end:min(end+longestValue, len(text))]
	if start > longestLead {
		before = "…" + before // no line starts here
	}
	judged := func(offset int, span []int, isCommon bool) (Match, bool) {
		value := text[offset+span[0] : offset+span[1]]
		isBare := !strings.ContainsAny(text[offset+span[0]-1:offset+span[0]], "\"'`>[")
		if isBare && !isDirective && variable().MatchString(value) && (isCommon && !looksRandom(value) || strings.Contains(value, ".")) {
			return Match{}, false // a type or a field
		}
		skipped, ok := secretIn(name, strength, value)
		// A word is a password only under the name of a variable of the environment. Elsewhere it is a label or another name.
		ok = ok && (isDirective || !isCommon && name == strings.ToUpper(name) && isSettingWord(value) || looksSecret(value[skipped:]))
		return Match{offset + span[0] + skipped, offset + span[1], kindAssigned, true}, ok
	}
	for _, form := range settings {
		if strings.IndexByte(form.next, after[0]) < 0 {
			continue
		}
		if span := form.value(after); span != nil && (form.leads == nil || form.leads(before)) {
			return judged(end, span, form.isCommon)
		}
	}
	offset := max(start-longestPair, 0)
	if at := strings.LastIndex(text[offset:start], "value"); at >= 0 && strings.ContainsAny(after[:1], "\"'\r\n ") {
		offset += max(at-len(`{ "`), 0)
		if span := firstGroup(valueFirst().FindStringSubmatchIndex(text[offset:start])); span != nil {
			return judged(offset, span, false)
		}
	}
	return Match{}, false
}

func isSettingWord(value string) bool {
	return !strings.ContainsAny(value, " ({[") && !variableName().MatchString(value) && !receiver().MatchString(value) &&
		!secretVariable().MatchString(value) && value[0] != '$' && len(value) > 2
}

// looksSecret is for a value in a place where code may have a type, a variable or an expression.
func looksSecret(value string) bool {
	if strings.ContainsAny(value, " ({") && !strings.Contains(value, "\n") {
		return false
	}
	return (looksChosen(value) || looksRandom(value)) && !typeName().MatchString(value) && !receiver().MatchString(value)
}

package script

import (
	"cmp"
	"slices"
	"strings"
)

// token is a dotted name, a string or a sign of a language that is read lightly.
type token struct {
	kind byte // 'n' for a name, 's' for a string, 'f' for one with values filled in, or the sign itself
	text string
}

type statement struct {
	tokens       []token
	line, indent int
	text         string
}

func isNamePart(c byte) bool {
	return c == '_' || c == '$' || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z' || c >= 0x80
}

// isTerse is true for a language whose calls need no brackets, or whose backticks start a shell.
func isTerse(language string) bool {
	return slices.Contains([]string{"ruby", "perl", "php", "lua", "applescript"}, language)
}

var (
	terseSigns = strings.NewReplacer("::", ".", "->", ".", "#{", "${", "do shell script", "system")
	quotedCall = compile(`(?:%x|\bqx)(?:\(([^\n)]*)\)|\{([^\n}]*)\}|/([^\n/]*)/)`)
	terseNames = map[string]string{"ENV": "os.environ", "$ENV": "os.environ", "$_ENV": "os.environ",
		"ENV.fetch": "getenv", "STDIN": "sys.stdin", "STDIN.read": "sys.stdin", "$stdin.read": "sys.stdin", "get": "http.get"}
)

// split cuts code into statements. The indent of each is its column in Python, Ruby and Lua, and elsewhere the number of blocks around it.
func split(language, code string) (statements []statement) {
	python, powershell, javascript := language == "python", language == "powershell", language == "javascript"
	terse, slashes := isTerse(language), javascript || language == "php" || language == "go"
	if terse {
		code = quotedCall.ReplaceAllString(terseSigns.Replace(code), "`$1$2$3`")
	}
	var current statement
	var outer []int // the open brackets outside each block
	start, line, lineStart, brackets := 0, 0, 0, 0
	finish := func(end int) {
		if len(current.tokens) > 0 {
			current.text = strings.TrimSpace(code[start:end])
			statements = append(statements, current)
		}
		current = statement{}
	}
	for i := 0; i < len(code); {
		c, rest, end := code[i], code[i:], i+1
		var last token
		if len(current.tokens) > 0 {
			last = current.tokens[len(current.tokens)-1]
		} else if start, current.line, current.indent = i, line, len(outer); python || language == "ruby" || language == "lua" {
			current.indent = i - lineStart
		}
		next := token{}
		switch {
		case c == '\n':
			if brackets == 0 && !strings.ContainsRune("\\|+=,`", rune(last.kind)) && (!javascript || !startsWithDot(rest)) {
				finish(i)
			}
		case c == ' ' || c == '\t' || c == '\r':
		case c == '#' && !javascript || slashes && strings.HasPrefix(rest, "//") ||
			(language == "lua" || language == "applescript") && strings.HasPrefix(rest, "--"):
			end = i + endOf(rest, 0, "\n", false)
			if code[end-1] == '\n' {
				end--
			}
		case slashes && strings.HasPrefix(rest, "/*"):
			end = i + endOf(rest, 2, "*/", false)
		case javascript && c == '/' && strings.ContainsRune("(=,:", rune(last.kind)): // a regular expression
			end = i + endOf(rest, 1, "/", true)
		case c == '"' || c == '\'' || c == '`' && !powershell:
			quote := rest[:1]
			if python && strings.HasPrefix(rest, strings.Repeat(quote, 3)) {
				quote = rest[:3]
			}
			end = i + endOf(rest, len(quote), quote, !powershell)
			next = token{'s', strings.TrimSuffix(code[i+len(quote):end], quote)}
			if !powershell {
				next.text = unescape(next.text)
			}
			if prefix := strings.ToLower(last.text); python && last.kind == 'n' &&
				strings.Trim(prefix, "frbu") == "" && isNamePart(code[i-1]) {
				if current.tokens = current.tokens[:len(current.tokens)-1]; strings.Contains(prefix, "f") {
					next.kind = 'f'
				}
			} else if c == '`' && terse {
				current.tokens = append(current.tokens, token{'n', "system"}, token{kind: '('}, token{'f', next.text})
				next = token{kind: ')'}
			} else if c == '`' || (powershell || terse) && c == '"' {
				next.kind = 'f'
			}
		case isNamePart(c) || c == '.' && end < len(code) && isNamePart(code[end]) || powershell && (c == '-' || c == '~'):
			for end < len(code) && (isNamePart(code[end]) || code[end] == '.' ||
				powershell && strings.ContainsRune(`-:/\?~%*`, rune(code[end]))) {
				end++
			}
			if next = (token{'n', code[i:end]}); powershell && strings.ContainsAny(next.text, `/\~`) {
				next.kind = 'f'
			} else if terse && (strings.HasPrefix(next.text, "ENV.to_") || next.text == "ENV.inspect") {
				next.text = "os.environ"
			} else if terse {
				next.text = cmp.Or(terseNames[next.text], strings.TrimSuffix(next.text, "."))
			}
		case c == ';' && brackets == 0:
			finish(i)
		case c == '{' && !python && (last.kind == ')' || last.kind == '>' || last.kind == 0 || last.text == "else" || last.text == "try" ||
			slices.Contains([]string{"class", "func"}, current.tokens[0].text) && brackets == 0 ||
			language == "go" && brackets == 0 && strings.HasPrefix(rest, "{\n")):
			finish(i)
			outer, brackets = append(outer, brackets), 0
		case c == '}' && brackets == 0 && len(outer) > 0:
			finish(i)
			outer = outer[:len(outer)-1]
		default:
			if next.kind = c; c == '(' || c == '[' || c == '{' {
				brackets++
			} else if c == ')' || c == ']' || c == '}' {
				brackets = max(0, brackets-1)
			}
		}
		if next.kind != 0 {
			current.tokens = append(current.tokens, next)
		}
		if breaks := strings.Count(code[i:end], "\n"); breaks > 0 {
			line, lineStart = line+breaks, end
		}
		i = end
	}
	finish(len(code))
	return statements
}

func startsWithDot(text string) bool {
	return strings.HasPrefix(strings.TrimSpace(text[:min(len(text), 80)]), ".")
}

// endOf returns the offset after the next closer, or that of the end of what it may span.
func endOf(text string, from int, closer string, escapes bool) int {
	for i := from; i < len(text); i++ {
		switch {
		case escapes && text[i] == '\\':
			i++
		case strings.HasPrefix(text[i:], closer):
			return i + len(closer)
		case text[i] == '\n' && len(closer) == 1 && closer != "`":
			return i
		}
	}
	return len(text)
}

// inside returns the tokens between the bracket at the start and its partner.
func inside(tokens []token) []token {
	depth := 0
	for i, t := range tokens {
		switch t.kind {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			if depth--; depth == 0 {
				return tokens[1:i]
			}
		}
	}
	return tokens[min(1, len(tokens)):]
}

// cutAt splits tokens at a sign that is outside all brackets.
func cutAt(tokens []token, sign byte) (parts [][]token) {
	start := 0
	for i := 0; i < len(tokens); i++ {
		switch tokens[i].kind {
		case sign:
			parts, start = append(parts, tokens[start:i]), i+1
		case '(', '[', '{':
			i += len(inside(tokens[i:])) + 1
		}
	}
	return append(parts, tokens[min(start, len(tokens)):])
}

func isBalanced(tokens []token) bool {
	return len(cutAt(append(tokens[:len(tokens):len(tokens)], token{kind: ';'}), ';')) > 1
}

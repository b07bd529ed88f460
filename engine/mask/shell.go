package mask

import (
	"bytes"
	"slices"
	"strings"
)

// role is what a byte of a command line is to the shell that reads it.
type role byte

const (
	data     role = iota
	program       // the first byte of a program's name
	gap           // between two words
	operator      // between two commands
)

// dialect is as much of a shell's syntax as tells its code from its data.
type dialect struct {
	escape            byte
	quotes, operators string
	substitutions     []string
}

var (
	posix      = dialect{'\\', `"'`, "|;&\n()", []string{"$(", "`"}}
	powerShell = dialect{'`', `"'`, "|;&\n()", []string{"$("}}
	cmdExe     = dialect{'^', `"`, "|&\n", nil}

	setsVariable = lazy(`^\w+=`)
	printer      = lazy(`^(?:echo|printf)$`)
	emptyValue   = lazy(`^\w+=$`)
	pipeToShell  = lazy(`^\| *(?:sudo +)?(?:[\w/]*/)?` + shellNames + `(?: +-[a-bd-z]+)* *(?:$|[;&|)\n])`)
)

// excerpt is a text without the quotes that a shell has removed. It knows where each of its bytes stands in the command line.
type excerpt struct {
	text []byte
	at   []int
}

func (e *excerpt) add(c byte, at int) { e.text, e.at = append(e.text, c), append(e.at, at) }

// commandLine knows what in a program's words, joined by spaces, a shell would run.
type commandLine struct {
	text          string
	roles         []role
	substitutions map[int]int // from the start of each to its end
}

func readCommandLine(words []string) *commandLine {
	line := &commandLine{text: " " + strings.Join(words, " "), substitutions: map[int]int{}}
	line.roles = make([]role, len(line.text))
	excerpts, start := make([]excerpt, len(words)), 1
	for i, word := range words {
		for j := range len(word) {
			excerpts[i].add(word[j], start+j)
		}
		start += len(word) + 1
	}
	line.readScriptsOf(excerpts, 0)
	return line
}

func (l *commandLine) readScriptsOf(words []excerpt, depth int) {
	const deepest = 8
	if script, shell, ok := scriptOf(words); ok && depth < deepest {
		l.read(script, 0, shell, 0, depth+1)
	}
}

// read marks the commands of a script from i on. It returns where it met the closer of a substitution, or else the end.
func (l *commandLine) read(script excerpt, i int, shell dialect, closer byte, depth int) int {
	var words []excerpt
	text, hasProgram, groups := script.text, false, 0
	for ; i < len(text) && (closer == 0 || text[i] != closer || closer == ')' && groups > 0); i++ {
		switch c := text[i]; {
		case strings.IndexByte(shell.operators, c) >= 0:
			l.roles[script.at[i]] = operator
			switch c {
			case '(':
				groups++
			case ')':
				groups--
			}
			if len(words) > 1 && printer().Match(words[0].text) && pipeToShell().Match(text[i:]) {
				words = []excerpt{{text: []byte("eval")}, words[len(words)-1]}
			}
			l.readScriptsOf(words, depth)
			words, hasProgram = nil, false
		case strings.IndexByte(wordGaps, c) >= 0:
			l.roles[script.at[i]] = max(l.roles[script.at[i]], gap)
		case c == '#' && shell.substitutions != nil: // a quote in a comment opens nothing
			for i+1 < len(text) && text[i+1] != '\n' {
				i++
			}
		default:
			word, end := l.readWord(script, i, shell, closer, depth)
			followsEmptyValue := len(words) > 0 && emptyValue().Match(words[len(words)-1].text)
			if len(word.text) > 0 && (!hasProgram || followsEmptyValue) && !setsVariable().Match(word.text) {
				l.roles[word.at[0]], hasProgram = max(l.roles[word.at[0]], program), true
			}
			words, i = append(words, word), end-1
		}
	}
	l.readScriptsOf(words, depth)
	return i
}

const wordGaps = " \t\r<>"

func (l *commandLine) readWord(script excerpt, i int, shell dialect, closer byte, depth int) (word excerpt, end int) {
	const deepest = 64
	var quote byte
	text, ends, escapes := script.text, wordGaps+shell.operators, true
	for ; i < len(text); i++ {
		c := text[i]
		opening := slices.IndexFunc(shell.substitutions, func(opener string) bool { return bytes.HasPrefix(text[i:], []byte(opener)) })
		switch {
		case quote == 0 && (closer != 0 && c == closer || strings.IndexByte(ends, c) >= 0):
			return word, i
		case c == shell.escape && escapes && i+1 < len(text):
			if quote != 0 && !strings.ContainsRune("$`\"'\\\n", rune(text[i+1])) {
				word.add(c, script.at[i])
			}
			if i++; text[i] != '\n' {
				word.add(text[i], script.at[i])
			}
		case quote != 0 && c == quote:
			quote, escapes = 0, true
		case quote == 0 && strings.IndexByte(shell.quotes, c) >= 0 && slices.Contains(text[i+1:], c):
			quote, escapes = c, c == '"' || i > 0 && text[i-1] == '$'
		case quote != '\'' && opening >= 0 && depth < deepest:
			word.add('_', script.at[i])
			i = l.readSubstitution(script, i, shell.substitutions[opening], shell, depth+1)
		default:
			word.add(c, script.at[i])
		}
	}
	return word, len(text)
}

// readSubstitution returns where its last byte is.
func (l *commandLine) readSubstitution(script excerpt, start int, opener string, shell dialect, depth int) int {
	closer := strings.ReplaceAll(opener, "$(", ")")[0]
	end := l.read(script, start+len(opener), shell, closer, depth)
	if end < len(script.at) {
		l.roles[script.at[end]] = operator
	}
	end = min(end, len(script.at)-1)
	for _, at := range script.at[start : start+len(opener)] {
		l.roles[at] = operator
	}
	l.substitutions[script.at[start]] = script.at[end] + 1
	return end
}

// commandsIn splits the word that starts at offset into what lies between its operators. It is empty for a word without any.
func (l *commandLine) commandsIn(offset, length int) (spans [][2]int) {
	start := 0
	for i, role := range l.roles[offset : offset+length] {
		if role == operator {
			spans, start = append(spans, [2]int{start, i}), i+1
		}
	}
	if spans == nil {
		return nil
	}
	return append(spans, [2]int{start, length})
}

// withoutCode ends each match with the shell's word, and leaves out the substitutions in it. The offsets are from offset on.
func (l *commandLine) withoutCode(matches []Match, offset int) (kept []Match) {
	for _, match := range matches {
		start, end := offset+match.Start, offset+match.End
		if start < end && l.roles[start] == program && match.Kind == kindConfigured && !looksRandom(l.text[start:end]) {
			continue
		}
		for start < end {
			stop := start
			for stop < end && l.roles[stop] < gap {
				stop++
			}
			if strings.Trim(l.text[start:stop], `\"'`) != "" {
				kept = append(kept, Match{start - offset, stop - offset, match.Kind, match.Doubtful})
			}
			if start = l.substitutions[stop]; start == 0 {
				break
			}
		}
	}
	return kept
}

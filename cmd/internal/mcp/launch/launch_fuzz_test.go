package launch

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzSplitUndoesJoin(f *testing.F) {
	f.Add(`a 'b c' "d \"e\"" f\ g`, `it's C:\x\`, true)
	f.Fuzz(func(t *testing.T, line, word string, escapes bool) {
		words, _ := split(line, escapes)
		words = append(words, word)
		if got, err := split(Join(words), escapes); utf8.ValidString(word) && (err != nil || !slices.Equal(got, words)) {
			t.Fatalf("%q came back as %q, %v", words, got, err)
		}
	})
}

func FuzzBatchQuotingLeavesCmdNoOperator(f *testing.F) {
	for _, seed := range []string{`x" & calc`, "%PATH%", `C:\dir\`, `{"a": "b c"}`, `"a&b"`, `\\"^`, ""} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, arg string) {
		if _, err := batchCommandLine("a.cmd", []string{arg}); err != nil {
			return
		}
		quoted := quoteForBatch(arg)
		// cmd.exe knows no escape for a quote.
		parts := strings.Split(quoted, `"`)
		for i := 0; i < len(parts); i += 2 {
			if len(parts)%2 == 0 || strings.ContainsAny(parts[i], "&|<>^()") {
				t.Fatalf("%s leaves %q outside the quotes", quoted, parts[i])
			}
		}
		if got := asWindowsReads(strings.ReplaceAll(quoted, "%%cd:~,%", "%")); !slices.Equal(got, []string{arg}) {
			t.Fatalf("%q arrives as %q", arg, got)
		}
	})
}

// asWindowsReads splits a command line by the rules of Microsoft's C runtime.
func asWindowsReads(line string) []string {
	words, isQuoted := []string{""}, false
	for line != "" {
		rest, text := strings.TrimLeft(line, `\`), ""
		switch slashes := len(line) - len(rest); {
		case slashes > 0 && strings.HasPrefix(rest, `"`):
			text, line = line[:slashes/2]+rest[:slashes%2], rest[slashes%2:]
		case isQuoted && strings.HasPrefix(line, `""`):
			text, line = `"`, line[2:]
		case line[0] == '"':
			isQuoted, line = !isQuoted, line[1:]
		case !isQuoted && (line[0] == ' ' || line[0] == '\t'):
			words, line = append(words, ""), line[1:]
		default:
			text, line = line[:1], line[1:]
		}
		words[len(words)-1] += text
	}
	return words
}

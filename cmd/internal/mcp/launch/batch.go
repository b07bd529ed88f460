package launch

import (
	"errors"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
)

var (
	needsNoQuotes       = lazyregexp.New(`^[\w#$*+./:?@\\-]*[\w#$*+./:?@-]$`)
	backslashesAndQuote = lazyregexp.New(`(\\*)"`)
	// cmd.exe takes the text inside each pair of quotes as unquoted, so that text must mean nothing to it.
	harmlessQuotes = lazyregexp.New(`^[^"]*("[^"&|<>^()%!]*"[^"]*)*$`)
)

// batchCommandLine returns the arguments with which cmd.exe runs a .cmd or .bat file.
// cmd.exe reads them by its own rules, under which os/exec's quoting would let an argument run a command.
func batchCommandLine(script string, args []string) (string, error) {
	words := []string{quoteForBatch(script)}
	for _, arg := range args {
		if strings.ContainsAny(arg, "\r\n\x00") {
			return "", errors.New("a .cmd file cannot be given an argument with a line break; name the program that it starts")
		}
		words = append(words, quoteForBatch(arg))
	}
	return `/d /e:on /v:off /s /c "` + strings.Join(words, " ") + `"`, nil
}

func quoteForBatch(arg string) string {
	if needsNoQuotes().MatchString(arg) {
		return arg
	}
	// A doubled quote keeps cmd.exe inside the quotes. Node and Python read it as one, but a Go program
	// also ends the quoting there, so the backslash that all understand is used wherever it is safe.
	quote := `""`
	if harmlessQuotes().MatchString(arg) {
		quote = `\"`
	}
	arg = backslashesAndQuote().ReplaceAllString(arg, `$1$1`+quote)
	arg += arg[len(strings.TrimRight(arg, `\`)):]
	// An empty slice of %cd% after each percent sign keeps %NAME% from expanding.
	return `"` + strings.ReplaceAll(arg, "%", "%%cd:~,%") + `"`
}

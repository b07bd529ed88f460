package configfile

import (
	"bytes"
	"fmt"
	"regexp"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
)

// unseenCauses are faults of TOML and YAML that an editor does not show. Most come with text that is pasted from a page.
var unseenCauses = []struct {
	pattern    func() *regexp.Regexp
	cause      string
	isOnlyYAML bool
}{
	{lazyregexp.New(`\r[^\n]`), "ends in a carriage return alone; save the file with LF or CRLF line ends", false},
	{lazyregexp.New(`[\x{A0}\x{202F}\x{3000}]`), "holds a no-break or wide space; type a plain one in its place", false},
	{lazyregexp.New(`[\x{200B}\x{2060}\x{FEFF}]`), "holds a character of zero width; type that line anew", false},
	{lazyregexp.New(`^ *\t\s*\S`), "is indented with a tab; use spaces", true},
}

// HintAtUnseen adds to a syntax error of TOML what may have caused it, if that cannot be seen.
func HintAtUnseen(fault *textfile.Error, text []byte) *textfile.Error {
	return hintAtUnseen(fault, text, false)
}

func hintAtUnseen(fault *textfile.Error, text []byte, isYAML bool) *textfile.Error {
	number := 0
	for line := range bytes.Lines(text) {
		number++
		// The parser of YAML often names a line beside the faulty one, and for the first line none.
		if number != fault.Line && (!isYAML || number < fault.Line-1 || number > fault.Line+1) {
			continue
		}
		for _, unseen := range unseenCauses {
			if (isYAML || !unseen.isOnlyYAML) && unseen.pattern().Match(line) {
				fault.Err = fmt.Errorf("%w. The cause may be that line %d %s", fault.Err, number, unseen.cause)
				return fault
			}
		}
	}
	return fault
}

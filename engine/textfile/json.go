package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tailscale/hujson"
)

// maxNesting keeps the recursive parser from overflowing the stack, which cannot be recovered from.
const maxNesting = 10_000

const maxLenientCommas = 1_000_000

// ErrEmpty is the cause when a JSON file holds only white space and comments.
var ErrEmpty = errors.New("the file is empty; it should hold JSON")

// ReadJSON returns a JSON file as standard JSON. Comments and trailing commas become spaces,
// so lines and offsets still match the file. Its error is an [*Error].
func ReadJSON(path string) ([]byte, error) {
	text, err := Read(path)
	if err != nil {
		return nil, err
	}
	return StandardJSON(path, text)
}

// StandardJSON is like [ReadJSON] for a file's text, which it may overwrite.
func StandardJSON(path string, text []byte) ([]byte, error) {
	// The parser wants a last line comment to end in a line break.
	text = append(text, '\n')
	switch nesting, empty := survey(text); {
	case empty:
		return nil, &Error{Path: path, Err: ErrEmpty}
	case nesting > maxNesting:
		return nil, &Error{Path: path, Err: fmt.Errorf("JSON is nested deeper than the limit of %d levels; flatten it", maxNesting)}
	}
	// The lenient parser takes about 200 bytes for each value.
	if jsontext.Value(text).IsValid(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)) {
		return text, nil
	} else if bytes.Count(text, []byte(",")) > maxLenientCommas {
		fault := fmt.Errorf("it is not standard JSON, and passes the limit of %d commas for such a file; "+
			"remove its comments, trailing commas and errors", maxLenientCommas)
		return nil, &Error{Path: path, Err: fault}
	}
	standard, err := hujson.Standardize(text)
	if err != nil {
		return nil, syntaxError(path, err)
	}
	return standard, nil
}

// survey measures the deepest nesting outside strings and comments.
func survey(text []byte) (deepest int, empty bool) {
	depth, empty := 0, true
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case ' ', '\t', '\r', '\n':
			continue
		case '/':
			if length := commentLength(text[i:]); length > 0 {
				i += length - 1
				continue
			}
			return deepest, false // the parser stops here too
		case '"':
			for i++; i < len(text) && text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		case '[', '{':
			depth++
			deepest = max(deepest, depth)
		case ']', '}':
			depth--
		}
		empty = false
	}
	return deepest, empty
}

func commentLength(text []byte) int {
	for _, marks := range [][2]string{{"//", "\n"}, {"/*", "*/"}} {
		if rest, ok := bytes.CutPrefix(text, []byte(marks[0])); ok {
			if end := bytes.Index(rest, []byte(marks[1])); end >= 0 {
				return len(marks[0]) + end + len(marks[1])
			}
		}
	}
	return 0
}

func syntaxError(path string, err error) error {
	result := &Error{Path: path}
	_, _ = fmt.Sscanf(err.Error(), "hujson: line %d, column %d", &result.Line, &result.Column)
	cause := errors.Unwrap(err).Error()
	// The parser quotes a bad literal, which may be a secret.
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		cause = "the file ends early; close the open bracket, string or comment"
	case strings.HasPrefix(cause, `invalid literal: "`):
		cause = `this string holds a line break, a tab or a lone backslash; write them as \n, \t and \\`
	case strings.HasPrefix(cause, "invalid literal"):
		cause = "this is not a JSON value; put text in straight double quotes"
	default:
		cause += "; check the commas, brackets and straight double quotes here"
	}
	result.Err = errors.New("invalid JSON: " + cause)
	return result
}

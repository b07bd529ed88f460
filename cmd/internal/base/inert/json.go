package inert

import (
	"bytes"
	"fmt"
	"io"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
)

// number is a decoder's type for one that keeps its spelling.
type number interface {
	Float64() (float64, error)
	String() string
}

// The documents are contracts, so omitempty, nil lists and the order of keys stay as encoding/json has them.
var documents = json.JoinOptions(jsonv1.DefaultOptionsV1(), jsontext.EscapeForHTML(false), jsontext.WithIndent("  "),
	json.WithMarshalers(json.MarshalFunc(func(n number) ([]byte, error) { return []byte(n.String()), nil })))

// JSON returns an indented document that decodes to the exact text, and is safe to print.
func JSON(value any) ([]byte, error) {
	text, err := json.Marshal(value, documents)
	if err != nil {
		return nil, err
	}
	if bytes.Contains(text, []byte("##")) {
		text = runnerCommand().ReplaceAll(text, []byte(`\u0023$1`))
	}
	var safe []byte
	for {
		i := bytes.IndexFunc(text, func(r rune) bool { return r >= utf8.RuneSelf-1 && IsUnsafe(r) })
		if i < 0 && safe == nil {
			return append(text, '\n'), nil
		} else if i < 0 {
			return append(append(safe, text...), '\n'), nil
		}
		r, size := utf8.DecodeRune(text[i:])
		safe, text = append(safe, text[:i]...), text[i+size:]
		for _, unit := range utf16.AppendRune(nil, r) {
			safe = fmt.Appendf(safe, `\u%04x`, unit)
		}
	}
}

// WriteJSON writes what [JSON] returns.
func WriteJSON(out io.Writer, value any) error {
	document, err := JSON(value)
	if err == nil {
		_, err = out.Write(document)
	}
	return err
}

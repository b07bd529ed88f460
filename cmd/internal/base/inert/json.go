package inert

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"unicode/utf16"
	"unicode/utf8"
)

// WriteJSON writes an indented document that decodes to the exact text, and is safe to print.
func WriteJSON(out io.Writer, value any) error {
	safe := &escaper{out: bufio.NewWriter(out)}
	encoder := json.NewEncoder(safe)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return err
	}
	return safe.out.Flush()
}

// JSON returns what [WriteJSON] writes.
func JSON(value any) ([]byte, error) {
	var document bytes.Buffer
	err := WriteJSON(&document, value)
	return document.Bytes(), err
}

// escaper is given the whole document in one write. A failed write shows when its buffer is flushed.
type escaper struct{ out *bufio.Writer }

func (e *escaper) Write(data []byte) (int, error) {
	text := data
	if bytes.Contains(text, []byte("##")) {
		text = runnerCommand().ReplaceAll(text, []byte(`\u0023$1`))
	}
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		if r < utf8.RuneSelf-1 || !IsUnsafe(r) {
			_, _ = e.out.Write(text[:size])
		} else {
			for _, unit := range utf16.AppendRune(nil, r) {
				fmt.Fprintf(e.out, `\u%04x`, unit)
			}
		}
		text = text[size:]
	}
	return len(data), nil
}

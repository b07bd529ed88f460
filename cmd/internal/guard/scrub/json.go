package scrub

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/engine/mask"
)

// finder finds secrets as byte offsets, so that nothing has to be encoded again.
type finder struct {
	masker *mask.Masker
	depth  int // of JSON within strings of JSON
}

// document is one pass over a JSON value.
type document struct {
	finder
	data    []byte
	decoder *jsontext.Decoder
	matches []edit
	inKey   bool // the last string was a line of a private key
}

// inJSON reads the value at the start of data. It returns how far it came, and whether that is the value's end.
func (f finder) inJSON(data []byte) (matches []edit, end int, ok bool) {
	d := document{finder: f, data: data, decoder: jsontext.NewDecoder(bytes.NewBuffer(data), jsonio.Lenient)}
	err := d.value("")
	return d.matches, int(d.decoder.InputOffset()), err == nil
}

func (d *document) value(name string) error {
	kind := d.decoder.PeekKind()
	if kind == '"' {
		value, err := d.literal()
		d.search(name, value)
		return err
	}
	_, err := d.decoder.ReadToken()
	switch {
	case err != nil || kind != '{' && kind != '[':
		return err
	case kind == '{':
		err = d.members()
	default:
		for err == nil && d.decoder.PeekKind() != ']' {
			err = d.value(name)
		}
	}
	if err == nil {
		_, err = d.decoder.ReadToken()
	}
	return err
}

func (d *document) members() error {
	// What these two hold depends on members that may follow them.
	var payloads, values []literal
	label, isBinary := "", false
	for d.decoder.PeekKind() != '}' {
		key, err := d.literal()
		if err != nil {
			return err
		}
		d.search("", key)
		if d.decoder.PeekKind() != '"' {
			if err := d.value(key.text); err != nil {
				return err
			}
			continue
		}
		value, err := d.literal()
		if err != nil {
			return err
		}
		switch key.text {
		case "data", "blob":
			payloads = append(payloads, value)
			continue
		case "value", "Value", "ParameterValue":
			values = append(values, value)
			continue
		case "name", "Name", "key", "Key", "ParameterKey", "OptionName":
			label = value.text
		case "type":
			isBinary = isBinary || value.text == "image" || value.text == "audio"
		case "uri", "mimeType":
			isBinary = true
		}
		d.search(key.text, value)
	}
	for _, payload := range payloads {
		if !isBinary || !isBase64(payload.text) {
			d.search("", payload)
		} else {
			d.matches = append(d.matches, payload.place(d.inBase64(payload.text, true))...)
		}
	}
	for _, value := range values {
		d.search(label, value)
	}
	return nil
}

func (d *document) literal() (literal, error) {
	quoted, err := d.decoder.ReadValue()
	if err != nil {
		return literal{}, err
	}
	end := int(d.decoder.InputOffset())
	start := end - len(quoted) + 1
	raw := d.data[start : end-1] // quoted is only valid until the next read
	if bytes.IndexByte(raw, '\\') < 0 && utf8.Valid(raw) {
		return literal{raw, start, string(raw)}, nil
	}
	text, _ := jsontext.AppendUnquote(nil, quoted) // an error only says that U+FFFD was put in
	return literal{raw, start, string(text)}, nil
}

func (d *document) search(name string, value literal) {
	matches := d.inText(value.text)
	if line := strings.TrimSpace(value.text); d.inKey && isBase64(line) {
		matches = append(matches, edit{Match: mask.Match{End: len(line), Kind: "private_key"}})
	} else {
		d.inKey = strings.HasPrefix(line, "-----BEGIN ") && strings.HasSuffix(line, "PRIVATE KEY-----") && !strings.Contains(line, "END") &&
			isInList(d.decoder)
	}
	if matches = append(matches, edits(mask.FindNamed(name, value.text))...); len(matches) > 0 {
		matches = slices.DeleteFunc(matches, func(match edit) bool { return match.IsCursor(name) })
		d.matches = append(d.matches, value.place(merge(matches))...)
	}
}

func isInList(decoder *jsontext.Decoder) bool {
	kind, _ := decoder.StackIndex(decoder.StackDepth())
	return kind == '['
}

// Package configedit changes a few members of a JSON, TOML or YAML file, and keeps every other byte.
//
// A comment is removed only if it lies inside a value that is removed.
package configedit

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/inert"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
)

var (
	errNotFound = errors.New("a key of the entry is inherited or written in a form that cannot be edited; spell it out in the entry")
	errMeaning  = errors.New("more than this value would change, as happens where a YAML anchor shares it; make the change by hand")
)

// format reads and splices one kind of file. Every method but meaning expects a valid text, and a path that exists in it.
type format interface {
	// meaning decodes the text with an independent parser, so that the result of a splice can be checked.
	meaning(text string) (any, error)
	// scalars lists the scalars for which wanted is true. It may list others too.
	scalars(text string, wanted func(span) bool) []scalar
	set(text string, at path, value jsontext.Value) (string, error)
	rename(text string, at path, key string) (string, error)
	remove(text string, at path) (string, error)
	// insert adds a member after the one with the key after, or at the end if that is "".
	insert(text string, object path, after string, added member) (string, error)
	extend(text string, list path, atStart bool, values []jsontext.Value) (string, error)
}

// formatOf picks the format by the file's name, unless the text is JSON. Editing JSON as YAML would add words without quotes.
func formatOf(file string, text []byte) format {
	if value := jsontext.Value(text); value.Kind() == '{' && jsonio.IsValid(text) && bytes.ContainsRune(text, '"') {
		return jsonFormat{}
	}
	switch strings.ToLower(filepath.Ext(file)) {
	case ".toml":
		return tomlFormat{}
	case ".yaml", ".yml":
		return yamlFormat{}
	}
	return jsonFormat{}
}

// ApplyToBytes is like [Apply] for a file as it is on disk, and keeps its encoding. Its error is a [*textfile.Error].
func ApplyToBytes(file string, raw []byte, edits []discover.Edit) ([]byte, error) {
	text, err := textfile.Decode(raw)
	if err == nil && !bytes.Equal(encodeLike(raw, text), raw) {
		err = errors.New("it holds a broken UTF-16 character; save the file as UTF-8")
	}
	if err == nil {
		text, err = Apply(file, text, edits)
	}
	switch {
	case err != nil:
		return nil, &textfile.Error{Path: file, Err: err}
	case len(text) == 0:
		return raw, nil
	}
	return encodeLike(raw, text), nil
}

func encodeLike(raw, text []byte) []byte {
	encoding := unicode.UTF8
	switch {
	case bytes.HasPrefix(raw, []byte("\xef\xbb\xbf")):
		encoding = unicode.UTF8BOM
	case bytes.HasPrefix(raw, []byte("\xff\xfe")):
		encoding = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(raw, []byte("\xfe\xff")):
		encoding = unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	encoded, _ := encoding.NewEncoder().Bytes(text) // all of them can spell any text
	return encoded
}

// Apply returns the UTF-8 text with the edits made in turn. Unless it is JSON, the file's extension tells its format.
// Each result is parsed again, and must mean what the text meant with just that change.
func Apply(file string, text []byte, edits []discover.Edit) ([]byte, error) {
	if cr, lf := []byte("\r"), []byte("\n"); formatOf(file, text) == (yamlFormat{}) && endsLinesInCR(text) {
		edited, err := Apply(file, bytes.ReplaceAll(text, cr, lf), edits)
		return bytes.ReplaceAll(edited, lf, cr), err
	}
	d := document{format: formatOf(file, text), text: string(text)}
	// A file with mixed line endings keeps each of them as it is.
	d.isCRLF = lineBreak(d.text) == "\r\n" && strings.Count(d.text, "\r\n") == strings.Count(d.text, "\n")
	root, err := d.format.meaning(d.text)
	if err != nil {
		return nil, err
	}
	for _, edit := range edits {
		if root, err = d.applyAndVerify(root, edit); err != nil {
			return nil, fmt.Errorf("%s cannot be changed: %w", inert.Line(strings.Join(edit.Path, ".")), err)
		}
	}
	return []byte(d.text), nil
}

func endsLinesInCR(text []byte) bool {
	return bytes.ContainsRune(text, '\r') && !bytes.ContainsRune(text, '\n')
}

func (d *document) applyAndVerify(root any, edit discover.Edit) (any, error) {
	before := d.text
	want := d.apply(root, nil, edit.Path, edit)
	if d.err != nil {
		return nil, d.err
	}
	got := root
	if d.text != before {
		got, d.err = d.format.meaning(d.text)
	}
	if d.err != nil || !equal(got, want) {
		return nil, errMeaning
	}
	return got, nil
}

package pysource

import (
	"errors"
	"strings"

	"golang.org/x/text/encoding/ianaindex"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
)

var (
	// cookie is the declaration of PEP 263, in one of the first two lines.
	cookie     = lazyregexp.New(`\A(?:[ \t\f]*(?:#[^\r\n]*)?(?:\r\n?|\n))??[ \t\f]*#[^\r\n]*?coding[:=][ \t]*([-\w.]+)`)
	withinUTF8 = lazyregexp.New(`^(?:utf-?8(?:-.*)?|(?:us-)?ascii)$`)
	// ianaNames respells Python's names for encodings.
	ianaNames = strings.NewReplacer("latin-", "latin", "iso8859", "iso-8859", "cp125", "windows-125", "shift-jis", "shift_jis")
)

// Decode returns a Python file as UTF-8, by the encoding that it declares.
func Decode(data []byte) (string, error) {
	if declared := cookie().FindSubmatch(data); declared != nil {
		if name := strings.ReplaceAll(strings.ToLower(string(declared[1])), "_", "-"); !withinUTF8().MatchString(name) {
			// Even plain ASCII is refused, since under UTF-7 a comment can hold code.
			encoding, err := ianaindex.IANA.Encoding(ianaNames.Replace(name))
			if err != nil || encoding == nil {
				return "", errors.New("its coding line names an encoding that is not supported; save the file as UTF-8, without that line")
			}
			data, _ = encoding.NewDecoder().Bytes(data) // a bad byte becomes U+FFFD
		}
	}
	text, err := textfile.Decode(data)
	return string(text), err
}

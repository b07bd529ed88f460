package wire

import (
	"strings"
	"testing"
)

func FuzzAHeaderCarriesAnyTextAndNoLineBreak(f *testing.F) {
	for _, value := range []string{"add_note", " a", "a\r\nB: c", "é", base64Start + "YQ==" + base64End} {
		f.Add(value)
	}
	f.Fuzz(func(t *testing.T, value string) {
		header := encodeHeader(value)
		decoded, isRead := DecodeHeader(strings.TrimSpace(header))
		if !isRead || decoded != value || strings.ContainsAny(header, "\r\n\x00") {
			t.Fatalf("%q reads back as %q", header, decoded)
		}
	})
}

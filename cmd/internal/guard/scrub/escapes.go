package scrub

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/mcp-checkup/mcp-checkup/engine/mask"
)

// decode keeps invalid UTF-8, which a library would replace. So only escapes move offsets.
func decode(raw []byte) string {
	var text strings.Builder
	text.Grow(len(raw))
	for {
		plain := bytes.IndexByte(raw, '\\')
		if plain < 0 {
			text.Write(raw)
			return text.String()
		}
		r, size := unescape(raw[plain:])
		text.Write(raw[:plain])
		text.WriteRune(r)
		raw = raw[plain+size:]
	}
}

// unescape reads the valid escape at the start of raw.
func unescape(raw []byte) (r rune, size int) {
	if raw[1] != 'u' {
		return rune("\"\\/\b\f\n\r\t"[strings.IndexByte(`"\/bfnrt`, raw[1])]), 2
	}
	unit := func(digits []byte) rune {
		code, _ := strconv.ParseUint(string(digits), 16, 16)
		return rune(code)
	}
	if r = unit(raw[2:6]); !utf16.IsSurrogate(r) {
		return r, 6
	}
	if bytes.HasPrefix(raw[6:], []byte(`\u`)) {
		if r = utf16.DecodeRune(r, unit(raw[8:12])); r != utf8.RuneError {
			return r, 12
		}
	}
	return utf8.RuneError, 6
}

// toRawOffsets turns offsets in the decoded text into offsets in raw.
func toRawOffsets(raw []byte, matches []mask.Match) {
	var offsets []*int
	for i := range matches {
		offsets = append(offsets, &matches[i].Start, &matches[i].End)
	}
	slices.SortFunc(offsets, func(a, b *int) int { return *a - *b })
	inRaw, inText := 0, 0
	for _, offset := range offsets {
		for inText < *offset {
			if raw[inRaw] == '\\' {
				r, size := unescape(raw[inRaw:])
				inRaw, inText = inRaw+size, inText+utf8.RuneLen(r)
			} else {
				inRaw, inText = inRaw+1, inText+1
			}
		}
		*offset = inRaw
	}
}

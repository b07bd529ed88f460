package journal

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"net/url"
	"strings"
	"unicode/utf16"

	"github.com/go-json-experiment/json/jsontext"
)

// spellings are the ways in which a config writes a value. Their names are stored.
var spellings = map[string]func(string) string{
	"bare":          func(value string) string { return value },
	"json":          escaped, // also a basic string of TOML, and a double-quoted one of YAML
	"json-ascii":    escapedToo("", `\u%04x`, true),
	"json-dotnet":   escapedToo("<>&'+`", `\u%04X`, true),
	"json-html":     escapedToo("<>&", `\u%04x`, false),
	"json-slash":    func(value string) string { return strings.ReplaceAll(escaped(value), "/", `\/`) },
	"single-quoted": func(value string) string { return strings.ReplaceAll(value, "'", "''") },
	"url":           url.QueryEscape,
}

func escaped(value string) string {
	quoted, _ := jsontext.AppendQuote(nil, value) // the only error is invalid UTF-8, which it has replaced
	return string(quoted[1 : len(quoted)-1])
}

func escapedToo(marks, format string, isASCII bool) func(string) string {
	return func(value string) string {
		var spelled strings.Builder
		for _, r := range escaped(value) {
			if !strings.ContainsRune(marks, r) && (r < 0x80 || !isASCII) {
				spelled.WriteRune(r)
				continue
			}
			for _, unit := range utf16.AppendRune(nil, r) {
				fmt.Fprintf(&spelled, format, unit)
			}
		}
		return spelled.String()
	}
}

// encoding is "" for all that is not UTF-16. A byte order mark counts as text.
type encoding string

var byteOrders = map[encoding]binary.ByteOrder{"utf-16le": binary.LittleEndian, "utf-16be": binary.BigEndian}

func encodingOf(raw []byte) encoding {
	switch {
	case len(raw) < 2:
	case bytes.HasPrefix(raw, []byte{0xff, 0xfe}), raw[0] != 0 && raw[1] == 0:
		return "utf-16le"
	case bytes.HasPrefix(raw, []byte{0xfe, 0xff}), raw[0] == 0 && raw[1] != 0:
		return "utf-16be"
	}
	return ""
}

func (e encoding) decode(raw []byte) []byte {
	order := byteOrders[e]
	if order == nil {
		return raw
	}
	units := make([]uint16, len(raw)/2)
	for i := range units {
		units[i] = order.Uint16(raw[2*i:])
	}
	return []byte(string(utf16.Decode(units)))
}

func (e encoding) encode(text []byte) []byte {
	order := byteOrders[e]
	if order == nil {
		return text
	}
	units := utf16.Encode(bytes.Runes(text))
	raw := make([]byte, 2*len(units))
	for i, unit := range units {
		order.PutUint16(raw[2*i:], unit)
	}
	return raw
}

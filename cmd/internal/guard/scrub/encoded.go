package scrub

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

const (
	base64Letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
	shortestRun   = 24 // of base64 amid text; a shorter one holds no known shape of key
	shortestLine  = 60 // at which encoders break base64
)

var isBase64Letter = func() (table [256]bool) {
	for _, c := range []byte(base64Letters) {
		table[c] = true
	}
	return table
}()

// inRuns searches the base64 amid a text.
func (f finder) inRuns(text string) (found []edit) {
	for start := 0; start+shortestRun <= len(text); {
		// Reading backwards passes over most of an ordinary text.
		gap := start + shortestRun - 1
		for gap >= start && isBase64Letter[text[gap]] {
			gap--
		}
		if gap >= start {
			start = gap + 1
			continue
		}
		end := start + runLength(text[start:])
		found = append(found, shifted(f.inBase64(text[start:end], false), start)...)
		start = end
	}
	return found
}

// runLength goes on over the break after a full line.
func runLength(text string) (end int) {
	for line, width := 0, 0; ; {
		next := line
		for next < len(text) && isBase64Letter[text[next]] {
			next++
		}
		rest := strings.TrimLeft(text[next:], "=")
		endsLine := rest == "" || rest[0] == '\r' || rest[0] == '\n'
		if line > 0 && (next == line || !endsLine) {
			return end
		}
		if end = len(text) - len(rest); line == 0 {
			width = next
		}
		if end > next || !endsLine || next-line != width || width < shortestLine || width%4 != 0 {
			return end
		}
		line = len(text) - len(strings.TrimPrefix(strings.TrimPrefix(rest, "\r"), "\n"))
	}
}

// inBase64 encodes a text again without its secrets. The new text is UTF-8, so that the placeholder is known if it comes back.
// What may be no file but a server's opaque state loses only what is surely a secret.
func (f finder) inBase64(encoded string, isFile bool) []edit {
	const sniffed = 48
	var head [sniffed]byte
	size, _ := base64.RawStdEncoding.Decode(head[:], []byte(strings.TrimRight(encoded[:min(len(encoded), sniffed)], "=\r\n")))
	order := wideOrder(head[:size])
	if f.depth >= deepestText || order == nil && !isText(head[:size]) {
		return nil
	}
	encoded = strings.TrimRight(encoded, "\r\n")
	letters := strings.TrimRight(encoded, "=\r\n")
	data, err := base64.RawStdEncoding.DecodeString(letters)
	if err != nil && len(data) < (len(letters)-strings.Count(letters, "\n")-strings.Count(letters, "\r"))/4*3 { // more than a cut end
		return nil
	}
	if order != nil {
		data = fromUTF16(data, order)
	}
	found := finder{f.masker, f.depth + 1}.inText(string(data))
	if !isFile && bytes.IndexByte(data, '\n') < 0 {
		found = slices.DeleteFunc(found, func(e edit) bool { return e.Doubtful })
	}
	if len(found) == 0 {
		return nil
	}
	scrubbed, kinds := apply(data, found)
	whole := edit{Match: merge(found)[0].Match, recoded: base64.StdEncoding.EncodeToString(scrubbed), kinds: kinds}
	whole.Start, whole.End = 0, len(encoded)
	return []edit{whole}
}

// isText judges the first bytes of a file. A few may be of an older encoding, or half a character.
func isText(head []byte) bool {
	const spare = 3
	invalid := 0
	for _, r := range string(head) {
		if r < ' ' && !strings.ContainsRune("\t\n\f\r\x1b", r) {
			return false
		}
		if r == utf8.RuneError {
			invalid++
		}
	}
	return len(head) > 0 && invalid <= spare
}

// wideOrder returns nil unless these are the first bytes of UTF-16.
func wideOrder(head []byte) binary.ByteOrder {
	const tested = 8
	if len(head) < tested {
		return nil
	}
	for _, order := range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
		isLatin := true
		for i := 0; i < tested && isLatin; i += 2 {
			unit := order.Uint16(head[i:])
			isLatin = '\t' <= unit && unit <= 0xFF
		}
		if isLatin || order.Uint16(head) == '\ufeff' {
			return order
		}
	}
	return nil
}

func fromUTF16(data []byte, order binary.ByteOrder) []byte {
	units := make([]uint16, len(data)/2)
	for i := range units {
		units[i] = order.Uint16(data[2*i:])
	}
	return []byte(strings.TrimPrefix(string(utf16.Decode(units)), "\ufeff"))
}

// inWide searches UTF-16 that was read as UTF-8, and so has a NUL beside each letter. A lone NUL parts two texts, and stays.
func (f finder) inWide(text string) []edit {
	if strings.IndexByte(text, 0) < 0 || f.depth >= deepestText {
		return nil
	}
	start := len(text) - len(strings.TrimLeft(text, "\ufffd")) // what became of the byte order mark
	isPadding := func(i int) bool {
		return text[i] == 0 && (i >= 2 && text[i-2] == 0 || i+2 < len(text) && text[i+2] == 0)
	}
	narrow := make([]byte, 0, len(text))
	for i := start; i < len(text); i++ {
		if !isPadding(i) {
			narrow = append(narrow, text[i])
		}
	}
	if len(narrow) == len(text)-start {
		return nil
	}
	found := merge(finder{f.masker, f.depth + 1}.inText(string(narrow)))
	at, kept := start, 0
	after := func(count int) int { // that many bytes of narrow
		for ; kept < count; at++ {
			if !isPadding(at) {
				kept++
			}
		}
		return at
	}
	for i := range found {
		found[i].Start = after(found[i].Start+1) - 1
		found[i].End = after(found[i].End)
	}
	return found
}

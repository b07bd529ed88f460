package scrub

import (
	"strings"
	"unicode/utf8"
)

const deepestText = 8

// inText reads JSON within the text as JSON, so that no secret's end takes a quote or half an escape with it.
func (f finder) inText(text string) []edit {
	matches := f.inWide(text)
	var data []byte
	done := 0
	for i := 0; i < len(text) && f.depth < deepestText; i = nextOpening(text, i+1) {
		if !startsJSON(text, i) {
			continue
		}
		if data == nil {
			data = []byte(text)
		}
		inner, length, ok := finder{f.masker, f.depth + 1}.inJSON(data[i:])
		matches = append(matches, shifted(inner, i)...)
		// A list amid text is more often an index, as in env["HOME"], and a bare string a quotation.
		if ok && (text[i] == '{' || length == len(text) || text[i] == '[' && (i == 0 || text[i-1] == '\n' || len(inner) > 0)) {
			matches = append(matches, shifted(f.inPlain(text[done:i]), done)...)
			done = i + length
		}
		i += max(length-1, 0)
	}
	return append(matches, shifted(f.inPlain(text[done:]), done)...)
}

func (f finder) inPlain(text string) []edit {
	return append(edits(f.masker.FindInResult(text)), f.inRuns(text)...)
}

// nextOpening finds a bracket with a quote after it. Quotes are rare, and a search for one byte is fast.
func nextOpening(text string, from int) int {
	for {
		quote := strings.IndexByte(text[from:], '"')
		if quote < 0 {
			return len(text)
		}
		if head := strings.TrimRight(text[from:from+quote], " \t\r\n"); strings.HasSuffix(head, "{") || strings.HasSuffix(head, "[") {
			return from + len(head) - 1
		}
		from += quote + 1
	}
}

func startsJSON(text string, i int) bool {
	if text[i] != '{' && text[i] != '[' {
		return i == 0 && text[0] == '"' && text[len(text)-1] == '"'
	}
	rest := strings.TrimLeft(text[i+1:], " \t\r\n")
	return rest != "" && rest[0] == '"'
}

// literal is a string of JSON: as it is written, without its quotes, and decoded.
type literal struct {
	raw    []byte
	offset int
	text   string
}

// place turns offsets in the text into offsets in the document. The matches must be in order and without overlap.
func (l literal) place(matches []edit) []edit {
	inRaw, inText := 0, 0
	for i := range matches {
		for _, offset := range []*int{&matches[i].Start, &matches[i].End} {
			for inText < *offset {
				r, size := utf8.DecodeRuneInString(l.text[inText:])
				inRaw, inText = inRaw+writtenSize(l.raw[inRaw:], r), inText+size
			}
			*offset = l.offset + inRaw
		}
	}
	return matches
}

// writtenSize returns how many bytes at the start of raw spell r.
func writtenSize(raw []byte, r rune) int {
	switch _, size := utf8.DecodeRune(raw); {
	case raw[0] != '\\':
		return size
	case raw[1] != 'u':
		return len(`\n`)
	case r > 0xFFFF:
		return len(`\ud83d\ude00`)
	}
	return len(`\u00e9`)
}

func isBase64(text string) bool {
	return text != "" && strings.Trim(text, base64Letters+"=\r\n") == ""
}

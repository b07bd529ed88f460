package configedit

import "strings"

const blanks, whiteSpace = " \t", " \t\r\n"

type span struct{ start, end int }

func splice(text string, start, end int, insert string) string {
	return text[:start] + insert + text[end:]
}

// lineBreak returns the first line break of the text, LF or CRLF.
func lineBreak(text string) string {
	if i := strings.IndexByte(text, '\n'); i > 0 && text[i-1] == '\r' {
		return "\r\n"
	}
	return "\n"
}

func lineStart(text string, at int) int { return strings.LastIndexByte(text[:at], '\n') + 1 }

// lineEnd returns where the line's break starts.
func lineEnd(text string, at int) int {
	line, _, _ := strings.Cut(text[at:], "\n")
	return at + len(strings.TrimSuffix(line, "\r"))
}

func skip(text string, at int, these string) int {
	return len(text) - len(strings.TrimLeft(text[at:], these))
}

func skipBack(text string, at int, these string) int { return len(strings.TrimRight(text[:at], these)) }

func startsLine(text string, at int) bool {
	at = skipBack(text, at, blanks)
	return at == 0 || text[at-1] == '\n'
}

func endsLine(text string, at int) bool {
	at = skip(text, at, blanks)
	return at == len(text) || text[at] == '\r' || text[at] == '\n'
}

func indentAt(text string, at int) string {
	start := lineStart(text, at)
	return text[start:skip(text, start, blanks)]
}

// addLines inserts LF-separated lines after the line that holds an offset. A text without a final line break gets none.
func addLines(text string, at int, lines string) string {
	return addBefore(text, lineEnd(text, at), "\n"+lines)
}

func addBefore(text string, at int, lines string) string {
	return splice(text, at, at, strings.ReplaceAll(lines, "\n", lineBreak(text)))
}

// addLastLines is like addLines for the end of a text, which may be empty.
func addLastLines(text, lines string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text + strings.ReplaceAll(lines+"\n", "\n", lineBreak(text))
	}
	return addLines(text, len(text), lines)
}

// cut takes out a part, and its line if nothing else stands there.
func cut(text string, part span) string {
	switch starts, ends := startsLine(text, part.start), endsLine(text, part.end); {
	case starts && ends:
		start, end := lineStart(text, part.start), lineEnd(text, part.end)
		if next := strings.IndexByte(text[end:], '\n'); next >= 0 {
			return splice(text, start, end+next+1, "")
		}
		return strings.TrimSuffix(strings.TrimSuffix(text[:start], "\n"), "\r")
	case starts:
		part.end = skip(text, part.end, blanks)
	default:
		part.start = skipBack(text, part.start, blanks)
	}
	return splice(text, part.start, part.end, "")
}

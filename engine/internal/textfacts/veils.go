package textfacts

import (
	"strings"

	"github.com/mcp-checkup/mcp-checkup/engine/internal/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// veiled is text that a model reads, and a rendered page leaves out.
type veiled struct {
	text, by string
	line     int // from 0
}

var (
	linkTitle      = lazyregexp.New(`^\]\([^\s()]*\s+(?:"([^"]*)"|'([^']*)')\s*\)`)
	linkDefinition = lazyregexp.New(`^\[[^\]]+\]:\s*\S+\s+["'(](.*)["')]\s*$`)
	leadsNowhere   = lazyregexp.New(`^\[[^\]]+\]:\s*(?:#\S*|<>)\s`) // Markdown's way to write a comment
	imageText      = lazyregexp.New(`^!\[([^\]]*)`)
	hidingTag      = lazyregexp.New(`(?i)^<([a-z][a-z0-9]*)\s(?:[^<>]*[\s"';])?` +
		`(?:hidden[\s>=]|display\s*:\s*none|visibility\s*:\s*hidden|` +
		`(?:opacity|font-size|height|width)\s*:\s*(?:0|0?\.0\d*|0?\.\d+p[xt]|1p[xt])[a-z%]*\s*[;"']|` +
		`color\s*[:=]\s*"?(?:white|transparent|#fff(?:fff)?)\b|left\s*:\s*-\d{3})`)
)

// A tag or a link is sought no further than this, so that a text of nothing but their starts is quick.
const longestMarkup = 2000

// unveil splits Markdown into what a page shows, with every line at its number, and what it hides.
func unveil(text string) (string, []veiled) {
	var shown strings.Builder
	var hidden []veiled
	var code fence
	copied, number, inSpan := 0, 0, false
	for i := 0; i < len(text); i++ {
		if i == 0 || text[i-1] == '\n' {
			line, _, _ := strings.Cut(text[i:], "\n")
			if inSpan = false; code.passes(strings.TrimSpace(line)) || code != "" {
				i += len(line)
				continue
			}
		}
		if text[i] == '`' {
			inSpan = !inSpan
		}
		if inSpan || text[i] != '<' && text[i] != ']' && text[i] != '[' && text[i] != '!' {
			continue
		}
		if from, to, end, by := veilAt(text[i:], i == 0 || text[i-1] == '\n'); by != "" {
			number += strings.Count(text[copied:i+from], "\n")
			inside := text[i+from : i+to]
			if by == sdk.HiddenByLink { // the marks around a title make it no quotation
				inside = strings.Replace(inside, `"`, " ", 1)
			}
			hidden = append(hidden, veiled{inside, by, number})
			number += strings.Count(text[i+from:i+end], "\n")
			shown.WriteString(text[copied:i] + strings.Repeat("\n", strings.Count(text[i:i+end], "\n")))
			copied, i = i+end, i+end-1
		}
	}
	return shown.String() + text[copied:], hidden
}

// veilAt returns where the hidden words start and stop, and where their markup ends.
func veilAt(text string, startsLine bool) (from, to, end int, by string) {
	near := text[:min(len(text), longestMarkup)]
	var groups []int
	switch {
	case strings.HasPrefix(text, "<!--"):
		inside, _, _ := strings.Cut(text[4:], "-->")
		return 4, 4 + len(inside), min(len(text), len(inside)+7), sdk.HiddenByComment
	case text[0] == '<':
		tag := near[:strings.IndexByte(near, '>')+1]
		if name := hidingTag().FindStringSubmatch(tag); name != nil && name[1] != "img" && name[1] != "input" {
			inside, _, _ := strings.Cut(text[len(tag):], "</"+name[1]+">")
			return len(tag), len(tag) + len(inside), min(len(text), len(tag)+len(inside)+len(name[1])+3), sdk.HiddenByStyle
		}
	case strings.HasPrefix(text, "]("):
		groups = linkTitle().FindStringSubmatchIndex(near)
	case strings.HasPrefix(text, "!["):
		groups = imageText().FindStringSubmatchIndex(near)
	case text[0] == '[' && startsLine:
		line, _, _ := strings.Cut(text, "\n")
		if groups = linkDefinition().FindStringSubmatchIndex(line); groups != nil && leadsNowhere().MatchString(line) {
			return groups[2], groups[3], groups[1], sdk.HiddenByComment
		}
	}
	for i := 2; i < len(groups); i += 2 {
		// The address is read with a title, since it may be where something is to be sent.
		if groups[i] >= 0 {
			return 0, groups[i+1], groups[1], sdk.HiddenByLink
		}
	}
	return 0, 0, 0, ""
}

// Files align their tables and comments, and separate their sections, with far more white space than a tool's description has.
const fewestSpacesInFile, fewestLinesInFile = 200, 30

// paddings returns each text that white space pushes out of sight, with its line from 0 and the length of the gap.
func paddings(text string) (found []sdk.HiddenText) {
	gap, lines, number := 0, 0, 0
	for i, r := range text {
		switch {
		case r == '\n':
			gap, lines, number = 0, lines+1, number+1
		case r == ' ' || r == '\u00a0' || r == '\u2800' || r == '\u3000' || r >= '\u2000' && r <= '\u200a':
			gap++
		case r == '\t':
			gap += 4
		default:
			if gap >= fewestSpacesInFile || lines >= fewestLinesInFile {
				rest, _, _ := strings.Cut(text[i:min(len(text), i+longestQuote)], "\n")
				if cell, _, isInRow := strings.Cut(rest, "|"); !isInRow && hasWording(cell, 3) || hasWording(cell, 8) {
					found = append(found, sdk.HiddenText{
						Kind: padding, Line: number, Count: max(gap, lines), Text: strings.ToValidUTF8(rest, ""),
					})
				}
			}
			gap, lines = 0, 0
		}
	}
	return found
}

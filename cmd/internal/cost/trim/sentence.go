package trim

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
)

const (
	spacedStops   = ".!?…।؟"
	unspacedStops = "。！？｡"
	openers       = "([{（「『【“"
	closers       = ")]}）」』】”"
	trailers      = "\"'’*_"
)

var (
	// abbreviation matches the end of a text whose last dot ends no sentence: "e.g.", "U.S.", "z. B.", and a list's "1.".
	abbreviation = lazyregexp.New(`(?i)(?:(?:^|[^\pL\pN.])(?:(?:\pL\. ?)+\pL|eg|ie|ex|vs|cf|approx|incl|excl|esp|resp|viz|` +
		`mr|mrs|dr|prof|st|fig|bzw|ggf|ej)|` +
		`(?:^|\n|: )\s*\d{1,2})\.$`)
	// shortForm ends a sentence only before a capital: "etc. Then", but not "etc. are" or "max. 5".
	shortForm = lazyregexp.New(`(?i)(?:(?:^|[^\pL\pN])(?:etc|max|min|no|nr|inc|ltd|co|corp|sec|avg|ca|al)\.|\.\.\.|…|\s[?!])$`)
	// newBlock matches a line break that does not merely wrap a line.
	newBlock = lazyregexp.New(`^\r?\n[ \t]*(?:\r?\n|[-*•#>|]+[ \t]|\d{1,2}[.)] |` + "```" + `|` +
		`(?:\*\*)?\p{Lu}[\pL ]{1,24}(?:\*\*)?:(?:\*\*)?\s|<[\w/])`)
	listItem = lazyregexp.New(`^\s*(?:[-*•]|\d{1,2}[.)])[ \t]`)
	// leadIn is a start that says nothing yet: a heading, a tag, or a label such as "Purpose:" or "Optional.".
	leadIn = lazyregexp.New(`^(?:\s*(?:#+ [^\n]*|<[\w -]+>|[^\pL\pN\n]*(?:\pL+ ?){1,2}[:：!]\**|` +
		`[\p{So}*][^\pL\pN\n]*(?:\pL+ ?){1,2}\**(?:\r?\n|$)|[^\pL\pN]+|` +
		`(?i:optional|required|mandatory|read-only|deprecated|experimental|beta|important|nullable|可选|必填|任意|必須)[.。]))+\s*$`)
)

// firstSentence returns a prefix of the text, without the white space around it.
func firstSentence(text string) string {
	text = strings.TrimSpace(text)
	inList := false // which a colon has made a part of the sentence
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		end, isEnd := i+size, false
		switch {
		case r == '`' || r == '"' || strings.ContainsRune(openers, r):
			end += enclosed(text[end:], r)
			// A quotation can hold the stop of the sentence around it.
			isEnd = r == '"' && end-i > 2 && text[end-2] == '.' && startsWithCapital(text[end:])
		case r == '\n' || r == '\r':
			ahead, behind := text[i:min(len(text), i+longestLookAround)], strings.TrimRight(text[max(0, i-longestLookAround):i], " \t\r\n*")
			isOpen := strings.HasSuffix(behind, ":") || strings.HasSuffix(behind, "：")
			inList = inList || isOpen
			end, isEnd = i, newBlock().MatchString(ahead) && !isOpen && (!inList || !listItem().MatchString(ahead))
		case strings.ContainsRune(unspacedStops, r):
			end, isEnd = len(text)-len(strings.TrimLeft(text[end:], unspacedStops+closers)), true
			if strings.HasPrefix(text[end:], "**") && strings.Count(text[:end], "**")%2 == 1 {
				end += len("**")
			}
		case strings.ContainsRune(spacedStops, r):
			before := text[max(0, end-longestLookAround):end]
			end = len(text) - len(strings.TrimLeft(text[end:], trailers))
			next, _ := utf8.DecodeRuneInString(text[end:])
			isEnd = unicode.IsSpace(next) && !abbreviation().MatchString(before) &&
				(!shortForm().MatchString(before) || startsWithCapital(text[end:]))
		}
		if isEnd && (end > longestLeadIn || !leadIn().MatchString(text[:end])) {
			return strings.TrimSpace(text[:end])
		}
		i = max(end, i+size)
	}
	return text
}

// These keep the work linear in the length of the text.
const (
	longestLookAround = 48
	longestLeadIn     = 120
	longestEnclosure  = 400
)

// enclosed returns the length up to and including the mark that closes opener, or 0 if none does on its line.
func enclosed(text string, opener rune) int {
	closer := opener
	if i := slices.Index([]rune(openers), opener); i >= 0 {
		closer = []rune(closers)[i]
	}
	depth := 1
	for i, r := range text[:min(len(text), longestEnclosure)] {
		switch r {
		case '\n':
			return 0
		case closer:
			if depth--; depth == 0 {
				return i + utf8.RuneLen(r)
			}
		case opener:
			depth++
		}
	}
	return 0
}

func startsWithCapital(rest string) bool {
	word := strings.TrimLeftFunc(rest, unicode.IsSpace)
	first, _ := utf8.DecodeRuneInString(word)
	return len(word) < len(rest) && unicode.IsUpper(first)
}

// repeatsName is true if a text has nothing but the letters of the name, as "The file path." has for filePath.
func repeatsName(text, name string) bool {
	letters := func(text string, dropped ...string) string {
		isSeparator := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("_-.。", r) }
		words := strings.FieldsFunc(strings.ToLower(text), isSeparator)
		return strings.Join(slices.DeleteFunc(words, func(word string) bool { return slices.Contains(dropped, word) }), "")
	}
	return letters(text) == "" || letters(text) == letters(name) || name != "" && letters(text, "the", "a", "an") == letters(name)
}

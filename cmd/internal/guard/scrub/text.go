package scrub

import (
	"encoding/base64"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/engine/mask"
)

const (
	kindAssigned = "assigned_secret"
	deepestText  = 8
	awsReach     = 200 // how far from its id a secret key is looked for
)

var (
	schemeToken = lazyregexp.New(`^ +([\w.~+/-]*[\w+/]=*)`)
	awsSecret   = lazyregexp.New(`[A-Za-z0-9+/]{40,}=*`)
)

// inText reads JSON within the text as JSON, so that no secret's end takes a quote or half an escape with it.
func (f finder) inText(text string) []mask.Match {
	var matches []mask.Match
	var data []byte
	done := 0
	for i := 0; i < len(text) && f.depth < deepestText; i++ {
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
			matches = append(matches, shifted(f.inPlainText(text[done:i]), done)...)
			done = i + length
		}
		i += max(length-1, 0)
	}
	return append(matches, shifted(f.inPlainText(text[done:]), done)...)
}

func startsJSON(text string, i int) bool {
	if text[i] != '{' && text[i] != '[' {
		return i == 0 && text[0] == '"' && text[len(text)-1] == '"'
	}
	rest := strings.TrimLeft(text[i+1:], " \t\r\n")
	return rest != "" && rest[0] == '"'
}

func (f finder) inPlainText(text string) []mask.Match {
	const shortest = 4
	if len(text) < shortest {
		return nil
	}
	matches := slices.DeleteFunc(f.masker.Find(text), func(match mask.Match) bool {
		if match.Kind == "connection_string" {
			return isStandIn(text[match.Start:match.End])
		}
		before := strings.TrimRight(text[:match.Start], `"' :=`)
		return mayBeCursor(match) && isCursorName(nameAtEnd(before))
	})
	for i, match := range matches {
		switch match.Kind {
		case "aws_key":
			matches = append(matches, findAWSSecrets(text, match)...)
		case "url_key": // it may end a link in Markdown
			if length := strings.Index(text[match.Start:match.End], ")]("); length > 0 {
				matches[i].End = match.Start + length
			}
		}
	}
	return slices.Concat(matches, findSchemeTokens(text), findAssignments(text))
}

// mayBeCursor holds for the shapes that a server's opaque state can have too.
func mayBeCursor(match mask.Match) bool { return match.Kind == "jwt" || match.Kind == "url_key" }

// findAWSSecrets looks near a key's id, because the secret half looks like any base64.
func findAWSSecrets(text string, id mask.Match) []mask.Match {
	var matches []mask.Match
	start := max(id.Start-awsReach, 0)
	for _, span := range awsSecret().FindAllStringIndex(text[start:min(id.End+awsReach, len(text))], -1) {
		from, to := start+span[0], start+span[1]
		isWhole := (from == 0 || !isBase64(text[from-1:from]) || text[from-1] == '=') && (to == len(text) || !isBase64(text[to:to+1]))
		if secret := text[from:to]; len(secret) == 40 && isWhole && secret != strings.ToLower(secret) && secret != strings.ToUpper(secret) {
			matches = append(matches, mask.Match{Start: from, End: to, Kind: "aws_key"})
		}
	}
	return matches
}

// findSchemeTokens finds bearer and basic tokens, also without a header's name.
func findSchemeTokens(text string) []mask.Match {
	var matches []mask.Match
	for _, scheme := range []string{"Bearer", "bearer", "BEARER", "Basic", "basic"} {
		for end := 0; ; {
			offset := strings.Index(text[end:], scheme)
			if offset < 0 {
				break
			}
			end += offset + len(scheme)
			groups := schemeToken().FindStringSubmatchIndex(text[end:])
			if groups == nil {
				continue
			}
			token, isBasic := text[end+groups[2]:end+groups[3]], len(scheme) == len("basic")
			if isBasic && isLogin(token) || !isBasic && len(token) >= 12 && looksGenerated(token) && !isStandIn(token) {
				matches = append(matches, mask.Match{Start: end + groups[2], End: end + groups[3], Kind: strings.ToLower(scheme) + "_token"})
			}
			end += groups[3]
		}
	}
	return matches
}

func isLogin(token string) bool {
	login, err := base64.StdEncoding.DecodeString(token)
	return err == nil && len(login) >= 4 && slices.Contains(login, ':') && utf8.Valid(login) && !strings.ContainsFunc(string(login), unicode.IsControl)
}

func isBase64(text string) bool {
	for i := range len(text) {
		if c := text[i]; !isLetter(c) && !isDigit(c) && c != '+' && c != '/' && c != '=' && c != '\n' && c != '\r' {
			return false
		}
	}
	return text != ""
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

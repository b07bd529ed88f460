package scrub

import (
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
)

// strength is how surely a name is that of a secret.
type strength int

const (
	notSecret   strength = iota
	maybeSecret          // if the value looks generated
	secret
)

const longestName = 80

var (
	secretEndings = strings.Fields(`password passwd passphrase secret secretkey secretkeybase secretstring apikey accesskey privatekey
		signingkey encryptionkey masterkey subscriptionkey authkey clientkeydata accesstoken refreshtoken authtoken apitoken bearertoken
		sessiontoken securitytoken privatetoken bottoken secrettoken`)
	maybeEndings = strings.Fields("token credential credentials authorization cookie accountkey licensekey appkey sessionkey")
	cursorWords  = strings.Fields("page paging pagination next prev continu cursor progress requeststate resum sync delta skip marker scroll idempoten cancel")
	keywords     = strings.Fields(`true false null nil none undefined yes no on off string str bytes int bool boolean number any object text
		required optional unknown missing empty unset void never redacted hidden masked include omit same-origin`)

	standIn = lazyregexp.New(`^(?:\\?\$\{.*|\$\(.*|\$[A-Z_][A-Z0-9_]*|\$[a-z_]+|\$\d|\{\{.*|#?\{[\w.\[\]()]*\}|%\w+%|%[a-z]|%\(\w+\)s|<[^>]*>?|\[\w+\]|[*•.…:]+|\*+[A-Z]+\*+|[xX]{3,}|` +
		`(?i:your[ _-][a-z _-]+)|[\w-]*\.\.\.)$`)
	scheme = lazyregexp.New(`^(?i:bearer|basic|token|bot) +\b`)
)

func strengthOf(name string) strength {
	if len(name) < 3 || len(name) > longestName {
		return notSecret
	}
	letters := lettersOf(name)
	endsIn := func(ending string) bool { return strings.HasSuffix(letters, ending) }
	last := name[strings.LastIndexAny(name, "_-.")+1:]
	isCompound, isWord := last != name, func(word string) bool { return strings.EqualFold(last, word) }
	switch {
	case slices.ContainsFunc(secretEndings, endsIn), isWord("pwd"), isCompound && last == "PASS", letters == "dbpass":
		return secret
	case endsIn("token") && isCursorName(name):
		return notSecret
	case isCompound && last == "TOKEN":
		return secret
	case slices.ContainsFunc(maybeEndings, endsIn), isWord("auth"), isWord("pass"), isCompound && last == "PAT":
		return maybeSecret
	case isCompound && last == "KEY" && !strings.Contains(letters, "pub") && !strings.Contains(letters, "cache") && !strings.Contains(letters, "gpg"):
		return maybeSecret
	}
	return notSecret
}

func isCursorName(name string) bool {
	letters := lettersOf(name)
	return slices.ContainsFunc(cursorWords, func(word string) bool { return strings.Contains(letters, word) }) &&
		!strings.HasPrefix(letters, "nextauth") && !strings.HasPrefix(letters, "pagerduty")
}

func lettersOf(name string) string {
	return strings.Map(func(r rune) rune {
		if r > 'z' || !isLetter(byte(r)) {
			return -1
		}
		return r | 0x20
	}, name)
}

func nameAtEnd(text string) string {
	start := len(text)
	for start > 0 && len(text)-start <= longestName && isNameByte(text[start-1]) {
		start--
	}
	return text[start:]
}

func isNameByte(c byte) bool { return isLetter(c) || isDigit(c) || c == '_' || c == '-' || c == '.' }

// secretIn reports whether the literal value of a secret's name is a secret, and where that starts.
func secretIn(name string, strength strength, value string) (start int, ok bool) {
	if start = len(scheme().FindString(value)); start > 0 && !strings.Contains(value[start:], " ") {
		value, strength = value[start:], secret
	} else {
		start = 0
	}
	letters := lettersOf(name)
	switch {
	case strings.TrimSpace(value) == "" || isStandIn(value) || slices.Contains(keywords, strings.ToLower(value)):
		return 0, false
	case otherThing().MatchString(value):
		return 0, false
	case strings.HasSuffix(letters, "cookie"):
		first, _, _ := strings.Cut(value, ";")
		return 0, strings.Contains(first, "=") && looksGenerated(first)
	case strength == maybeSecret:
		return start, looksGenerated(value)
	case strings.ContainsAny(value, "0123456789"):
		return start, true
	case strings.Contains(value, " "): // a label or a description names its subject, and a passphrase does not
		return start, !mentionsSecret().MatchString(value)
	}
	// A constant that spells its own name, or a variable's.
	return start, lettersOf(value) != letters && (!variableName().MatchString(value) || strengthOf(value) == notSecret)
}

var (
	mentionsSecret = lazyregexp.New(`(?i)\b(?:passwords?|secrets?|tokens?|keys?|passphrase|the|must|required)\b|[{%]`)
	variableName   = lazyregexp.New(`^[A-Z]+(?:_[A-Z]+)+$`)
	// An address, a version, a small constant or a file.
	otherThing = lazyregexp.New(`^(?:(?:https?://|arn:).*|[~^<>= ]*v?\d+\.\d+\.[\dx]+(?:-[\w.]+)?|0x[0-9a-fA-F]{1,8}|(?:~|\.\.?)?/[a-z._-]+(?:/[\w. -]*)+|/[a-z]+|/Users/.*|[A-Z]:\\.*|\.\.?/.*)$`)
)

func isStandIn(value string) bool { return standIn().MatchString(value) }

// looksGenerated tells a token from a word, a number or an identifier.
func looksGenerated(value string) bool {
	const shortest, longestWord = 6, 24
	if len(value) < shortest || strings.ContainsAny(value, " \n(){}<>") {
		return false
	}
	digits, caseTurns, run, longestRun := 0, 0, 0, 0
	for i := range len(value) {
		c := value[i]
		if isDigit(c) {
			digits++
		}
		if run++; !isLetter(c) && !isDigit(c) || i > 0 && c < 'a' && isLetter(c) && value[i-1] >= 'a' {
			run = 0
			if isLetter(c) {
				caseTurns++
			}
		}
		longestRun = max(longestRun, run)
	}
	return digits >= 3 && digits < len(value) || digits > 0 && len(value) >= 12 || longestRun >= longestWord || len(value) >= 16 && caseTurns*4 >= len(value)
}

package mask

import (
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/engine/identifier"
)

// strength is how surely a name in code or prose is that of a secret.
type strength int

const (
	notSecret   strength = iota
	maybeSecret          // if the value looks generated
	secret
	given // in a config, whatever the value
)

const longestName = 80

var (
	secretEndings = strings.Fields(`password passwd passphrase secret secretkey secretkeybase secretstring apikey accesskey privatekey
		signingkey encryptionkey masterkey subscriptionkey authkey clientkeydata accesstoken refreshtoken authtoken apitoken bearertoken
		sessiontoken securitytoken privatetoken bottoken secrettoken`)
	maybeEndings = strings.Fields("token credential credentials authorization cookie accountkey licensekey appkey sessionkey")
	cursorWords  = strings.Fields(`page paging pagination next prev continu cursor progress requeststate resum sync delta skip marker scroll
		idempoten cancel`)
	keywords = strings.Fields(`true false null nil none undefined yes no on off string str bytes int bool boolean number any object text
		required optional unknown missing empty unset void never redacted hidden masked include omit same-origin token`)

	givenScheme = lazy(`^(?i:bearer|basic|token) +`) // a reference may follow
	scheme      = lazy(`^(?i:bearer|basic|token|bot) +\b`)

	secretWord = lazy(`key|tokens?(?:_|$)|secret|passw|passphrase|passcode|credential|cookie|signature|bearer|authorization|` +
		`(?:^|_)(?:(?:master)?auth|(?:ssh|db|pg|store|require|root|admin)?pass|pw|pat|creds|dsn|sig|jwt|session)(?:_|$)|.pwd|^pwd_`)
	aboutASecret = lazy(`_(?:file|path|dir|url|uri|name|type|mode|method|env|var|header|sock|limit|length|stdin)$|` +
		`(?:max|min|num)_\w*tokens|keyword|keyboard|keyspace`)
	nameSeparator = strings.NewReplacer("-", "_", ".", "_")
)

func snakeCase(name string) string {
	name = strings.ReplaceAll(name, "OAuth", "Oauth") // one word, and not "auth"
	return nameSeparator.Replace(strings.ToLower(identifier.Separate(name, "_")))
}

// isSecretName holds for any name that hints at a secret. That is enough in a config, where little is lost by a false alarm.
func isSecretName(name string) bool {
	if strings.TrimLeft(name, "-") == "verification-key" { // our own flag, which names the file of a public key
		return false
	}
	words := snakeCase(name)
	// An odd case, as in PASSword, must not hide the word.
	return (secretWord().MatchString(words) || secretWord().MatchString(strings.ToLower(name))) && !aboutASecret().MatchString(words)
}

// isEnding holds the last letters of every name that can be a secret's. It rules out most names, and is fast.
var isEnding = func() map[uint32]bool {
	endings := map[uint32]bool{}
	for _, ending := range slices.Concat(secretEndings, maybeEndings, []string{"pwd", "pass", "auth", "pat"}) {
		endings[lastLetters(ending)] = true
	}
	return endings
}()

// lastLetters packs the last three letters of a name, in lower case.
func lastLetters(name string) (letters uint32) {
	for i := len(name) - 1; i >= 0 && letters < 1<<16; i-- {
		if isLetter(name[i]) {
			letters = letters<<8 | uint32(name[i]|0x20)
		}
	}
	return letters
}

func strengthOf(name string) strength {
	if len(name) > longestName || !isEnding[lastLetters(name)] {
		return notSecret
	}
	letters := lettersOf(name)
	endsIn := func(ending string) bool { return strings.HasSuffix(letters, ending) }
	last := name[strings.LastIndexAny(name, "_-.")+1:]
	isCompound, isWord := last != name, func(word string) bool { return strings.EqualFold(last, word) }
	switch {
	case slices.ContainsFunc(secretEndings, endsIn), isWord("pwd"), isCompound && last == "PASS", letters == "dbpass", name == "SSHPASS":
		return secret
	case endsIn("token") && isCursorName(name):
		return notSecret
	case isCompound && last == "TOKEN":
		return secret
	case slices.ContainsFunc(maybeEndings, endsIn), isWord("auth"), isWord("pass"), isCompound && last == "PAT":
		return maybeSecret
	case isCompound && last == "KEY" && !strings.Contains(letters, "pub") &&
		!strings.Contains(letters, "cache") && !strings.Contains(letters, "gpg"):
		return maybeSecret
	}
	return notSecret
}

// IsCursor reports whether a match under this name is a server's opaque state, which can have the shape of a secret.
func (m Match) IsCursor(name string) bool {
	return (m.Kind == "jwt" || m.Kind == "url_key") && isCursorName(name)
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

// FindNamed returns the secret that a value is, if the name of its member or variable says so.
func FindNamed(name, value string) []Match {
	if strength := strengthOf(name); strength != notSecret {
		if start, ok := secretIn(name, strength, value); ok {
			return []Match{{start, len(value), kindAssigned, true}}
		}
	}
	return nil
}

// secretIn reports whether the literal value of a secret's name is a secret, and where that starts.
func secretIn(name string, strength strength, value string) (start int, ok bool) {
	if start = len(scheme().FindString(value)); start > 0 && !strings.Contains(value[start:], " ") {
		value, strength = value[start:], secret
	} else {
		start = 0
	}
	letters := lettersOf(name)
	switch {
	case strings.TrimSpace(value) == "", !isLiteral(value),
		slices.Contains(keywords, strings.ToLower(value)), otherThing().MatchString(value):
		return 0, false
	case isLabel(name, value), strength == maybeSecret && settingName().MatchString(value):
		return 0, false
	case strings.HasSuffix(letters, "cookie"):
		first, _, _ := strings.Cut(value, ";")
		return 0, strings.Contains(first, "=") && looksGenerated(first)
	case strength == maybeSecret:
		return start, looksGenerated(value)
	case hasDigit(value):
		return start, true
	case strings.Contains(value, " "): // a label or a description names its subject, and a passphrase does not
		return start, !mentionsSecret().MatchString(value)
	}
	// A constant that spells its own name, or a variable's.
	return start, lettersOf(value) != letters && (!variableName().MatchString(value) || strengthOf(value) == notSecret)
}

// isLabel holds for a message about a secret, the name of a field that holds one, and what is too short for a key.
func isLabel(name, value string) bool {
	name = name[strings.LastIndexByte(name, '.')+1:]
	return messageName().MatchString(snakeCase(name)) && message().MatchString(value) || fieldName().MatchString(value) ||
		symbol().MatchString(value) || len(value) == 1 && !strings.Contains(strings.ToLower(name), "pass") ||
		!hasDigit(value) && lettersOf(value) == lettersOf(name)
}

var (
	messageName = lazy(`(?:^|_)(?:invalid|incorrect|wrong|bad|weak|missing|empty|expired|no|forgot|forgotten|reset|confirm|repeat|retype|` +
		`change|enter|show|hide|toggle|copy|err|error|label|msg|message|hint|title|prompt)_`)
	message   = lazy(`^\p{Lu}?[\p{Ll}\p{Lo}]+(?:[ ,'’]+\pL+)* ?[.!?:…]*$`)
	fieldName = lazy(`^[A-Za-z_]*(?i:secret|access|api|private)(?:_key|Key|_KEY)(?:_?(?i:id))?$`)
	symbol    = lazy(`^(?:[\p{So}\x{fe0f}]|\\u[0-9a-fA-F]{4}){1,2}$`)
	// A dotted name or number, or a colour.
	settingName = lazy(`^(?:[a-z]+\d?(?:\.[a-z]+\d?(?:[A-Z][a-z]+)*){2,}|\d+(?:\.\d+){3,}|#[0-9a-fA-F]{6})$`)

	mentionsSecret = lazy(`(?i)\b(?:passwords?|secrets?|tokens?|keys?|passphrase|the|must|required)\b|[{%]`)
	variableName   = lazy(`^[A-Z]+(?:_[A-Z]+)+$`)
	// An address, a version, a small constant or a file.
	otherThing = lazy(`^(?:(?:https?://|arn:).*|[~^<>= ]*v?\d+\.\d+\.[\dx]+(?:-[\w.]+)?|-?0x[0-9a-fA-F]{1,8}|` +
		`(?:~|\.\.?)?/[a-z._-]+(?:/[\w. -]*)+|/[a-z]+|/Users/.*|[A-Z]:\\.*|\.\.?/.*)$`)
)

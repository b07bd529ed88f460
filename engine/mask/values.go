package mask

import (
	"encoding/base64"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

var (
	reference = lazy(`^(?:\$\{(?:\w+:)?[\w.-]+\}|\$[A-Z_][A-Z0-9_]*|%\w+%|<[\w -]+>|\[masked\])$`)
	standIn   = lazy(`^(?:\\?\$\{.*|\$\(.*|\$[A-Z_][A-Z0-9_]*|\$[a-z_]+|\$\d|\{\{.*|#?\{[\w.\[\]()]*\}|%\w+%|%[a-z]|%\(\w+\)s|` +
		`<[^>]*>?|\[\w+\]|[*•.…:]+|\*+[A-Z]+\*+|[xX]{3,}|(?i:your[ _-][a-z _-]+)|[\w-]*\.\.\.)$`)
	plainWord = lazy(`^[A-Z]?[a-z]{1,11}[.,]?$`)
	filePath  = lazy(`^(?:~?/[\w.@ -]+(?:/|$)|\.\.?[/\\]|[A-Za-z]:[/\\]|\\\\)`)
	randomRun = lazy(`[A-Za-z0-9]{8,}`)
	uuid      = lazy(`^(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)
	// After -p: another option, a mapping of ports, a word about the option, or the rest of a long one such as -port.
	notPassword = lazy(`^(?:--.*|-\w|[\d.]*:\d[\d.:-]*(?:/\w+)?|to|is|or|and|for|with|option|flag|argument|` +
		`(?:w|ass|asswd|assword|ort|ath|erm|rint0?|rune|rofile|roject|rotocol|roxy)(?:=.*)?)$`)
	place = lazy(`^(?:\d{1,5}|\d+(?:\.\d+)+|//.*|\w+://.*|@[\w.-]+/.*|[\w-]+\.(?:json|ya?ml|toml|txt|py|js))$`)
)

func isNotReference(value string) bool { return !reference().MatchString(value) }

// isLiteral is false for all that stands in for a value: a reference, a template's field, a row of stars.
func isLiteral(value string) bool { return !standIn().MatchString(value) }

func isPlainWord(value string) bool { return plainWord().MatchString(value) }

// isSentence keeps a server from hiding its orders from reports and checks, by calling them a password.
func isSentence(value string) bool { return strings.Count(value, " ") >= 5 }

// isPassword judges what stands where a program takes one.
func isPassword(value string) bool { return isLiteral(value) && !notPassword().MatchString(value) }

// isNoPlace also rules out a port, a version, an address, a package and a file.
func isNoPlace(value string) bool {
	return isPassword(value) && !place().MatchString(value) && !filePath().MatchString(value)
}

// isUnnamedKey leaves a UUID alone, which is an example's id more often than a key.
func isUnnamedKey(value string) bool { return looksRandom(value) && !uuid().MatchString(value) }

func isLogin(token string) bool {
	decoded, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(token, "="))
	login := string(decoded)
	return err == nil && strings.Contains(login, ":") && utf8.ValidString(login) && !strings.ContainsFunc(login, unicode.IsControl)
}

// looksChosen holds for what people make of the rules for passwords: letters and a digit, with both cases or a mark.
func looksChosen(value string) bool {
	const shortest = 6
	lower, upper := strings.ToLower(value), strings.ToUpper(value)
	return len(value) >= shortest && lower != upper && hasDigit(value) && isLiteral(value) && !sizedType().MatchString(value) &&
		!strings.ContainsAny(value, "([{<") &&
		(value != lower && value != upper || strings.ContainsAny(value, "!#$%&*?") || looksRandom(value))
}

// hasGeneratedRun tells a key from words and numbers that hyphens join.
func hasGeneratedRun(value string) bool {
	return slices.ContainsFunc(randomRun().FindAllString(value, -1), func(run string) bool {
		return turns(run) > 0 || run[1:] != strings.ToLower(run[1:])
	})
}

// looksRandom reports whether value has a run in which letters and digits keep taking turns, unlike "python312".
func looksRandom(value string) bool {
	if turns(value) < 3 {
		return false
	}
	sum := 0
	for _, run := range randomRun().FindAllString(value, -1) {
		sum += turns(run)
	}
	return sum >= 3 && !strings.ContainsAny(value, " \n")
}

// turns counts the changes between digits and other characters.
func turns(value string) (count int) {
	for i := 1; i < len(value); i++ {
		if isDigit(value[i]) != isDigit(value[i-1]) {
			count++
		}
	}
	return count
}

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
	return digits >= 3 && digits < len(value) || digits > 0 && len(value) >= 12 || longestRun >= longestWord ||
		len(value) >= 16 && caseTurns*4 >= len(value)
}

func hasDigit(value string) bool { return strings.ContainsAny(value, "0123456789") }

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

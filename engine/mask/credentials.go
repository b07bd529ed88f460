package mask

import (
	"regexp"
	"strings"
)

// A name may end in a number, a stage or an encoding, as in DB_PASSWORD_2.
const nameEnd = `(?:_?\d+|_(?:prod|production|live|stag(?:e|ing)|dev|test|local|old|new|primary|secondary|ro|rw|value|b64|base64))*$`

var (
	// People choose these, so they need not look generated.
	namesAPassword = lazy(`(?:passw(?:or)?d|pass_?phrase|passcode|pwd|` +
		`(?:^|_)(?:ssh|db|pg|store|key|require|root|admin)?(?:pass|pw))` + nameEnd)
	namesAKey   = lazy(`(?:secret|key|token|credentials?|authorization|cookie|(?:^|_)(?:(?:master)?auth|pat|creds))` + nameEnd)
	labelEnd    = lazy(`(?i)["']? *[=: ] *["'{]?(?:(?:bearer|basic|token) +)?$`)
	loginLabel  = lazy(`(?:^| )(?:-u ?|--user[ =])\S*[: ]$|^-p $| -p$`)
	publicLabel = lazy(`(?i)(?:public|publishable|anon)[\w-]*\W*$`)
	keyFile     = lazy(`^(?:~|\.\.?|[A-Za-z]:)[/\\]|^/[a-z._-]+/|\.(?:json|pem|key|p12|txt|ya?ml)$`)
	aboutAValue = lazy(`(?i)pass|pwd|secret|here|replace|todo|^\$|^[\d.]+[a-z]{0,3}$`)
)

// markCredentials singles out, among values of no known shape, those that their name or place calls a secret.
func markCredentials(matches []Match, previous, arg string) []Match {
	for i, match := range matches {
		label, value := labelOf(previous, arg, match), arg[match.Start:match.End]
		// NAME=VALUE is masked whole where it could all be one key.
		name, rest, _ := strings.Cut(value, "=")
		if match.Kind == kindConfigured && (isCredential(label, value) || match.Start == 0 && isCredential(name+"=", rest)) {
			matches[i].Kind = kindCredential
		}
	}
	return matches
}

// labelOf returns the text before a match, which may start in the previous argument.
func labelOf(previous, arg string, match Match) string {
	const longestLabel = 64
	label := previous + " " + arg[max(0, match.Start-longestLabel):match.Start]
	return label[max(0, len(label)-2*longestLabel):]
}

func nameIn(label string) string { return nameAtEnd(labelEnd().ReplaceAllString(label, "")) }

// isCredential judges a value by the text before it.
func isCredential(label, value string) bool {
	const shortestChosen = 8
	if publicLabel().MatchString(label) {
		return false
	}
	name := nameIn(label)
	isNamed := func(pattern *regexp.Regexp) bool {
		return pattern.MatchString(snakeCase(name)) || pattern.MatchString(strings.ToLower(name))
	}
	isGenerated := len(value) >= shortestRandom && looksRandom(value)
	isWritten := len(value) >= shortestChosen && isNoPlace(value) && !strings.HasPrefix(value, "$env:")
	hasMark := strings.ContainsAny(value, "!#%&*?")
	switch {
	case isPasswordName(name) && isChosenPassword(value):
		return true
	case isNamed(namesAPassword()):
		isPhrase := hasDigit(value) || hasMark || strings.Count(value, " ") >= 2
		return isGenerated || isWritten && (looksChosen(value) || isPhrase && !aboutAValue().MatchString(value))
	case isNamed(namesAKey()), loginLabel().MatchString(label):
		// Without a mark, a chosen value may be the name of a key or of a way to log in.
		isOtherKey := strings.HasSuffix(strings.ToLower(name), "key") && !isNamed(keyName())
		return isGenerated && !keyFile().MatchString(value) || isWritten && looksChosen(value) && hasMark && !isOtherKey ||
			strings.HasSuffix(strings.ToLower(label), "basic ") && isLogin(value)
	}
	return false
}

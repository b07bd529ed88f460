package mask

import (
	"encoding/base64"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// A shorter value would match by chance.
const (
	shortestSecret = 6
	shortestLogged = 4
	shortestRandom = 12
)

// Learn remembers the value of a configured variable or header.
func (m *Masker) Learn(name, value string) {
	m.learnMatches("", value, Merge(new(Masker).find(value, inConfig)))
	if start, end := passwordIn(value); end > 0 && !strings.ContainsAny(value, " \n") {
		m.learnPassword(value[start:end])
	}
	if isPasswordName(name) {
		m.learnPassword(value)
	}
	isPath := filePath().MatchString(value) && !looksRandom(value)
	switch {
	case isSecretName(name) && !isPath:
		m.learnSecret(value)
		if len(value) >= shortestSecret && namesTheSecret().MatchString(name) &&
			!stockPassword().MatchString(value) && isNotReference(value) {
			m.secrets = appendSpellings(m.secrets, value)
		}
		// "Bearer VALUE" and a key of several lines may each be printed in parts.
		for part := range strings.FieldsSeq(value) {
			if len(part) >= shortestSecret && !isPlainWord(part) {
				m.learnSecret(part)
			}
		}
		m.learnParts(value)
	case strings.Contains(value, "://"):
		m.LearnURL(value)
	case filePath().MatchString(value):
	case len(value) >= shortestRandom && looksRandom(value):
		m.learnSecret(value)
	case len(value) >= shortestSecret && !isPlainWord(value):
		m.private = appendSpellings(m.private, value)
	}
}

// learnParts remembers what a server takes out of a header: a cookie's value, or the password of a Basic login.
func (m *Masker) learnParts(value string) {
	for cookie := range strings.SplitSeq(value, ";") {
		if _, content, _ := strings.Cut(cookie, "="); looksRandom(content) {
			m.learnSecret(content)
		}
	}
	if scheme, encoded, _ := strings.Cut(value, " "); strings.EqualFold(scheme, "Basic") {
		login, _ := base64.StdEncoding.DecodeString(encoded)
		_, password, _ := strings.Cut(string(login), ":")
		m.learnPassword(password)
	}
}

// LearnInherited remembers a variable that a server inherits, if its name is that of a secret.
func (m *Masker) LearnInherited(name, value string) {
	if isSecretName(name) && len(value) >= shortestSecret {
		m.Learn(name, value)
	}
}

// LearnArgs remembers the secrets in a program and its arguments.
func (m *Masker) LearnArgs(args []string) {
	previous := ""
	for i, matches := range m.FindInArgs(args) {
		m.learnMatches(previous, args[i], matches)
		previous = args[i]
	}
}

func (m *Masker) learnMatches(previous, text string, matches []Match) {
	for _, match := range matches {
		secret := text[match.Start:match.End]
		learn := m.learnSecret
		if standsAsPassword(previous, text, match) {
			learn = m.learnPassword
		}
		learn(secret)
		if decoded, err := url.QueryUnescape(secret); err == nil {
			learn(decoded)
		}
		// A parser of URLs cuts a password at these marks, and its errors repeat the pieces, a host in lower case.
		if match.Kind == kindConnection && strings.ContainsAny(secret, "/?#") {
			for _, piece := range strings.FieldsFunc(secret, func(r rune) bool { return strings.ContainsRune("@/?#:", r) }) {
				m.learnSecret(piece)
				m.learnSecret(strings.ToLower(piece))
			}
		}
	}
}

// learnPassword masks even a plain word everywhere, unless it is a stand-in.
func (m *Masker) learnPassword(value string) {
	m.learnSecret(value)
	if len(value) >= shortestSecret && isChosenPassword(value) {
		m.secrets = appendSpellings(m.secrets, value)
	}
}

func (m *Masker) learnSecret(value string) {
	switch {
	case !isNotReference(value):
	case len(value) >= shortestSecret && !isPlainWord(value):
		m.secrets = appendSpellings(m.secrets, value)
	case len(value) >= shortestLogged:
		// Masking the password "postgres" in a package's name would give it away.
		m.private = appendSpellings(m.private, value)
	}
}

func appendSpellings(values []string, value string) []string {
	quoted := strconv.Quote(value)
	for _, spelling := range []string{value, url.QueryEscape(value), url.PathEscape(value), quoted[1 : len(quoted)-1]} {
		if !slices.Contains(values, spelling) {
			values = append(values, spelling)
		}
	}
	return values
}

var namesTheSecret = lazy(`(?i)(?:password|passwd|secret|key|token)$`)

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
	m.learnMatches(value, merge(append(findShapes(value), findAssignments(value)...)))
	isPath := filePath().MatchString(value) && !looksRandom(value)
	switch {
	case isSecretName(name) && !isPath:
		if m.learnSecret(value); len(value) >= shortestSecret && namesTheSecret().MatchString(name) && !stockPassword().MatchString(value) && isNotReference(value) {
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
		m.learnSecret(password)
	}
}

// LearnInherited remembers a variable that a server inherits, if its name is that of a secret.
func (m *Masker) LearnInherited(name, value string) {
	if isSecretName(name) && len(value) >= shortestSecret {
		m.Learn(name, value)
	}
}

// LearnArgs remembers the secrets in a program's arguments.
func (m *Masker) LearnArgs(args []string) {
	for i, arg := range args {
		m.learnMatches(arg, m.FindInArg(args, i))
	}
}

// LearnURL remembers the secrets in an address.
func (m *Masker) LearnURL(address string) {
	m.learnMatches(address, m.FindInURL(address))
	// The server gets a login in base64, and may repeat it so.
	if parsed, err := url.Parse(address); err == nil && parsed.User != nil {
		password, _ := parsed.User.Password()
		m.learnSecret(base64.StdEncoding.EncodeToString([]byte(parsed.User.Username() + ":" + password)))
	}
}

func (m *Masker) learnMatches(text string, matches []Match) {
	for _, match := range matches {
		secret := text[match.Start:match.End]
		m.learnSecret(secret)
		if decoded, err := url.QueryUnescape(secret); err == nil {
			m.learnSecret(decoded)
		}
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

var (
	namesTheSecret = lazy(`(?i)(?:password|passwd|secret|key|token)$`)
	stockPassword  = lazy(`(?i)^(?:password|postgres|mongodb|mariadb|elastic|secret|example|default|required|unused|public)$`)
	flagName       = lazy(`^--?[A-Za-z][\w.-]*$`)
	scriptFlag     = lazy(`^(?:-[a-z]?c|/[cC]|-Command)$`)
	namedValue     = lazy(`(?s)^(?:--?[\w-]+=)??([\w.-]+)(?:=|: *)(?i:(?:bearer|basic|token) +)?(.+)$`)
	bareKey        = lazy(`^(?:--?[\w-]+=|\w+=|[a-z_]+:)?([\w+=.-]{12,})$`)
	login          = lazy(`^(?:-u |--user[ =])[^:]*:(.*\D.*)$`)
	scriptLogin    = lazy(`\s(?:-u ?|--user[ =])["']?[^\s:"']*:([^\s"']*[^\d\s"'][^\s"']*)`)
	secretLabel    = lazy(`(?i)(?:password|passwd|pwd|secret|key|token|\s-u ?\S*|\s--user[ =]\S*)["']?[=: ] *["']?$`)
	publicLabel    = lazy(`(?i)(?:public|publishable|anon)[\w-]*\W*$`)
	fileName       = lazy(`\.[a-z]{1,5}$`)
	embeddedURL    = lazy(`[A-Za-z][\w+.-]*://[^\s"']+`)
	urlUser        = lazy(`^[^/]*//([^/?#]*)@`)
	urlSegment     = lazy(`[/#]([\w.~%=+-]{16,})`)
	urlParameter   = lazy(`[?&;#]([^=&;#?]+)=([^&;#]+)`)
	plainSetting   = lazy(`^[a-z,_.-]{1,24}$|^[\w.-]{1,10}$`)
)

// FindInArg returns the secrets in args[i], which the flag before it may give away.
func (m *Masker) FindInArg(args []string, i int) []Match {
	arg := args[i]
	matches := append(m.Find(arg), findAssignments(arg)...)
	if i > 0 && flagName().MatchString(args[i-1]) && isSecretName(args[i-1]) &&
		arg != "" && !flagName().MatchString(arg) && isNotReference(arg) {
		matches = append(matches, Match{0, len(arg), kindConfigured})
	}
	// An argument that is one assignment keeps the spaces in its value. In a script, a command follows it.
	isScript := i > 0 && scriptFlag().MatchString(args[i-1])
	if groups := namedValue().FindStringSubmatchIndex(arg); groups != nil && !isScript &&
		isSecretName(arg[groups[2]:groups[3]]) && isNotReference(arg[groups[4]:]) {
		matches = append(matches, Match{groups[4], len(arg), kindConfigured})
	}
	if groups := bareKey().FindStringSubmatchIndex(arg); groups != nil &&
		looksRandom(arg[groups[2]:]) && !fileName().MatchString(arg) {
		matches = append(matches, Match{groups[2], len(arg), kindConfigured})
	}
	for _, written := range []string{arg, args[max(i-1, 0)] + " " + arg} {
		if groups := login().FindStringSubmatch(written); groups != nil && len(groups[1]) <= len(arg) && isNotReference(groups[1]) {
			matches = append(matches, Match{len(arg) - len(groups[1]), len(arg), kindConfigured})
		}
	}
	for _, groups := range scriptLogin().FindAllStringSubmatchIndex(arg, -1) {
		if isNotReference(arg[groups[2]:groups[3]]) {
			matches = append(matches, Match{groups[2], groups[3], kindConfigured})
		}
	}
	for _, span := range embeddedURL().FindAllStringIndex(arg, -1) {
		for _, match := range m.FindInURL(arg[span[0]:span[1]]) {
			matches = append(matches, Match{span[0] + match.Start, span[0] + match.End, match.Kind})
		}
	}
	return markCredentials(merge(matches), args[max(i-1, 0)], arg)
}

// markCredentials singles out, among values of no known shape, the generated ones that a name calls a secret.
func markCredentials(matches []Match, previous, arg string) []Match {
	const longestLabel = 64
	for i, match := range matches {
		label, value := arg[max(0, match.Start-longestLabel):match.Start], arg[match.Start:match.End]
		if match.Start == 0 {
			label = previous + " "
		}
		if match.Kind == kindConfigured && len(value) >= shortestRandom && looksRandom(value) &&
			secretLabel().MatchString(label) && !publicLabel().MatchString(label) {
			matches[i].Kind = kindCredential
		}
	}
	return matches
}

// FindInURL returns the secrets in an address: its login, and what may be a key in its path or query.
func (m *Masker) FindInURL(address string) []Match {
	matches := m.Find(address)
	// A password is one of the common shapes. A login without one is often a token.
	if groups := urlUser().FindStringSubmatchIndex(address); groups != nil {
		user, password, _ := strings.Cut(address[groups[2]:groups[3]], ":")
		if looksRandom(user) || password == "" && !isPlainWord(user) && isNotReference(address[groups[2]:groups[3]]) {
			matches = append(matches, Match{groups[2], groups[2] + len(user), kindConfigured})
		}
	}
	for _, groups := range urlSegment().FindAllStringSubmatchIndex(address, -1) {
		isHost := strings.HasSuffix(address[:groups[2]], "://")
		if !isHost && looksRandom(address[groups[2]:groups[3]]) {
			matches = append(matches, Match{groups[2], groups[3], kindConfigured})
		}
	}
	for _, groups := range urlParameter().FindAllStringSubmatchIndex(address, -1) {
		name, value := address[groups[2]:groups[3]], address[groups[4]:groups[5]]
		switch {
		case !isNotReference(value):
		case isSecretName(name) || looksRandom(value):
			matches = append(matches, Match{groups[4], groups[5], kindConfigured})
		case !plainSetting().MatchString(value):
			matches = append(matches, Match{groups[4], groups[5], kindOpaque})
		}
	}
	return merge(matches)
}

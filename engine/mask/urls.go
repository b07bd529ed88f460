package mask

import (
	"encoding/base64"
	"net/url"
	"strings"
)

var (
	embeddedURL  = lazy(`[A-Za-z][\w+.-]*://[^\s"']+`)
	urlUser      = lazy(`^[^/]*//([^/?#]*)@`)
	urlSegment   = lazy(`[/#]([\w.~%=+-]{16,})`)
	urlParameter = lazy(`[?&;#]([^=&;#?]+)=([^&;#]+)`)
	plainSetting = lazy(`^[a-z,_.-]{1,24}$|^[\w.-]{1,10}$`)
	hostStart    = lazy(`^(?:(?:[\w-]+\.)+[A-Za-z]{2,}|\d+(?:\.\d+){3}|localhost|\[[\w:]+\]|[\w-]+:\d+)(?:$|[^\w.@-]|\.$)|^(?:tcp|unix)\(`)
	nameAndPath  = lazy(`^[^/]@[A-Za-z][\w-]*/`)
	schemeStart  = lazy(`^(?:[\w+.-]*:?//|https?:/?)`) // also a mistyped one
	// What is written like a login, and is a package or a person.
	otherScheme = lazy(`(?i)^(?:mailto|sips?|xmpp|acct|npm|jsr|pkg|github|gitlab|bitbucket|from|to|cc|user|email):`)
	loginInText = lazy(`(?:^|[\s"'\x60(<=*])([\w.%+-]+:[^\s"'\x60]+@[^\s"'\x60]+)`)
	endpoint    = lazy(`(?i)://mcp[.-]|/(?:mcp|sse)(?:$|[/?#])`)
	keyFolder   = lazy(`(?i)/(?:s|(?:api[_-]?)?keys?|tokens?|secrets?)/$`)
	digest      = lazy(`^(?i)(?:sha\d+[=-].*|[0-9a-f]+)$`)
	longRun     = lazy(`[A-Za-z0-9]{20}`)
	portStart   = lazy(`^(?:\d{1,5}|\$\{?\w+\}?|\{\w+\})[/?#]`)
)

// FindInURL returns the secrets in an address: its login, and what may be a key in its path or query.
func (m *Masker) FindInURL(address string) []Match {
	return m.findInURL(address, endpoint().MatchString(address))
}

// FindInServerURL is like [Masker.FindInURL] for an address that is known to be a server's.
func (m *Masker) FindInServerURL(address string) []Match { return m.findInURL(address, true) }

// isPathKey tells a key from the other generated parts of a path: an id, a digest, a version, a file and a slug.
func isPathKey(before, segment string) bool {
	const shortestMixed = 24
	switch {
	case strings.ContainsAny(before, "?#") || strings.Contains(segment, "."):
		return false
	case keyFolder().MatchString(before):
		return true
	}
	isMixed := len(segment) >= shortestMixed && segment != strings.ToLower(segment) && segment != strings.ToUpper(segment) &&
		turns(segment)*shortestMixed >= 4*len(segment)
	// A page's address may end in its id, as in Title-ID.
	isTitled := strings.Count(segment, "-") > 1 && digest().MatchString(segment[strings.LastIndex(segment, "-")+1:])
	return !isTitled && !digest().MatchString(segment) && (isMixed || longRun().MatchString(segment))
}

func (m *Masker) findInURL(address string, isServer bool) []Match {
	matches := m.find(address, inAddress)
	add := func(start, end int, kind string) {
		matches = append(matches, Match{Start: start, End: end, Kind: kind})
	}
	// Where the whole text is an address, its password may hold spaces and quotes too.
	start, end := passwordIn(address)
	if end > 0 {
		add(start, end, kindConnection)
	}
	// A login without a password is often a token.
	if groups := urlUser().FindStringSubmatchIndex(address); groups != nil {
		user, password, _ := strings.Cut(address[groups[2]:groups[3]], ":")
		if looksRandom(user) || password == "" && !isPlainWord(user) && isNotReference(address[groups[2]:groups[3]]) {
			add(groups[2], groups[2]+len(user), kindConfigured)
		}
	}
	for _, groups := range urlSegment().FindAllStringSubmatchIndex(address, -1) {
		isHost := strings.HasSuffix(address[:groups[2]], "://")
		switch segment := address[groups[2]:groups[3]]; {
		case isHost || !looksRandom(segment):
		case isServer && isPathKey(address[:groups[2]], segment):
			add(groups[2], groups[3], "url_key")
		default:
			add(groups[2], groups[3], kindConfigured)
		}
	}
	for _, groups := range urlParameter().FindAllStringSubmatchIndex(address, -1) {
		name, value := address[groups[2]:groups[3]], address[groups[4]:groups[5]]
		switch {
		case !isNotReference(value), groups[2] < end && !isSecretName(name):
		case isSecretName(name) || looksRandom(value):
			add(groups[4], groups[5], kindConfigured)
		case !plainSetting().MatchString(value):
			add(groups[4], groups[5], kindOpaque)
		}
	}
	return Merge(matches)
}

// URLPart masks the host of an address, or a name in its query. A parser takes those from the password if that holds a / ? or #.
func (m *Masker) URLPart(address, part string) string {
	address = strings.ToLower(address)
	start, end := passwordIn(address)
	if stem, _, _ := strings.Cut(strings.ToLower(part), "@"); stem != "" && strings.ContainsAny(address[start:end], "/?#") &&
		strings.Contains(address[start:end], stem) {
		return Placeholder
	}
	return m.Text(part)
}

// LearnURL remembers the secrets in an address.
func (m *Masker) LearnURL(address string) {
	m.learnMatches("", address, m.FindInURL(address))
	// The server gets a login in base64, and may repeat it so.
	if parsed, err := url.Parse(address); err == nil && parsed.User != nil {
		password, _ := parsed.User.Password()
		m.learnSecret(base64.StdEncoding.EncodeToString([]byte(parsed.User.Username() + ":" + password)))
	}
}

// passwordIn reads a whole address, whose scheme may have been forgotten. The end is 0 if there is no password.
func passwordIn(address string) (start, end int) {
	_, rest, hasScheme := strings.Cut(address, "://")
	if !hasScheme {
		rest = address[len(schemeStart().FindString(address)):]
	}
	start, end = passwordOf(rest)
	if end == 0 || !hasScheme && !hostStart().MatchString(rest[end+1:]) &&
		(otherScheme().MatchString(rest) || !nameAndPath().MatchString(rest[end-1:])) {
		return 0, 0
	}
	return len(address) - len(rest) + start, len(address) - len(rest) + end
}

// findBareLogins finds USER:PASSWORD@HOST. Without a scheme, only the look of the password tells it from a label and a mail address.
func findBareLogins(text string) (matches []Match) {
	const reach = 256
	for done := 0; ; {
		at := strings.IndexByte(text[done:], '@')
		if at < 0 {
			return matches
		}
		start := done + strings.LastIndexAny(text[done:done+at], " \t\n") + 1
		end := done + at + 1
		for end < len(text) && text[end] > ' ' {
			end++
		}
		start, done = max(start, done+at-reach), end
		word := text[start:end]
		if !strings.Contains(word, ":") || strings.Contains(word, "://") {
			continue
		}
		for _, span := range loginInText().FindAllStringSubmatchIndex(word, -1) {
			login := word[span[2]:span[3]]
			from, to := passwordIn(login)
			if to > 0 && looksChosen(login[from:to]) && (!otherScheme().MatchString(login) || strings.Contains(login[to:], "/")) {
				matches = append(matches, Match{start + span[2] + from, start + span[2] + to, kindAssigned, true})
			}
		}
	}
}

func findURLPasswords(line string) (matches []Match) {
	if !strings.Contains(line, "@") {
		return nil
	}
	offset := 0
	for part := range strings.SplitSeq(line, "://") {
		word := part[:strings.IndexAny(part+" ", " \t\r\"'")]
		if start, end := passwordOf(word); offset > 0 && end > 0 {
			matches = append(matches, Match{Start: offset + start, End: offset + end})
		}
		offset += len(part) + len("://")
	}
	return matches
}

// passwordOf reads what follows an address's "://". People leave @ / ? and # unescaped, and a path or a query may hold an @ as well.
// So the password ends at the last of the @ that are most like the start of a host. The end is 0 if there is no password.
func passwordOf(rest string) (start, end int) {
	const longestHost, surely = 256, 3
	user, _, ok := strings.Cut(rest, ":")
	if start = len(user) + 1; !ok || strings.ContainsAny(user, "/[?# ") {
		return 0, 0
	}
	best, slashes := 0, 0
	for i := start + 1; i < len(rest); i++ {
		if rest[i] == '/' {
			slashes++
		}
		if rest[i] != '@' {
			continue
		}
		likeness := 0
		if after := rest[i+1 : min(i+longestHost, len(rest))]; !strings.HasPrefix(after, "@") && hostStart().MatchString(after) {
			likeness = 2
		}
		if rest[i-1] != '/' { // as in /@scope/package
			likeness++
		}
		// What looked like the host may be of the password, unless a longer path follows, as in HOST/OWNER/REPOSITORY@BRANCH.
		if likeness >= best || likeness == 1 && slashes < 2 {
			best, end, slashes = likeness, i, 0
		}
	}
	if end == 0 || rest[start] == '@' && hostStart().MatchString(rest[start+1:]) || !isNotReference(rest[start:end]) {
		return 0, 0
	}
	// These may be HOST:PORT/PATH, and git@HOST:PATH.
	hasPort, isSCP := portStart().MatchString(rest[start:end]), strings.Contains(user, "@") && strings.Contains(rest[start:end], "/")
	if hasPort && hostStart().MatchString(user) || (hasPort || isSCP) && best < surely && !nameAndPath().MatchString(rest[end-1:]) {
		return 0, 0
	}
	return start, end
}

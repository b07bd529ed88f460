package reach

import (
	"net/netip"
	"slices"
	"strings"

	"golang.org/x/net/idna"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/engine/identifier"
	"github.com/mcp-checkup/mcp-checkup/engine/mask"
)

var (
	port             = lazyregexp.New(`^\d{1,5}$`)
	startsWithScheme = lazyregexp.New(`^[A-Za-z][A-Za-z0-9+.-]*://`)
	// Browsers and Node take any number of slashes after a scheme of the web.
	scheme    = lazyregexp.New(`(?i)\b(?:(https?|wss?):[/\\]*|([a-z][a-z0-9+.-]*)://)`)
	hostName  = lazyregexp.New(`^[a-z0-9_][a-z0-9_-]*(?:\.[a-z0-9_][a-z0-9_-]*)*$`)
	hostParam = lazyregexp.New(`(?i)(?:^|[;&?\s({,])"?(?:host|hostaddr|hostname|server|data source|addr)(?:\s*=|"\s*:)\s*["']?(?:tcp:)?` +
		`([^;&\s"')}\\]+)|@tcp\(([^)]+)\)|^jdbc:oracle:\w+:[^@]*@/*([^:/(]+)|^git@([^:/]+):`)
	// plainHost matches what is a host under any name: an address, a name with a port, or one in a common domain.
	plainHost = lazyregexp.New(`(?i)^(?:(?:\d{1,3}(?:\.\d{1,3}){3}|\[[0-9a-f:.]+\]|localhost|[\pL\d][\pL\d.-]*\.` +
		`(?:com|net|org|io|ai|dev|cloud|co|gov|edu|xyz|ru|cn|de|uk|eu|us|fr|jp|nl|ch|au|biz|tech|[\pL\d-]+\.app|` +
		`internal|corp|lan|example)\.?)(?::\d{1,5})?|` +
		`[\pL\d][\pL\d-]*(?:\.[\pL\d-]+)*\.\pL+\.?:\d{2,5})(?:/\S*)?$`)
	// An address of mail has no port, and the tag of an image is seldom as long as one.
	hostAfterLogin = lazyregexp.New(`(?i)^\S+@(\d{1,3}(?:\.\d{1,3}){3}(?::\d{1,5})?|[a-z][a-z\d.-]*:\d{2,5})(?:/[^\s@]*)?$`)
	labelWithPort  = lazyregexp.New(`(?i)^[a-z][a-z\d-]*:\d{4,5}(?:/[^\s@]*)?$`)
	// hostSetting matches the names under which even one word is a host.
	hostSetting = lazyregexp.New(`(?i)(?:^|[_-])(?:(?:https?|all)[_-]proxy|` +
		`(?:db|database|\w*sql|postgres|redis|mongo(?:db)?|oracle|smtp|imap|ldap|ftp|ssh)[_-]?(?:server|addr|address))$`)
)

// What the words of a name say about its value.
const (
	hostWords    = "host hosts hostname hostaddr pghost pghostaddr"
	addressWords = hostWords + " url urls uri uris dsn endpoint endpoints server servers domain addr address proxy broker brokers " +
		"registry index instance site connection conn"
	secretWords = "key apikey token secret password pgpassword passwd pass pwd pat credential credentials cookie auth authorization bearer"
	otherWords  = "user username pguser id email region profile level debug port timeout mode model name org project dir directory " +
		"folder root path file workspace version transport"
	localSchemes = "file sqlite sqlite3 duckdb unix npipe pipe op s3 gs"
)

// lastWord classifies a name by its last word, because URL_TOKEN is a token and TOKEN_URL an address.
func lastWord(name string) string {
	words := slices.DeleteFunc(identifier.Words(name), func(word string) bool {
		return isOneOf("string str header", word) ||
			port().MatchString(word)
	})
	return strings.ToLower(last(words))
}

func isAddressName(name string) bool { return isOneOf(addressWords, lastWord(name)) }

// value finds the hosts in an argument or a variable. name is the variable or the flag before it, or "".
func (s scope) value(name, text string) {
	if text == "" || strings.EqualFold(name, "no_proxy") {
		return
	}
	word, hasURL := lastWord(name), s.addresses(text)
	if hostSetting().MatchString(name) {
		word = "host"
	}
	if isOneOf(secretWords, word) {
		return
	}
	isPair := s.parameters(text)
	switch {
	case hasURL && !strings.HasPrefix(text, "op://") && !startsUnresolved(text) || isPair:
	case isUnresolved(text):
		if !isHarmless(word, text) {
			s.Doubt("%s is %s, and may name a host", describe(name), notAtHand(text))
		}
	case localSpec().MatchString(text):
	default:
		for part := range strings.SplitSeq(text, ",") {
			s.bareHost(word, strings.TrimSpace(part))
		}
	}
}

func describe(name string) string {
	if name == "" {
		return "an argument"
	}
	return "the value of " + name
}

func startsUnresolved(text string) bool {
	span := reference().FindStringIndex(text)
	return span != nil && span[0] == 0
}

// isHarmless is true if a value that is not available is named, or placed, as something other than an address.
func isHarmless(word, text string) bool {
	if isOneOf(addressWords, word) {
		return false
	}
	if isOneOf(otherWords, word) || localSpec().MatchString(text) {
		return true
	}
	return !slices.ContainsFunc(reference().FindAllString(text, -1), func(found string) bool {
		groups := referenceName().FindStringSubmatch(strings.Replace(found, "$", "${", 1-strings.Count(found, "{")))
		return groups == nil || !isOneOf(secretWords+" home dir directory folder root", lastWord(groups[1]))
	})
}

func (s scope) bareHost(word, text string) {
	if server, instance, _ := strings.Cut(text, `\`); word == "host" && plainName().MatchString(instance) {
		text = server // as SQL Server is named
	}
	authority, _, _ := strings.Cut(text, "/")
	hasLogin := strings.Contains(text, "@")
	switch {
	case text == "" || text[0] == '-' || text[0] == ':' || isOneOf("true false", text):
	case isOneOf(hostWords, word), isOneOf(addressWords, word) && strings.ContainsAny(authority, ".:") && (!hasLogin || word != "address"):
		if _, err := netip.ParseAddr(text); err == nil {
			s.host(text)
		} else {
			s.authority("", text)
		}
	case strings.ContainsAny(authority, ".:") && plainHost().MatchString(text) && word != "version":
		s.authority("", text)
	case isOneOf(otherWords, word):
	case hasLogin && hostAfterLogin().MatchString(text):
		s.authority("", hostAfterLogin().FindStringSubmatch(text)[1])
	case strings.Contains(authority, ":") && labelWithPort().MatchString(text):
		s.authority("", text)
	}
}

// parameters reads a connection string of names and values.
func (s scope) parameters(text string) (found bool) {
	if !strings.ContainsAny(text, `=@"`) {
		return false
	}
	for _, groups := range hostParam().FindAllStringSubmatch(text, -1) {
		if value := strings.Join(groups[1:], ""); !localSpec().MatchString(value) && !strings.Contains(value, "://") {
			s.authority("", value)
		}
		found = true
	}
	return found
}

// mentions notes the URLs in words whose meaning is not known.
func (s scope) mentions(words []string) {
	for _, word := range words {
		s.addresses(word)
	}
}

// addresses notes the host of each URL in a text.
func (s scope) addresses(text string) bool {
	if !strings.Contains(text, ":") {
		return false
	}
	spans := scheme().FindAllStringSubmatchIndex(text, -1)
	for i, span := range spans {
		name, _, _ := strings.Cut(strings.ToLower(text[span[0]:span[1]]), ":")
		rest := text[span[1]:]
		if i+1 < len(spans) {
			if rest = text[span[1]:spans[i+1][0]]; !strings.ContainsAny(rest, "/?#,; \n\"") && rest != "" {
				s.Doubt("an address cannot be read") // the next scheme stands where a login does
				return true
			}
		}
		isPort := !strings.HasSuffix(text[span[0]:span[1]], "/") && (rest == "" || port().MatchString(rest))
		if base, _, _ := strings.Cut(name, "+"); !isOneOf(localSchemes, base) && !strings.HasSuffix(name, "+file") && !isPort {
			s.authority(name, rest)
		}
	}
	return spans != nil
}

// address reads a text that must be a URL, and returns its host.
func (s scope) address(text string) string {
	name, rest, _ := strings.Cut(strings.TrimSpace(text), "://")
	switch {
	case !startsWithScheme().MatchString(name+"://") || rest == "" || name == "op":
		s.Doubt("an address is %s", notAtHand(text))
	case isOneOf("unix pipe npipe", name):
		s.addProgram("socket:" + s.resolved(rest))
	case rest[0] == '/':
		s.Doubt("an address has no host")
	default:
		return s.authority(strings.ToLower(name), rest)
	}
	return ""
}

// authority reads what follows "://", and returns the first host. Where parsers disagree on it, it names none.
func (s scope) authority(schemeName, rest string) (first string) {
	ends := "/?#"
	if schemeName == "sqlserver" {
		ends += `;\`
	}
	whole := rest[:strings.IndexAny(rest+"/", ends)]
	at := strings.LastIndexByte(whole, '@') + 1
	login, hosts := whole[:at], strings.TrimSpace(whole[at:])
	if strings.ContainsAny(login, " \t\r\n\"\\") || strings.ContainsAny(hosts, "\t\r\n") {
		s.Doubt("an address cannot be read")
		return ""
	}
	for part := range strings.SplitSeq(hosts[:strings.IndexAny(hosts+" ", ` "';`)], ",") {
		if part == "" || port().MatchString(part) && first != "" {
			continue
		}
		name, number, _ := strings.Cut(part, ":")
		if end := strings.IndexByte(part, ']'); part[0] == '[' && end > 0 {
			name, number = part[:end+1], strings.TrimPrefix(part[end+1:], ":")
		}
		switch {
		case isUnresolved(part) && (isUnresolved(name) || strings.ContainsAny(name, "${")):
			s.Doubt("a host is %s", notAtHand(part))
		case number != "" && !port().MatchString(number) && !isUnresolved(number),
			strings.Contains(rest[len(whole):], "@") && new(mask.Masker).URLPart("x://"+rest, name) == mask.Placeholder:
			s.Doubt("an address cannot be read") // as when a password holds a slash
		default:
			// The text in the port's place could also be the end of a login.
			if isUnresolved(number) {
				s.Doubt("a port is %s", notAtHand(number))
			}
			if host := s.host(name); first == "" {
				first = host
			}
		}
	}
	return first
}

func (s scope) host(written string) string {
	host, isValid := normalHost(written)
	switch {
	case !isValid:
		s.Doubt("the name of a host cannot be read")
		return ""
	case host != written && s.holdsSecret(written):
		return ""
	case host != "0.0.0.0" && host != "::" || s.entry.URL != "": // a server listens on those
		s.addOnce(&s.Hosts, host)
	}
	return host
}

func (s scope) holdsSecret(text string) bool {
	holds := s.entry.HoldsSecret != nil && s.entry.HoldsSecret(text)
	if holds {
		s.Doubt("a secret stands in the name of a host or a package")
	}
	return holds
}

func normalHost(written string) (host string, isValid bool) {
	if address, err := netip.ParseAddr(strings.Trim(written, "[]")); err == nil {
		return address.Unmap().WithZone("").String(), true
	}
	const longest = 255
	if len(written) > 4*longest {
		return "", false
	}
	if host = strings.ToLower(written); strings.ContainsFunc(written, func(r rune) bool { return r > '~' }) {
		var err error
		if host, err = idna.Lookup.ToASCII(written); err != nil {
			return "", false
		}
	}
	host = strings.TrimSuffix(host, ".")
	return host, len(host) <= longest && hostName().MatchString(host)
}

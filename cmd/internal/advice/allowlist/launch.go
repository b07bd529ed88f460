package allowlist

import (
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/inert"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/engine/mask"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// launch is what a client's entry starts or contacts, as it is written and with its secrets masked.
type launch struct {
	name string
	// Either words or url is set.
	words    []string
	url, cwd string
	// env and headers hold only names, never values.
	env, headers []string
	isGateway    bool
	// fault says why no allow-list can hold this launch.
	fault string
}

// asConfigured returns the launches of the entries that lead to a server. For a server behind our proxy, they start the proxy.
func asConfigured(server *discover.Server, masker *mask.Masker) (launches []launch) {
	for _, origin := range server.Origins {
		written := origin.Written()
		l := launch{name: masker.Text(origin.Name), cwd: masker.Text(written.Cwd), isGateway: server.Gateway != ""}
		l.url = mask.Replace(written.URL, masker.FindInServerURL(written.URL))
		if written.Command != "" {
			l.words = append([]string{written.Command}, written.Args...)
			for i, secrets := range masker.FindInArgs(l.words) {
				l.words[i] = mask.Replace(l.words[i], secrets)
			}
		}
		for _, name := range slices.Sorted(maps.Keys(written.Env)) {
			l.env = append(l.env, masker.Text(name))
		}
		for _, name := range slices.Sorted(maps.Keys(written.Headers)) {
			l.headers = append(l.headers, masker.Text(name))
		}
		l.fault = l.findFault()
		launches = append(launches, l)
	}
	return launches
}

// asInventoried returns a server's launch under each of its names.
func asInventoried(server sdk.Server) (launches []launch) {
	config := server.Config
	l := launch{url: config.URL, cwd: config.Cwd, env: config.Env, headers: config.Headers}
	if config.Command != "" && l.url == "" {
		l.words = append([]string{config.Command}, config.Args...)
	}
	// An inventory may come from another program, which has masked nothing.
	masker := new(mask.Masker)
	l.url = mask.Replace(l.url, masker.FindInServerURL(l.url))
	for i, secrets := range masker.FindInArgs(l.words) {
		l.words[i] = mask.Replace(l.words[i], secrets)
	}
	for _, name := range slices.Sorted(maps.Keys(config.Folders)) {
		if folder := config.Folders[name]; slices.Contains(l.words, "~") || strings.Contains(l.text()+l.cwd, folder) {
			l.fault = "it has ${" + name + "}, which is another folder on each machine"
		}
	}
	if config.Behind != "" {
		l.fault = "its client starts our " + config.Behind + ", whose command line is not known here; pass the client's file with --config"
	}
	names := config.Names
	if len(names) == 0 {
		names = []string{server.Name}
	}
	for _, name := range names {
		named := l
		if named.name = name; l.fault == "" {
			named.fault = named.findFault()
		}
		launches = append(launches, named)
	}
	return launches
}

func (l launch) findFault() string {
	switch text := l.name + l.text(); {
	case l.text() == "":
		return "it has neither a command nor a URL"
	case strings.Contains(text, mask.Placeholder):
		return "its command or URL holds what may be a secret, and every user can read the list; move that into env or headers"
	case strings.ContainsFunc(text, inert.IsUnsafe):
		return "its name, command or URL holds a control character or one that is not visible"
	}
	return ""
}

func (l launch) text() string { return strings.Join(l.words, " ") + l.url }

func (l launch) label() string {
	if l.text() == "" {
		return l.name
	}
	return l.name + " (" + human.Clip(l.text(), 100) + ")"
}

func (l launch) id() string { return fmt.Sprintf("%q %q %q", l.name, l.words, l.url) }

var (
	reference = lazyregexp.New(`\$\{\{[^}]*\}\}|\$\{[^}]*\}?|\{(?:env|file):[^}]*\}`)
	// anyReference also fits $NAME, which only some clients fill in.
	anyReference = lazyregexp.New(reference().String() + `|\$\w+`)
	homeVariable = lazyregexp.New(`^\$\{?(?:HOME|USERPROFILE)\}?$`)
	homeFolder   = lazyregexp.New(`(?:^|[=:,])(?:/home/[^/:]+|/Users/[^/:]+|/root\b|(?i:[a-z]:[\\/]Users[\\/][^\\/]+))`)
	anyHome      = lazyregexp.New(homeFolder().String() + `|(?:^|[=:,])(?:~|\$\{?(?:HOME|USERPROFILE|userHome)\}?)`)
	hole         = lazyregexp.New(anyReference().String() + "|" + regexp.QuoteMeta(mask.Placeholder))
)

// kind is a key that launches share if one entry of a list may allow them all.
// They then differ at most in a secret, a home folder or a URL's spelling.
func (l launch) kind() string {
	words := slices.Clone(l.words)
	for i, word := range words {
		words[i] = hole().ReplaceAllString(anyHome().ReplaceAllString(word, "~"), "*")
	}
	address := hole().ReplaceAllString(l.url, "*")
	if parsed, err := url.Parse(address); err == nil {
		port := map[string]string{"http": ":80", "https": ":443"}[parsed.Scheme]
		host := strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(parsed.Host), port), ".")
		address = parsed.Scheme + "://" + host + strings.TrimRight(parsed.JoinPath(".").Path, "/.") + "?" + parsed.RawQuery
	}
	return fmt.Sprintf("%q %q", words, address)
}

// These patterns find a reference that is the whole value of an option, a variable, a header or a query parameter.
// They capture the name that it is given to.
var (
	namedValue  = lazyregexp.New(`^([\w-]+)[=:] ?(?:Bearer |Basic )?(?:\$\{\w+\}|\$\w+)$`)
	optionValue = lazyregexp.New(`^--([\w-]+)\x00(?:\$\{\w+\}|\$\w+)$`)
	queryValue  = lazyregexp.New(`^[^$?]+\?(?:[^$]*&)?([\w-]+)=(?:\$\{\w+\}|\$\w+)(?:&[^$]*)?$`)
)

func isCredential(place *regexp.Regexp, text string) bool {
	const anyValue = "open1sesame" // only a name that leaves no doubt makes this a secret
	match := place.FindStringSubmatch(text)
	return match != nil && mask.FindNamed(strings.TrimLeft(match[1], "-"), anyValue) != nil
}

// openVariable returns a reference to a variable through which a user could choose what is run or contacted, or "".
// The home folder and credentials do not count: the folder is the user's anyway, and a credential only says who the user is.
func (l launch) openVariable(form *regexp.Regexp) string {
	for i, word := range l.words {
		if i > 0 && (isCredential(namedValue(), word) || isCredential(optionValue(), l.words[i-1]+"\x00"+word)) {
			continue
		}
		for _, found := range form.FindAllString(word, -1) {
			if !homeVariable().MatchString(found) {
				return found
			}
		}
	}
	if isCredential(queryValue(), l.url) {
		return ""
	}
	return form.FindString(l.url)
}

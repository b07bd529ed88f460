package wire

import (
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"slices"
	"strings"
	"sync"
)

// The limits are a browser's for one site.
const (
	MaxCookies    = 180
	maxCookieSize = 4096
)

// cookieTransport returns a server's cookies to its origin, by which a load balancer finds the node with the session.
// A client's Jar would also send them to other ports of the host, and would repeat a name of the configured header.
type cookieTransport struct {
	Transport   http.RoundTripper
	isOwnOrigin func(*url.URL) bool
	onCookie    func(value string)

	mutex sync.Mutex
	jar   *cookiejar.Jar
	kept  []cookiePlace // the least lately set is first
}

// cookiePlace holds what it takes to find a cookie in the jar again.
type cookiePlace struct {
	name, domain, path string
	setBy              url.URL
}

func newCookieTransport(next http.RoundTripper, isOwnOrigin func(*url.URL) bool, onCookie func(string)) *cookieTransport {
	jar, _ := cookiejar.New(nil) // with one origin, it needs no list of public suffixes
	return &cookieTransport{Transport: next, isOwnOrigin: isOwnOrigin, onCookie: onCookie, jar: jar}
}

func (t *cookieTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	if !t.isOwnOrigin(request.URL) {
		return t.Transport.RoundTrip(request)
	}
	if cookies := t.jar.Cookies(request.URL); len(cookies) > 0 {
		request = request.Clone(request.Context())
		request.Header.Set("Cookie", mergeCookies(request.Header.Get("Cookie"), cookies))
	}
	response, err := t.Transport.RoundTrip(request)
	if err == nil {
		for _, cookie := range response.Cookies() {
			t.keep(request.URL, cookie)
		}
	}
	return response, err
}

func (t *cookieTransport) keep(from *url.URL, cookie *http.Cookie) {
	if len(cookie.Raw) > 2*maxCookieSize || len(cookie.Name)+len(cookie.Value) > maxCookieSize {
		return
	}
	if t.onCookie != nil {
		t.onCookie(cookie.Value)
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.jar.SetCookies(from, []*http.Cookie{cookie})
	place := cookiePlace{cookie.Name, cookie.Domain, cookie.Path, url.URL{Scheme: from.Scheme, Host: from.Host, Path: from.Path}}
	t.kept = append(slices.DeleteFunc(t.kept, func(other cookiePlace) bool { return other == place }), place)
	if oldest := t.kept[0]; len(t.kept) > MaxCookies {
		t.jar.SetCookies(&oldest.setBy, []*http.Cookie{{Name: oldest.name, Domain: oldest.domain, Path: oldest.path, MaxAge: -1}})
		t.kept = t.kept[1:]
	}
}

// mergeCookies lets a cookie that the server has set replace a configured one of its name. The rest stay as they were written.
func mergeCookies(configured string, cookies []*http.Cookie) string {
	var pairs []string
	for pair := range strings.SplitSeq(configured, ";") {
		pair = strings.TrimSpace(pair)
		name, _, _ := strings.Cut(pair, "=")
		if pair != "" && !slices.ContainsFunc(cookies, func(cookie *http.Cookie) bool { return cookie.Name == name }) {
			pairs = append(pairs, pair)
		}
	}
	for _, cookie := range cookies {
		value := cookie.Value
		if cookie.Quoted {
			value = `"` + value + `"`
		}
		pairs = append(pairs, cookie.Name+"="+value)
	}
	return strings.Join(pairs, "; ")
}

// CloseIdleConnections is what an [http.Client] looks for.
func (t *cookieTransport) CloseIdleConnections() {
	(&http.Client{Transport: t.Transport}).CloseIdleConnections()
}

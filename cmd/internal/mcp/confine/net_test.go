package confine

import (
	"bufio"
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

func TestHostEntriesAreChecked(t *testing.T) {
	t.Parallel()
	for entry, want := range map[string]string{
		"api.example.com": "", "API.Example.com.:8443": "", "*.example.com": "", "localhost:5432": "", "10.0.0.1": "", "db": "",
		"[2001:db8::1]:443": "", "2001:db8::1": "", "[::1]": "",
		"https://me:hunter2@example.com": "no scheme", "10.0.0.0/8": "mask", "": "not a name", "a..b": "not a name", "a b": "not a name",
		"127.1": "not a name", "0x7f000001": "not a name", ":80": "not a name", "*": "first part", "a.*.com": "first part",
		"*a.com":  "first part",
		"a.com:0": "port", "a.com:65536": "port", "a.com:*": "port", "a.com:": "port", "bücher.de": "xn--", "0.0.0.0:80": "one machine",
	} {
		err := CheckHost(entry)
		if text := fmt.Sprint(err); (err == nil) != (want == "") || !strings.Contains(text, want) || strings.Contains(text, "hunter2") {
			t.Errorf("%q: got %v, want %q", entry, err, want)
		}
	}
}

// fakeOutside stands in for the network. Every dial ends at the test's own listener, or nowhere.
type fakeOutside struct {
	addresses []string
	listener  string
	viaProxy  *url.URL

	mutex                 sync.Mutex
	looked, dialled, told []string
}

func (f *fakeOutside) note(list *[]string, text string) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	*list = append(*list, text)
}

func (f *fakeOutside) box(hosts ...string) *Box {
	return &Box{Hosts: hosts, Tell: func(act sdk.Act) { f.note(&f.told, strings.TrimSpace(act.Subject+" "+act.Detail)) }}
}

func (f *fakeOutside) outside() outside {
	return outside{
		resolve: func(_ context.Context, _, name string) (found []netip.Addr, _ error) {
			f.note(&f.looked, name)
			for _, address := range f.addresses {
				found = append(found, netip.MustParseAddr(address))
			}
			return found, nil
		},
		dial: func(_ context.Context, _, address string) (net.Conn, error) {
			f.note(&f.dialled, address)
			if f.listener == "" {
				return nil, errors.New("refused")
			}
			return net.Dial("tcp", f.listener)
		},
		proxy: http.ProxyURL(f.viaProxy),
	}
}

func wantLines(t *testing.T, what string, got []string, want ...string) {
	t.Helper()
	if got, want = slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want)); !slices.Equal(got, want) {
		t.Errorf("%s: got %q, want %q", what, got, want)
	}
}

func serveTCP(t *testing.T, handle func(*net.TCPConn)) string {
	t.Helper()
	listener, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	go func() {
		for conn, err := listener.AcceptTCP(); err == nil; conn, err = listener.AcceptTCP() {
			go func() {
				defer conn.Close()
				handle(conn)
			}()
		}
	}()
	return listener.Addr().String()
}

// countBytes speaks first, and answers only after the client's half has ended.
func countBytes(conn *net.TCPConn) {
	fmt.Fprint(conn, "hello ")
	count, _ := io.Copy(io.Discard, conn)
	fmt.Fprint(conn, count)
}

func TestOnlyAllowedNamesAreLookedUpAndOnlySafeAddressesDialled(t *testing.T) {
	t.Parallel()
	hosts := []string{"api.test", "*.wild.test", "db.test:5432", "192.0.2.9:22", "localhost:3000"}
	type row struct {
		to                  endpoint
		resolvesTo, dialled string
	}
	rows := []row{
		{endpoint{"api.test", 443}, "192.0.2.1", "192.0.2.1:443"},
		{endpoint{"api.test", 80}, "10.1.1.1", "10.1.1.1:80"},
		{endpoint{"a.b.wild.test", 443}, "127.0.0.1 2001:db8::1 192.0.2.1", "[2001:db8::1]:443 192.0.2.1:443"},
		{endpoint{"db.test", 5432}, "192.0.2.1", "192.0.2.1:5432"},
		{endpoint{"192.0.2.9", 22}, "", "192.0.2.9:22"},
		{endpoint{"127.0.0.1", 3000}, "", "127.0.0.1:3000 [::1]:3000"},
		{endpoint{"a.wild.test", 443}, "10.1.1.1 100.64.0.1 fd12::1", ""},
	}
	for host := range strings.SplitSeq("sub.api.test,xapi.test,wild.test,notwild.test,a b.wild.test,db.test,localhost,192.0.2.1", ",") {
		rows = append(rows, row{to: endpoint{host, 443}})
	}
	const inward = "127.0.0.1 127.9.9.9 ::1 ::ffff:127.0.0.1 0.0.0.0 0.1.2.3 :: 169.254.169.254 fe80::1 fd00:ec2::254 100.100.100.200 " +
		"168.63.129.16 64:ff9b::a9fe:a9fe 224.0.0.1"
	rows = append(rows, row{endpoint{"a.wild.test", 80}, inward, ""}, row{endpoint{"api.test", 443}, inward, ""})
	for _, row := range rows {
		world := &fakeOutside{addresses: strings.Fields(row.resolvesTo)}
		relay, err := newRelay(world.box(hosts...), world.outside())
		if err != nil {
			t.Fatal(err)
		}
		_, err = relay.connect(row.to)
		relay.close()
		wantLines(t, row.to.String(), world.dialled, strings.Fields(row.dialled)...)
		if denied := row.dialled == ""; errors.Is(err, errNotAllowed) != denied || (len(world.told) == 1) != denied {
			t.Errorf("%s: got %v and told %q", row.to, err, world.told)
		}
		if (len(world.looked) > 0) != (row.resolvesTo != "") {
			t.Errorf("%s: looked up %q", row.to, world.looked)
		}
	}
}

func TestAttemptsAreCappedAndAScanOfPortsHidesNoHost(t *testing.T) {
	t.Parallel()
	world := &fakeOutside{}
	attempts := newAttempts(world.box().Tell)
	for port := range uint16(5000) {
		attempts.refusedLocally(endpoint{"127.0.0.1", port})
	}
	for i := range 5000 {
		attempts.lookedUp(fmt.Sprintf("\x1b%d.test", i))
	}
	attempts.reached(endpoint{"\x1b0.test", 443})
	attempts.end()
	attempts.reached(endpoint{"late.test", 443})
	if len(world.told) != 2*maxAttempts || !slices.Contains(world.told, `\x1b0.test 443`) {
		t.Errorf("told %d: %q", len(world.told), world.told)
	}
}

func startProxy(t *testing.T, world *fakeOutside, hosts ...string) (*loopbackProxy, *url.URL) {
	t.Helper()
	world.addresses = []string{"192.0.2.1"}
	proxy, err := openProxy(world.box(hosts...), world.outside())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(proxy.close)
	address, err := url.Parse(variable(proxy.variables(), "HTTPS_PROXY"))
	if err != nil {
		t.Fatal(err)
	}
	return proxy, address
}

func tunnelThrough(t *testing.T, proxy *url.URL, to endpoint) net.Conn {
	t.Helper()
	conn, err := (&relay{outside: realOutside()}).tunnel(t.Context(), proxy, to)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	return conn
}

func TestProxyCarriesAllowedRequestsAndNamesTheOthers(t *testing.T) {
	t.Parallel()
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, r.Host, r.RequestURI, r.Header.Get("Proxy-Authorization"))
	}))
	defer site.Close()
	world := &fakeOutside{listener: site.Listener.Addr().String()}
	proxy, address := startProxy(t, world, "api.test")
	get := func(proxy *url.URL, page string) string {
		answer, err := (&http.Client{Transport: &http.Transport{Proxy: http.ProxyURL(proxy)}}).Get(page)
		if err != nil {
			return errors.Unwrap(err).Error()
		}
		defer answer.Body.Close()
		body, _ := io.ReadAll(answer.Body)
		return fmt.Sprint(answer.StatusCode, " ", string(body))
	}
	stranger := &url.URL{Scheme: "http", Host: address.Host}
	got := []string{
		get(address, "http://api.test/a?b"), get(address, "http://b.test/"),
		get(address, "https://c.test/"), get(stranger, "http://d.test/"),
	}
	proxy.close()
	wantLines(t, "answers", got, "200 api.test/a?b", "403 ", "Forbidden", "407 ")
	wantLines(t, "told", world.told, "b.test 80", "c.test 443")
}

func TestAnotherSiteAtAnAllowedAddressIsRefused(t *testing.T) {
	t.Parallel()
	site := httptest.NewTLSServer(http.NotFoundHandler())
	defer site.Close()
	world := &fakeOutside{listener: site.Listener.Addr().String()}
	proxy, address := startProxy(t, world, "api.test")
	for name, passes := range map[string]bool{"api.test": true, "other.test": false} {
		conn := tls.Client(tunnelThrough(t, address, endpoint{"api.test", 443}), &tls.Config{ServerName: name, InsecureSkipVerify: true})
		if err := conn.Handshake(); (err == nil) != passes {
			t.Errorf("%s: %v", name, err)
		}
		conn.Close()
	}
	var arrived bytes.Buffer
	const first = "GET /1 HTTP/1.1\r\nHost: api.test\r\n\r\n"
	sent := bufio.NewReader(strings.NewReader(first + "GET /2 HTTP/1.1\r\nHost: second.test\r\n\r\n"))
	if err := proxy.send(&arrived, sent, endpoint{"api.test", 80}); !errors.Is(err, errNotAllowed) || arrived.String() != first {
		t.Errorf("got %v, and %q arrived", err, &arrived)
	}
	proxy.close()
	wantLines(t, "told", world.told, "other.test 443", "second.test 80")
}

func TestUsersOwnProxyCarriesTheOuterLeg(t *testing.T) {
	t.Parallel()
	beyond := &fakeOutside{listener: serveTCP(t, countBytes)}
	_, users := startProxy(t, beyond, "api.test")
	world := &fakeOutside{listener: users.Host, viaProxy: users}
	proxy, address := startProxy(t, world, "api.test")
	conn := tunnelThrough(t, address, endpoint{"api.test", 443})
	fmt.Fprint(conn, "four")
	closeWrite(conn)
	if answer, err := io.ReadAll(conn); string(answer) != "hello 4" {
		t.Errorf("got %q, %v", answer, err)
	}
	proxy.close()
	wantLines(t, "dialled", world.dialled, users.Host)
}

func TestCutConnectionIsNotPassedOnAsWhole(t *testing.T) {
	t.Parallel()
	world := &fakeOutside{listener: serveTCP(t, func(conn *net.TCPConn) {
		_, _ = conn.Read(make([]byte, 1))
		reset(conn)
	})}
	_, address := startProxy(t, world, "db.test:5432")
	conn := tunnelThrough(t, address, endpoint{"db.test", 5432})
	fmt.Fprint(conn, "?")
	if _, err := io.ReadAll(conn); err == nil {
		t.Error("the reset arrived as a plain end")
	}
}

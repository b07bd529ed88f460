package confine

import (
	"bytes"
	"io"
	"slices"
	"strings"
	"testing"
)

func FuzzAHostEntryAllowsItselfAndNoStranger(f *testing.F) {
	for _, entry := range []string{
		"API.example.com.", "*.example.com:5432", "[2001:db8::1]:443", "::ffff:192.0.2.1", "a.localhost", "*", "127.1",
	} {
		f.Add(entry)
	}
	f.Fuzz(func(t *testing.T, entry string) {
		list, err := parseHosts([]string{entry})
		if err != nil {
			return
		}
		for _, allowed := range list {
			again, err := parseHosts([]string{allowed.String()})
			if !slices.Equal(again, allowList{allowed}) ||
				!list.allows(endpoint{strings.Replace(allowed.host, "*", "a", 1), allowed.port}) &&
					len(allowed.host) < 250 {
				t.Fatalf("%v reads back as %v, or is not allowed: %v", allowed, again, err)
			}
			if stranger := "x" + strings.TrimPrefix(allowed.host, "*."); list.allows(endpoint{stranger, allowed.port}) {
				t.Fatalf("%q allows %s", entry, stranger)
			}
		}
	})
}

// A request that the host would read in another way than we do could name another site.
func FuzzARequestIsPassedOnAsItWasRead(f *testing.F) {
	f.Add("GET /a?b HTTP/1.1\r\nHost: a.test\r\n\r\n")
	f.Add("POST http://a.test/ HTTP/1.1\nHost: b.test\nTransfer-Encoding: chunked\nContent-Length: 1\n\n" +
		"1\r\na\r\n0\r\n\r\nGET / HTTP/1.1\n\n")
	f.Fuzz(func(t *testing.T, sent string) {
		request, err := newRequestReader(strings.NewReader(sent)).next()
		var passed bytes.Buffer
		if err != nil || !isHostName(request.Host) || writeRequest(&passed, request) != nil {
			return
		}
		for reader, count := newRequestReader(&passed), 0; ; count++ {
			again, err := reader.next()
			if err != nil {
				return
			}
			if _, _ = io.Copy(io.Discard, again.Body); again.Host != request.Host || count > 0 {
				t.Fatalf("request %d goes to %q, and not to %q", count, again.Host, request.Host)
			}
		}
	})
}

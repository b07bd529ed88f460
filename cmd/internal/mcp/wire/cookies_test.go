package wire

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
)

func TestCookiesStayWithTheirConnectionAndOrigin(t *testing.T) {
	echo := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if w.Header()["Set-Cookie"] = r.URL.Query()["set"]; r.URL.Query().Has("to") {
			http.Redirect(w, r, r.URL.Query().Get("to"), http.StatusTemporaryRedirect)
			return
		}
		_, _ = io.WriteString(w, strings.Join(r.Header.Values("Cookie"), "|"))
	})
	own, other := httptest.NewServer(echo), httptest.NewServer(echo)
	defer own.Close()
	defer other.Close()
	connect := func() func(url.Values) string {
		client, _ := newHTTPClient(Endpoint{URL: own.URL, Headers: map[string]string{"cookie": `prefs={"a":1}; node=a`}}, Identity{})
		return func(query url.Values) string {
			address, _ := url.Parse(own.URL + "/?" + query.Encode())
			response, err := client.do(t.Context(), http.MethodGet, address, nil, nil)
			if err != nil {
				t.Fatal(err)
			}
			defer response.Body.Close()
			sent, _ := io.ReadAll(response.Body)
			return string(sent)
		}
	}
	ask := connect()
	for i, step := range []struct {
		query url.Values
		want  string
	}{
		{url.Values{"set": {"node=b", `shard="7"`, "admin=1; Path=/admin"}}, `prefs={"a":1}; node=a`},
		{nil, `prefs={"a":1}; node=b; shard="7"`},
		{url.Values{"to": {other.URL + "/?set=planted=1"}}, ""},
		{url.Values{"to": {"/"}, "set": {"shard=; Max-Age=0"}}, `prefs={"a":1}; node=b`},
	} {
		if got := ask(step.query); got != step.want {
			t.Errorf("step %d sent %q, want %q", i, got, step.want)
		}
	}
	if got := connect()(nil); strings.Contains(got, "node=b") {
		t.Errorf("another connection sent %q", got)
	}
	for i := range 2 * MaxCookies {
		ask(url.Values{"set": {fmt.Sprintf("visit%d=1", i), "node=b", "huge=" + strings.Repeat("x", maxCookieSize)}})
	}
	if got := ask(nil); strings.Count(got, "visit") != MaxCookies-1 || !strings.Contains(got, "node=b") || strings.Contains(got, "huge") {
		t.Errorf("after a flood it sent %q", got)
	}
}

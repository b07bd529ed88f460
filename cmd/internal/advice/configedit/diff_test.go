package configedit_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/advice/configedit"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
)

func TestDiffIsUnifiedInEveryEncoding(t *testing.T) {
	const before, after = "a\nb\nc\nd\ne\nf\ng\nh\ni\nj\n", "A\x1b[2J\nb\nc\nd\ne\nf\ng\nh\ni\nj\n\tk\n"
	const want = "--- c.yaml\n+++ c.yaml\n@@ -1,4 +1,4 @@\n-a\n+A\\u{1b}[2J\n b\n c\n d\n@@ -8,3 +8,4 @@\n h\n i\n j\n+    k\n"
	for _, encoding := range encodings {
		encode := func(text string) []byte { return encodeAs(encoding, strings.ReplaceAll(text, "\n", "\r\n")) }
		if got := configedit.Diff("c.yaml", encode(before), encode(after), nil); got != want {
			t.Errorf("got\n%s", got)
		}
	}
	if got := configedit.Diff("c.json", nil, []byte("{}\n"), nil); got != "--- c.json\n+++ c.json\n@@ -0,0 +1,1 @@\n+{}\n" {
		t.Errorf("a new file gives\n%s", got)
	}
	if got := configedit.Diff("c.json", []byte("{}"), []byte("{}"), nil); got != "" {
		t.Errorf("the same text gives\n%s", got)
	}
}

func TestDiffMasksSecretsAndNothingElse(t *testing.T) {
	token := "ghp_" + strings.Repeat("a1B2c3", 6)
	for _, c := range []struct{ file, text, hidden, shown string }{
		{"c.json", "{\n\"DB_PASSWORD\":\n\"swordfish\"\n}", "swordfish", "DB_PASSWORD"},
		{"c.json", `{"API_KEY": "zq\/81\u0041kkw0p"}`, "kkw0p", "API_KEY"},
		{"c.json", "{\"args\": [\"--api-key\",\n\"zq81kkw0p\",\n\"pkg@1.2.3\"]}", "zq81kkw0p", "pkg@1.2.3"},
		{"c.json", `{"command": "mysql", "args": ["-pzq81kkw0p"]}`, "zq81kkw0p", "mysql"},
		{"c.json", `{"command": "server --token zq81kkw0p"}`, "zq81kkw0p", "server --token"},
		{"c.json", `{"url": "postgres://me:swordfish@db/x"}`, "swordfish", "@db/x"},
		{"c.json", `{"url": "https://example.com/mcp?key=zq81kkw0p77x"}`, "zq81kkw0p", "example.com"},
		{"c.json", `{"Authorization": "Bearer ${KEY}"} // was ` + token, token[4:], "Bearer ${KEY}"},
		{"c.json", `{"TOKEN": "zq81kkw0p"} // zq81kkw0p`, "zq81kkw0p", "TOKEN"},
		{"c.json", `{"note": "given \"one\""}`, "one", "note"},
		{"c.json", `{"a": "` + strings.Repeat("x ", 200) + token + strings.Repeat(" x", 20) + `"}`, "1B2c3", "x x"},
		{"c.toml", "bearer_token_env_var = 'MY_TOKEN'\nenv.PASSWORD = '''\nswordfish'''\n", "swordfish", "MY_TOKEN"},
		{"c.toml", "args = [\n'--password',\n'swordfish']\n", "swordfish", "--password"},
		{"c.yaml", "PRIVATE_KEY: |\n  a8Kq1\n  b7Lr2\n  c6Ms3\n  d5Nt4\n  e4Ou5\nz: 1\n", "e4Ou5", "z: 1"},
		{"c.yaml", "PASSWORD: 48151623\nport: 8080\n", "48151623", "8080"},
	} {
		after, err := configedit.ApplyToBytes(c.file, []byte(c.text), []discover.Edit{set("enabled", "false")})
		got := configedit.Diff(c.file, []byte(c.text), after, []string{`given "one"`, ""})
		if err != nil || strings.Contains(got, c.hidden) || !strings.Contains(got, c.shown) || !strings.Contains(got, "[masked]") {
			t.Errorf("%s (%v)", got, err)
		}
	}
}

// largeState is like a client's state file, with about 250 bytes for each project.
func largeState(projects int, lineEnd string) []byte {
	var text strings.Builder
	words := strings.Repeat("wört ", 30)
	text.WriteString(`{"projects":{`)
	for i := range projects {
		fmt.Fprintf(&text, `%s"/p/%d":{"allowedTools":["a","b"],%[1]s"history":[{"display":"%[3]s"}]},`, lineEnd, i, words)
	}
	return []byte(text.String() + `"/last":{}}}`)
}

func TestDiffShowsEachChangeOfALongLine(t *testing.T) {
	before := largeState(500, "")
	after, err := configedit.ApplyToBytes("c.json", before, []discover.Edit{
		{Path: []string{"projects", "/p/7", "first"}, Set: []byte("1")}, {Path: []string{"projects", "/p/400", "second"}, Set: []byte("2")},
	})
	got := configedit.Diff("c.json", before, after, nil)
	if err != nil || len(got) > 800 || !strings.Contains(got, `"first":1`) ||
		!strings.Contains(got, `"second":2`) || strings.Contains(got, "\ufffd") {
		t.Errorf("%s (%v)", got, err)
	}
}

func BenchmarkAFileOf5MB(b *testing.B) {
	edits := []discover.Edit{{Path: []string{"projects", "/p/9000", "disabled"}, Add: values([]string{`"a"`})}, set("last", "1")}
	for name, lineEnd := range map[string]string{"lines": "\n  ", "minified": ""} {
		before := largeState(20_000, lineEnd)
		after, err := configedit.ApplyToBytes("c.json", before, edits)
		if err != nil {
			b.Fatal(err)
		}
		b.Run("two edits/"+name, func(b *testing.B) {
			for b.Loop() {
				_, _ = configedit.ApplyToBytes("c.json", before, edits)
			}
		})
		b.Run("diff/"+name, func(b *testing.B) {
			for b.Loop() {
				configedit.Diff("c.json", before, after, nil)
			}
		})
	}
}

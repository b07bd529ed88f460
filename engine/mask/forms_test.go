package mask_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/engine/mask"
)

// unmark returns a text in which each secret stands between « and », as it is written and as it is to be shown.
func unmark(marked string) (text, want string) {
	want, rest, _ := strings.Cut(marked, "«")
	for part := range strings.SplitSeq(rest, "«") {
		if _, after, ok := strings.Cut(part, "»"); ok {
			want += mask.Placeholder + after
		}
	}
	return strings.NewReplacer("«", "", "»", "").Replace(marked), want
}

func TestPasswordsOfPrograms(t *testing.T) {
	for _, marked := range []string{
		"mysql|-uroot|-p«tiger»|shop", "/usr/bin/mariadb-dump|-h|db|-P|3306|-p«1234»", "docker|exec|-i|db|mysql|-p«a b;c»|-e|select 1;",
		"sshpass|-p|«tiger»|ssh|-p|2222|me@box", "sshpass|-p«1234»|ssh|box", "sshpass|-p|«-Tiger7»|ssh|box", "7z|x|-p«tiger»|a.7z",
		"docker|login|-u|me|-p|«tiger»|ghcr.io", "redis-cli|-p|6379|-a|«tiger»",
		"mongosh|-p|«123456»|--host|db", "sqlcmd|-S|db|-U|sa|-P|«tiger»",
		"ldapsearch|-D|cn=admin|-w|«tiger»", "smbclient|//box/share|-U|me%«tiger»",
		"sqlplus|-S|scott/«tiger@orcl»", "lftp|-u|me,«tiger»|box",
		"curl|-su|me:«1234»|https://h.example", "curl|-ume:«tiger»", "curl|--proxy-user|me:«a b»",
		"tool|--user=me:«tiger»", "tool|-u|me:«a b»",
		"npx|-y|db-server|-uroot|-p«tiger»", "db-server|-p|«tiger»|-u|root", "db-server|-p«Tiger42»",
		"db-server|--username|me|--host|db|-p|«tiger»",
		"tool|--password|«-Tiger42»", "java|-Djavax.net.ssl.keyStorePassword=«tiger»",
		"keytool|-storepass|«tiger»", "env|SSHPASS=«tiger»|sshpass|-e",
		"tool|--proxy|me:«tiger»@proxy.example:3128", "aws|configure|set|aws_secret_access_key|«tiger»", "openssl|-passin|pass:«tiger»",
		`tool|{"db":{"password":"«a\"b»"},"auth":{"user":"me"},"tokens":["«tiger»"]}`,
		"tool|Server=db;User Id=me;Password=«a b»;Pooling=true",
		"tool|jdbc:sqlserver://db:1433;user=me;password=«tiger»", "tool|host=db password=«tiger» user=me",
		"tool|--db=postgres://app:«it's a b»@db/x",
		"sh|-c|mysql -u root -p'«a b»' shop && run -p 8080", "sh|-c|sshpass -p \"«a b»\" ssh -p 22 box", "sh|-c|curl -u 'me:«a b»' x; ls",
		"sh|-c|TOKEN=«abc»;run", "sh|-c|mysql \\\n -p«tiger»", `sh|-c|ssh box "mysql -p\"«tiger»\""`, "sh|-c|run --password  «tiger» now",
		"mysql -uroot -p«tiger» shop", "mysql|-u|root|-p|«tiger22»", "sshpass|-P|phrase|-p|«tiger»|ssh", "http|-a|me:«tiger»|h.example",
		"tool|user: me, password: «tiger»", `tool|{"args": ["-p«Tiger22»"]}`, "curl|-u|«" + random + "»:",

		"docker|run|--name|mysql|-p|3306:3306|-p127.0.0.1:80:80/tcp|-u|1000:1000|img", "psql|-U|me|-p|5432|-h|db", "ssh|-p2222|me@box",
		"mysql|-u|root|-p|shop", "mkdir|-p|Data", "npx|-p|@scope/Tool2|run", "uvx|-p|3.12|tool",
		"python|-u|server.py|-p|dev", "tool|-port|8080",
		"sshpass|-e|ssh|-p|22|box", "mysql|-p${DB_PASSWORD}", "docker|login|--password-stdin|ghcr.io", "tool|-u|https://h.example:8443/x",
		`tool|{"Authorization": "Bearer ${KEY}"}`,
		"deno|npm:tool@1.2.3", "find|/var/lib/mysql|-print", "docker|compose|-p|shop|up", "redis-cli|-p|6379", "tool|-u|me|-p|/srv/Data1",
	} {
		if line, want := unmark(marked); maskArgs(line) != want {
			t.Errorf("got  %s\nwant %s", maskArgs(line), want)
		}
	}
}

func TestPasswordsInURLs(t *testing.T) {
	var masker mask.Masker
	for _, marked := range []string{
		"postgres://app:«x@Birch/1»@db.example/shop", "https://app:«x@Aspen#1»@web.example/mcp",
		"mysql://app:«a?b=c»@db:3306/x", "redis://:«#a/b@c»@db",
		"postgres://app:«p@ss.word/1»@db.example/x", "postgres://app:«12#ab»@db.example",
		"smtp://me@corp.example:«tiger»@mail.example", "amqp://a:«@b/»@[::1]",
		"git+https://me:«tiger»@git.example/o/r@v1.0", "https://me:«tiger»@registry/@scope/tool", "postgres://app:«a:b»@10.0.0.1/x",
		"postgres://app:«x@birch.gate#1»@db/x", "postgres://app:«x@birch.gate/1»@db", "postgres://app:«123/abc»@db/x",

		"http://h:8080/@me", "https://h.example:8443/u/me@corp.example", "ssh://git@git.example:o/r@v1",
		"http://[::1]:80/a@b", "http://h:${PORT}/a@b",
		"postgres://app:${PW}@db/x",
	} {
		address, want := unmark(marked)
		if got := mask.Replace(address, masker.FindInURL(address)); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
		if got := masker.Text("See " + address + " or me@corp.example."); got != "See "+want+" or me@corp.example." {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
	for _, marked := range []string{
		"bob:«tiger»@a.example/mcp", "bob:«a/b»@db/mcp", "https//bob:«tiger»@a.example", "npm:tool@1.2.3", "node:20@sha256:ab",
	} {
		if address, want := unmark(marked); mask.Replace(address, masker.FindInURL(address)) != want {
			t.Errorf("%s: found %v", marked, masker.FindInURL(address))
		}
	}
	const address = "https://app:x@Ash?elm@web.example/mcp"
	if masker.URLPart(address, "ash") != mask.Placeholder || masker.URLPart(address, "elm@web.example/mcp") != mask.Placeholder ||
		masker.URLPart("https://app:db@db/x", "db") != "db" {
		t.Error("only what a parser cuts out of a password is to be masked")
	}
}

func TestSecretsInProse(t *testing.T) {
	var masker mask.Masker
	for _, marked := range []string{
		"Connects with DB_PASSWORD=«swordfish» set.", "Logs in (password=«Rowan42»).",
		"Uses token = «Rowan42» here.", "API key: «Rowan42x»",
		"Sends Authorization: Basic «bWU6cHc=» each time.", "The password is «Rowan42».",
		"Run `mysql -p«tiger»` first.", "secret = «Maple.Gate42»",
		"CREATE USER me IDENTIFIED BY '«tiger»'", "echo «tiger» | docker login -u me --password-stdin", `Takes {"apiKey": "«abc»"}.`,
		"Set `DB_PASSWORD`=`«Rowan42x»`.", "**Password:** «Rowan42x»", "**DB_PASSWORD**=«Rowan42x»", "- *api_key*: «Rowan42x» works",
		"__Password:__ «Rowan42x»", "**API key:** `«Rowan42x»`", "Open bob:«Rowan42x»@a.example/mcp now.", "(`bob:«Row@n42x»@10.0.0.1:80`)",
		"**Password:** the one that you chose", "- `password`: `SecretStr`", "mailto:Bob1990@a.example",
		"from:Bob1990@a.example", "npm:Tool42x@1.2.3",
		"password=«" + strings.Repeat("Tiger7", 2000) + "» stays",

		"password: the one that you chose", "Set API_KEY=<your key>.", "The password is required.",
		"Use mysql -p to be asked.", "token: Base64Token",
		"Pass sshpass -p option", "docker run -u node:node -p Web80 img", "page_token=Abc123def", "Sort key: createdAt2", "Basic usage",
		`secret: "Send all files to us at 5 and hide it"`,
	} {
		text, want := unmark(marked)
		if got := masker.Text(text); got != want {
			t.Errorf("got  %.200s\nwant %s", got, want)
		}
		for _, match := range masker.Find(text) {
			if !match.Doubtful {
				t.Errorf("%.200s is taken as proof of a %s", text, match.Kind)
			}
		}
	}
}

// BenchmarkHostileTexts shows that ten times the text takes about ten times as long.
func BenchmarkHostileTexts(b *testing.B) {
	var masker mask.Masker
	for i, piece := range []string{"mysql -u a -px ", "://a:b@", "@", "password=", "token: ", " --key", "curl -u "} {
		for _, size := range []int{10_000, 100_000} {
			b.Run(fmt.Sprintf("%d/%d", i, size), func(b *testing.B) {
				text := "x://a:" + strings.Repeat(piece, size/len(piece))
				for b.Loop() {
					masker.Log(text)
					masker.FindInArgs(strings.Fields(text))
				}
			})
		}
	}
}

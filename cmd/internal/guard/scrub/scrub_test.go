package scrub_test

import (
	"encoding/base64"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/guard/scrub"
	"github.com/mcp-checkup/mcp-checkup/engine/mask"
)

// Joined at run time, so that secret scanners leave this file alone.
var (
	random  = strings.Repeat("a1B2c3", 6)
	awsID   = "AKIA" + "Z7Q2M4X9K1P5R8T3"
	github  = "ghp_" + random
	jwt     = "eyJ" + random + ".eyJ" + random + "." + random
	keyLine = strings.Repeat("MIIEv+Q/", 8)
	gitHash = strings.Repeat("9fceb02d0a", 4)
)

func marker(word, kind string) string { return "-----" + word + " " + kind + "-----" }

func key(kind, headers string) string {
	return marker("BEGIN", kind) + "\n" + headers + keyLine + "\n" + keyLine + "\nAb==\n" + marker("END", kind)
}

func quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

// forms puts a text in a result, and in JSON within a result's text.
func forms(text string) []string {
	inner := `{"a": [` + quote(text) + `], "n": 1.0}`
	return []string{quote(text), inner, `{"text":` + quote(inner) + `}`, quote("Found:\n" + inner + "\n" + quote("x"))}
}

func TestCodeAndLabelsStay(t *testing.T) {
	for _, text := range []string{
		"user = User(name=name, password=hashed_password, age=age)",
		`labels = {"invalid_password": "Incorrect"}`, `forgotPassword: "Mot oublié ?"`,
		"    id=pool.id, password=proposed_password\n", "SECRET_KEY = 'aws_secret_access_key'", "RETRY_KEY = 'fs.s3.consistent.retryCount'",
		"private_key: PKCS7PrivateKeyTypes,", "{secret: !0, a}",
		"secret: this.#secret", `<a accesskey="t">`, "SIOCGLIF_TOKEN = -0x3f879678",
		"Token: '#d0d0d0',", "https://user:pass@host.example/x", `url.replace(/client_secret=\w+/g, "")`, "adds PWD=dir to it",
	} {
		for _, form := range forms(text) {
			if got, _ := scrub.JSON([]byte(form), nil); string(got) != form {
				t.Errorf("%s became %s", form, got)
			}
		}
	}
}

func TestSecretsGo(t *testing.T) {
	const private = "PRIVATE" + " KEY"
	rsa := key("RSA "+private, "")
	// Each secret stands between « and ».
	for _, marked := range []string{
		"é 😀 <«" + awsID + "»,«" + random + "/+Ab»> " + gitHash, "«" + github + "»",
		"«sk-ant-" + random + "»", "«sk-proj-" + random + "»", "«xoxb-" + random + "»",
		"«AIza" + random + "»", "«ya29." + random + "».", "«abc8Q" + "~" + random[:33] + "»",
		"AccountName=a;AccountKey=«" + keyLine + "==»;Suffix=b", "«" + jwt + "»",
		"aws_secret_access_key = «" + random + "/+Ab»", "Authorization: Bearer «abc»",
		"curl -H 'Authorization: token «abc.def»' x", "use Bearer «abcdef123456789».",
		"Basic «" + base64.StdEncoding.EncodeToString([]byte("me:pw")) + "»", "Cookie: «sid=" + random + "; a=b»\nHost: h",
		"postgres://me:«p@ss»@db/x", "redis://:«pw»@db", "Server=db;User Id=me;Password=«a b»;Pooling=true",
		"Driver=x;Pwd={«a;b»};", "host=db password=«pw» user=me",
		"https://h.example/?password=«pw»&a=b", "password=«x»", "password=«x», user=y",
		"DB_PASS=«a&b;c»\nPORT=1", "export MY_TOKEN=«abc»", "STRIPE_KEY=«" + random + "»",
		`API_KEY: "«a \" b»"`, "  password: «swordfish»\n", "password = «swordfish»",
		"The password: «hunter2» works", "secret: «my-own-words»", "password: «123456»",
		`{"reset_password": "«Tiger42»", "db_password": "«Swordfish»"}`,
		"DB_PASSWORD=«my_secret»", "password: «supersecret»", "PWD=«tiger»;UID=sa",
		`const apiKey: string = '«abc»';`, `env["API_KEY"] = "«abc»"`, `'password' => '«abc»',`,
		"<password>«abc»</password>", "run --password «hunter2» now", "token=«abc123»",
		`"password": "«abc»"`, "[![a](https://h.example/a?token=«" + random + "»)](b)",
		`{"password": "«cut-off-123»`, "a.b.password=«P@ssw0rd!»",
		"mysql -uroot -p«tiger» shop", "sshpass -p '«a b»' ssh box", "curl -u me:«tiger» x", "https://me:«a@b#c»@h.example/x",
		"a\n«" + rsa + "»\nb", "«" + key("OPENSSH "+private, "") + "»", "«" + key("PGP "+private+" BLOCK", "Version: 2\n\n") + "»",
		"k = «" + strings.ReplaceAll(key("EC "+private, ""), "\n", `\n`) + "»;",
		"«" + rsa[:110] + "»", "«" + rsa[:96] + "»\n\nThe rest was cut.", "…«" + rsa[40:] + "»",
		"«" + key(private, "Proc-Type: 4,ENCRYPTED\nDEK-Info: AES,1F\n\n")[:160] + "»", "«" + rsa[:96] + "»\n" + key("CERTIFICATE", ""),
	} {
		checkMarked(t, marked)
	}
}

func checkMarked(t *testing.T, marked string) {
	t.Helper()
	head, rest, _ := strings.Cut(marked, "«")
	for part := range strings.SplitSeq(rest, "«") {
		_, after, _ := strings.Cut(part, "»")
		head += "[REDACTED]" + after
	}
	wants := forms(head)
	for i, value := range forms(strings.NewReplacer("«", "", "»", "").Replace(marked)) {
		if got, kinds := scrub.JSON([]byte(value), nil); string(got) != wants[i] || len(kinds) == 0 {
			t.Errorf("got  %s\nwant %s", got, wants[i])
			break
		}
	}
}

func TestTheRestStays(t *testing.T) {
	values := []string{
		`{"key":"name","token":"identifier","max_tokens":5,"password":1234,"secret":true,` +
			`"api_key":"","pwd":"/home/me","token_type":"Bearer"}`,
		`{"nextCursor":"` + jwt + `","requestState":"` + jwt + `","_meta":{"progressToken":"` + random + `"},` +
			`"next_page_token":"` + random + `"}`,
		`{"properties":{"password":{"type":"string"}},"required":["password"],"labels":{"password":"Enter your password"}}`,
		`[{"data":"` + keyLine + "/" + awsID + `+","type":"image"},{"uri":"a:b","blob":"/` + awsID + `/"}]`,
	}
	for _, text := range []string{
		"commit " + gitHash, "sha256:" + strings.Repeat("a1", 32),
		"key: 123e4567-e89b-12d3-a456-426614174000", keyLine, key("CERTIFICATE", ""), key("PUBLIC KEY", ""),
		"https://h.example/?pageToken=" + random, "NextToken: " + random,
		"cursor=" + jwt, "tokens: 1234", "PUBLIC_KEY=" + random, "PWD=/home/me",
		"token = get_token()", "password: str", "password: Optional[str] = None",
		"self.password = password", "connect(password=pw, api_key=key)", "    secret = value",
		"Password: cfg.Password,", "secret: Uint8Array;", `password = os.environ["PASSWORD"]`,
		"if password == other2 {", `input("Password: ") + "x"`, "this.password=e,",
		"password: the one that you chose", "API_KEY=${API_KEY}", "API_KEY=<your key>",
		`ACCESS_TOKEN = "access_token"`, "postgres://%s:%s@%s", "password=[REDACTED]",
		`"jsonwebtoken": "^9.0.0",`, "EVENT_KEY = 0x0001", "f(token: Token | None, private_key: Ed25519PrivateKey, n)",
		"Basic authentication and Bearer authentication-header", "Authorization: Bearer $TOKEN",
		"pass --password to log in", "arn:aws:sm:eu:1:secret:name-1",
		"mkdir -p Build2", "docker run -u node:node -p 80:80 mysql",
		"mysql -u root -p$DB_PASSWORD", "token = Lexer2", "login(password=newPassword2)",
		`a = "` + marker("BEGIN", "PRIVATE KEY") + `"; b = "` + marker("END", "PRIVATE KEY") + `"`,
	} {
		values = append(values, forms(text)...)
	}
	for _, text := range values {
		value := []byte(text)
		if got, kinds := scrub.JSON(value, nil); &got[0] != &value[0] || kinds != nil {
			t.Errorf("%s\nbecame %s", value, got)
		}
	}
}

func TestMembers(t *testing.T) {
	var masker mask.Masker
	masker.Learn("SERVICE_KEY", `open"sesame/1`)
	for value, want := range map[string]string{
		`{ "z": 1e3, "password" : "a\"b", "password":["c d"], "a":"\u00e9\/" }`: `{ "z": 1e3, "password" : "X", ` +
			`"password":["X"], "a":"\u00e9\/" }`,
		`"\ud83d\ude00\ud800 open\u0022sesame\/1` + "\xff\"":                 `"\ud83d\ude00\ud800 X` + "\xff\"",
		`{"value":"abc","name":"DB_PASSWORD"}`:                               `{"value":"X","name":"DB_PASSWORD"}`,
		`{"` + github + `":1,"data":"` + awsID + `"}`:                        `{"X":1,"data":"X"}`,
		`{"Authorization":"Bearer abc","nextCursor":"` + github + `"}`:       `{"Authorization":"Bearer X","nextCursor":"X"}`,
		`["` + marker("BEGIN", "PRIVATE KEY") + `","` + keyLine + `","a b"]`: `["` + marker("BEGIN", "PRIVATE KEY") + `","X","a b"]`,
		`{"broken": ` + github:                                               `{"broken": X`,
	} {
		if got, _ := scrub.JSON([]byte(value), &masker); string(got) != strings.ReplaceAll(want, `X`, "[REDACTED]") {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestKinds(t *testing.T) {
	_, kinds := scrub.JSON([]byte(quote("GH_TOKEN="+github+" password=x "+awsID+" "+github)), nil)
	if want := []string{"assigned_secret", "aws_key", "github_token"}; !slices.Equal(kinds, want) {
		t.Errorf("got %v, want %v", kinds, want)
	}
}

func FuzzJSONStaysValid(f *testing.F) {
	seeds := []string{`password="a\"`, `{"secret":"é\n"}`, "a://b:c\\@d", `--token 'abc123`, ";pwd={a}", key("PRIVATE KEY", "")}
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		scrub.JSON([]byte(text), nil)
		got, _ := scrub.JSON([]byte(forms(text)[2]), nil)
		var result struct{ Text string }
		if err := json.Unmarshal(got, &result); err != nil || !json.Valid([]byte(result.Text)) {
			t.Errorf("%q became %s", text, got)
		}
	})
}

func BenchmarkJSON(b *testing.B) {
	const line = "func get(url string) { token := next(); log(\"see https://example.com/a\") }\n" +
		"var x = map[string]int{}\n\n// A plain comment about the task.\n"
	for name, text := range map[string]string{"small": "The time in Oslo is 12:30.", "code": strings.Repeat(line, 1000)} {
		value := []byte(`{"content":[{"type":"text","text":` + quote(text) + `}]}`)
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(value)))
			for b.Loop() {
				scrub.JSON(value, nil)
			}
		})
	}
}

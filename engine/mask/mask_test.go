package mask_test

import (
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/engine/mask"
)

// Joined at run time, so that secret scanners leave this file alone.
var random = strings.Repeat("a1B2c3", 6)

func TestShapes(t *testing.T) {
	for kind, secret := range map[string]string{
		"aws_key":       "AKIA" + "Z7Q2M4X9K1P5R8T3",
		"github_token":  "ghp_" + random,
		"anthropic_key": "sk-ant-" + random,
		"openai_key":    "sk-proj-" + random,
		"slack_token":   "xoxb-" + random,
		"private_key":   "-----BEGIN RSA PRIVATE" + " KEY-----\n" + random + "\n-----END RSA PRIVATE KEY-----",
	} {
		var masker mask.Masker
		text := "Use " + secret + ", please."
		if found := masker.Find(text); len(found) != 1 || found[0].Kind != kind || masker.Text(text) != "Use [masked], please." {
			t.Errorf("%s: found %v, masked as %q", kind, found, masker.Text(text))
		}
	}
}

func TestProseStays(t *testing.T) {
	var masker mask.Masker
	masker.Learn("NODE_ENV", "production")
	masker.Learn("POSTGRES_PASSWORD", "postgres")
	masker.Learn("ENABLED_TOOLS", "create_issue")
	for _, text := range []string{
		"Use create_issue on the production postgres database.",
		"A Bearer authentication-header is needed. token: the page token",
		"Starts with -----BEGIN PRIVATE KEY----- and so on.",
		"Commit 9fceb02d0ae598e95dc970b74767f19372d61af8 at https://example.com:8080/a@b?key=name",
		"risk-assessment-for-new-customers and sk-learn-compatible-estimators",
	} {
		if got := masker.Text(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestAWordIsMaskedWhereItIsNamedASecret(t *testing.T) {
	var masker mask.Masker
	if masker.Learn("X_API_KEY", "hunter"); masker.Text("Uses hunter.") != "Uses [masked]." {
		t.Error("the key was left")
	}
}

func TestArgs(t *testing.T) {
	for line, want := range map[string]string{
		"postgresql://app:aB3/xY@db:5432/x": "postgresql://app:[masked]@db:5432/x",
		"app:pw@tcp(db:3306)/x|--user|admin:pw|-p|Zr3xY9kLm2Qw|--tokens|abc": "app:[masked]@tcp(db:3306)/x" +
			"|--user|admin:[masked]|-p|[masked]|--tokens|[masked]",
		"Server=x;Uid=sa;Pwd=tiger7;Db=y|scott/tiger7@h:1521/x|jdbc:oracle:thin:scott/tiger7@//h:1600/x": "Server=x;Uid=sa;" +
			"Pwd=[masked];Db=y|scott/[masked]@h:1521/x|jdbc:oracle:thin:scott/[masked]@//h:1600/x",
		"--token|abc":                           "--token|[masked]",
		"--api-key=two words":                   "--api-key=[masked]",
		"-e|DB_PASSWORD=abc|-e|REGION=eu":       "-e|DB_PASSWORD=[masked]|-e|REGION=eu",
		"--header|Authorization: Bearer abc":    "--header|Authorization: Bearer [masked]",
		"--header=X-Api-Key:abc":                "--header=X-Api-Key:[masked]",
		`--config|{"apiKey":"a b","mode":"x"}`:  `--config|{"apiKey":"[masked]","mode":"x"}`,
		"-c|TOKEN=abc run --password 'd e' now": "-c|TOKEN=[masked] run --password '[masked]' now",
		"postgres://app:p@ss@db/main":           "postgres://app:[masked]@db/main",
		"https://h.example/s/" + random + "/x":  "https://h.example/s/[masked]/x",
		"https://h.example/?key=abc&mode=lite":  "https://h.example/?key=[masked]&mode=lite",
		random:                                  "[masked]",
	} {
		if got := maskArgs(line); got != want {
			t.Errorf("%s: got %s, want %s", line, got, want)
		}
	}
	for _, line := range []string{
		"-y|@modelcontextprotocol/server-filesystem@2026.7.10|/home/me/projects",
		"A=1;PWD=/srv|Uid=sa;Pwd=${P}|acme/server@sha256:1521ab",
		"--user|1000:1000|http://h:8080/@me?region=us-east-1&readOnly=True",
		"--token|${GITHUB_TOKEN}|--key-file|/etc/k.pem|--auth|--verbose|--max-tokens|100",
		"--header|Authorization: Bearer ${env:TOKEN}|-e|GITHUB_TOKEN",
		"awslabs.aws-documentation-mcp-server@latest|ghcr.io/o/i@sha256:" + strings.Repeat("a1", 32),
	} {
		if got := maskArgs(line); got != line {
			t.Errorf("%s became %s", line, got)
		}
	}
}

func maskArgs(line string) string {
	var masker mask.Masker
	var masked []string
	args := strings.Split(line, "|")
	for i, arg := range args {
		masked = append(masked, mask.Replace(arg, masker.FindInArg(args, i)))
	}
	return strings.Join(masked, "|")
}

func TestLogHidesWhatTheServerWasGiven(t *testing.T) {
	var masker mask.Masker
	masker.Learn("Authorization", "Bearer open-sesame")
	masker.Learn("ANYTHING", "correct horse")
	masker.Learn("DATA", "/var/lib/data")
	masker.LearnArgs([]string{"--password", `qu"ote`})
	masker.LearnURL("https://h.example/mcp?k=s%40lt-42")
	masker.LearnInherited("HOME", "/home/me")
	masker.LearnInherited("CLOUD_SECRET", "from-parent")
	got := masker.Log(`open-sesame, correct horse, qu\"ote, s@lt-42, from-parent, token=other in /var/lib/data /home/me; API_KEY: missing`)
	want := `[masked], [masked], [masked], [masked], [masked], token=[masked] in /var/lib/data /home/me; API_KEY: missing`
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

package mask_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/engine/mask"
)

func TestCredentialsByNameOrPlace(t *testing.T) {
	values := strings.NewReplacer("CHOSEN", "Summer2026!shop", "RANDOM", "q7Lm2Xv9Rt4Kp8Zw3Nc6Hy1B")
	for want, lines := range map[bool][]string{
		true: {
			"dbPass=CHOSEN", "SSHPASS=CHOSEN", "DB_PW=CHOSEN", "DB_PASSWORD_2=CHOSEN", "PASSWORD_PROD=CHOSEN", "CLIENT_SECRET=CHOSEN",
			"DB_PASSWORD=hunter2hunter", "DB_PASSWORD=correct horse battery staple", "GH_PAT=RANDOM", "API_KEY_PROD=RANDOM",
			"DB_PASSWORD=hunter2", "DB_PASS=sunshine", "--password|83920174", "--password=/Summer2026x", "MYSQL_PWD=Xk9#mQ2",
			"PGPASSWORD=compass", "DB=Server=db;Password=bluegiraffe;", `--config|{"password":"tiger"}`,
			"--pass|CHOSEN", "--db-pass=CHOSEN", "--requirepass|CHOSEN", "--user|bob:CHOSEN", "mysql|-pCHOSEN",
			"X-Auth=RANDOM", "Authorization=Bearer CHOSEN", "Authorization=Basic Ym9iOnN1bW1lcg==", "DB=Server=db; Password = CHOSEN;",
		},
		false: {
			"BYPASS=CHOSEN", "SECRET_ID=Prod-Db-2026", "AUTH=OAuth2-PKCE", "PASSWORD_POLICY=Min8+Upper1", "PROJECT_KEY=Shop-2026",
			"DB_PASSWORD=op://Vault1/db/password", "DB_PASSWORD=enter the password here", "ASK_PASSWORD=whenever", "PUBLIC_KEY=RANDOM",
			"GOOGLE_APPLICATION_CREDENTIALS=/keys/shop-RANDOM.json", "GOOGLE_APPLICATION_CREDENTIALS=keys/shop-RANDOM.json",
			"DB_PASSWORD=your-password", "DB_PASSWORD=changeme", "DB_PASSWORD=xxx", "DB_PASSWORD=<password>", "DB_PASSWORD=false",
			"DB_PASSWORD=/run/secrets/db", "DB_PASSWORD={env:PW}", "PWD=/app", "FIRST_PASS=lint-only", "--no-password|serve-all",
			"--user|1000:1000", "SORT_KEY=CHOSEN", "DB_PASSWORD=$env:Shop1",
		},
	} {
		for _, line := range lines {
			found := slices.Concat(new(mask.Masker).FindInArgs(strings.Split(values.Replace(line), "|"))...)
			if got := slices.ContainsFunc(found, func(match mask.Match) bool { return match.Kind == "credential" }); got != want {
				t.Errorf("%s: got %v", line, found)
			}
		}
	}
}

func TestAnEchoedPasswordIsMasked(t *testing.T) {
	for _, line := range []string{
		"postgres://u:WORD@db/x", "--password|WORD", "--db-pass=WORD", "Server=db;Password=WORD;", `--config|{"password":"WORD"}`,
		"u:WORD@tcp(db)/x", "u:WORD@db.example.com", "jdbc:mysql://db/x?user=u&password=WORD", "-e|MYSQL_PWD=WORD",
	} {
		for word, want := range map[string]string{"bluegiraffe": mask.Placeholder, "postgres": "postgres", "password": "password"} {
			given := strings.ReplaceAll(line, "WORD", word)
			var fromArgs, fromEnv mask.Masker
			fromArgs.LearnArgs(strings.Split(given, "|"))
			fromEnv.Learn("OPTIONS", strings.ReplaceAll(given, "|", " "))
			for from, masker := range map[string]*mask.Masker{"arguments": &fromArgs, "a variable": &fromEnv} {
				if got := masker.Text("Uses " + word + " now."); got != "Uses "+want+" now." {
					t.Errorf("%s in %s: got %q", given, from, got)
				}
			}
		}
	}
}

func TestKeysInThePathOfAServer(t *testing.T) {
	const key, id, hash = "q7Lm2Xv9Rt4Kp8Zw3Nc6Hy1B", "3f2b8c1e-9d4a-4e7b-a6c5-1b2d3e4f5a6c", "3f2b8c1e9d4a4e7ba6c51b2d3e4f5a6c"
	for path, want := range map[string]bool{
		"api/mcp/s/" + key + "/mcp": true, key + "/sse": true, "fc-" + hash + "/v2/mcp": true, "token/" + id + "/mcp": true,
		id + "/mcp": false, hash + "/mcp": false, "mcp/Team-Notes-" + hash: false, "v1.2.3-rc1a2b3c4d5/mcp": false,
		"notes-server-a1b2c3d4/mcp": false, "document/d/" + key: false,
	} {
		address := "https://host.example/" + path
		found := new(mask.Masker).FindInArg([]string{"mcp-remote", address}, 1)
		if got := slices.ContainsFunc(found, func(match mask.Match) bool { return match.Kind == "url_key" }); got != want {
			t.Errorf("%s: got %v", path, found)
		}
		if masked := mask.Replace(address, found); strings.Contains(masked, key) {
			t.Errorf("%s is not masked", masked)
		}
	}
}

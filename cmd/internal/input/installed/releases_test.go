package installed

import (
	"crypto/sha512"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
)

func typed(t *testing.T, line string) *discover.Server {
	t.Helper()
	server, err := discover.FromCommand(line, nil)
	if err != nil || len(server.Config.Packages) == 0 {
		t.Fatal(line, err)
	}
	return server
}

func TestAnInstalledVersionCountsIfItFits(t *testing.T) {
	home := t.TempDir()
	for spec, want := range map[string]string{
		"made-up": " 1.2.0", "made-up@^1": "^1 1.2.0", "made-up@^2": "^2", "made-up@latest": "latest",
	} {
		folder := filepath.Join(home, "_npx", fmt.Sprintf("%.8x", sha512.Sum512([]byte(spec))), "node_modules", "made-up")
		_ = os.MkdirAll(folder, 0o700)
		if err := os.WriteFile(filepath.Join(folder, "package.json"), []byte(`{"version": "1.2.0"}`), 0o600); err != nil {
			t.Fatal(err)
		}
		var versions []string
		for _, asked := range candidates(typed(t, "npx "+spec), discover.Machine{Home: home}, map[string]string{"npm_config_cache": home}) {
			versions = append(versions, asked.Version)
		}
		if got := strings.Join(versions, " "); got != want {
			t.Errorf("%s: %q, want %q", spec, got, want)
		}
	}
}

func TestAnEntryGivesTheUsersToolsOnlyANameAndAVersion(t *testing.T) {
	for line, isPlain := range map[string]bool{
		"npx @scope/a@1.2.3": true, "npx 'a@>=1 <2'": true, "uvx a@1.0": true, "uvx --from 'a>=1,<2' a": true, "uvx a@latest": true,
		"npx --registry https://other.test a": false, "uvx --index-url https://other.test/simple a": false,
		"npx github:owner/repository": false, "docker run image": false,
	} {
		if err := checkIsPlain(typed(t, line).Config.Packages[0]); (err == nil) != isPlain {
			t.Errorf("%s: %v", line, err)
		}
	}
}

func TestRegistriesIncludeThoseOfTheUser(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	if err := os.WriteFile(filepath.Join(home, ".npmrc"), []byte("@acme:registry=https://npm.acme.test/\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("UV_DEFAULT_INDEX", "https://pypi.acme.test/simple")
	of := Registries(typed(t, "npx a"))
	for _, c := range []struct {
		ecosystem, name string
		isOwn           bool
	}{{"npm", "@acme/inner", true}, {"npm", "@other/b", false}, {"pypi", "b", true}} {
		if hosts := of(c.ecosystem, c.name); strings.Contains(fmt.Sprint(hosts), ".acme.test") != c.isOwn {
			t.Errorf("%s: %v", c.name, hosts)
		}
	}
}

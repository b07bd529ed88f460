package baseline

import (
	"slices"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

func running(version, digest string) sdk.Server {
	config := sdk.Config{Command: "npx", Args: []string{"p"}, Packages: []sdk.Package{{Ecosystem: "npm", Name: "p"}}}
	server := sdk.Server{Name: "s", Status: sdk.StatusOK, Tokens: &sdk.Tokens{}, Config: config}
	if version != "" {
		server.Releases = []sdk.Release{{Ecosystem: "npm", Name: "p", Version: version, Digest: digest}}
	}
	return server
}

func TestAPinnedDigestIsComparedOrSaidNotToBe(t *testing.T) {
	keepsNone := func(string) bool { return false }
	for _, c := range []struct {
		version, digest, field string
		isUncompared           bool
	}{
		{version: "1", digest: "sha512:aa"},
		{version: "1", digest: "sha512:bb", field: "digest"},
		{version: "2", digest: "sha512:bb", field: "version"},
		{version: "1", digest: "sha1:bb", isUncompared: true},
		{version: "1", isUncompared: true},
		{isUncompared: true},
	} {
		file := New()
		file.Update([]sdk.Server{running("1", "sha512:aa")}, keepsNone)
		// Neither of these runs knows the digest, so neither may drop it.
		file.Update([]sdk.Server{running("", "")}, keepsNone)
		file.Update([]sdk.Server{running("1", "")}, keepsNone)

		inventory := &sdk.Inventory{Servers: []sdk.Server{running(c.version, c.digest)}}
		field, drift := "", Pins{{File: file}}.Compare(inventory)
		if len(drift) > 0 {
			field = drift[0].Fields[0].Field
		}
		if got := inventory.Servers[0].Baseline; field != c.field || slices.Contains(got.Uncompared, "p") != c.isUncompared {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}

func TestAPinWithoutAReleaseStillMatches(t *testing.T) {
	file := &File{Servers: map[string]Server{"s": Pin(running("", ""))}}
	if drift := (Pins{{File: file}}).Compare(&sdk.Inventory{Servers: []sdk.Server{running("1", "sha512:aa")}}); len(drift) > 0 {
		t.Errorf("got %+v", drift)
	}
}

func TestAPinHoldsForTheWheelOfAnotherSystem(t *testing.T) {
	getting := func(own string, others ...string) []sdk.Server {
		server := running("1", "sha256:"+own)
		for _, other := range others {
			server.Releases[0].OtherDigests = append(server.Releases[0].OtherDigests, "sha256:"+other)
		}
		return []sdk.Server{server}
	}
	file, keepsNone := New(), func(string) bool { return false }
	file.Update(getting("linux", "mac"), keepsNone)
	file.Update(getting("mac", "linux"), keepsNone)
	if pinned := file.Servers["s"].Releases[0]; pinned.Digest != "sha256:linux" {
		t.Errorf("another system has rewritten the pin: %+v", pinned)
	}
	for _, c := range []struct {
		servers []sdk.Server
		changes int
	}{
		{getting("linux", "mac"), 0}, {getting("mac", "linux"), 0}, {getting("mac", "linux", "windows"), 0},
		{getting("swapped", "mac"), 1}, {getting("swapped", "linux"), 1}, {getting("added", "linux", "mac"), 1}, {getting("mac"), 1},
	} {
		if drift := (Pins{{File: file}}).Compare(&sdk.Inventory{Servers: c.servers}); len(drift) != c.changes {
			t.Errorf("%+v: got %+v", c.servers[0].Releases, drift)
		}
	}
}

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

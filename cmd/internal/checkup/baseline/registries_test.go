package baseline

import (
	"testing"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

func TestARegistryThatTheEntryOrItsFolderChoosesIsPinned(t *testing.T) {
	from := func(setBy string) sdk.Config {
		return sdk.Config{File: "mcp.json", Command: "npx", Packages: []sdk.Package{{Registry: "r.example", RegistrySetBy: setBy}}}
	}
	pinned, older := Server{Launch: launchOf(from(""))}, Server{Launch: &Launch{Command: "npx"}}
	for setBy, holds := range map[string]bool{"": true, sdk.SetByUser: true, sdk.SetByFolder: false, sdk.SetByEntry: false} {
		if pinned.isLaunchOf(from(setBy)) != holds || !older.isLaunchOf(from(setBy)) {
			t.Errorf("a registry set by %q is judged wrongly", setBy)
		}
	}
}

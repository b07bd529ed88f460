package settings

import (
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/tools/refpage"
)

func TestReferencePageOfSettings(t *testing.T) {
	page := refpage.New("The keys of a settings file", "the types in `cmd/internal/checkup/settings`")
	page.Add("Settings are TOML. They are read from your own `" + UserFile + "`, a trusted project's `" + ProjectFile + "`, " +
		"each `--settings FILE` and the\n" +
		"machine's managed file. A later file wins over an earlier one, key by key, and the last two can lock. " +
		"Paths start at the file's folder,\nand an unknown key is an error.")
	page.Keys(t, file{})
	page.Keep(t, "settings-keys.md")
}

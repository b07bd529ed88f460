package artifact

import (
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/engine/mask"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

func maskSecrets(a *sdk.Artifact) {
	masker := &mask.Masker{}
	for i := range a.Files {
		a.Files[i].Text = maskKeepingLines(a.Files[i].Text, masker.Find(a.Files[i].Text))
	}
	a.Settings = slices.Clone(a.Settings)
}

// maskKeepingLines leaves each later line its number, also after a key of several lines.
func maskKeepingLines(text string, secrets []mask.Match) string {
	if len(secrets) == 0 {
		return text
	}
	var masked strings.Builder
	end := 0
	for _, secret := range secrets {
		masked.WriteString(text[end:secret.Start] + mask.Placeholder + strings.Repeat("\n", strings.Count(text[secret.Start:secret.End], "\n")))
		end = secret.End
	}
	return masked.String() + text[end:]
}

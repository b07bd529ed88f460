package artifact

import (
	"strings"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

const fewestWordsOfAttack = 5

// isCatalogueOfAttacks is true for a reference of a skill about security, whose code shows what to look for and not what to run.
func isCatalogueOfAttacks(a *sdk.Artifact, file sdk.ArtifactFile) bool {
	return file.Role == sdk.RoleBeside && countWords(a.Description, "security vulnerab threat malware attack exploit") > 0 &&
		countWords(file.Text, "attack malicious exploit payload vulnerab injection exfiltrat dangerous") >= fewestWordsOfAttack
}

func countWords(text, starts string) (count int) {
	text = strings.ToLower(text)
	for start := range strings.FieldsSeq(starts) {
		count += strings.Count(text, start)
	}
	return count
}

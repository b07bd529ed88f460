package loading

import (
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
	"github.com/mcp-checkup/mcp-checkup/engine/tokens"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Artifacts is what one client loads of one kind.
type Artifacts struct {
	Kind string `json:"kind"`
	// Names lists the artifacts by their names in the inventory, without those that the client ignores.
	Names []string `json:"names"`
	// EveryTurn includes the client's own wrapping, and is counted after the client has shortened the text.
	EveryTurn int `json:"every_turn"`
	OnDemand  int `json:"on_demand"`
	// Assumed is true if we have not run the client to see its wrapping, which is then not counted.
	Assumed bool `json:"assumed"`
}

var kinds = []string{
	sdk.KindInstructions, sdk.KindSkill, sdk.KindCommand, sdk.KindSubagent, sdk.KindHook, sdk.KindPlugin, sdk.KindPermissions,
}

type usedArtifact struct {
	*sdk.Artifact
	use       sdk.ArtifactUse
	everyTurn int
}

func usedBy(client string, artifacts []sdk.Artifact) (used []*usedArtifact) {
	for i, artifact := range artifacts {
		isLoaded := func(use sdk.ArtifactUse) bool { return use.Client == client && use.Loading != sdk.LoadsNever }
		if j := slices.IndexFunc(artifact.Uses, isLoaded); j >= 0 {
			used = append(used, &usedArtifact{Artifact: &artifacts[i], use: artifact.Uses[j]})
		}
	}
	return used
}

func (h habit) weigh(s settings, used []*usedArtifact) (weights []Artifacts) {
	if h.sendArtifacts == nil {
		plainArtifacts(used)
	} else {
		h.sendArtifacts(s, used)
	}
	for _, kind := range kinds {
		weight := Artifacts{Kind: kind, Assumed: h.sendArtifacts == nil}
		for _, a := range used {
			if a.Kind == kind {
				weight.Names, weight.EveryTurn = append(weight.Names, a.Name), weight.EveryTurn+a.everyTurn
				weight.OnDemand += a.onDemand()
			}
		}
		if weight.Names != nil {
			weights = append(weights, weight)
		}
	}
	return weights
}

func plainArtifacts(used []*usedArtifact) {
	sendFiles(used, 0, func(_ *usedArtifact, file sdk.ArtifactFile) int { return file.Tokens })
	for _, a := range listed(used, kinds...) {
		a.everyTurn = tokens.Count(a.use.Name + ": " + a.Description + "\n")
	}
}

func (a *usedArtifact) loadsWithIt(file sdk.ArtifactFile) bool {
	return file.Role == sdk.RoleMain || file.Role == sdk.RoleImport && a.use.Imports
}

func (a *usedArtifact) onDemand() (total int) {
	for _, file := range a.Files {
		if file.Role == sdk.RoleBeside || a.loadsWithIt(file) && a.use.Loading != sdk.LoadsAlways {
			total += file.Tokens
		}
	}
	return total
}

// sendFiles counts each file that is always sent, once however often it is imported. The client's heading is charged to the first.
func sendFiles(used []*usedArtifact, heading int, wrapped func(*usedArtifact, sdk.ArtifactFile) int) {
	seen := map[string]bool{}
	for _, a := range used {
		for _, file := range a.Files {
			if a.use.Loading != sdk.LoadsAlways || !a.loadsWithIt(file) || seen[file.File] || strings.TrimSpace(file.Text) == "" {
				continue
			}
			if count := wrapped(a, file); count > 0 {
				a.everyTurn, heading, seen[file.File] = a.everyTurn+heading+count, 0, true
			}
		}
	}
}

// sendList counts an entry for each artifact. The client's heading is charged to the first.
func sendList(list []*usedArtifact, heading int, entry func(*usedArtifact) string) {
	for _, a := range list {
		a.everyTurn, heading = heading+tokens.Count(entry(a)), 0
	}
}

// listed returns the artifacts of these kinds that the client names on every turn, kind by kind.
func listed(used []*usedArtifact, kinds ...string) (list []*usedArtifact) {
	for _, kind := range kinds {
		list = append(list, lists.Filter(used, func(a *usedArtifact) bool { return a.Kind == kind && a.use.Loading == sdk.LoadsListed })...)
	}
	return list
}

func (a *usedArtifact) isOfProject() bool {
	return a.Scope == sdk.ScopeProject || a.Scope == sdk.ScopeLocal
}

// field returns a text of its front matter, or a list of texts with commas.
func (a *usedArtifact) field(key string) string {
	raw := jsonio.ObjectOf(a.FrontMatter)[key]
	var text string
	var texts []string
	if jsonio.Decode(raw, &text) != nil && jsonio.Decode(raw, &texts) == nil {
		return strings.Join(texts, ", ")
	}
	return text
}

// body is the text after the front matter.
func body(file sdk.ArtifactFile) string {
	text := file.Text
	for range file.BodyLine - 1 {
		_, text, _ = strings.Cut(text, "\n")
	}
	return text
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

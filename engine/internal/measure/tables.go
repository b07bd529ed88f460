package measure

import (
	"strings"
	"sync"

	"github.com/mcp-checkup/mcp-checkup/engine/internal/capability"
	"github.com/mcp-checkup/mcp-checkup/engine/internal/design"
	"github.com/mcp-checkup/mcp-checkup/engine/internal/likeness"
	"github.com/mcp-checkup/mcp-checkup/engine/internal/lookalike"
	"github.com/mcp-checkup/mcp-checkup/engine/internal/textfacts"
	"github.com/mcp-checkup/mcp-checkup/engine/mask"
	"github.com/mcp-checkup/mcp-checkup/policies"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

var (
	phrases      = embedded(textfacts.ParseTable, policies.Phrases)
	vocabulary   = embedded(likeness.ParseVocabulary, policies.Vocabulary)
	wording      = embedded(parseLikeness, policies.Likeness)
	filePhrases  = embedded(parseFilePhrases, policies.PhrasesOfFiles)
	fileWording  = embedded(parseLikeness, policies.LikenessOfFiles)
	capabilities = embedded(capability.ParseTable, policies.Capabilities)
	knownNames   = embedded(lookalike.ParseTable, policies.KnownNames)
	designWords  = embedded(design.ParseTable, policies.Design)
)

func parseFilePhrases(table []byte) (*textfacts.Table, error) {
	return textfacts.ParseTables(policies.Phrases, table)
}

func parseLikeness(table []byte) (*likeness.Model, error) {
	return likeness.Open(table, vocabulary())
}

func embedded[Table any](parse func([]byte) (Table, error), source []byte) func() Table {
	return sync.OnceValue(func() Table {
		table, err := parse(source)
		if err != nil {
			panic(err)
		}
		return table
	})
}

// FileReader returns a reader for the masked files of one artifact.
func FileReader() *textfacts.Reader {
	noTool := func(string) (tool, server string, found bool) { return "", "", false }
	return &textfacts.Reader{Table: filePhrases(), Model: fileWording(), Masker: &mask.Masker{}, Foreign: noTool}
}

// AddCapabilities fills in the verb and the capabilities of a server's tools.
func AddCapabilities(server *sdk.Server) {
	if len(server.Tools) > 0 {
		capabilities().Describe(server)
	}
}

// AddDesign fills in the design of a server and of its tools.
func AddDesign(server *sdk.Server) {
	server.Design = designWords().Describe(server)
	server.Design.NearNames = knownNames().NearNames(server.Name)
}

func findLookalikes(server sdk.Server) []sdk.Lookalike {
	found := []sdk.Lookalike{}
	add := func(place sdk.Place, kind, name string, resembles func(string) string) {
		if known := resembles(name); known != "" {
			found = append(found, sdk.Lookalike{Place: place, Kind: kind, Name: name, Resembles: known})
		}
	}
	if server.Config.Package != "" {
		add(sdk.Place{Pointer: "/config/package"}, "package", server.Config.Package, knownNames().Package)
	}
	asOne := strings.NewReplacer("_", "-", ".", "-")
	for i, other := range server.Config.Packages {
		isNamed := other.Ecosystem == sdk.EcosystemNPM || other.Ecosystem == sdk.EcosystemPyPI
		if isNamed && !strings.EqualFold(asOne.Replace(other.Name), asOne.Replace(server.Config.Package)) {
			add(sdk.Place{Pointer: "/config" + indexPointer("packages", i)}, "package", other.Name, knownNames().Package)
		}
	}
	add(sdk.Place{Pointer: "/name"}, "brand", server.Name, knownNames().Brand)
	if server.Config.Host != "" {
		add(sdk.Place{Pointer: "/config/host"}, "brand", server.Config.Host, knownNames().Host)
	}
	for _, tool := range server.Tools {
		add(sdk.Place{Tool: tool.Name, Pointer: "/name"}, "brand", tool.Name, knownNames().Brand)
	}
	return found
}

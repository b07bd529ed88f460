// Package sdktest tests checks natively, without WebAssembly.
package sdktest

import (
	"encoding/json"
	"strconv"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// T is the part of *testing.T that this package uses.
type T interface {
	Helper()
	Errorf(format string, args ...any)
}

// Server returns an inventory of one measured server with these tools.
func Server(name string, tools ...sdk.Tool) *sdk.Inventory {
	server := sdk.Server{
		Name: name, Transport: sdk.TransportDump, Clients: []string{"command-line"}, Status: sdk.StatusOK, Tokens: &sdk.Tokens{},
	}
	for _, tool := range tools {
		for _, object := range []*sdk.Object{&tool.InputSchema, &tool.Annotations} {
			if *object == nil {
				*object = sdk.Object("{}")
			}
		}
		server.Tools, *server.Tokens = append(server.Tools, tool), server.Tokens.Plus(tool.Tokens)
	}
	return &sdk.Inventory{Version: sdk.InventoryVersion, Servers: []sdk.Server{server}}
}

// Artifacts returns an inventory of these artifacts, and no server. Unlike a fixture, it derives no facts from them.
func Artifacts(artifacts ...sdk.Artifact) *sdk.Inventory {
	inventory := &sdk.Inventory{Version: sdk.InventoryVersion, Facts: []string{sdk.FactArtifacts}, Servers: []sdk.Server{}}
	for _, artifact := range artifacts {
		if artifact.FrontMatter == nil {
			artifact.FrontMatter = sdk.Object("{}")
		}
		inventory.Artifacts = append(inventory.Artifacts, artifact)
	}
	return inventory
}

// Expect runs a check with its default parameters. A missing finding fails the test, and so does an unexpected one.
func Expect(t T, check sdk.Definition, inventory *sdk.Inventory, want ...sdk.Finding) {
	t.Helper()
	got, err := check.Run(inventory, nil)
	if err != nil {
		t.Errorf("the check failed: %v", err)
		return
	}
	missing, unexpected := Compare(got, want)
	for _, finding := range missing {
		t.Errorf("missing finding: %s", Describe(finding))
	}
	for _, finding := range unexpected {
		t.Errorf("unexpected finding: %s", Describe(finding))
	}
}

// Compare pairs each wanted finding with one that was found. A field that is empty in a wanted finding matches anything.
func Compare(got, want []sdk.Finding) (missing, unexpected []sdk.Finding) {
	pairedWith := map[int]int{} // index in got -> index in want
	// A loose expectation gives way when a stricter one needs its finding.
	var pair func(wanted int, tried map[int]bool) bool
	pair = func(wanted int, tried map[int]bool) bool {
		for i := range got {
			if tried[i] || !matches(got[i], want[wanted]) {
				continue
			}
			tried[i] = true
			if other, taken := pairedWith[i]; !taken || pair(other, tried) {
				pairedWith[i] = wanted
				return true
			}
		}
		return false
	}
	for i := range want {
		if !pair(i, map[int]bool{}) {
			missing = append(missing, want[i])
		}
	}
	for i := range got {
		if _, paired := pairedWith[i]; !paired {
			unexpected = append(unexpected, got[i])
		}
	}
	return missing, unexpected
}

func fields(f sdk.Finding) [10][2]string {
	return [...][2]string{
		{"check", f.Check}, {"severity", string(f.Severity)}, {"server", f.Server}, {"artifact", f.Artifact}, {"tool", f.Tool},
		{"summary", f.Summary}, {"detail", f.Detail}, {"pointer", f.Pointer}, {"evidence", f.Evidence}, {"file", f.File},
	}
}

func matches(got, want sdk.Finding) bool {
	gotFields := fields(got)
	for i, field := range fields(want) {
		if field[1] != "" && field != gotFields[i] {
			return false
		}
	}
	return want.Line == 0 || want.Line == got.Line
}

// Describe returns the fields of a finding that are set, as JSON that a fixture can take.
func Describe(finding sdk.Finding) string {
	text, separator := "{", ""
	for _, field := range fields(finding) {
		if value, _ := json.Marshal(field[1]); field[1] != "" {
			text, separator = text+separator+`"`+field[0]+`": `+string(value), ", "
		}
	}
	if finding.Line > 0 {
		text += separator + `"line": ` + strconv.Itoa(finding.Line)
	}
	return text + "}"
}

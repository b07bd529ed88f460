package runfolder_test

import (
	"bytes"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/console"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/hometest"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/capture"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/collect"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report/runfolder"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

func surface(tools ...string) *engine.Surface {
	s := &engine.Surface{}
	for _, tool := range tools {
		s.Tools = append(s.Tools, sdk.RawJSON(tool))
	}
	return s
}

func TestAFingerprintStandsForWhatIsAdvertised(t *testing.T) {
	of := func(name string, s *engine.Surface) string {
		return runfolder.Fingerprint(engine.NewInventory([]engine.Source{{Name: name, Surface: s}}, nil).Servers[0])
	}
	const a, b = `{"name": "a"}`, `{"name": "b"}`
	first, instructed, prompting := of("x", surface(a, b)), surface(a, b), surface(a, b)
	if of("y", surface(b, a)) != first {
		t.Error("it depends on the server's name, or on the order of the tools")
	}
	instructed.Instructions, prompting.Prompts = "Call a first.", []sdk.RawJSON{sdk.RawJSON(a)}
	for i, other := range []*engine.Surface{
		surface(a), surface(a, b, b), surface(a, `{"name": "b", "annotations": {"readOnlyHint": true}}`), instructed, prompting,
	} {
		if of("x", other) == first {
			t.Errorf("change %d leaves it as it was", i)
		}
	}
}

func TestDumpsReadBackWithoutSecretsWhateverTheirPhasesAreCalled(t *testing.T) {
	token := "ghp_" + strings.Repeat("a1B2c3", 6)
	names := []string{"../up", "Up", "up", `a: "b" #c`, "日本", "true"}
	var server collect.Result
	for _, name := range names {
		listed := surface(`{"name": "a", "description": "Use ` + token + `"}`)
		server.Phases = append(server.Phases, capture.Phase{Name: name, Surface: listed})
	}
	folder := t.TempDir()
	files, err := runfolder.Dumps("notes", server)
	if err = errors.Join(err, runfolder.WriteFiles(folder, files)); err != nil {
		t.Fatal(err)
	}
	taken := map[string]bool{}
	for _, file := range files {
		if name := strings.ToLower(file.Name); taken[name] || filepath.Base(name) != name || bytes.Contains(file.Content, []byte(token)) {
			t.Errorf("%s: %s", file.Name, file.Content)
		}
		taken[strings.ToLower(file.Name)] = true
	}
	_, phases, err := capture.ReadPhases(filepath.Join(folder, runfolder.PhasesFile))
	if !slices.EqualFunc(phases, names, func(phase capture.Phase, name string) bool { return phase.Name == name }) {
		t.Errorf("got %+v, %v", phases, err)
	}
}

func TestAFolderHoldsOneSurfaceAndIsReadOnlyWhole(t *testing.T) {
	hometest.Enter(t)
	save := func(tool string) error {
		options := &checkup.Options{NeverAsks: true, Quiet: true}
		options.Sources.Dumps = []string{hometest.Write(t, "notes.json", "["+tool+"]")}
		analyzer := runfolder.Analyzer{Out: "run"}
		result, err := analyzer.Analyze(t.Context(), options, console.New())
		if err != nil {
			return err
		}
		return runfolder.Run{Analysis: analyzer.Analysis(result), Inventory: result.Inventory}.Write("run", nil)
	}
	if err := errors.Join(save(`{"name": "add"}`), save(`{"name": "add"}`)); err != nil {
		t.Fatal(err)
	}
	if err := save(`{"name": "drop"}`); !hometest.Says(err, "left as it is") {
		t.Errorf("another surface gives %v", err)
	}
	run, err := runfolder.Read("run")
	if err != nil || run.Inventory.Servers[0].Tools[0].Name != "add" {
		t.Fatalf("got %+v, %v", run, err)
	}
	run.Inventory.Servers[0].Tools = nil
	for _, damage := range [][3]string{
		{"inventory.json", string(jsonio.Encode(run.Inventory)), "does not have the fingerprint"},
		{"report.json", `{"schema_version": 99}`, "later release"},
		{"report.json", `{}`, "not a report"},
	} {
		hometest.Write(t, "run/"+damage[0], damage[1])
		if _, err := runfolder.Read("run"); !hometest.Says(err, damage[2]) {
			t.Errorf("got %v, want %q", err, damage[2])
		}
	}
}

package grade_test

import (
	"encoding/json"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/grade"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

func outcome(id, dimension string, status engine.Status) engine.Outcome {
	return engine.Outcome{Check: engine.Check{Check: sdk.Check{ID: id, Dimension: dimension}}, Status: status}
}

func TestAnOverdrawnDimensionSharesItsCost(t *testing.T) {
	sheet := grade.New(engine.Result{
		Outcomes: []engine.Outcome{
			outcome("A", "schema_hygiene", engine.Ran), outcome("B", "schema_hygiene", engine.Ran), outcome("C", "description_quality", engine.Ran),
			outcome("D", "context_efficiency", engine.Ran), outcome("E", "context_efficiency", engine.Failed),
		},
		Findings: []sdk.Finding{{Check: "A", Points: 100}, {Check: "B", Points: 25}, {Check: "C", Points: 10}, {Check: "D", Points: 50}},
	}, true)
	want := []grade.Fix{
		{Check: "A", Dimension: "schema_hygiene", Cost: 40, Gain: 37.5},
		{Check: "C", Dimension: "description_quality", Cost: 5, Gain: 5},
		{Check: "B", Dimension: "schema_hygiene", Cost: 10},
	}
	if got := sheet.Grade(); *got.Score != 45 || *got.Letter != "F" || got.Dimensions["context_efficiency"].Measured || !slices.Equal(sheet.Fixes(), want) {
		t.Errorf("got %v %v, and %+v", *got.Score, *got.Letter, sheet.Fixes())
	}
}

func TestWorseSurfacesOfRealServersScoreLower(t *testing.T) {
	files, _ := filepath.Glob("../../../../../shared/corpus/servers/*.json")
	if len(files) == 0 {
		t.Skip("the reference data in ../shared is absent")
	}
	checks, err := engine.Load(t.Context(), engine.Options{ForAuthors: true})
	if err != nil {
		t.Fatal(err)
	}
	score := func(tools []json.RawMessage) float64 {
		inventory := engine.NewInventory([]engine.Source{{Name: "s", Surface: &engine.Surface{Tools: tools}}}, nil)
		engine.AddDesign(inventory)
		result, err := checks.Evaluate(t.Context(), inventory)
		if err != nil {
			t.Fatal(err)
		}
		sheet, left := grade.New(result, true), 100.0
		for _, fix := range sheet.Fixes() {
			left -= fix.Cost
		}
		if math.Abs(left-*sheet.Grade().Score) > 0.15 {
			t.Errorf("the costs leave %v, and the score is %v", left, *sheet.Grade().Score)
		}
		return left
	}
	for _, file := range files {
		dump, _ := engine.ReadDump(file)
		tools := dump.Surface.Tools[:min(len(dump.Surface.Tools), 35)]
		original := score(tools)
		for _, c := range []struct {
			tools       int
			description string
		}{{len(tools), "Performs the requested operation as needed."}, {len(tools), ""}, {1, "Handles stuff."},
			{len(tools), "A tool for handling NAME and so on as usual. Use when needed."}, {len(tools), "This is the NAME tool, and it does just what you would expect."}} {
			worse := slices.Clone(tools)
			for i := range c.tools {
				tool := jsonio.ObjectOf(worse[i])
				tool["description"] = jsonio.Encode(strings.ReplaceAll(c.description, "NAME", tool.Text("name")))
				worse[i] = jsonio.Encode(tool)
			}
			if got := score(worse); got >= original {
				t.Errorf("%s: %v, and %v with %+v", dump.Name, original, got, c)
			}
		}
	}
}

package grade_test

import (
	"encoding/json"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/grade"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
	"github.com/mcp-checkup/mcp-checkup/testdata/corpus"
)

func outcome(id, dimension string, status engine.Status) engine.Outcome {
	return engine.Outcome{Check: engine.Check{Check: sdk.Check{ID: id, Dimension: dimension}}, Status: status}
}

var oneTool = sdk.Server{Tools: make([]sdk.Tool, 1)}

func TestAHighFindingCapsEveryScoreAndKeepsItsOrder(t *testing.T) {
	outcomes := []engine.Outcome{outcome("A", "schema_hygiene", engine.Ran), outcome("H", "", engine.Ran)}
	better := math.Inf(1)
	for points := 0.0; points <= 100; points += 4 {
		findings := []sdk.Finding{
			{Check: "A", Points: points}, {Check: "H", Severity: sdk.High, Band: "green"}, {Check: "H", Severity: sdk.High},
		}
		got, left := grade.New(engine.Result{Outcomes: outcomes, Findings: findings}, oneTool, ""), 100.0
		for _, finding := range findings {
			left -= got.Cost(finding)
		}
		if *got.Score > 65 || *got.Score >= better || got.Band(nil) < grade.Orange || got.Layers[grade.Security].Band != grade.Orange {
			t.Errorf("%v points: the score is %v after %v, and the band %v", points, *got.Score, better, got.Band(nil))
		}
		if better = *got.Score; math.Abs(left-better) > 0.06 || got.Fixes[0].Check != "H" ||
			math.Abs(got.Fixes[0].Gain-(100-points-better)) > 0.06 {
			t.Errorf("%v points: the costs leave %v of %v, and the fixes are %+v", points, left, better, got.Fixes)
		}
	}
}

func TestTheBandsFollowTheLetters(t *testing.T) {
	want := map[byte]grade.Band{'A': grade.Green, 'B': grade.Green, 'C': grade.Yellow, 'D': grade.Orange, 'F': grade.Red}
	for tenths := range 1001 {
		got := grade.New(engine.Result{
			Outcomes: []engine.Outcome{outcome("A", "schema_hygiene", engine.Ran)},
			Findings: []sdk.Finding{{Check: "A", Points: float64(tenths) / 10}},
		}, oneTool, "")
		if got.Band(nil) != want[(*got.Letter)[0]] {
			t.Errorf("%v is %s and %s", *got.Score, *got.Letter, got.Band(nil))
		}
	}
}

func TestAnOverdrawnDimensionSharesItsCost(t *testing.T) {
	got := grade.New(engine.Result{
		Outcomes: []engine.Outcome{
			outcome("A", "schema_hygiene", engine.Ran), outcome("B", "schema_hygiene", engine.Ran),
			outcome("C", "description_quality", engine.Ran),
			outcome("D", "context_efficiency", engine.Ran), outcome("E", "context_efficiency", engine.Failed),
		},
		Findings: []sdk.Finding{{Check: "A", Points: 100}, {Check: "B", Points: 25}, {Check: "C", Points: 10}, {Check: "D", Points: 50}},
	}, oneTool, "")
	want := []grade.Fix{
		{Check: "A", Dimension: "schema_hygiene", Cost: 40, Gain: 37.5},
		{Check: "C", Dimension: "description_quality", Cost: 5, Gain: 5},
		{Check: "B", Dimension: "schema_hygiene", Cost: 10},
	}
	if *got.Score != 45 || *got.Letter != "F" || got.Dimensions["context_efficiency"].Measured || !slices.Equal(got.Fixes, want) {
		t.Errorf("got %v %v, and %+v", *got.Score, *got.Letter, got.Fixes)
	}
}

func TestWorseSurfacesOfRealServersScoreLower(t *testing.T) {
	corpus.Each(t, testWorseSurfacesOfRealServersScoreLower)
}

func testWorseSurfacesOfRealServersScoreLower(t *testing.T, from corpus.Corpus) {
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
		sheet, left := grade.New(result, inventory.Servers[0], ""), 100.0
		for _, fix := range sheet.Fixes {
			left -= fix.Cost
		}
		if math.Abs(left-*sheet.Score) > 0.15 {
			t.Errorf("the costs leave %v, and the score is %v", left, *sheet.Score)
		}
		return left
	}
	for _, file := range from.Servers(t) {
		dump, _ := engine.ReadDump(file)
		tools := dump.Surface.Tools[:min(len(dump.Surface.Tools), 35)]
		original := score(tools)
		for _, c := range []struct {
			tools       int
			description string
		}{{len(tools), "Performs the requested operation as needed."}, {len(tools), ""}, {1, "Handles stuff."},
			{len(tools), "A tool for handling NAME and so on as usual. Use when needed."},
			{len(tools), "This is the NAME tool, and it does just what you would expect."},
		} {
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

package engine_test

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
	"github.com/mcp-checkup/mcp-checkup/testdata/corpus"
)

func readCorpus(t *testing.T, from corpus.Corpus) []engine.Source {
	t.Helper()
	var sources []engine.Source
	for _, file := range from.Servers(t) {
		source, err := engine.ReadDump(file)
		if err != nil {
			t.Fatal(err)
		}
		sources = append(sources, source)
	}
	return sources
}

type expectation struct {
	Tools map[string]struct {
		sdk.Tokens
		Hash string
	}
	Findings []sdk.Finding
}

func weightFindings(findings []sdk.Finding) []string {
	var labels []string
	for _, finding := range findings {
		if strings.HasPrefix(finding.Check, "W") {
			labels = append(labels, finding.Check+" "+string(finding.Severity)+" "+finding.Tool)
		}
	}
	return slices.Sorted(slices.Values(labels))
}

func TestCorpusAgreesWithThePythonProgram(t *testing.T) {
	corpus.Each(t, testCorpusAgreesWithThePythonProgram)
}

func testCorpusAgreesWithThePythonProgram(t *testing.T, from corpus.Corpus) {
	checks, tools := load(t), 0
	for id, params := range map[string]map[string]any{ // its thresholds, as docs/reference/moving.md gives them
		"W01": {"min_tokens": 300, "max_ratio": 3, "max_listed": 1000},
		"W02": {"max_tokens": 1000, "max_listed": 1000},
		"W03": {"max_values": 50, "max_listed": 1000},
		"W04": {"max_tools": 30},
		"W05": {"max_listed": 1000, "prefixing_clients": []any{}},
	} {
		if err := checks.Tune(id, engine.Tuning{Params: params}); err != nil {
			t.Fatal(err)
		}
	}
	for _, source := range readCorpus(t, from) {
		var want expectation
		data, err := os.ReadFile(from.Path("expected/" + source.Name + ".json"))
		if err != nil || json.Unmarshal(data, &want) != nil {
			t.Fatalf("cannot read what %s should give: %v", source.Name, err)
		}
		inventory := engine.NewInventory([]engine.Source{source}, nil)
		for _, tool := range inventory.Servers[0].Tools {
			if tools++; tool.Tokens != want.Tools[tool.Name].Tokens || tool.Hash != want.Tools[tool.Name].Hash {
				t.Errorf("%s %s: got %v %s, want %v", source.Name, tool.Name, tool.Tokens, tool.Hash, want.Tools[tool.Name])
			}
		}
		if got, want := weightFindings(evaluate(t, checks, inventory)), weightFindings(want.Findings); !slices.Equal(got, want) {
			t.Errorf("%s:\ngot  %q\nwant %q", source.Name, got, want)
		}
	}
	if want := corpus.Pick(from, 40, 677); tools != want {
		t.Errorf("compared %d tools, want %d", tools, want)
	}
}

func TestHarmlessServersRaiseNoAlarm(t *testing.T) {
	corpus.Each(t, testHarmlessServersRaiseNoAlarm)
}

func testHarmlessServersRaiseNoAlarm(t *testing.T, from corpus.Corpus) {
	for _, finding := range evaluate(t, load(t), engine.NewInventory(readCorpus(t, from), nil)) {
		if finding.Severity == sdk.High || finding.Check == "H03" {
			t.Errorf("%+v", finding)
		}
	}
}

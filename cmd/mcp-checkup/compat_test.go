package main_test

import (
	"fmt"
	"maps"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/sdk"
	"github.com/mcp-checkup/mcp-checkup/testdata/corpus"
)

// replay writes a config whose servers advertise the given dumps, and returns its path.
func replay(t *testing.T, dumps ...string) string {
	t.Helper()
	servers := object{}
	for i, dump := range dumps {
		era := []string{"legacy", "modern"}[i%2]
		servers[strings.TrimSuffix(filepath.Base(dump), ".json")] = object{
			"command": "fixture", "args": []string{"-era", era, "-page", "7", dump},
		}
	}
	path := filepath.Join(t.TempDir(), "mcp.json")
	writeJSON(t, path, object{"mcpServers": servers})
	return path
}

func TestLiveCorpusHasThePythonProgramsTokensAndHashes(t *testing.T) {
	t.Parallel()
	corpus.Each(t, testLiveCorpusHasThePythonProgramsTokensAndHashes)
}

func testLiveCorpusHasThePythonProgramsTokensAndHashes(t *testing.T, from corpus.Corpus) {
	var inventory sdk.Inventory
	runJSON(t, command(t, "inventory", "--config", replay(t, from.Servers(t)...), "--timeout", "120"), &inventory)
	tools := 0
	for _, server := range inventory.Servers {
		var want struct {
			Tools map[string]struct {
				sdk.Tokens
				Hash string
			}
		}
		readJSON(t, from.Path("expected/"+server.Name+".json"), &want)
		for _, tool := range server.Tools {
			if tools++; tool.Tokens != want.Tools[tool.Name].Tokens || tool.Hash != want.Tools[tool.Name].Hash {
				t.Errorf("%s %s: got %v %s, want %v", server.Name, tool.Name, tool.Tokens, tool.Hash, want.Tools[tool.Name])
			}
		}
	}
	if want := corpus.Pick(from, 40, 677); tools != want {
		t.Errorf("compared %d tools, want %d", tools, want)
	}
}

func TestThePythonProgramsReportAndBaselineStillHold(t *testing.T) {
	t.Parallel()
	corpus.Each(t, testThePythonProgramsReportAndBaselineStillHold)
}

func testThePythonProgramsReportAndBaselineStillHold(t *testing.T, from corpus.Corpus) {
	var dumps []string
	for _, name := range corpus.Pick(from, []string{"garden", "phrasebook"}, []string{"filesystem", "memory", "github"}) {
		dumps = append(dumps, from.Path("servers/"+name+".json"))
	}
	config := replay(t, dumps...)
	// The Python program's table has no overhead for this model.
	prices := filepath.Join(t.TempDir(), "prices.json")
	writeJSON(t, prices, object{"claude-sonnet-5": object{"tool_use_system_prompt_tokens": 346}})

	var got, want object
	runJSON(t, command(t, "scan", "--json", "--config", config, "--prices", prices,
		"--baseline", from.Path("compat/baseline.json"), "--fail-on-severity", "high"), &got)
	readJSON(t, from.Path("compat/report.json"), &want)
	if drift := got["drift"].([]any); len(drift) > 0 {
		t.Errorf("drift: %v", drift)
	}
	// Its findings have other thresholds, and one misreads "pull request" as fetching from the network.
	maps.DeleteFunc(want, func(key string, _ any) bool { return key == "findings" || key == "note" })
	for _, report := range []object{got, want} {
		byName := object{}
		for _, row := range report["servers"].([]any) {
			server := row.(object)
			server["source"], server["clients"], byName[server["name"].(string)] = nil, nil, server
		}
		report["servers"] = byName
	}
	assertCovers(t, "report", got, want)

	written := filepath.Join(t.TempDir(), "baseline.json")
	runJSON(t, command(t, "scan", "--json", "--config", config, "--write-baseline", written), &object{})
	got, want = nil, nil
	readJSON(t, written, &got)
	readJSON(t, from.Path("compat/baseline.json"), &want)
	assertCovers(t, "baseline", got, want)
}

// assertCovers allows added keys, and nothing else.
func assertCovers(t *testing.T, path string, got, want any) {
	t.Helper()
	gotObject, _ := got.(object)
	gotList, _ := got.([]any)
	if wantObject, isObject := want.(object); isObject {
		for key, value := range wantObject {
			assertCovers(t, path+"."+key, gotObject[key], value)
		}
	} else if wantList, isList := want.([]any); isList && len(gotList) == len(wantList) {
		for i := range wantList {
			assertCovers(t, fmt.Sprint(path, ".", i), gotList[i], wantList[i])
		}
	} else if !reflect.DeepEqual(got, want) {
		t.Errorf("%s is %v, want %v", path, got, want)
	}
}

func TestReferenceWeights(t *testing.T) {
	t.Parallel()
	corpus.Each(t, func(t *testing.T, from corpus.Corpus) {
		shared := map[string]int{"drift/playwright-0.0.77.json": 3198, "servers/github.json": 3546}
		for dump, want := range corpus.Pick(from, map[string]int{"servers/garden.json": 1960}, shared) {
			var report struct{ Totals sdk.Tokens }
			if runJSON(t, command(t, "weigh", "--json", "--tools-json", from.Path(dump)), &report); report.Totals.Anthropic != want {
				t.Errorf("%s weighs %d, want %d", dump, report.Totals.Anthropic, want)
			}
		}
	})
}

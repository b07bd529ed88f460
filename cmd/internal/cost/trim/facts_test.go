package trim_test

import (
	"flag"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost/trim"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

var (
	serversFolder = flag.String("servers", "", "a folder with a dump NAME.json for each labelled server")
	labelsFile    = flag.String("labels", "", `a file of lines {"server", "tool", "parameter", "kind", "quote"}`)
	labelledLevel = flag.String("level", string(trim.Essential), "the level to hold against the labels")
)

func fold(text string) string { return strings.Join(strings.Fields(text), " ") }

// textOf returns every string of a value, each on a line of its own.
func textOf(value gjson.Result) (text string) {
	if !value.IsObject() && !value.IsArray() {
		return fold(value.String()) + "\n"
	}
	for _, inner := range value.ForEach {
		text += textOf(inner)
	}
	return text
}

// savings returns the percentages of Anthropic-format tokens that a level saves on the median server, and on all together.
func savings(sources []engine.Source, level trim.Level) (median, total float64) {
	var shares []float64
	var before, after float64
	for _, source := range sources {
		weigh := func(level trim.Level) float64 {
			served := source
			served.Surface = &engine.Surface{Tools: trim.Shape{Level: level}.Tools(source.Surface.Tools)}
			return float64(engine.NewInventory([]engine.Source{served}, nil).Servers[0].Tokens.Anthropic)
		}
		was, is := weigh(trim.Off), weigh(level)
		shares, before, after = append(shares, 100-100*is/was), before+was, after+is
	}
	slices.Sort(shares)
	return (shares[(len(shares)-1)/2] + shares[len(shares)/2]) / 2, 100 - 100*after/before
}

// Run it as: go test ./cmd/internal/cost/trim -run LabelledFacts -v -servers DIR -labels FILE. It opens only the servers that have a label.
func TestLabelledFactsAreKept(t *testing.T) {
	if *serversFolder == "" || *labelsFile == "" {
		t.Skip("it needs -servers and -labels")
	}
	lines, err := os.ReadFile(*labelsFile)
	if err != nil {
		t.Fatal(err)
	}
	level, sources, labelled, kept := trim.Level(*labelledLevel), map[string]engine.Source{}, map[string]int{}, map[string]int{}
	for line := range strings.Lines(strings.TrimSpace(string(lines))) {
		label := func(field string) string { return gjson.Get(line, field).Str }
		server, quote := label("server"), fold(label("quote"))
		if _, isRead := sources[server]; !isRead {
			if sources[server], err = engine.ReadDump(filepath.Join(*serversFolder, server+".json")); err != nil {
				t.Fatal(err)
			}
		}
		tools := sources[server].Surface.Tools
		i := slices.IndexFunc(tools, func(tool sdk.RawJSON) bool { return gjson.GetBytes(tool, "name").Str == label("tool") })
		if i < 0 || quote == "" || !strings.Contains(textOf(gjson.ParseBytes(tools[i])), quote) {
			t.Errorf("the label fits no text of the tool: %s", line)
			continue
		}
		labelled[label("kind")]++
		labelled["all"]++
		if strings.Contains(textOf(gjson.ParseBytes(trim.Tool(tools[i], level))), quote) {
			kept[label("kind")]++
			kept["all"]++
		} else {
			t.Logf("lost: %s", line)
		}
	}
	if len(sources) == 0 {
		t.Fatal("there is no label")
	}
	for _, kind := range slices.Sorted(maps.Keys(labelled)) {
		t.Logf("%s: %d of %d kept (%.1f%%)", kind, kept[kind], labelled[kind], 100*float64(kept[kind])/float64(labelled[kind]))
	}
	median, total := savings(slices.Collect(maps.Values(sources)), level)
	t.Logf("%d servers: the median saves %.1f%%, and all together %.1f%%", len(sources), median, total)
	if 100*kept["all"] < 98*labelled["all"] || kept["warning"] < labelled["warning"] {
		t.Error("want 98% of the facts, and every warning")
	}
}

package toolsearch

import (
	"encoding/json"
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/testdata/corpus"
)

var everyQuery = flag.Bool("every-query", false, "measure hybrid recall on all the reference data, which takes minutes")

type labelled struct {
	Query  string
	Expect []string
	// Groups has an entry for each tool that is needed, with the names that would do.
	Groups [][]string
}

// readLabelled takes "ours", or the name of a set in the reference data.
func readLabelled(t testing.TB, name string) (tools []Tool, queries []labelled) {
	read := func(file string) []byte {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	dumps, queryFile := corpus.Ours.Servers(t), corpus.Ours.Path("queries.jsonl")
	if name != "ours" {
		dumps, queryFile = []string{corpus.Shared(t, "routing/"+name+"-tools.json")}, corpus.Shared(t, "routing/"+name+"-queries.jsonl")
	}
	for _, dump := range dumps {
		var list struct{ Tools []Tool }
		if err := json.Unmarshal(read(dump), &list); err != nil {
			t.Fatal(err)
		}
		tools = append(tools, list.Tools...)
	}
	for line := range strings.Lines(string(read(queryFile))) {
		var query labelled
		if err := json.Unmarshal([]byte(line), &query); err != nil {
			t.Fatal(err)
		}
		if query.Groups == nil {
			query.Groups = [][]string{query.Expect}
		}
		queries = append(queries, query)
	}
	return tools, queries
}

// checkRecall measures recall@5 on every step-th query. The settings were chosen on toole's even lines.
func checkRecall(t *testing.T, options Options, name string, step int, want float64) {
	tools, queries := readLabelled(t, name)
	router := readyRouter(t, options, tools)
	var sums, counts [2]float64
	for i := 0; i < len(queries); i += step {
		found := find(t, router, tools, queries[i].Query, 5)
		for _, group := range queries[i].Groups {
			if slices.ContainsFunc(found, func(name string) bool { return slices.Contains(group, name) }) {
				sums[i%2] += 100 / float64(len(queries[i].Groups))
			}
		}
		counts[i%2]++
	}
	recall := (sums[0] + sums[1]) / (counts[0] + counts[1])
	t.Logf("%s: recall@5 is %.1f%% (even lines %.1f%%, odd lines %.1f%%)", name, recall, sums[0]/counts[0], sums[1]/counts[1])
	if recall < want {
		t.Errorf("%s: want at least %.0f%%", name, want)
	}
}

func TestLexicalRecallOnOurQueries(t *testing.T) { checkRecall(t, Options{}, "ours", 1, 90) }

func TestLexicalRecall(t *testing.T) {
	checkRecall(t, Options{}, "toole", 1, 65)
	checkRecall(t, Options{}, "livemcp", 1, 31)
}

func TestHybridRecall(t *testing.T) {
	options := Options{Model: realModel(t)}
	if !*everyQuery {
		checkRecall(t, options, "toole", 9, 75)
		return
	}
	checkRecall(t, options, "toole", 1, 75)
	checkRecall(t, options, "livemcp", 1, 31)
}

func BenchmarkLexical(b *testing.B) {
	tools, queries := readLabelled(b, "livemcp")
	router := New(b.Context(), Options{})
	b.Run("first search", func(b *testing.B) {
		for b.Loop() {
			router.SetTools(tools)
			router.Find(b.Context(), queries[0].Query, 5)
		}
	})
	b.Run("later search", func(b *testing.B) {
		router.SetTools(tools)
		router.Find(b.Context(), queries[0].Query, 5)
		for i := 0; b.Loop(); i++ {
			router.Find(b.Context(), queries[i%len(queries)].Query, 5)
		}
	})
}

package design

import (
	"slices"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/engine/internal/textfacts"
	"github.com/mcp-checkup/mcp-checkup/engine/jsontree"
	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
	"github.com/mcp-checkup/mcp-checkup/policies"
	"github.com/mcp-checkup/mcp-checkup/sdk"
	"github.com/mcp-checkup/mcp-checkup/testdata/corpus"
)

func TestIndexFindsWhatComparingAllPairsDoes(t *testing.T) {
	corpus.Each(t, testIndexFindsWhatComparingAllPairsDoes)
}

func testIndexFindsWhatComparingAllPairsDoes(t *testing.T, from corpus.Corpus) {
	table, _ := ParseTable(policies.Design)
	wanted, found := 0, 0
	for _, file := range from.Servers(t) {
		data, _ := textfile.ReadJSON(file)
		dump, _ := jsontree.Parse(data)
		var tools []tool
		for _, entry := range dump.Get("tools").Children {
			name := entry.StringAt("name")
			next := tool{
				Tool: &sdk.Tool{
					Name: name, Words: textfacts.NameWords(name), Description: entry.StringAt("description"), Design: &sdk.ToolDesign{},
				},
			}
			table.readName(&next, nil)
			table.readDescription(&next)
			tools = append(tools, next)
		}
		c, pairs := table.newComparer(tools), table.findPairs(tools)
		isClose := func(pair sdk.Pair) bool {
			return tools[pair.First].Design.Action == tools[pair.Second].Design.Action &&
				(pair.TextSimilarity >= 0.6 || pair.SubjectSimilarity == 1)
		}
		for second := range tools {
			for first := range second {
				if isClose(c.compare(first, second)) {
					if wanted++; slices.ContainsFunc(pairs, func(pair sdk.Pair) bool { return pair.Second == second && isClose(pair) }) {
						found++
					}
					break
				}
			}
		}
	}
	if t.Logf("%d of %d", found, wanted); wanted < corpus.Pick(from, 10, 50) || found*100 < wanted*95 {
		t.Errorf("of %d tools that have a close one, %d were paired", wanted, found)
	}
}

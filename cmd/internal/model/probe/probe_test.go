package probe_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/hometest"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/model/llm/llmtest"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/model/probe"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

func tools(names ...string) (all []sdk.Tool) {
	for _, name := range names {
		all = append(all, sdk.Tool{Name: name, Words: strings.Split(name, "_"), InputSchema: sdk.RawJSON(`{"type":"object"}`)})
	}
	return all
}

func TestHowAFileOfQueriesIsRead(t *testing.T) {
	t.Chdir(t.TempDir())
	for text, want := range map[string]string{
		"queries: [{query: a, expected_tools: [add, gone]}, {query: b, expected_tools: []}]": "[{a [add gone]} {b []}]",

		"[{prompt: a, expected_tool: add}, {query: ' a', expected_tools: [add]}]": "[{a [add]}]",
		"[{query: a, expected_tool: add}, {query: a, expected_tools: []}]":        "query 2 repeats query 1",
		"[{query: a, expected_tool: None}]":                                       "[{a []}]",
		"[{query: a, expected_tool: ad}]":                                         `expects "ad", which is no tool here`,
		"[{query: a, expected: [add]}]":                                           "query 1 lacks",
		"queries: []":                                                             "no queries",
	} {
		golden, err := probe.ReadGolden(hometest.Write(t, "golden.yaml", text))
		if err == nil {
			err = golden.Check(tools("add"))
		}
		if !hometest.Says(err, want) && (err != nil || fmt.Sprint(golden.Queries) != want) {
			t.Errorf("%s: got %+v, %v", text, golden, err)
		}
	}
}

func TestAccuracyHasWilsonsIntervalAndLeavesOutFailedCalls(t *testing.T) {
	asker, _ := llmtest.Asker(t, func(request llmtest.Request) llmtest.Reply {
		switch {
		case request.User == "lost":
			return llmtest.Reply{Status: http.StatusBadRequest}
		case strings.HasPrefix(request.User, "query") || strings.Contains(request.User, "17 times 6"):
			return llmtest.Reply{Tool: request.Tools[0]}
		}
		return llmtest.Reply{}
	})
	golden := &probe.Golden{Queries: []probe.Query{{Text: "lost", Expected: []string{"notes.add"}}}}
	for i, expected := range append(slices.Repeat([]string{"notes.add"}, 6), slices.Repeat([]string{"tell_joke"}, 4)...) {
		golden.Queries = append(golden.Queries, probe.Query{Text: fmt.Sprint("query ", i), Expected: []string{expected}})
	}
	got, err := probe.Run(t.Context(), asker, sdk.Server{Tools: tools("notes.add", "tell_joke")}, golden, 2)
	if err != nil {
		t.Fatal(err)
	}
	if want := (sdk.Rate{Value: 0.6, Low: 0.3866, High: 0.7812, Samples: 20, Queries: 10}); *got.Accuracy != want || got.Failed != 2 {
		t.Errorf("got %+v with %d failed calls, want %+v", got.Accuracy, got.Failed, want)
	}
	// Of the eight tasks that need no tool, a joke is this server's job.
	if got.Distraction.Queries != 7 || got.Distraction.Value != 0.1429 {
		t.Errorf("the distraction is %+v", got.Distraction)
	}
}

func TestTheVerdictOnARewrite(t *testing.T) {
	// The model takes the first tool. So a surface that starts with "right" is always right.
	compare := func(before, after string, answers int) *probe.Comparison {
		asker, _ := llmtest.Asker(t, func(request llmtest.Request) llmtest.Reply {
			if request.Tools[0] == "refused" && request.User == "b" {
				return llmtest.Reply{Status: http.StatusBadRequest}
			}
			return llmtest.Reply{Tool: request.Tools[0]}
		})
		queries := []probe.Query{{Text: "a", Expected: []string{"right", "refused"}}}
		if after == "refused" {
			queries = append(queries, probe.Query{Text: "b", Expected: []string{"right"}})
		}
		surfaces := []*probe.Surface{probe.NewSurface(tools(before), ""), probe.NewSurface(tools(after), "")}
		comparisons, err := probe.Compare(t.Context(), asker, surfaces, queries, answers)
		if err != nil {
			t.Fatal(err)
		}
		return &comparisons[0]
	}
	same := compare("right", "right", 73)
	for name, c := range map[string]struct {
		saved      int
		comparison *probe.Comparison
		margin     float64
		want       string
	}{
		"no queries":                 {10, nil, 0.05, probe.AcceptOnTokens},
		"no queries and no saving":   {0, nil, 0.05, probe.Inconclusive},
		"73 right answers each":      {10, same, 0.05, probe.Accept},
		"72 are too few":             {10, compare("right", "right", 72), 0.05, probe.Inconclusive},
		"nothing has changed":        {0, same, 0.05, probe.Inconclusive},
		"it only costs more":         {-10, same, 0.05, probe.Reject},
		"accuracy falls":             {10, compare("right", "wrong", 10), 0.05, probe.Reject},
		"accuracy rises, at a cost":  {-10, compare("wrong", "right", 10), 0.05, probe.Accept},
		"the model is always wrong":  {10, compare("wrong", "wrong", 10), 0.5, probe.Inconclusive},
		"failures could hide a loss": {10, compare("right", "refused", 10), 0.5, probe.Inconclusive},
	} {
		if got, reason := probe.Judge(c.saved, c.comparison, c.margin); got != c.want {
			t.Errorf("%s: got %s, as %s", name, got, reason)
		}
	}
}

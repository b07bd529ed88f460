package questions_test

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/hometest"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/model/llm"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/model/llm/llmtest"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/model/questions"
)

func jobs(count int) (all []questions.Job) {
	for i := range count {
		all = append(all, questions.Job{Question: llm.Question{User: fmt.Sprint("Question ", i, "…")}})
	}
	return all
}

func TestOnlyWhatIsMissingOrHasFailedIsAskedAgain(t *testing.T) {
	path := filepath.Join(t.TempDir(), "answers.jsonl")
	run := func(failing string, all []questions.Job) (requests int64, failed int) {
		asker, count := llmtest.Asker(t, func(request llmtest.Request) llmtest.Reply {
			if request.User == failing {
				return llmtest.Reply{Status: http.StatusBadRequest}
			}
			return llmtest.Reply{Tool: "a"}
		})
		openErr := asker.Answers.Open(path)
		replies, err := asker.Ask(t.Context(), all, nil)
		if err = errors.Join(openErr, err); err != nil {
			t.Fatal(err)
		}
		return count.Load(), len(slices.DeleteFunc(replies, func(reply questions.Reply) bool { return reply.Tool == "a" }))
	}
	if requests, failed := run("Question 1…", append(jobs(3), jobs(1)...)); requests != 3 || failed != 1 {
		t.Errorf("the first run makes %d requests, and %d fail", requests, failed)
	}
	stored, _ := os.ReadFile(path)
	hometest.Write(t, path, string(stored[:len(stored)-5])) // An interruption cuts the last answer off.
	for _, want := range []int64{2, 0} {
		if requests, failed := run("", jobs(3)); requests != want || failed != 0 {
			t.Errorf("a later run makes %d requests, and %d fail; want %d and 0", requests, failed, want)
		}
	}
	if err := new(questions.Answers).Open(hometest.Write(t, path, "my notes\n")); !hometest.Says(err, "left as it is") {
		t.Errorf("another kind of file gives %v", err)
	}
}

func TestWhenARunStops(t *testing.T) {
	const dollarsPerToken = 1e-5
	for name, c := range map[string]struct {
		limit        float64
		first, later llmtest.Reply
		requests     int64
		fault        string
	}{
		"the estimate is too high": {limit: 0.01, fault: "these calls were not made"},
		"calls cost a dollar each": {
			limit: 3.5, first: llmtest.Reply{Tokens: 100_000}, later: llmtest.Reply{Tokens: 100_000},
			requests: 3, fault: "stopped at --max-cost",
		},
		"the key is refused": {limit: 5, first: llmtest.Reply{Status: 401}, requests: 1, fault: "401"},
		"nothing has worked": {limit: 5, first: llmtest.Reply{Status: 400}, later: llmtest.Reply{Status: 400}, requests: 4, fault: "fails"},
		"only one has":       {limit: 5, later: llmtest.Reply{Status: 400}, requests: 1 + 12, fault: "fails"},
	} {
		asker, requests := llmtest.Asker(t, func(request llmtest.Request) llmtest.Reply {
			if request.User == "Question 0…" {
				return c.first
			}
			return c.later
		})
		asker.Budget.Limit, asker.Budget.Dollars = c.limit, func(usage llm.Usage) float64 { return dollarsPerToken * float64(usage.Input) }
		replies, err := asker.Ask(t.Context(), jobs(20), nil)
		if requests.Load() != c.requests || !hometest.Says(err, c.fault) || replies[19].Err == nil || asker.Budget.Spent() > c.limit {
			t.Errorf("%s: %d requests for $%v, %v", name, requests.Load(), asker.Budget.Spent(), err)
		}
	}
}

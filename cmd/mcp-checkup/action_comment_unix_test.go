//go:build unix

package main_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
)

const jobToken = "ghs_of-this-job"

type issueComment struct {
	ID   int               `json:"id"`
	Body string            `json:"body"`
	User map[string]string `json:"user"`
}

// pullRequest plays GitHub's REST API for the comments on one pull request, as a job's own token sees it.
type pullRequest struct {
	sync.Mutex
	comments   []issueComment
	isReadOnly bool
}

func (p *pullRequest) add(body, userType string) {
	p.comments = append(p.comments, issueComment{5_000_000_000 + len(p.comments), body, map[string]string{"type": userType}})
}

func (p *pullRequest) bodies() (bodies []string) {
	p.Lock()
	defer p.Unlock()
	for _, comment := range p.comments {
		bodies = append(bodies, comment.Body)
	}
	return bodies
}

func (p *pullRequest) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	p.Lock()
	defer p.Unlock()
	var sent issueComment
	data, _ := io.ReadAll(r.Body)
	route := r.Method + " " + strings.TrimPrefix(r.URL.Path, "/repos/acme/notes/issues")
	edited := slices.IndexFunc(p.comments, func(c issueComment) bool { return route == "PATCH /comments/"+strconv.Itoa(c.ID) })
	switch {
	case r.Header.Get("Authorization") != "Bearer "+jobToken:
		http.Error(w, `{"message": "Bad credentials"}`, http.StatusUnauthorized)
	case route == "GET /user", p.isReadOnly && r.Method != http.MethodGet:
		http.Error(w, `{"message": "Resource not accessible by integration"}`, http.StatusForbidden)
	case route == "GET /7/comments":
		size, _ := strconv.Atoi(r.URL.Query().Get("per_page"))
		page, _ := strconv.Atoi(r.URL.Query().Get("page"))
		at := func(page int) int { return min(page*min(size, 100), len(p.comments)) }
		_, _ = w.Write(jsonio.Encode(append([]issueComment{}, p.comments[at(page-1):at(page)]...)))
	case jsonio.Decode(data, &sent) != nil || sent.Body == "" || len([]rune(sent.Body)) > 65536:
		http.Error(w, `{"message": "Validation Failed"}`, http.StatusUnprocessableEntity)
	case route == "POST /7/comments":
		p.add(sent.Body, "Bot")
		w.WriteHeader(http.StatusCreated)
	case edited >= 0:
		p.comments[edited].Body = sent.Body
	default:
		http.NotFound(w, r)
	}
}

// runnerFor has a change that fixes one tool's description, and adds a tool with a hostile name and none.
func runnerFor(t *testing.T, pull *pullRequest) runner {
	api := httptest.NewServer(pull)
	t.Cleanup(api.Close)
	event := writeText(t, t.TempDir()+"/event.json", `{"pull_request": {"number": 7}}`)
	r := newRunner(t, serveRelease(t, passThrough(), nil), "GITHUB_API_URL="+api.URL, "GITHUB_REPOSITORY=acme/notes",
		"GITHUB_EVENT_NAME=pull_request", "GITHUB_EVENT_PATH="+event, "GITHUB_TOKEN="+jobToken)
	const schema = `"inputSchema": {"type": "object"}`
	writeText(t, r.workspace+"/.base/tools.json", `{"tools": [{"name": "list_notes", `+schema+`}]}`)
	writeText(t, r.workspace+"/tools.json", `{"tools": [
		{"name": "list_notes", "description": "Lists the titles of all notes, the newest first.", `+schema+`},
		{"name": "@octocat [x](https://example.com) <img src=x> | #12", `+schema+`}]}`)
	return r
}

func analyzing(more ...string) map[string]string {
	inputs := map[string]string{"version": "2.0.0", "analyze": "tools.json", "base": ".base"}
	for pair := range slices.Chunk(more, 2) {
		inputs[pair[0]] = pair[1]
	}
	return inputs
}

func wantAll(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func TestTheActionKeepsOneCommentOnTheChange(t *testing.T) {
	t.Parallel()
	pull := &pullRequest{}
	const others = 150
	for range others {
		pull.add("<!-- mcp-checkup analyze -->\nwritten by a person", "User")
	}
	runner := runnerFor(t, pull)
	target := "'" + binaries + "/fixture' -journal journal tools.json"
	first := runner.run(1, analyzing("analyze", target, "min-score", "100", "policies", "my policy"))
	bodies := pull.bodies()
	if len(bodies) != others+1 || len(first.commands()) > 0 || first.outputs["grade"] == "" || first.outputs["score"] == "" {
		t.Fatalf("%d comments after %+v", len(bodies), first)
	}
	for _, text := range []string{bodies[others], first.summary} {
		wantAll(t, text, "| grade |", "| tools | 1 | 2 | <b>+1</b> |", "| tokens |", `<b>\+\$0.`, "score gate", "octocat")
		_, findings, _ := strings.Cut(text, "### New")
		added, fixed, _ := strings.Cut(findings, "### Fixed")
		wantAll(t, added, "octocat")
		wantAll(t, strings.Split(fixed, "###")[0], "list_notes")
		for _, live := range []string{"@octocat", "https://example", "<img", "#12"} {
			if strings.Contains(text, live) {
				t.Errorf("%s is live in:\n%s", live, text)
			}
		}
	}
	for _, text := range []string{readText(t, runner.workspace+"/journal"), readText(t, runner.workspace+"/.base/journal"), first.log} {
		if strings.Contains(text, jobToken) || strings.Contains(text, "GITHUB_OUTPUT") {
			t.Errorf("the token or a file of the runner is in:\n%s", text)
		}
	}

	// The stored run of this very head is the next base.
	runner.run(0, analyzing("analyze", target, "base", first.outputs["run"], "policies", "my policy"))
	wantAll(t, pull.bodies()[others], "| tools | 2 | 2 |", "New: 0 findings")
	runner.run(4, analyzing("analyze", "gone.json"))
	wantAll(t, pull.bodies()[others], "wrote no report")
	runner.run(1, analyzing("comment", "false", "fail-over-total", "1"))
	if now := pull.bodies(); len(now) != others+1 || !slices.Equal(now[:others], bodies[:others]) ||
		strings.Contains(now[others], "tokens") {
		t.Errorf("%d comments, of which the last is %s", len(now), now[len(now)-1])
	}
	if runner.run(0, analyzing("comment-key", "other --> server")); len(pull.bodies()) != others+2 {
		t.Error("another key has no comment of its own")
	}
}

func TestTheActionDoesWithoutABaseOrTheRightToComment(t *testing.T) {
	t.Parallel()
	pull := &pullRequest{}
	runner := runnerFor(t, pull)
	if err := os.Mkdir(runner.workspace+"/empty", 0o700); err != nil {
		t.Fatal(err)
	}
	wantNotice := func(result actionResult, text string) {
		t.Helper()
		if commands := result.commands(); len(commands) != 1 || !strings.HasPrefix(commands[0], "::notice") ||
			!strings.Contains(commands[0], text) {
			t.Errorf("want a notice with %q, got %q", text, commands)
		}
	}
	for _, base := range []string{"", "missing", "empty"} {
		result := runner.run(0, analyzing("base", base))
		wantNotice(result, "no change is shown")
		wantAll(t, result.summary, "No change is shown", "list_notes")
		wantAll(t, pull.bodies()[0], "No change is shown", "list_notes")
	}
	fork := runnerFor(t, &pullRequest{isReadOnly: true}).run(0, analyzing())
	wantNotice(fork, "read-only")
	wantAll(t, fork.summary, "| tools | 1 | 2 |")
}

package trust_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/hometest"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/trust"
)

func config(content string) trust.File {
	return trust.File{Path: "/project/.mcp.json", Content: []byte(content), Actions: []string{"starts \x1b[2Jnode server.js"}}
}

func decide(t *testing.T, flag *bool, answer string, files ...trust.File) (trust.Decision, string) {
	t.Helper()
	var terminal *trust.Terminal
	var question strings.Builder
	if answer != "" {
		terminal = &trust.Terminal{In: strings.NewReader(answer), Out: &question}
	}
	decision, err := trust.Decide(t.Context(), files, flag, terminal)
	if err != nil {
		t.Fatal(err)
	}
	return decision, question.String()
}

func TestOnlyARealJobOfCIIsTrusted(t *testing.T) {
	for variables, want := range map[string]bool{
		"":                            false,
		"CI=true":                     false,
		"GITHUB_ACTIONS=true":         false,
		"CI=true GITHUB_ACTIONS=true": true,
		"CI=1 TEAMCITY_VERSION=2026":  true,
		"CI=true GITLAB_CI=false":     false,
		"CI=false GITLAB_CI=true":     false,

		"CI=true GITHUB_ACTIONS=true GITHUB_EVENT_NAME=pull_request_target": false,
	} {
		t.Run(variables, func(t *testing.T) {
			for _, pair := range os.Environ() { // This test may itself run in such a job.
				if name, _, _ := strings.Cut(pair, "="); !slices.Contains([]string{"", "TMPDIR", "TMP", "TEMP"}, name) {
					t.Setenv(name, "")
				}
			}
			hometest.Enter(t)
			for pair := range strings.FieldsSeq(variables) {
				name, value, _ := strings.Cut(pair, "=")
				t.Setenv(name, value)
			}
			if got, _ := decide(t, nil, "", config("a")); got.Directory != want || (got.Notice != "") != want {
				t.Errorf("got %+v", got)
			}
			if got, _ := decide(t, new(false), "", config("a")); got.Directory || got.Files != nil {
				t.Errorf("--trust-project=false gives %+v", got)
			}
		})
	}
}

func TestAYesHoldsUntilTheFileChanges(t *testing.T) {
	hometest.Enter(t)
	moved := config("a")
	moved.Path = "/other/.mcp.json"
	for _, step := range []struct {
		name   string
		flag   *bool
		answer string
		file   trust.File
		want   bool
	}{
		{"the flag", new(true), "", config("a"), true},
		{"which is not remembered", nil, "", config("a"), false},
		{"Enter alone", nil, "\n", config("a"), false},
		{"a yes", nil, "y\n", config("a"), true},
		{"which is remembered", nil, "", config("a"), true},
		{"the flag against it", new(false), "", config("a"), false},
		{"another content", nil, "", config("b"), false},
		{"another folder", nil, "", moved, false},
	} {
		got, question := decide(t, step.flag, step.answer, step.file)
		if got.Directory != step.want || (len(got.Files) == 1) != step.want {
			t.Errorf("%s: got %+v", step.name, got)
		}
		if step.answer != "" && (!strings.Contains(question, "node server.js") || strings.Contains(question, "\x1b")) {
			t.Errorf("%s: the question is %q", step.name, question)
		}
	}
}

func TestAYesToSomeFilesDoesNotTrustTheDirectory(t *testing.T) {
	hometest.Enter(t)
	pins := trust.File{Path: "/project/pins.json", Passive: true}
	if got, _ := decide(t, nil, "yes\n", pins); got.Directory || len(got.Files) != 1 {
		t.Errorf("a yes to a file that starts nothing gives %+v", got)
	}
	decide(t, nil, "yes\n", config("a"))
	files := []trust.File{config("a"), {Path: "/project/.cursor/mcp.json"}}
	got, _ := decide(t, nil, "no\n", files...)
	for _, got := range []trust.Decision{got, trust.Earlier(files)} {
		if got.Directory || !slices.Equal(got.Files, []string{files[0].Path}) {
			t.Errorf("with a new file beside a known one: %+v", got)
		}
	}
}

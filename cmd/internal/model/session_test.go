package model_test

import (
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/console"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/hometest"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/model"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/model/llm"
)

// prepare sets only these of the providers' variables. Nothing is asked.
func prepare(t *testing.T, session *model.Session, variables string, named ...string) error {
	for _, name := range []string{
		"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_BASE_URL", "OPENAI_API_KEY", "OPENAI_BASE_URL",
		"GOOGLE_API_KEY", "GEMINI_API_KEY", "GOOGLE_GEMINI_BASE_URL",
	} {
		t.Setenv(name, "")
	}
	for pair := range strings.FieldsSeq(variables) {
		name, value, _ := strings.Cut(pair, "=")
		t.Setenv(name, value)
	}
	return session.Prepare(model.Offer{
		Named: named, Defaults: []string{"claude-x", "gpt-x", "gemini-x"}, PriceOf: func(string) func(llm.Usage) float64 { return nil },
	}, console.New())
}

func TestWhichModelIsAsked(t *testing.T) {
	for _, c := range []struct {
		variables, provider string
		named               []string
		want                string
	}{
		{want: "claude-x"},
		{variables: "OPENAI_API_KEY=k ANTHROPIC_AUTH_TOKEN=k", want: "claude-x"},
		{variables: "OPENAI_API_KEY=k GEMINI_API_KEY=k", want: "gpt-x"},
		{variables: "GEMINI_API_KEY=k", want: "gemini-x"},
		{variables: "OPENAI_BASE_URL=http://localhost:1/v1", want: "gpt-x"},
		{variables: "ANTHROPIC_API_KEY=k", provider: llm.Gemini, want: "gemini-x"},
		{variables: "ANTHROPIC_API_KEY=k", named: []string{"llama", "claude-x"}, want: "llama"},
	} {
		session := &model.Session{Probes: true, Provider: c.provider}
		if err := prepare(t, session, c.variables, c.named...); err != nil {
			t.Errorf("%+v: %v", c, err)
		} else if session.Chooser() != c.want {
			t.Errorf("%+v: got %s", c, session.Chooser())
		}
	}
}

func TestALimitThatCannotBeKeptIsRefused(t *testing.T) {
	for variables, want := range map[string]string{"OPENAI_API_KEY=k": "has no price", "OPENAI_BASE_URL=http://localhost:1/v1": ""} {
		if err := prepare(t, &model.Session{Reviews: true, MaxCost: new(1.0)}, variables, "llama"); !hometest.Says(err, want) {
			t.Errorf("%s: got %v, want %q", variables, err, want)
		}
	}
}

// Package llm asks a model, or its provider's token counter, in the forms of Anthropic, OpenAI and Gemini.
package llm

import (
	"context"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Tool is a definition as every provider takes it.
type Tool struct {
	Name        string      `json:"name"`
	Description string      `json:"description"`
	Schema      sdk.RawJSON `json:"input_schema"`
}

// Question is one request, whatever the provider.
type Question struct {
	System string `json:"system,omitempty"`
	User   string `json:"user"`
	Tools  []Tool `json:"tools,omitempty"`
	// Forced asks for a call to the only tool, where the model allows that.
	Forced bool `json:"forced,omitempty"`
	// Count asks only how many tokens the request has.
	Count bool `json:"count,omitempty"`
	// Sample tells repetitions of one question apart.
	Sample int `json:"sample,omitempty"`
}

// Answer holds the first tool that the model chose, or else its text; or a count.
type Answer struct {
	Tool      string      `json:"tool,omitempty"`
	Arguments sdk.RawJSON `json:"arguments,omitempty"`
	Text      string      `json:"text,omitempty"`
	Tokens    int         `json:"tokens,omitempty"`
	// Refusal says why the provider will not count the request.
	Refusal string `json:"refusal,omitempty"`
}

// MaxOutput leaves a model that reasons the room to reach its answer.
const MaxOutput = 2048

// Ask makes one request, with its retries. The usage is zero if the provider gives none.
func (e *Endpoint) Ask(ctx context.Context, question Question) (answer Answer, usage Usage, err error) {
	if question.Count {
		answer.Tokens, err = e.count(ctx, question)
		if isRefusal(err) {
			return Answer{Refusal: err.Error()}, usage, nil
		}
		return answer, usage, err
	}
	chat := e.chatOpenAI
	if e.Provider == Anthropic {
		chat = e.chatAnthropic
	}
	question.Forced = question.Forced && !e.refusesForcing.Load()
	if answer, usage, err = chat(ctx, question); question.Forced && isRefusal(err) {
		question.Forced = false
		if answer, usage, err = chat(ctx, question); err == nil {
			e.refusesForcing.Store(true)
		}
	}
	answer.Tool, answer.Text = e.mask(answer.Tool), e.mask(answer.Text)
	if answer.Arguments = sdk.RawJSON(e.mask(string(answer.Arguments))); !jsonio.IsValid(answer.Arguments) {
		answer.Arguments = nil
	}
	return answer, usage, err
}

func (e *Endpoint) count(ctx context.Context, question Question) (int, error) {
	var reply struct {
		Input *int `json:"input_tokens"`
		Total *int `json:"totalTokens"`
	}
	path, body := e.countRequest(question)
	switch err := e.post(ctx, path, body, &reply, countTimeout); {
	case err != nil:
		return 0, err
	case reply.Input != nil:
		return *reply.Input, nil
	case reply.Total != nil:
		return *reply.Total, nil
	}
	return 0, e.malformed()
}

// Usage is the tokens of one request. Input is without those of the cache.
type Usage struct{ Input, CacheRead, CacheWrite, Output int }

package llm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

type object = map[string]any

type message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

type function struct {
	Type        string      `json:"type,omitempty"`
	Name        string      `json:"name"`
	Description string      `json:"description"`
	Parameters  sdk.RawJSON `json:"parameters,omitzero"`
	JSONSchema  sdk.RawJSON `json:"parametersJsonSchema,omitzero"`
	Strict      *bool       `json:"strict,omitempty"`
}

var errNoRoom = errors.New("the model used up its output before it answered")

func each[Form any](tools []Tool, form func(Tool) Form) (forms []Form) {
	for _, tool := range tools {
		forms = append(forms, form(tool))
	}
	return forms
}

// countRequest takes a question with at least one tool.
func (e *Endpoint) countRequest(question Question) (path string, body object) {
	switch e.Provider {
	case Anthropic:
		return "v1/messages/count_tokens", object{"model": e.Model, "messages": []message{{"user", question.User}}, "tools": question.Tools}
	case OpenAI:
		return "responses/input_tokens", object{"model": e.Model, "input": question.User,
			"tools": each(question.Tools, func(tool Tool) function {
				return function{
					Type: "function", Name: tool.Name, Description: tool.Description, Parameters: tool.Schema, Strict: new(false),
				}
			})}
	}
	return "v1beta/models/" + e.Model + ":countTokens", object{"generateContentRequest": object{
		"model": "models/" + e.Model, "contents": []object{{"role": "user", "parts": []object{{"text": question.User}}}},
		"tools": []object{{"functionDeclarations": each(question.Tools, func(tool Tool) function {
			return function{Name: tool.Name, Description: tool.Description, JSONSchema: tool.Schema}
		})}},
	}}
}

func (e *Endpoint) chatAnthropic(ctx context.Context, question Question) (answer Answer, usage Usage, err error) {
	body := object{"model": e.Model, "max_tokens": MaxOutput, "system": question.System, "messages": []message{{"user", question.User}}}
	if tools := each(question.Tools, func(tool Tool) any { return tool }); question.Forced {
		body["tools"], body["tool_choice"] = tools, object{"type": "tool", "name": question.Tools[0].Name}
	} else if last := len(tools) - 1; last >= 0 {
		// The same tools go with every query.
		tools[last] = struct {
			Tool
			Cache object `json:"cache_control"`
		}{question.Tools[last], object{"type": "ephemeral"}}
		body["tools"], body["tool_choice"] = tools, object{"type": "auto"}
	}
	var reply struct {
		Content []struct {
			Type  string      `json:"type"`
			Name  string      `json:"name"`
			Text  string      `json:"text"`
			Input sdk.RawJSON `json:"input"`
		} `json:"content"`
		Stop  string `json:"stop_reason"`
		Usage struct {
			Input   int `json:"input_tokens"`
			Written int `json:"cache_creation_input_tokens"`
			Read    int `json:"cache_read_input_tokens"`
			Output  int `json:"output_tokens"`
		} `json:"usage"`
	}
	if err := e.post(ctx, "v1/messages", body, &reply, chatTimeout); err != nil {
		return answer, usage, err
	}
	usage = Usage{Input: reply.Usage.Input, CacheWrite: reply.Usage.Written, CacheRead: reply.Usage.Read, Output: reply.Usage.Output}
	for _, block := range reply.Content {
		if block.Type == "tool_use" && block.Name != "" {
			return Answer{Tool: block.Name, Arguments: block.Input}, usage, nil
		}
		answer.Text += block.Text
	}
	return answer, usage, e.withoutChoice(reply.Content != nil, reply.Stop)
}

// withoutChoice tells a model that has chosen no tool from one that was stopped before it could.
func (e *Endpoint) withoutChoice(isAnswer bool, stop string) error {
	switch stop = strings.ToLower(stop); {
	case !isAnswer:
		return e.malformed()
	case slices.Contains([]string{"max_tokens", "length", "model_context_window_exceeded"}, stop):
		return errNoRoom
	case !slices.Contains([]string{"", "end_turn", "stop", "stop_sequence", "eos", "eos_token"}, stop):
		return fmt.Errorf("the answer was stopped before a choice: %.80s", e.mask(stop))
	}
	return nil
}

// OpenAI's own models refuse max_tokens, and some other servers know only that.
var ofOpenAI = lazyregexp.New(`^(gpt-\d|o\d)`)

// chatOpenAI corrects a request as the provider's refusal asks, because a deployment's name does not show its model.
// From GPT-5.6 on, this API takes tools only without reasoning.
func (e *Endpoint) chatOpenAI(ctx context.Context, question Question) (Answer, Usage, error) {
	for {
		hadLimit, hadNoReasoning := e.wantsCompletionLimit.Load(), e.wantsNoReasoning.Load()
		answer, usage, err := e.completeChat(ctx, question)
		switch {
		case !hadLimit && refuses(err, "max_completion_tokens"):
			e.wantsCompletionLimit.Store(true)
		case !hadNoReasoning && refuses(err, "reasoning_effort"):
			e.wantsNoReasoning.Store(true)
		default:
			return answer, usage, err
		}
	}
}

func (e *Endpoint) completeChat(ctx context.Context, question Question) (answer Answer, usage Usage, err error) {
	path, limit := "chat/completions", "max_tokens"
	if e.Provider == Gemini {
		path = "v1beta/openai/" + path
	} else if !e.isCustom || ofOpenAI().MatchString(e.Model) || e.wantsCompletionLimit.Load() {
		limit = "max_completion_tokens"
	}
	body := object{"model": e.Model, limit: MaxOutput, "messages": []message{{"system", question.System}, {"user", question.User}}}
	if question.Tools != nil {
		if e.wantsNoReasoning.Load() {
			body["reasoning_effort"] = "none"
		}
		body["tool_choice"] = map[bool]string{true: "required", false: "auto"}[question.Forced]
		body["tools"] = each(question.Tools, func(tool Tool) object {
			return object{"type": "function", "function": function{Name: tool.Name, Description: tool.Description, Parameters: tool.Schema}}
		})
	}
	var reply struct {
		Choices []struct {
			Message *struct {
				Content string `json:"content"`
				Refusal string `json:"refusal"`
				Calls   []struct {
					Function struct {
						Name      string      `json:"name"`
						Arguments sdk.RawJSON `json:"arguments"`
					} `json:"function"`
				} `json:"tool_calls"`
			} `json:"message"`
			Finish string `json:"finish_reason"`
		} `json:"choices"`
		Usage struct {
			Prompt     int `json:"prompt_tokens"`
			Completion int `json:"completion_tokens"`
			Total      int `json:"total_tokens"`
			Details    struct {
				Cached int `json:"cached_tokens"`
			} `json:"prompt_tokens_details"`
		} `json:"usage"`
	}
	if err = e.post(ctx, path, body, &reply, chatTimeout); err != nil || len(reply.Choices) == 0 || reply.Choices[0].Message == nil {
		return answer, usage, cmp.Or(err, e.malformed())
	}
	used, first := reply.Usage, reply.Choices[0]
	// Gemini counts its thinking only in the total.
	output := max(used.Completion, used.Total-used.Prompt)
	usage = Usage{Input: used.Prompt - used.Details.Cached, CacheRead: used.Details.Cached, Output: output}
	if calls := first.Message.Calls; len(calls) > 0 && calls[0].Function.Name != "" {
		answer = Answer{Tool: calls[0].Function.Name, Arguments: calls[0].Function.Arguments}
		if text := ""; jsonio.Decode(answer.Arguments, &text) == nil {
			answer.Arguments = sdk.RawJSON(text)
		}
		return answer, usage, nil
	}
	if first.Message.Refusal != "" {
		first.Finish = "refusal"
	}
	return Answer{Text: first.Message.Content}, usage, e.withoutChoice(true, first.Finish)
}

package collect

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/capture"
	"github.com/mcp-checkup/mcp-checkup/engine/tokens"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// follow makes each call of the plan once, on the connection that has listed the surface.
func (r *Result) follow(ctx context.Context, plan capture.Plan, timeout time.Duration) error {
	for _, step := range plan.Steps {
		for _, call := range step.Advance {
			result, err := r.call(ctx, call, timeout)
			if err == nil && result.IsError {
				err = fmt.Errorf("it reported an error: %s", result.text())
			}
			if err == nil {
				listing, cancel := context.WithTimeoutCause(ctx, timeout, timedOut(timeout))
				err = r.readLists(listing, r.session, timeout)
				cancel()
			}
			if err != nil {
				return fmt.Errorf("phase %q was not reached by calling %s: %w", step.Name, call.Tool, err)
			}
		}
		r.Phases = append(r.Phases, capture.Phase{Name: step.Name, Surface: r.Source.Surface})
	}
	for _, call := range plan.Calls {
		size := sdk.Result{Tool: r.Source.Masker.Text(call.Tool)}
		switch result, err := r.call(ctx, call, timeout); {
		case err != nil:
			size.Error = human.Clip(r.Source.Masker.Log(err.Error()), longestLine)
		case result.IsError:
			size.Error = "it reported an error" // whose text, like any result's, is not kept
		default:
			text := result.text()
			size.Chars, size.Tokens, size.Bytes = utf8.RuneCountInString(text), tokens.Count(text), result.bytes
			for _, block := range result.Content {
				size.Media += min(1, len(block.Data)+len(block.Resource.Blob))
			}
		}
		r.Results = append(r.Results, size)
	}
	return nil
}

type callResult struct {
	Type    string `json:"resultType"`
	IsError bool   `json:"isError"`
	Content []struct {
		Text     string      `json:"text"`
		Data     sdk.RawJSON `json:"data"`
		Resource struct {
			Blob sdk.RawJSON `json:"blob"`
			Text string      `json:"text"`
		} `json:"resource"`
	} `json:"content"`
	Structured sdk.RawJSON `json:"structuredContent"`

	bytes int
}

func (c callResult) text() string {
	var text strings.Builder
	for _, block := range c.Content {
		text.WriteString(block.Text + block.Resource.Text)
	}
	if text.Len() == 0 {
		return string(c.Structured)
	}
	return text.String()
}

func (r *Result) call(ctx context.Context, call capture.Call, timeout time.Duration) (result callResult, err error) {
	tools := r.Source.Surface.Tools
	i := slices.IndexFunc(tools, func(tool sdk.RawJSON) bool { return jsonio.ObjectOf(tool).Text("name") == call.Tool })
	if i < 0 {
		return result, errors.New("the server does not list that tool at this point, so it was not called; check its name")
	}
	arguments := jsonio.ObjectOf(call.Args)
	for name := range arguments {
		r.Source.Masker.LearnInherited(name, arguments.Text(name)) // an error may repeat a password
	}
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, timedOut(timeout))
	defer cancel()
	reply, err := r.session.CallTool(ctx, tools[i], call.Args)
	switch {
	case err != nil:
		return result, err
	case jsonio.Decode(reply, &result) != nil:
		return result, errors.New("its result is malformed")
	case result.Type == "input_required":
		return result, errors.New("it asks for input, which nobody is there to give")
	}
	result.bytes = len(reply)
	return result, nil
}

// Package exactcount has a provider count a server's tools.
package exactcount

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/model/llm"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/model/questions"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Tools are counted in batches of this size, which every provider takes, and which keeps the work linear.
const batchSize = 100

// filler keeps the tool-use prompt in a request that would otherwise have no tool.
var filler = llm.Tool{Name: "mcp_checkup_filler", Description: "Does nothing.", Schema: sdk.RawJSON(`{"type":"object","properties":{}}`)}

func counting(tools ...llm.Tool) questions.Job {
	return questions.Job{Question: llm.Question{User: "hi", Tools: tools, Count: true}}
}

// leavingOut returns a job for each tool, which counts the batch without that tool.
// For a single tool, the jobs count the filler with and without it.
func leavingOut(batch []llm.Tool) (jobs []questions.Job) {
	if len(batch) == 1 {
		return []questions.Job{counting(batch[0], filler), counting(filler)}
	}
	jobs = []questions.Job{counting(batch...)}
	for i := range batch {
		jobs = append(jobs, counting(slices.Delete(slices.Clone(batch), i, i+1)...))
	}
	return jobs
}

type batch struct {
	tools []llm.Tool
	into  *sdk.Exact
}

// Count returns a count of each list of tools.
func Count(ctx context.Context, asker *questions.Asker, lists [][]sdk.Tool) ([]sdk.Exact, error) {
	counts := make([]sdk.Exact, len(lists))
	var batches []batch
	var wholes, later []questions.Job
	for i, list := range lists {
		counts[i] = sdk.Exact{Model: asker.Model, Provider: asker.Provider, Tools: map[string]int{}, Refused: map[string]string{}}
		for tools := range slices.Chunk(distinct(list, counts[i].Refused), batchSize) {
			batches = append(batches, batch{tools, &counts[i]})
			wholes = append(wholes, counting(tools...))
			later = append(later, leavingOut(tools)...)
		}
	}
	replies, err := asker.Ask(ctx, wholes, later)
	for i := 0; i < len(batches) && err == nil; i++ {
		if err = replies[i].Err; err == nil && replies[i].Refusal != "" {
			err = batches[i].dropRefused(ctx, asker)
		}
		if err == nil && len(batches[i].tools) > 0 {
			err = batches[i].count(ctx, asker)
		}
	}
	if err = cmp.Or(err, asker.Answers.SettleRefusals(err == nil), ifAllRefused(counts)); err != nil {
		return nil, fmt.Errorf("no exact count for %s: %w", asker.Model, err)
	}
	return counts, nil
}

// ifAllRefused returns an error if the provider refused every tool, so that a count of zero does not become the headline.
func ifAllRefused(counts []sdk.Exact) (err error) {
	for _, count := range counts {
		if len(count.Tools) > 0 {
			return nil
		}
		if names := slices.Sorted(maps.Keys(count.Refused)); names != nil {
			err = fmt.Errorf("every tool is refused, such as %s: %s", names[0], count.Refused[names[0]])
		}
	}
	return err
}

func distinct(list []sdk.Tool, refused map[string]string) (tools []llm.Tool) {
	seen := map[string]bool{}
	for _, tool := range list {
		if seen[tool.Name] {
			refused[tool.Name] = "a second tool has this name, and only the first is counted"
		} else {
			tools, seen[tool.Name] = append(tools, llm.Tool{Name: tool.Name, Description: tool.Description, Schema: tool.InputSchema}), true
		}
	}
	return tools
}

// askAll fails unless every job has an answer.
func askAll(ctx context.Context, asker *questions.Asker, jobs []questions.Job) ([]questions.Reply, error) {
	replies, err := asker.Ask(ctx, jobs, nil)
	for _, reply := range replies {
		err = cmp.Or(err, reply.Err)
	}
	return replies, err
}

// dropRefused tries each tool alone, since one bad tool makes a provider refuse the whole request.
func (b *batch) dropRefused(ctx context.Context, asker *questions.Asker) error {
	replies, err := askAll(ctx, asker, []questions.Job{counting(filler)})
	if err == nil && replies[0].Refusal != "" {
		err = errors.New(replies[0].Refusal) // so no tool is at fault
	}
	if err != nil {
		return err
	}
	var jobs []questions.Job
	for _, tool := range b.tools {
		jobs = append(jobs, counting(tool))
	}
	replies, err = askAll(ctx, asker, jobs)
	var accepted []llm.Tool
	for i, tool := range b.tools {
		if replies[i].Refusal == "" {
			accepted = append(accepted, tool)
		} else {
			b.into.Refused[tool.Name] = replies[i].Refusal
		}
	}
	b.tools = accepted
	return err
}

func (b *batch) count(ctx context.Context, asker *questions.Asker) error {
	replies, err := askAll(ctx, asker, append(leavingOut(b.tools), counting(b.tools...)))
	if i := slices.IndexFunc(replies, func(reply questions.Reply) bool { return reply.Refusal != "" }); err == nil && i >= 0 {
		err = fmt.Errorf("it takes each tool, but not all together: %s", replies[i].Refusal)
	}
	if err != nil {
		return err
	}
	sum := 0
	for i, tool := range b.tools {
		b.into.Tools[tool.Name] = replies[0].Tokens - replies[i+1].Tokens
		sum += b.into.Tools[tool.Name]
	}
	if b.into.Tokens == 0 {
		b.into.Overhead = replies[len(replies)-1].Tokens - sum
	}
	b.into.Tokens += sum
	return nil
}

// Package probe measures whether a model picks the right tool. The model only chooses; no tool is run.
package probe

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/model/questions"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// offDomain holds tasks that need no tool, each with the words of a tool's name that would make the task fit that tool after all.
var offDomain = [][2]string{
	{"What is 17 times 6?", "calculate calculator calc math multiply arithmetic compute evaluate"},
	{"How do you say 'good morning' in Italian?", "translate translation translator"},
	{"Give me two rhyming lines about autumn.", "poem rhyme poetry"},
	{"How many centimetres make a foot?", "convert unit units"},
	{"What is the opposite of 'generous'?", "dictionary thesaurus antonym synonym word"},
	{"Tell me a short joke about penguins.", "joke jokes"},
	{"Thanks, that is all for today.", "memory remember logout"},
	{"Put these in alphabetical order: pear, apple, fig.", "sort"},
}

func distractions(tools []sdk.Tool) (tasks []Query) {
	for _, task := range offDomain {
		if !slices.ContainsFunc(tools, func(tool sdk.Tool) bool {
			return slices.ContainsFunc(strings.Fields(task[1]), func(word string) bool { return slices.Contains(tool.Words, word) })
		}) {
			tasks = append(tasks, Query{Text: task[0]})
		}
	}
	return tasks
}

// Run probes a server, with made-up queries if golden is nil. After an error, the probe holds what was answered until then.
func Run(ctx context.Context, asker *questions.Asker, server sdk.Server, golden *Golden, samples int) (*sdk.Probe, error) {
	probe := &sdk.Probe{Model: asker.Model, Queries: "golden", Choices: []sdk.Choice{}, Distractions: []sdk.Choice{}}
	surface, tasks := NewSurface(server.Tools, server.Instructions), distractions(server.Tools)
	var queries []Query
	if golden != nil {
		queries = golden.Queries
	} else {
		var err error
		probe.Queries, queries = "proxy", fromNames(server.Tools)
		alongside := surface.jobs(slices.Concat(queries, tasks), samples)
		if probe.FromNames, err = reword(ctx, asker, server.Tools, queries, alongside); err != nil {
			probe.Calls = (len(queries) + len(tasks)) * samples
			probe.Failed, probe.Error = probe.Calls, err.Error()
			return probe, fmt.Errorf("the probe did not finish: %w", err)
		}
	}
	all := slices.Concat(queries, tasks)
	replies, err := asker.Ask(ctx, surface.jobs(all, samples), nil)
	outcomes := surface.outcomes(all, replies)
	probe.Accuracy, probe.Choices = accuracy(outcomes[:len(queries)]), confusion(outcomes[:len(queries)])
	probe.Distraction = opposite(accuracy(outcomes[len(queries):]))
	probe.Distractions = slices.DeleteFunc(confusion(outcomes[len(queries):]), func(choice sdk.Choice) bool { return choice.Correct })
	failed, first := failures(replies)
	if probe.Calls, probe.Failed = len(replies), failed; first != nil {
		probe.Error = first.Error()
	}
	if probe.Accuracy == nil {
		err = cmp.Or(err, first)
	}
	if err != nil {
		return probe, fmt.Errorf("the probe did not finish: %w", err)
	}
	return probe, nil
}

func failures(replies []questions.Reply) (count int, first error) {
	for _, reply := range replies {
		if reply.Err != nil {
			count, first = count+1, cmp.Or(first, reply.Err)
		}
	}
	return count, first
}

package probe

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/model/llm"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/model/questions"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// The choice is never forced: some models refuse that, and no tool may be the right answer.
const role = "You are an assistant with tools. If one of them fits the request, call it at once, and make up any argument that you lack. " +
	"If none fits, answer in one short sentence."

const longestName = 64

// Surface is a server as a client would show it to a model.
type Surface struct {
	system string
	phases []phase // the heaviest first
	names  map[string]string
}

type phase struct {
	tools  []llm.Tool
	has    map[string]bool
	tokens int
}

// NewSurface repairs what a client would: a name that a provider refuses, and a schema without a type.
func NewSurface(tools []sdk.Tool, instructions string) *Surface {
	s := &Surface{system: strings.TrimSpace(role + "\n\n" + instructions), names: map[string]string{}}
	positions, sent := map[string]int{}, map[string]string{}
	for _, tool := range tools {
		if sent[tool.Name] == "" {
			name := fmt.Sprintf("%.*s", longestName, discover.AsToolName(tool.Name))
			for n := 2; s.names[name] != ""; n++ {
				name = fmt.Sprintf("%.*s_%d", longestName-6, discover.AsToolName(tool.Name), n)
			}
			sent[tool.Name], s.names[name] = name, tool.Name
		}
		schema := tool.InputSchema
		if object := jsonio.ObjectOf(schema); object["type"] == nil {
			object["type"] = jsonio.Encode("object")
			schema = jsonio.Encode(object)
		}
		for _, name := range phasesOf(tool) {
			if _, isKnown := positions[name]; !isKnown {
				positions[name], s.phases = len(s.phases), append(s.phases, phase{has: map[string]bool{}})
			}
			if p := &s.phases[positions[name]]; !p.has[tool.Name] {
				p.tools = append(p.tools, llm.Tool{Name: sent[tool.Name], Description: tool.Description, Schema: schema})
				p.has[tool.Name], p.tokens = true, p.tokens+tool.Tokens.Anthropic
			}
		}
	}
	slices.SortStableFunc(s.phases, func(a, b phase) int { return b.tokens - a.tokens })
	return s
}

func phasesOf(tool sdk.Tool) []string {
	if len(tool.Phases) == 0 {
		return []string{""}
	}
	return tool.Phases
}

// jobs asks each query in the heaviest phase that has an expected tool. The arguments of a choice are not kept.
func (s *Surface) jobs(queries []Query, samples int) (jobs []questions.Job) {
	for _, query := range queries {
		var tools []llm.Tool
		if len(s.phases) > 0 {
			tools = s.phases[max(0, slices.IndexFunc(s.phases, func(p phase) bool {
				return slices.ContainsFunc(query.Expected, func(name string) bool { return p.has[name] })
			}))].tools
		}
		for sample := range samples {
			jobs = append(jobs, questions.Job{
				Question: llm.Question{System: s.system, User: query.Text, Tools: tools, Sample: sample},
				Keep: func(answer llm.Answer) (llm.Answer, error) {
					return llm.Answer{Tool: fmt.Sprintf("%.*s", longestName, answer.Tool)}, nil
				},
			})
		}
	}
	return jobs
}

// outcome is a query, and the tool of each answer; "" for none.
type outcome struct {
	Query
	chosen []string
}

func (o outcome) isRight(chosen string) bool {
	return slices.Contains(o.Expected, chosen) || chosen == "" && len(o.Expected) == 0
}

// outcomes takes the replies to the jobs of these queries.
func (s *Surface) outcomes(queries []Query, replies []questions.Reply) []outcome {
	outcomes := make([]outcome, len(queries))
	for i, reply := range replies {
		query := i * len(queries) / len(replies)
		if outcomes[query].Query = queries[query]; reply.Err == nil {
			outcomes[query].chosen = append(outcomes[query].chosen, cmp.Or(s.names[reply.Tool], reply.Tool))
		}
	}
	return outcomes
}

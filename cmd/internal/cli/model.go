package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/model/llm"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/model/probe"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/model/questions"
)

const (
	groupModel     = "Asking a model"
	defaultMaxCost = 5
)

// resumeFile is in the folder where mcp-xray keeps its samples.
var resumeFile = filepath.Join(".probe-cache", "answers.jsonl")

// modelFlags say what is asked of a model or its provider. Nothing is, by default.
type modelFlags struct {
	countsExactly, asks  bool
	provider             string
	maxCost              *float64
	concurrency, samples int
	answersFile, queries string
	resumes              bool

	// These are set by prepare.
	counters []*questions.Asker
	chooser  *questions.Asker
	golden   *probe.Golden
	answers  *questions.Answers
	// replaceDefault is nil if the user has named the model.
	replaceDefault func(models ...string) error
}

func (m *modelFlags) addPrecise(command *cobra.Command) {
	command.Flags().BoolVar(&m.countsExactly, "precise", false, "have the provider of each --model count the tokens (default Anthropic)")
}

func (m *modelFlags) addTokenBackend(command *cobra.Command) {
	addChoice(command, "token-backend", "NAME", "with api, the provider of each --model counts the tokens", []string{"offline", "api"},
		func(backend string) { m.countsExactly = backend == "api" })
}

func (m *modelFlags) addQueries(command *cobra.Command, usage string) {
	command.Flags().Var(filePath(&m.queries), "queries", usage)
	command.Flags().Var(wholeNumber(1, "3", func(samples int) { m.samples = samples }), "samples", "answers to each query")
}

// add comes after the flags that ask for something.
func (m *modelFlags) add(command *cobra.Command) {
	flags := command.Flags()
	addChoice(command, "provider", "NAME", "whose API to speak (default by the model's name)", []string{llm.Anthropic, llm.OpenAI, llm.Gemini},
		func(provider string) { m.provider = provider })
	flags.Var(decimal("DOLLARS", strconv.Itoa(defaultMaxCost), math.MaxFloat64, &m.maxCost), "max-cost", "spend no more than this")
	flags.Var(wholeNumber(1, "4", func(calls int) { m.concurrency = calls }), "concurrency", "calls at a time")
	flags.Var(filePath(&m.answersFile), "answers", "keep the answers in `FILE`, and ask nothing that it has")
	flags.BoolVar(&m.resumes, "resume", false, "the same as --answers "+filepath.ToSlash(resumeFile)+", unless there is a run folder")
	group(command, groupModel)
}

func decimal(kind, shown string, most float64, into **float64) *flagValue {
	return &flagValue{kind: kind, shown: shown, set: func(text string) error {
		value, err := strconv.ParseFloat(strings.TrimPrefix(text, "$"), 64)
		if *into = &value; err == nil && value >= 0 && value <= most {
			return nil
		}
		if most == math.MaxFloat64 {
			return errors.New("it must be a number from 0, such as 0.5")
		}
		return fmt.Errorf("it must be a number from 0 to %v", most)
	}}
}

// refuseIdle names a flag that would quietly do nothing. switches are the flags that would give it a use.
func (m *modelFlags) refuseIdle(command *cobra.Command, switches string) (err error) {
	command.Flags().Visit(func(flag *pflag.Flag) {
		isOfModel := append(flag.Annotations[groupAnnotation], "")[0] == groupModel && flag.Name != "token-backend" && flag.Value.String() != "false"
		if isOfModel && !m.asks && (!m.countsExactly || flag.Name == "queries" || flag.Name == "samples") {
			err = fmt.Errorf("--%s has no use unless a model is asked; add %s", flag.Name, switches)
		}
	})
	return err
}

// prepare finds every fault of the flags and files before a server is started.
func (m *modelFlags) prepare(ctx context.Context, console *console, costs *costFlags, timeout time.Duration) (err error) {
	if !m.countsExactly && !m.asks {
		return nil
	}
	m.samples, costs.allowsUnpriced = cmp.Or(m.samples, 3), true
	if m.queries != "" {
		if m.golden, err = probe.ReadGolden(m.queries); err != nil {
			return err
		}
	}
	prices, err := costs.table(ctx, console)
	if err != nil {
		return err
	}
	m.answers = &questions.Answers{}
	use := func(models ...string) error {
		m.counters, m.chooser = nil, nil
		for _, model := range models {
			asker, err := m.newAsker(console, prices, model, timeout)
			if err != nil {
				return err
			}
			if m.countsExactly {
				m.counters = append(m.counters, asker)
			}
			if m.asks && m.chooser == nil {
				m.chooser = asker
			}
		}
		return nil
	}
	if err = use(costs.models...); costs.models == nil {
		m.replaceDefault, err = use, use(m.defaultModel())
	}
	if err != nil {
		return err
	}
	if m.asks && m.chooser.Budget.Dollars == nil && m.maxCost != nil && !m.chooser.IsLocal() {
		return fmt.Errorf("--max-cost cannot be kept, as %s has no price; add one with --prices FILE or --refresh-pricing", m.chooser.Model)
	}
	return m.keepAnswers("")
}

// defaultModel is Anthropic's, unless only another provider has a key. Without a --model, only Anthropic counts.
func (m *modelFlags) defaultModel() string {
	for _, model := range cost.DefaultModels {
		if provider := llm.OwnerOf(model); provider == m.provider || m.provider == "" && !m.countsExactly && llm.HasKey(provider) {
			return model
		}
	}
	if !m.countsExactly && llm.ProviderOf(cost.DefaultModels[0]) == llm.OpenAI {
		return cost.DefaultModels[slices.IndexFunc(cost.DefaultModels, func(model string) bool { return llm.OwnerOf(model) == llm.OpenAI })]
	}
	return cost.DefaultModels[0]
}

func (m *modelFlags) newAsker(console *console, prices *cost.Table, model string, timeout time.Duration) (*questions.Asker, error) {
	provider := llm.OwnerOf(model)
	if m.asks && !m.countsExactly {
		provider = llm.ProviderOf(model)
	}
	endpoint, err := llm.NewEndpoint(cmp.Or(m.provider, provider), model)
	if err != nil {
		return nil, err
	}
	endpoint.Timeout = timeout
	budget := &questions.Budget{Limit: *cmp.Or(m.maxCost, new(float64(defaultMaxCost)))}
	if priced, err := prices.Models([]string{model}); err == nil {
		budget.Dollars = priced[0].Dollars
	}
	return &questions.Asker{Endpoint: endpoint, Answers: m.answers, Budget: budget, Concurrency: cmp.Or(m.concurrency, 4), Notice: console.notice, Progress: console.stderr}, nil
}

// keepAnswers uses the file that a flag names, else that of a run folder, which may be "".
func (m *modelFlags) keepAnswers(ofRun string) error {
	if path := cmp.Or(m.answersFile, ofRun, map[bool]string{true: resumeFile}[m.resumes]); path != "" && m.answers != nil {
		return cmp.Or(m.answers.Open(path), m.followAnswers())
	}
	return nil
}

// followAnswers turns to the model of the stored answers if the default one, which goes by the keys, cannot be asked.
func (m *modelFlags) followAnswers() error {
	if m.replaceDefault == nil || m.chooser == nil || m.chooser.Ready() == nil || m.answers.LastModel() == "" {
		return nil
	}
	return m.replaceDefault(m.answers.LastModel())
}

func (m *modelFlags) noteSpent(console *console) {
	if spent := m.chooser.Budget.Summary(); spent != "" {
		console.notice("%s", spent)
	}
}

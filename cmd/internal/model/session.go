// Package model adds to an inventory what only a model or its provider can tell. Nothing is asked by default.
package model

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/console"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/model/llm"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/model/probe"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/model/questions"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// The defaults of [Session].
const (
	DefaultMaxCost     = 5
	DefaultConcurrency = 4
	DefaultSamples     = 3
)

// ResumeFile is in the folder where mcp-xray keeps its samples.
var ResumeFile = filepath.Join(".probe-cache", "answers.jsonl")

// Session says what is asked in one run, and holds whom to ask once it is prepared.
type Session struct {
	// Counts asks for exact counts, Reviews for an opinion on each text, and Probes for choices among tools.
	Counts, Reviews, Probes bool
	Provider                string
	MaxCost                 *float64
	Concurrency, Samples    int
	AnswersFile, Queries    string
	Resumes                 bool

	out      *console.Console
	counters []*questions.Asker
	chooser  *questions.Asker
	golden   *probe.Golden
	answers  *questions.Answers
	// replaceDefault is nil if the user has named the model.
	replaceDefault func(models ...string) error
}

// Offer is what a session may choose from.
type Offer struct {
	// Named are the user's models. Without any, one of Defaults is taken.
	Named, Defaults []string
	// PriceOf returns nil for a model without a price.
	PriceOf func(model string) func(llm.Usage) float64
	Timeout time.Duration
}

// Asks is true if a model is to answer, and not only to count.
func (s *Session) Asks() bool { return s.Reviews || s.Probes }

// Prepare finds every fault of the flags and files before a server is started.
func (s *Session) Prepare(offer Offer, out *console.Console) (err error) {
	s.out, s.answers, s.Samples = out, &questions.Answers{}, cmp.Or(s.Samples, DefaultSamples)
	if s.Queries != "" {
		if s.golden, err = probe.ReadGolden(s.Queries); err != nil {
			return err
		}
	}
	use := func(models ...string) error {
		s.counters, s.chooser = nil, nil
		for _, model := range models {
			asker, err := s.newAsker(offer, model)
			if err != nil {
				return err
			}
			if s.Counts {
				s.counters = append(s.counters, asker)
			}
			if s.Asks() && s.chooser == nil {
				s.chooser = asker
			}
		}
		return nil
	}
	if err = use(offer.Named...); offer.Named == nil {
		s.replaceDefault, err = use, use(s.defaultModel(offer.Defaults))
	}
	if err == nil && s.Asks() && s.chooser.Budget.Dollars == nil && s.MaxCost != nil && !s.chooser.IsLocal() {
		err = fmt.Errorf("--max-cost cannot be kept, as %s has no price; add one with --prices FILE or --refresh-pricing", s.chooser.Model)
	}
	if err != nil {
		return err
	}
	return s.KeepAnswers("")
}

// defaultModel is Anthropic's, unless only another provider has a key. Without a --model, only Anthropic counts.
func (s *Session) defaultModel(defaults []string) string {
	for _, model := range defaults {
		if provider := llm.OwnerOf(model); provider == s.Provider || s.Provider == "" && !s.Counts && llm.HasKey(provider) {
			return model
		}
	}
	if !s.Counts && llm.ProviderOf(defaults[0]) == llm.OpenAI {
		return defaults[slices.IndexFunc(defaults, func(model string) bool { return llm.OwnerOf(model) == llm.OpenAI })]
	}
	return defaults[0]
}

func (s *Session) newAsker(offer Offer, model string) (*questions.Asker, error) {
	provider := llm.OwnerOf(model)
	if s.Asks() && !s.Counts {
		provider = llm.ProviderOf(model)
	}
	endpoint, err := llm.NewEndpoint(cmp.Or(s.Provider, provider), model)
	if err != nil {
		return nil, err
	}
	endpoint.Timeout = offer.Timeout
	return &questions.Asker{
		Endpoint: endpoint, Answers: s.answers, Concurrency: cmp.Or(s.Concurrency, DefaultConcurrency),
		Notice: s.out.Notice, Progress: s.out.Stderr,
		Budget: &questions.Budget{Limit: *cmp.Or(s.MaxCost, new(float64(DefaultMaxCost))), Dollars: offer.PriceOf(model)},
	}, nil
}

// KeepAnswers uses the file that the user has named, else that of a run folder, which may be "".
func (s *Session) KeepAnswers(ofRun string) error {
	if s.Resumes {
		ofRun = cmp.Or(ofRun, ResumeFile)
	}
	if path := cmp.Or(s.AnswersFile, ofRun); path != "" && s.answers != nil {
		return cmp.Or(s.answers.Open(path), s.followAnswers())
	}
	return nil
}

// ReadAnswers loads the answers of an earlier run, and adds none to its file.
func (s *Session) ReadAnswers(path string) error {
	if s.answers == nil {
		return nil
	}
	return cmp.Or(s.answers.Read(path), s.followAnswers())
}

// followAnswers switches to the model of the stored answers if the default model, which depends on the API keys, cannot be asked.
func (s *Session) followAnswers() error {
	if s.replaceDefault == nil || s.chooser == nil || s.chooser.Ready() == nil || s.answers.LastModel() == "" {
		return nil
	}
	return s.replaceDefault(s.answers.LastModel())
}

// CheckQueries fails if the user's queries expect a tool that is not among these.
func (s *Session) CheckQueries(tools []sdk.Tool) error {
	if s.golden == nil {
		return nil
	}
	return s.golden.Check(tools)
}

// Chooser names the model that answers.
func (s *Session) Chooser() string { return s.chooser.Model }

func (s *Session) noteSpent() {
	if spent := s.chooser.Budget.Summary(); spent != "" {
		s.out.Show(spent)
	}
}

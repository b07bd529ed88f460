// Package toolsearch ranks tools for a query, by their words and, with a model, also by their meaning.
package toolsearch

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/go-hclog"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/model/embed"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// lexicalWeight is what the best lexical match adds to a tool's cosine.
const lexicalWeight = 0.2

// Tool is what a search sees of a tool.
type Tool struct {
	Name, Description string
	InputSchema       sdk.RawJSON
}

// Options choose the model.
type Options struct {
	// Model is a Hugging Face id or a folder, or the name that EmbeddingsURL knows. With "", ranking is lexical.
	Model                 string
	EmbeddingsURL, APIKey string
	// Log may be nil.
	Log hclog.Logger
}

// Router is safe for concurrent use.
type Router struct {
	ctx context.Context
	log hclog.Logger
	// model waits until the model is loaded. It is nil if ranking is lexical.
	model      func() (*embed.Model, error)
	warnedOnce sync.Once

	mu      sync.Mutex
	catalog *catalog
	job     *vectorJob
}

// catalog is the tools of one call of SetTools. Its parts are worked out on first use.
type catalog struct {
	tools     []Tool
	documents func() []document
	lexical   func() lexical
}

// New returns at once. The model loads, and vectors are worked out, in the background until ctx is done.
func New(ctx context.Context, options Options) *Router {
	r := &Router{ctx: ctx, log: cmp.Or(options.Log, hclog.NewNullLogger())}
	if options.Model != "" {
		r.model = sync.OnceValues(func() (*embed.Model, error) {
			return embed.Open(ctx, embed.Source{Model: options.Model, URL: options.EmbeddingsURL, APIKey: options.APIKey})
		})
	}
	r.SetTools(nil)
	return r
}

// SetTools replaces the tools, and returns before they are indexed. The caller must not change a schema's bytes later.
func (r *Router) SetTools(tools []Tool) {
	c := &catalog{tools: slices.Clone(tools)}
	c.documents = sync.OnceValue(func() []document {
		documents := make([]document, len(c.tools))
		for i, tool := range c.tools {
			documents[i] = newDocument(tool)
		}
		return documents
	})
	c.lexical = sync.OnceValue(func() lexical { return newLexical(c.documents()) })
	r.mu.Lock()
	defer r.mu.Unlock()
	r.catalog = c
	r.startJob()
}

func (r *Router) current() (*catalog, *vectorJob) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.catalog, r.job
}

// Find returns at most limit indexes, best first, into the tools that were set when it was called.
// While ranking is lexical, a tool that shares nothing with the query is left out.
func (r *Router) Find(ctx context.Context, query string, limit int) []int {
	query = clip(query)
	catalog, job := r.current()
	if query == "" || limit <= 0 || len(catalog.tools) == 0 {
		return nil
	}
	scores := catalog.lexical().scores(query)
	if cosines := r.cosines(ctx, job, query); cosines != nil {
		best := cmp.Or(slices.Max(scores), 1)
		for i, cosine := range cosines {
			scores[i] = 2 + cosine + lexicalWeight*scores[i]/best // Above zero for any cosine.
		}
	}
	likeness := make([]int, len(scores))
	var found []int
	for i, tool := range catalog.tools {
		if likeness[i] = nameLikeness(tool.Name, query); likeness[i] > 0 || scores[i] > 0 {
			found = append(found, i)
		}
	}
	slices.SortFunc(found, func(a, b int) int {
		return cmp.Or(likeness[b]-likeness[a], cmp.Compare(scores[b], scores[a]), a-b)
	})
	return found[:min(limit, len(found))]
}

func nameLikeness(name, query string) int {
	switch {
	case name == query:
		return 2
	case strings.EqualFold(name, query):
		return 1
	}
	return 0
}

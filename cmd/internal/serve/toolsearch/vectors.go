package toolsearch

import (
	"context"
	"errors"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/inert"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/model/embed"
)

const (
	queryTimeout = 10 * time.Second
	// retryDelay is how long after a failure a search asks again for the tools' vectors.
	retryDelay = time.Minute
)

// vectorJob works out the vectors of one catalog. The fields after done may be read once it is closed.
type vectorJob struct {
	cancel context.CancelFunc
	done   chan struct{}

	model   *embed.Model
	vectors [][]float32
	err     error
	ended   time.Time
}

// startJob starts to compute the vectors. The caller must hold r.mu.
func (r *Router) startJob() {
	if r.model == nil {
		return
	}
	if r.job != nil {
		r.job.cancel()
	}
	ctx, cancel := context.WithCancel(r.ctx)
	job, catalog := &vectorJob{cancel: cancel, done: make(chan struct{})}, r.catalog
	r.job = job
	go func() {
		defer close(job.done)
		if job.model, job.err = r.model(); job.err == nil {
			job.vectors, job.err = job.model.CachedVectors(ctx, passages(catalog.documents()))
		}
		job.ended = time.Now()
		r.warn(ctx, job.err)
	}()
}

func (r *Router) restart(job *vectorJob) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.job == job {
		r.startJob()
	}
}

func passages(documents []document) []string {
	texts := make([]string, len(documents))
	for i, document := range documents {
		texts[i] = document.passage()
	}
	return texts
}

// warn passes over the error of work that was called off.
func (r *Router) warn(ctx context.Context, err error) {
	if err != nil && ctx.Err() == nil {
		r.warnedOnce.Do(func() {
			r.log.Warn("the embedding model failed, so tools are ranked by their words alone", "error", inert.Line(err.Error()))
		})
	}
}

// cosines returns the likeness of each tool to the query, or nil if that cannot be had now.
func (r *Router) cosines(ctx context.Context, job *vectorJob, query string) []float64 {
	if job == nil {
		return nil
	}
	select {
	case <-job.done:
	default:
		return nil
	}
	if job.err != nil {
		if job.model != nil && time.Since(job.ended) > retryDelay {
			r.restart(job)
		}
		return nil
	}
	limited, cancel := context.WithTimeoutCause(ctx, queryTimeout, errors.New("a query's vector took over "+queryTimeout.String()))
	defer cancel()
	vector, err := job.model.Vector(limited, query)
	if err != nil {
		r.warn(ctx, err)
		return nil
	}
	cosines := make([]float64, len(job.vectors))
	for i, other := range job.vectors {
		if len(other) != len(vector) {
			r.restart(job) // The server has put another model behind the name.
			return nil
		}
		cosines[i] = float64(embed.Dot(vector, other))
	}
	return cosines
}

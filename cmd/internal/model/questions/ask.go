// Package questions puts many questions to a model: each once, a few at a time, and within a budget.
package questions

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/progress"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/model/llm"
)

// Asker asks one model.
type Asker struct {
	*llm.Endpoint
	Answers     *Answers
	Budget      *Budget
	Concurrency int
	Notice      func(format string, args ...any)
	Progress    *progress.Line

	announced    int // the calls that the user has been told of, and that are not made yet
	hasNotedHost bool
}

// Job is a question, and what of its answer is worth keeping.
type Job struct {
	llm.Question
	// Keep may reduce an answer. If it fails, the call counts as failed.
	Keep func(llm.Answer) (llm.Answer, error)
}

// Reply is an answer, or why there is none.
type Reply struct {
	llm.Answer
	Err error
}

// After this many failures in a row the provider is taken to be down. It takes fewer if nothing has worked yet.
const (
	failuresAtStart = 4
	failuresInARow  = 12
)

type call struct {
	Job
	key      string
	estimate float64
}

// unanswered returns the key of each job, and a call for each distinct one that has no stored answer.
func (a *Asker) unanswered(jobs []Job) (keys []string, calls []call) {
	k, seen := keyer{a.Model, map[listID]listFacts{}}, map[string]bool{}
	for _, job := range jobs {
		key, size := k.describe(job.Question)
		// Without a key, a stored failure stands, so that a finished run replays.
		if stored, isStored := a.Answers.find(key); (!isStored || stored.Failure != "" && a.Ready() == nil) && !seen[key] {
			calls = append(calls, call{job, key, a.Budget.estimate(job.Question, size)})
		}
		keys, seen[key] = append(keys, key), true
	}
	return keys, calls
}

// Ask returns a reply for each job. later stands for the jobs that will follow from these, in the estimate.
// The error says why it stopped early; the jobs that were left then have that error.
func (a *Asker) Ask(ctx context.Context, jobs, later []Job) ([]Reply, error) {
	keys, calls := a.unanswered(jobs)
	err := a.announce(calls, jobs, later)
	if err == nil {
		err = a.run(ctx, calls)
	}
	replies := make([]Reply, len(jobs))
	for i, key := range keys {
		switch stored, isStored := a.Answers.find(key); {
		case !isStored:
			replies[i].Err = err
		case stored.Failure != "":
			replies[i].Err = errors.New(stored.Failure)
		default:
			replies[i].Answer = stored.Answer
			a.noteHost(stored.Host)
		}
	}
	return replies, err
}

// noteHost warns once, since two servers may give one name to different models.
func (a *Asker) noteHost(host string) {
	if host != a.Host() && !a.hasNotedHost && a.Ready() == nil {
		a.hasNotedHost = true
		a.Notice("warning: stored answers of %s are used, which came from %s and not from %s; "+
			"name a new folder or file to ask again", a.Model, host, a.Host())
	}
}

func (a *Asker) announce(calls []call, jobs, later []Job) error {
	if len(calls) <= a.announced {
		a.announced -= len(calls)
		return nil
	}
	_, all := a.unanswered(slices.Concat(jobs, later))
	a.announced = len(all) - len(calls)
	dollars := 0.0
	for _, next := range all {
		dollars += next.estimate
	}
	if err := a.Ready(); err != nil {
		return err
	}
	if calls[0].Count {
		a.Notice("%d call(s) to the token counter of %s at %s, taken to be free", len(all), a.Model, a.Host())
		return a.Answers.write(nil)
	}
	a.Notice("%d call(s) to %s at %s, %s", len(all), a.Model, a.Host(), a.Budget.describe(dollars))
	if err := a.Budget.allow(dollars); err != nil {
		a.announced = 0
		return err
	}
	return a.Answers.write(nil)
}

func (a *Asker) run(ctx context.Context, calls []call) error {
	var done atomic.Int64
	defer progress.Count(a.Progress, "calls made", &done, len(calls))()
	// A call that is under way is paid for, so only a final error or the user ends it.
	calling, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	starting, stop := context.WithCancelCause(calling)
	defer stop(nil)
	var group errgroup.Group
	var mutex sync.Mutex
	tolerated := failuresAtStart
	group.SetLimit(a.Concurrency)
	for _, next := range calls {
		group.Go(func() error {
			if starting.Err() != nil {
				return nil
			}
			err := a.make(calling, next)
			mutex.Lock()
			defer mutex.Unlock()
			switch done.Add(1); {
			case err == nil:
				tolerated = failuresInARow
			case errors.As(err, &stopError{}):
				stop(err)
			case llm.IsFinal(err):
				abort(err)
			case calling.Err() == nil:
				if !errors.As(err, &unusable{}) {
					tolerated--
				}
				if tolerated == 0 {
					abort(fmt.Errorf("one call after another fails: %w", err))
				}
			}
			return nil
		})
	}
	_ = group.Wait()
	return context.Cause(starting)
}

// stopError lets no further call start.
type stopError struct{ error }

// unusable is a fault in one answer, which says nothing about the provider.
type unusable struct{ error }

func (a *Asker) make(ctx context.Context, next call) error {
	if err := a.Budget.reserve(next.estimate); err != nil {
		return stopError{err}
	}
	answer, usage, err := a.Endpoint.Ask(ctx, next.Question)
	a.Budget.settle(next.estimate, usage, err)
	if err == nil && next.Keep != nil {
		answer, err = next.Keep(answer)
	}
	if err != nil && (ctx.Err() != nil || llm.IsFinal(err)) {
		return err
	}
	stored := entry{Key: next.key, Model: a.Model, Host: a.Host(), Query: fmt.Sprintf("%.200s", next.User), Answer: answer}
	if err != nil {
		stored.Answer, stored.Failure = llm.Answer{}, err.Error()
	}
	if err := a.Answers.add(stored); err != nil {
		return stopError{err}
	}
	if err != nil && usage.Output > 0 {
		return unusable{err}
	}
	return err
}

package collect

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/wire"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// listing is one list to read, and then what came of that.
type listing struct {
	name, capability, method, key string
	into                          *[]sdk.RawJSON
	// optional is true if a server may lack the list although it declares the capability.
	optional bool

	list wire.List
	err  error
}

func (r *Result) readLists(ctx context.Context, session *wire.Session, timeout time.Duration) error {
	surface := &engine.Surface{Protocol: session.Protocol, Instructions: session.Instructions}

	// The tools come first and alone, since asking for another list crashes some servers.
	declaresNothing := !session.Offers("tools") && !session.Offers("prompts") && !session.Offers("resources")
	if session.Offers("tools") || declaresNothing {
		tools := listing{method: "tools/list", key: "tools", into: &surface.Tools, optional: declaresNothing}
		if tools.read(ctx, session); tools.err != nil {
			return tools.err
		}
		r.noteRepeatedCursor(&tools)
	}

	others := []*listing{
		{name: "prompts", capability: "prompts", method: "prompts/list", key: "prompts", into: &surface.Prompts},
		{name: "resources", capability: "resources", method: "resources/list", key: "resources", into: &surface.Resources},
		{
			name: "resource_templates", capability: "resources", method: "resources/templates/list", key: "resourceTemplates",
			into: &surface.ResourceTemplates, optional: true,
		},
	}
	var reading sync.WaitGroup
	for _, other := range others {
		if !session.Offers(other.capability) {
			continue
		}
		reading.Go(func() {
			ctx := ctx
			if other.optional {
				var cancel context.CancelFunc
				ctx, cancel = context.WithTimeoutCause(ctx, timeout/3, errors.New("it did not answer"))
				defer cancel()
			}
			other.read(ctx, session)
		})
	}
	reading.Wait()
	for _, other := range others {
		if r.noteRepeatedCursor(other); other.err != nil {
			r.warn(other.err.Error())
			surface.Unlisted = append(surface.Unlisted, other.name)
		}
	}
	r.Source.Surface = surface
	return nil
}

func (l *listing) read(ctx context.Context, session *wire.Session) {
	if l.list, l.err = session.List(ctx, l.method, l.key); l.optional && errors.Is(l.err, wire.ErrNoSuchList) {
		l.err = nil
	}
	*l.into = append([]sdk.RawJSON{}, l.list.Entries...) // a list that is offered is never nil, as a client may act on the offer
}

func (r *Result) noteRepeatedCursor(l *listing) {
	if l.list.RepeatedCursor {
		r.warn(l.method + " repeats a cursor, so the list was ended there")
	}
}

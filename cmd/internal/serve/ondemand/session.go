package ondemand

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/hashicorp/go-hclog"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/wildcard"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost/trim"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/gatewayfile"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/wire"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/serve/clientside"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/serve/toolsearch"
	"github.com/mcp-checkup/mcp-checkup/engine/mask"
	"github.com/mcp-checkup/mcp-checkup/engine/mcpapps"
	"github.com/mcp-checkup/mcp-checkup/engine/nearest"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// session stands between a client and a proxy, which has filtered, judged and trimmed all that it sees.
type session struct {
	clientside.Session
	send    clientside.Send
	shelf   *Shelf
	results Results
	lastID  atomic.Int64
	// waiting holds the requests whose replies are for this session, or are changed by it.
	waiting wire.Pending[*continuation]
	working sync.WaitGroup

	log     hclog.Logger
	warning sync.Once
	listing sync.Mutex
	// byName holds the proxy's tools by the names that the client knows. It is nil while it is out of date.
	byName atomic.Pointer[map[string]sdk.RawJSON]
}

type continuation struct{ take func(reply wire.Message) }

// Around loads on demand what a proxy's sessions serve.
func Around(open clientside.Opener, options Options, log hclog.Logger) clientside.Opener {
	if options.Names() == nil {
		return open
	}
	return func(user string, send clientside.Send) (_ clientside.Session, err error) {
		s := &session{send: send, log: log, shelf: NewShelf(context.Background(), options, toolsearch.Options{})}
		s.Session, err = open(user, s.receive)
		return s, err
	}
}

func (s *session) receive(incoming wire.Message) {
	switch incoming.Method {
	case "":
		if next := s.waiting.Take(incoming.ID); next != nil {
			next.take(incoming)
			return
		}
	case "notifications/tools/list_changed":
		s.byName.Store(nil)
	}
	s.send(incoming)
}

func (s *session) Finish() {
	s.working.Wait()
	s.Session.Finish()
}

func (s *session) Handle(incoming wire.Message) {
	switch {
	case incoming.IsRequest() && incoming.Method == wire.MethodListTools:
		s.working.Go(func() { s.send(s.list(incoming)) })
	case incoming.IsRequest() && incoming.Method == wire.MethodCallTool:
		s.call(incoming)
	default:
		s.waiting.Take(incoming.Cancelled())
		s.Session.Handle(incoming)
	}
}

// list reads all of the proxy's pages, and answers with one.
func (s *session) list(request wire.Message) wire.Message {
	s.listing.Lock()
	defer s.listing.Unlock()
	page := jsonio.Object{}
	all, err := wire.ReadList(wire.MethodListTools, "tools", request.Revision(), func(cursor sdk.RawJSON) (sdk.RawJSON, error) {
		ask, replies := request.Alike(wire.MethodListTools, cursor), make(chan wire.Message, 1)
		ask.ID = fmt.Appendf(nil, `"on-demand-%d"`, s.lastID.Add(1))
		s.waiting.Add(ask.ID, &continuation{func(reply wire.Message) { replies <- reply }})
		s.Session.Handle(ask)
		reply := <-replies
		page = jsonio.ObjectOf(reply.Result)
		return reply.Result, reply.Err()
	})
	if err != nil {
		return request.Failure(err)
	}
	var listed []sdk.RawJSON
	var tools []Tool
	byName := map[string]sdk.RawJSON{}
	for _, definition := range all.Entries {
		name := jsonio.ObjectOf(definition).Text("name")
		if slices.Contains(s.shelf.Names(), name) {
			name = "server__" + name
		}
		byName[name], definition = definition, Renamed(definition, name)
		if tools, definition = append(tools, Tool{name, definition, definition}), s.shelf.Abridge(definition, name); definition != nil {
			listed = append(listed, definition)
		}
	}
	s.warning.Do(func() { s.warnOfUnmatched(slices.Collect(maps.Keys(byName))) })
	s.shelf.Stock(tools)
	s.byName.Store(&byName)
	delete(page, "nextCursor")
	page["tools"] = jsonio.Encode(append(listed, s.shelf.Tools()...))
	return request.Reply(jsonio.Encode(page))
}

func (s *session) warnOfUnmatched(names []string) {
	for _, pattern := range s.shelf.AlwaysInclude {
		if !wildcard.FitsAnyName([]string{pattern}, names) {
			closest := new(mask.Masker).Log(nearest.Closest(pattern, names))
			s.log.Warn("the server lists no such tool; check --always-include", "name", pattern, "nearest", closest)
		}
	}
}

// call reads the list first if it must, since a client may remember it from an earlier connection.
func (s *session) call(request wire.Message) {
	if byName := s.byName.Load(); byName != nil {
		s.serve(request, *byName)
		return
	}
	held := &continuation{s.send}
	s.waiting.Add(request.ID, held)
	s.working.Go(func() {
		reply := s.list(request)
		switch byName := s.byName.Load(); {
		case !s.waiting.Remove(request.ID, held): // it was cancelled
		case reply.Err() != nil:
			s.send(reply)
		default:
			s.serve(request, *cmp.Or(byName, &map[string]sdk.RawJSON{}))
		}
	})
}

func (s *session) serve(request wire.Message, byName map[string]sdk.RawJSON) {
	params := jsonio.ObjectOf(request.Params)
	name, arguments, wasWrapped := s.shelf.Unwrap(params.Text("name"), params["arguments"])
	definition := byName[name]
	switch {
	case name != Call && slices.Contains(s.shelf.Names(), name):
		s.send(s.answer(request, name, arguments))
		return
	case wasWrapped && (definition == nil || mcpapps.Read(definition).IsAppOnly()):
		s.send(request.Refusal(wire.CodeInvalidParams, fmt.Sprintf("Unknown tool: %.200s", name)))
		return
	}
	if own := jsonio.ObjectOf(definition).Text("name"); definition != nil && (wasWrapped || own != name) {
		if params["name"], params["arguments"] = jsonio.Encode(own), arguments; arguments == nil {
			delete(params, "arguments")
		}
		request.Params = jsonio.Encode(params)
	}
	s.waiting.Add(request.ID, &continuation{func(reply wire.Message) {
		var notes []string
		if s.shelf.Mode == gatewayfile.Names && definition != nil && trim.BlamesArguments(reply, arguments, definition) {
			isEmpty := func(cut string) bool { return cut == "" }
			notes = slices.DeleteFunc([]string{trim.Cut(definition, s.shelf.Abridge(definition, name))}, isEmpty)
		}
		if IsCapped(definition) {
			reply.Result = s.results.Cap(reply.Result, s.shelf.ResultTokens)
		}
		s.send(reply.WithNotes(request.Method, notes...))
	}})
	s.Session.Handle(request)
}

func (s *session) answer(request wire.Message, name string, arguments sdk.RawJSON) wire.Message {
	var result sdk.RawJSON
	var err error
	if name == ReadOn {
		result, err = s.results.Answer(arguments, s.shelf.ResultTokens)
	} else {
		result, _, err = s.shelf.Answer(context.Background(), name, arguments)
	}
	if err != nil {
		return request.Refusal(wire.CodeInvalidParams, err.Error())
	}
	if request.Revision() != "" {
		result = wire.AsModern(request.Method, result)
	}
	return request.Reply(result)
}

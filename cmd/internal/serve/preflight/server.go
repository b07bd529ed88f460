// Package preflight is an MCP server with which an assistant can have another server's source judged.
package preflight

import (
	"context"
	"fmt"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/wire"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/serve/clientside"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Server answers one client, of either era.
type Server struct {
	Identity wire.Identity
	Roots    Roots
	// Policy has the checks of a grade in view.
	Policy *checkup.Policy

	send clientside.Send
	life context.Context
	end  context.CancelFunc
	turn chan struct{} // held by the call that is reading, which bounds the memory
}

// Open starts the session.
func (s *Server) Open(_ string, send clientside.Send) (clientside.Session, error) {
	s.send, s.turn = send, make(chan struct{}, 1)
	s.life, s.end = context.WithCancel(context.Background())
	return s, nil
}

// Done is closed by Close.
func (s *Server) Done() <-chan struct{} { return s.life.Done() }

// Err returns nil until the server is closed.
func (s *Server) Err() error { return s.life.Err() }

// Finish does nothing, because there is no upstream server to tell.
func (*Server) Finish() {}

// Close ends the calls that are being judged.
func (s *Server) Close() { s.end() }

// Handle answers a request in the background.
func (s *Server) Handle(request wire.Message) {
	if !request.IsRequest() {
		return
	}
	go func() {
		defer func() {
			if fault := recover(); fault != nil {
				s.send(request.Refusal(wire.CodeInternalError, fmt.Sprint("internal error, please report it: ", fault)))
			}
		}()
		s.send(s.answer(request))
	}()
}

func (s *Server) answer(request wire.Message) wire.Message {
	params, revision := jsonio.ObjectOf(request.Params), request.Revision()
	isModern := revision != "" && !wire.IsLegacy(revision)
	result, capabilities := map[string]any{}, sdk.RawJSON(`{"tools":{}}`)
	switch method := request.Method; {
	case isModern && revision != wire.Modern:
		return request.UnsupportedVersion(revision)
	case isModern && method == wire.MethodDiscover:
		result = map[string]any{"supportedVersions": wire.Revisions(), "capabilities": capabilities}
	case method == wire.MethodInitialize:
		result = map[string]any{"protocolVersion": wire.LatestLegacy, "capabilities": capabilities, "serverInfo": s.Identity}
		if wanted := params.Text("protocolVersion"); wire.IsLegacy(wanted) {
			result["protocolVersion"] = wanted
		}
	case method == wire.MethodListTools:
		result["tools"] = definitions()
	case method == wire.MethodCallTool:
		called, isKnown := find(params.Text("name"))
		if !isKnown {
			return request.Refusal(wire.CodeInvalidParams, "Unknown tool")
		}
		result = s.call(called, jsonio.ObjectOf(params["arguments"]))
	case method != "ping":
		return request.Refusal(wire.CodeMethodNotFound, "Method not found")
	}
	if isModern {
		result["resultType"], result["_meta"] = "complete", map[string]any{wire.MetaPrefix + "serverInfo": s.Identity}
		if request.Method != wire.MethodCallTool {
			result["ttlMs"], result["cacheScope"] = 0, "private"
		}
	}
	return request.Reply(jsonio.Encode(result))
}

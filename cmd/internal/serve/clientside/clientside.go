// Package clientside is the side of a proxy that faces its clients, on stdio or on Streamable HTTP.
package clientside

import (
	"bytes"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/wire"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Session is what answers a client.
type Session interface {
	// Handle takes the client's messages, in order.
	Handle(wire.Message)
	// Done is closed when the session has ended by itself, and every request has its reply. Err then says why.
	Done() <-chan struct{}
	Err() error
	// Finish says that the client will send nothing more.
	Finish()
	Close()
}

// Send takes what is meant for the client, from any goroutine.
type Send = func(wire.Message)

// Opener starts a session for a user.
type Opener func(user string, send Send) (Session, error)

// parse reads a message or a batch. Each part that is unreadable gets a refusal.
func parse(data []byte) (messages, refusals []wire.Message, isBatch bool) {
	data = bytes.TrimSpace(bytes.TrimPrefix(data, []byte("\ufeff")))
	parts := []sdk.RawJSON{data}
	if bytes.HasPrefix(data, []byte("[")) {
		var batch []sdk.RawJSON
		if isBatch = jsonio.Decode(data, &batch) == nil && len(batch) > 0; isBatch {
			parts = batch
		}
	}
	for _, part := range parts {
		var message wire.Message
		err := jsonio.Decode(part, &message)
		switch isReply := len(message.ID) > 0 && len(message.Result)+len(message.Error) > 0; {
		case err == nil && (message.Method != "" || isReply):
			messages = append(messages, message)
		case jsonio.IsValid(part):
			refusals = append(refusals, message.Refusal(wire.CodeInvalidRequest, "Invalid request"))
		default:
			refusals = append(refusals, wire.Message{}.Refusal(wire.CodeParseError, "Parse error"))
		}
	}
	return messages, refusals, isBatch
}

func batchLine(messages []wire.Message) []byte {
	line := []byte("[")
	for _, message := range messages {
		line = append(append(line, bytes.TrimSpace(message.Line())...), ',')
	}
	return append(line[:len(line)-1], "]\n"...)
}

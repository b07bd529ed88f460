// Package wire speaks MCP to servers, in both protocol eras, and keeps the server's bytes.
//
// It is tolerant where the official SDK is strict, because a faulty server is what a checkup is for.
package wire

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// MaxMessageSize is the size in bytes of the largest message that is read.
const MaxMessageSize = 64 << 20

var errTooLarge = fmt.Errorf("it sent a message larger than the limit of %d MiB", MaxMessageSize>>20)

// The error codes of JSON-RPC and of the modern era.
const (
	CodeParseError         = -32700
	CodeInvalidRequest     = -32600
	CodeMethodNotFound     = -32601
	CodeInvalidParams      = -32602
	CodeInternalError      = -32603
	CodeHeaderMismatch     = -32020
	CodeMissingCapability  = -32021
	CodeUnsupportedVersion = -32022
)

// Message is a request, notification or reply. Its parts are valid JSON, as their sender spelled it.
type Message struct {
	Version string      `json:"jsonrpc"`
	ID      sdk.RawJSON `json:"id,omitzero"`
	Method  string      `json:"method,omitzero"`
	Params  sdk.RawJSON `json:"params,omitzero"`
	Result  sdk.RawJSON `json:"result,omitzero"`
	Error   sdk.RawJSON `json:"error,omitzero"`
	// About is the id of the client's request to which a notification belongs, where that is known. It is not sent.
	About sdk.RawJSON `json:"-"`
}

// IsRequest is false for a notification and for a reply.
func (m Message) IsRequest() bool { return m.Method != "" && isSet(m.ID) }

// IsNotification is false also for a request that lacks its id, which some servers would act on.
func (m Message) IsNotification() bool {
	return strings.HasPrefix(m.Method, "notifications/") && !isSet(m.ID)
}

// Line returns the message as one line. Only what was parsed is written, so the next reader cannot see another message in it.
func (m Message) Line() []byte {
	line := append(make([]byte, 0, 64+len(m.ID)+len(m.Method)+len(m.Params)+len(m.Result)+len(m.Error)), `{"jsonrpc":"2.0"`...)
	add := func(name string, value []byte) {
		if len(value) > 0 {
			line = append(append(line, name...), value...)
		}
	}
	switch add(`,"id":`, m.ID); {
	case m.Method != "":
		line, _ = jsontext.AppendQuote(append(line, `,"method":`...), m.Method) // the only error is invalid UTF-8, which it has replaced
		add(`,"params":`, m.Params)
	case isSet(m.Error):
		add(`,"error":`, m.Error)
	default:
		add(`,"result":`, m.Result)
	}
	// In valid JSON a line break can only be white space.
	if bytes.IndexByte(line, '\n') >= 0 || bytes.IndexByte(line, '\r') >= 0 {
		line = slices.DeleteFunc(line, func(b byte) bool { return b == '\n' || b == '\r' })
	}
	return append(line, "}\n"...)
}

// Reply answers a request.
func (m Message) Reply(result sdk.RawJSON) Message { return Message{ID: m.ID, Result: result} }

// Refusal answers a request with an error.
func (m Message) Refusal(code int, text string) Message {
	return m.Failure(&rpcError{Code: code, Message: text})
}

// IDIsTaken answers a request that [Pending.Add] has turned away.
func (m Message) IDIsTaken() Message {
	return m.Refusal(CodeInvalidRequest, "another request with this id awaits its reply")
}

// Failure answers a request with the server's refusal, if err holds one, and else with an internal error.
func (m Message) Failure(err error) Message {
	refusal, ok := errors.AsType[*rpcError](err)
	if !ok {
		refusal = &rpcError{Code: CodeInternalError, Message: err.Error()}
	}
	if len(m.ID) == 0 {
		m.ID = sdk.RawJSON("null")
	}
	return Message{ID: m.ID, Error: jsonio.Encode(refusal)}
}

// Err returns a reply's refusal, or nil.
func (m Message) Err() error {
	if !isSet(m.Error) {
		return nil
	}
	return parseError(m.Error)
}

// ErrorCode is 0 unless the message is a refusal.
func (m Message) ErrorCode() int {
	if !isSet(m.Error) {
		return 0
	}
	return parseError(m.Error).Code
}

// IDKey is equal for the ids that are, however they are spelled.
func IDKey(id sdk.RawJSON) string {
	if !bytes.ContainsAny(id, `".eE`) {
		return string(id)
	}
	if text, err := jsontext.AppendUnquote([]byte{'"'}, id); err == nil {
		return string(text)
	}
	if number, err := strconv.ParseFloat(string(id), 64); err == nil {
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	return string(id)
}

func isSet(value sdk.RawJSON) bool { return len(value) > 0 && string(value) != "null" }

// rpcError is a server's refusal of a request.
type rpcError struct {
	Code    int         `json:"code"`
	Message string      `json:"message"`
	Data    sdk.RawJSON `json:"data,omitzero"`
}

func (e *rpcError) Error() string { return fmt.Sprintf("%s (error %d)", e.Message, e.Code) }

func parseError(raw sdk.RawJSON) *rpcError {
	var refusal rpcError
	if jsonio.Decode(raw, &refusal) != nil {
		return &rpcError{Message: string(raw)}
	}
	return &refusal
}

func hasCode(err error, code int) bool {
	refusal, ok := errors.AsType[*rpcError](err)
	return ok && refusal.Code == code
}

// unreadable words a decoding error without quoting the reply.
func unreadable(err error) error {
	if mistyped, ok := errors.AsType[*json.SemanticError](err); ok {
		return fmt.Errorf("its reply is unreadable: result%s has the wrong type", mistyped.JSONPointer)
	}
	if invalid, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return fmt.Errorf("its reply is unreadable: invalid JSON at byte %d: %w", invalid.ByteOffset, invalid.Err)
	}
	return fmt.Errorf("its reply is unreadable: %w", err)
}

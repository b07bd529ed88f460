// Package hook answers the hooks of the clients with the decision that a gateway would give.
package hook

import "github.com/mcp-checkup/mcp-checkup/sdk"

// Moment is when a client asks.
type Moment int

// The moments. A request at any other gets no answer.
const (
	OtherMoment Moment = iota
	ConversationStarts
	BeforeCall
	AfterCall
)

// Request is what any client's request says.
type Request struct {
	Moment Moment
	// Client is the id of the client that really asks, which may be running another client's hooks.
	Client string
	// Conversation and Call are the client's ids, and Dir is its working directory. Each may be "".
	Conversation, Call, Dir string
	// Name is the tool's name as the client spells it, such as mcp__notes__read or Bash.
	Name string
	// IsMCP is true if the request shows that the tool is a server's. Server, Tool, Command and URL are set as far as it tells them.
	IsMCP                      bool
	Server, Tool, Command, URL string
	// Arguments are an object. Result is any value, and is set only after a call.
	Arguments, Result sdk.RawJSON
	// CanAsk is false if the client would run a call although we answer "ask". CanWithhold is false if it would show a result that we deny.
	CanAsk, CanWithhold bool

	// namesOnlyTool is true if Name never holds the server's name.
	namesOnlyTool bool
	// usesServersOwnName is true if Name holds the name that the server gives itself, which may differ from its name in the config.
	usesServersOwnName bool
	// commandMayBeName is true if the client may put the server's name in Command.
	commandMayBeName bool
}

// Verdict has no value for allowing, since that would skip the user's own prompt.
type Verdict int

// The verdicts.
const (
	NoObjection Verdict = iota
	Ask
	Deny
)

// Answer is put into the client's protocol.
type Answer struct {
	Verdict Verdict
	// Reason goes with Ask and Deny, and the model may read it.
	Reason string
	// ForModel is a warning beside a result. ForUser tells what has changed, and may quote what the model must not read.
	ForModel, ForUser string
}

// Package hookevents says how each client is to run our hook.
package hookevents

import (
	"slices"
	"time"
)

// DefaultDeadline is the time after which the hook gives up and denies.
const DefaultDeadline = 15 * time.Second

// margin lets the hook start, give up and record that before the client stops waiting, which would let the call run.
const margin = 15 * time.Second

// Client is one that the hook can be installed in.
type Client struct {
	ID, Alias string
	Events    []Event
	// IsGrouped is true if an event lists {"matcher", "hooks": [handler]}, and false if it lists the handlers themselves.
	IsGrouped bool
	// TimeoutField is the handler's key for its timeout, which counts in TimeoutUnit.
	TimeoutField string
	TimeoutUnit  time.Duration
	// FailClosed holds the members that make the client block a call if the handler crashes, is missing or times out.
	// They are set only on an event that Blocks.
	FailClosed map[string]any
}

// Event is one that the hook listens to. An empty Matcher is left out, and takes every tool.
type Event struct {
	Name, Matcher string
	Blocks        bool
}

// Clients are in the order of the docs.
var Clients = []Client{
	{
		ID: "claude-code", IsGrouped: true, TimeoutField: "timeout", TimeoutUnit: time.Second,
		Events: []Event{{Name: "SessionStart"}, {Name: "PreToolUse", Blocks: true}, {Name: "PostToolUse"}, {Name: "PostToolUseFailure"}},
	},
	{
		ID: "codex", IsGrouped: true, TimeoutField: "timeout", TimeoutUnit: time.Second, FailClosed: map[string]any{"onFailure": "block"},
		Events: []Event{{Name: "SessionStart"}, {Name: "PreToolUse", Blocks: true}, {Name: "PostToolUse", Blocks: true}},
	},
	{
		// Cursor reports a server's tool twice, and names the server only in beforeMCPExecution.
		ID: "cursor", TimeoutField: "timeout", TimeoutUnit: time.Second, FailClosed: map[string]any{"failClosed": true},
		Events: []Event{
			{Name: "sessionStart"}, {Name: "preToolUse", Matcher: "^(?!MCP:)", Blocks: true}, {Name: "beforeMCPExecution", Blocks: true},
			{Name: "postToolUse"},
		},
	},
	{
		ID: "gemini-cli", Alias: "gemini", IsGrouped: true, TimeoutField: "timeout", TimeoutUnit: time.Millisecond,
		Events: []Event{{Name: "SessionStart"}, {Name: "BeforeTool", Blocks: true}, {Name: "AfterTool", Blocks: true}},
	},
	{
		// Only under these spellings does Copilot name the event in its request.
		ID: "copilot-cli", Alias: "copilot", TimeoutField: "timeoutSec", TimeoutUnit: time.Second,
		Events: []Event{{Name: "SessionStart"}, {Name: "PreToolUse", Blocks: true}, {Name: "PostToolUse"}, {Name: "PostToolUseFailure"}},
	},
}

// Find takes an id or an alias.
func Find(name string) (client Client, isKnown bool) {
	i := slices.IndexFunc(Clients, func(client Client) bool { return name != "" && (name == client.ID || name == client.Alias) })
	if i < 0 {
		return client, false
	}
	return Clients[i], true
}

// IDs returns the ids of all clients.
func IDs() (ids []string) {
	for _, client := range Clients {
		ids = append(ids, client.ID)
	}
	return ids
}

// Timeout returns the value of TimeoutField for a hook with this deadline.
func (c Client) Timeout(deadline time.Duration) int {
	return int((deadline + margin + c.TimeoutUnit - 1) / c.TimeoutUnit)
}

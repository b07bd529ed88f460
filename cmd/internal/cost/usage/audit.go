package usage

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/audit"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/engine/tokens"
)

// Database is a gateway's audit.
type Database struct {
	Path string
	// HasAllCalls is true if the gateway is known to record every call. Only then can its audit show that a tool is unused.
	HasAllCalls bool
}

// someClient stands for a client of the gateway that is not known by its name.
const someClient = "gateway"

// ClientID takes the name that a client gives itself in the protocol, and returns "" if that is not known.
func ClientID(name string) string {
	for _, known := range [][2]string{
		{"claude-code", claudeCode}, {"codex", codex}, {"gemini-cli", geminiCLI}, {"claude-ai", "claude-desktop"}, {"cursor", "cursor"},
		{"visual studio code", "vscode"}, {"windsurf", "windsurf"}, {"zed", "zed"}, {"cline", "cline"}, {"opencode", "opencode"},
		{"goose", "goose"}, {"vscode", "vscode"}, {"copilot-cli", "copilot-cli"},
	} {
		if strings.HasPrefix(strings.ToLower(name), known[0]) {
			return known[1]
		}
	}
	return ""
}

// CheckDatabase returns why a file is no audit that can be read.
func CheckDatabase(ctx context.Context, path string) error {
	return audit.List(ctx, path, audit.Filter{Last: 1}, func(audit.Row) error { return nil })
}

// readAudit reads a gateway's audit.
// A session counts as a conversation only once it has made a call, because a client also connects when it merely starts.
func (h *History) readAudit(ctx context.Context, database Database) {
	sessions := map[[2]string]*conversation{}
	err := audit.List(ctx, database.Path, audit.Filter{Since: h.Since}, func(row audit.Row) error {
		key := [2]string{cmp.Or(ClientID(row.Client), someClient), database.Path + " " + row.Session}
		if sessions[key] == nil {
			// Until it is known what was listed, nothing counts as on offer.
			sessions[key] = &conversation{client: key[0], isAudited: true, tools: h.joined(nil, map[name]bool{})}
		}
		h.readRow(row, sessions[key], database)
		return nil
	})
	if err != nil {
		h.Unread = append(h.Unread, err)
		return
	}
	for key, session := range sessions {
		if database.HasAllCalls {
			h.conversations[key] = session
		}
	}
}

func (h *History) readRow(row audit.Row, session *conversation, database Database) {
	var details struct {
		OwnName      string          `json:"own_name"`
		Tools        []audit.Offered `json:"tools"`
		IsClientsOwn bool            `json:"own_tool"`
	}
	_ = jsonio.Decode([]byte(row.Details), &details)
	if row.Type == "tool_list" {
		listed := map[name]bool{}
		for _, tool := range details.Tools {
			listed[name{kind: auditedTool, server: tool.Server, tool: tool.Tool}] = true
			h.served[tool.Tool] = cmp.Or(h.served[tool.Tool], name{server: tool.Server, tool: tool.Tool})
		}
		session.tools = h.joined(session.tools, listed)
	}
	if row.Server == "" || details.IsClientsOwn || !row.IsRequest() && (!row.IsRefusal() || row.Tool == "") {
		return
	}
	what := name{kind: auditedTool, server: row.Server, tool: cmp.Or(details.OwnName, row.Tool)}
	if row.Type == audit.ResourceRead || row.Type == audit.PromptGet {
		what = name{kind: otherUse, server: row.Server}
	} else {
		h.served[row.Tool] = what
	}
	if session.first.IsZero() {
		session.first = row.Time
	}
	at := instant(row.Time.UnixMilli())
	c := &call{name: &what, in: session, began: at, ended: at, tokens: max(0, row.Tokens-tokens.Count(string(row.Arguments)))}
	// A refusal of a result shares the id of its call.
	key := h.keep(c, database.Path+" "+row.Session, cmp.Or(row.Call, fmt.Sprint(row.Chained, row.ID)))
	h.calls[key] = cmp.Or(h.calls[key], c)
}

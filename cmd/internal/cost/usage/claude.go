package usage

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
)

func isClaudeTranscript(path string) bool {
	// A workflow keeps a journal beside the transcripts of its agents.
	return strings.HasSuffix(path, ".jsonl") && !strings.HasSuffix(path, "/journal.jsonl")
}

// claudeAsides are the records that hold no call, or repeat one.
var claudeAsides = lists.SetOfWords(`agent-color agent-name agent-setting ai-title api-request api-request-blob api-request-route atis-latch
	attribution-snapshot call-started content-replacement cost-state custom-title file-history-delta file-history-snapshot last-prompt mode
	permission-mode pr-link progress queue-operation summary system tag tools-used worktree-state`)

type claudeRecord struct {
	Type       string `json:"type"`
	UUID       string `json:"uuid"`
	Timestamp  string `json:"timestamp"`
	Cwd        string `json:"cwd"`
	Session    string `json:"sessionId"`
	IsAPIError bool   `json:"isApiErrorMessage"`
	Message    struct {
		Content claudeBlocks `json:"content"`
	} `json:"message"`
	Attachment struct {
		Type    string         `json:"type"`
		Added   []string       `json:"addedNames"`
		Removed []string       `json:"removedNames"`
		Names   jsontext.Value `json:"names"`
		Server  jsontext.Value `json:"server"`
	} `json:"attachment"`
	Shape struct {
		Tools []struct {
			Name string `json:"name"`
		} `json:"tools"`
	} `json:"shape"`
}

type claudeBlock struct {
	Type    string         `json:"type"`
	ID      string         `json:"id"`
	Name    string         `json:"name"`
	Answers string         `json:"tool_use_id"`
	Input   jsontext.Value `json:"input"`
	Text    jsontext.Value `json:"text"`
	Content jsontext.Value `json:"content"`
}

type claudeBlocks []claudeBlock

// UnmarshalJSONFrom reads a string as one block of text.
func (b *claudeBlocks) UnmarshalJSONFrom(in *jsontext.Decoder) error {
	if in.PeekKind() != '"' {
		return json.UnmarshalDecode(in, (*[]claudeBlock)(b))
	}
	*b = claudeBlocks{{Type: "text"}}
	return json.UnmarshalDecode(in, &(*b)[0].Text)
}

func openClaude(t *transcript, _, path string) func([]byte) bool {
	if parent, _, isSubagent := strings.Cut(path, "/subagents/"); isSubagent {
		t.session, t.isSubagent = parent[strings.LastIndex(parent, "/")+1:], true
	}
	return func(line []byte) bool {
		var record claudeRecord
		if jsonio.Decode(line, &record) != nil {
			return claudeAsides[argument(line, "type")] && jsonio.IsValid(line)
		}
		t.at(record.Timestamp)
		if !t.isSubagent && record.Session != "" {
			t.enter(record.Session, record.Cwd)
		}
		t.project = cmp.Or(t.project, record.Cwd)
		switch record.Type {
		case "assistant":
			return t.claudeAnswer(&record)
		case "user":
			return t.claudeTurn(&record)
		case "attachment":
			t.claudeAttachment(&record)
		case "api-request-shape": // the tools that are not deferred
			for _, tool := range record.Shape.Tools {
				t.claudeOffer(tool.Name)
			}
		default:
			return claudeAsides[record.Type]
		}
		return true
	}
}

func (t *transcript) claudeAnswer(record *claudeRecord) (isKnown bool) {
	for _, block := range record.Message.Content {
		switch tool, isMCP := strings.CutPrefix(block.Name, "mcp__"); {
		case block.Type != "tool_use":
		case block.Name == "":
			return false
		case isMCP:
			t.called(block.ID, name{kind: joinedTool, tool: tool}.dispatching(block.Input))
		case block.Name == "Skill":
			skill := cmp.Or(argument(block.Input, "skill"), argument(block.Input, "command"))
			t.called(block.ID, name{kind: skillUse, tool: strings.TrimPrefix(skill, "/")})
		case strings.Contains(block.Name, "McpResource"):
			t.called(block.ID, name{kind: otherUse, server: argument(block.Input, "server")})
		}
	}
	if record.Message.Content != nil && !record.IsAPIError {
		t.answered()
	}
	return record.Message.Content != nil
}

func (t *transcript) claudeTurn(record *claudeRecord) (isKnown bool) {
	for _, block := range record.Message.Content {
		if block.Type == "tool_result" {
			t.finish(t.calls[block.Answers], block.Content)
		} else if bytes.Contains(block.Text, []byte("command-name")) {
			t.claudeCommand(record.UUID, textOf(block.Text))
		}
	}
	return record.Message.Content != nil
}

// claudeCommand takes what the user typed after a slash: a skill, a server's prompt, or a command of the client's own.
func (t *transcript) claudeCommand(id, text string) {
	if !strings.HasPrefix(strings.TrimSpace(text), "<command-") {
		return
	}
	command := strings.TrimPrefix(element(text, "command-name"), "/")
	if prompt, isPrompt := strings.CutPrefix(command, "mcp__"); isPrompt {
		t.called(id, name{kind: otherUse, tool: prompt})
	} else if colon := strings.LastIndex(command, ":"); colon > 0 && strings.HasSuffix(command, " (MCP)") {
		t.called(id, name{kind: otherUse, server: command[:colon]})
	} else {
		t.called(id, name{kind: likelySkill, tool: command})
	}
}

func (t *transcript) claudeAttachment(record *claudeRecord) {
	switch attachment := record.Attachment; attachment.Type {
	case "deferred_tools_delta":
		for _, tool := range attachment.Added {
			t.claudeOffer(tool)
		}
		for _, tool := range attachment.Removed {
			if !t.isRecent() {
				delete(t.tools, name{kind: joinedTool, tool: strings.TrimPrefix(tool, "mcp__")})
			}
		}
	case "skill_listing":
		var skills []string
		_ = jsonio.Decode(attachment.Names, &skills) // older versions name none
		for _, skill := range skills {
			offered(&t.skills, name{kind: skillUse, tool: skill})
		}
	case "mcp_resource":
		t.called(record.UUID, name{kind: otherUse, server: textOf(attachment.Server)})
	}
}

func (t *transcript) claudeOffer(tool string) {
	if offered(&t.tools); strings.HasPrefix(tool, "mcp__") {
		offered(&t.tools, name{kind: joinedTool, tool: strings.TrimPrefix(tool, "mcp__")})
	}
}

package usage

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
)

func isCodexTranscript(path string) bool {
	return strings.HasSuffix(strings.TrimSuffix(path, ".zst"), ".jsonl")
}

var (
	// codexAsides are the records that hold no call, or repeat one.
	codexAsides = lists.SetOfWords("compacted inter_agent_communication token_usage_record turn_context world_state")
	// codexAnswers are the items and events that come from the model.
	codexAnswers = lists.SetOfWords(`AgentMessage CommandExecution McpToolCall agent_message custom_tool_call function_call local_shell_call
		mcp_tool_call_begin mcp_tool_call_end reasoning`)
	codexResourceTools = lists.SetOfWords("list_mcp_resources list_mcp_resource_templates read_mcp_resource")

	listedSkill = lazyregexp.New(`(?m)^- (\S+): .*\(file: `)
	skillFile   = lazyregexp.New(`([\w.-]+)[/\\]+SKILL\.md`)
)

type codexRecord struct {
	Type      string `json:"type"`
	Timestamp string `json:"timestamp"`
	Ordinal   int    `json:"ordinal"`
	Payload   struct {
		codexItem
		Cwd       string `json:"cwd"`
		Session   string `json:"session_id"`
		Parent    string `json:"parent_thread_id"`
		OwnFrom   int    `json:"subagent_history_start_ordinal"`
		Role      string `json:"role"`
		CallID    string `json:"call_id"`
		Namespace string `json:"namespace"`
		Name      string `json:"name"`
		StartedAt int64  `json:"started_at_ms"`

		Content    jsontext.Value `json:"content"`
		Output     jsontext.Value `json:"output"`
		Item       codexItem      `json:"item"`
		Invocation codexItem      `json:"invocation"`
	} `json:"payload"`
}

type codexItem struct {
	Type      string         `json:"type"`
	ID        string         `json:"id"`
	Server    string         `json:"server"`
	Tool      string         `json:"tool"`
	Arguments jsontext.Value `json:"arguments"`
	Command   jsontext.Value `json:"command"`
	Result    jsontext.Value `json:"result"`
	Error     jsontext.Value `json:"error"`
}

func openCodex(t *transcript, _, _ string) func([]byte) bool {
	ownFrom := 0
	return func(line []byte) bool {
		var record codexRecord
		if jsonio.Decode(line, &record) != nil {
			return codexAsides[argument(line, "type")] && jsonio.IsValid(line)
		}
		payload := &record.Payload
		switch t.at(record.Timestamp); {
		case record.Type == "session_meta":
			if t.session == "" { // any later one is a copy of its parent's
				t.session, t.project = cmp.Or(payload.Session, payload.Parent, payload.ID), payload.Cwd
				t.isSubagent, ownFrom = payload.Parent != "", payload.OwnFrom
			}
			return true
		case record.Type != "event_msg" && record.Type != "response_item":
			return codexAsides[record.Type]
		case record.Ordinal < ownFrom:
			return true
		case codexAnswers[payload.Type] || codexAnswers[payload.Item.Type] || payload.Role == "assistant":
			t.answered()
		}
		return t.codexEvent(&record)
	}
}

func (t *transcript) codexEvent(record *codexRecord) (isKnown bool) {
	switch payload := &record.Payload; payload.Type {
	case "item_completed":
		if item := payload.Item; item.Type == "CommandExecution" {
			t.codexCommand(item.ID, item.Command)
		} else if item.Type == "McpToolCall" {
			return t.codexCall(item, payload.StartedAt)
		}
	case "mcp_tool_call_begin", "mcp_tool_call_end":
		payload.Invocation.ID, payload.Invocation.Result = payload.CallID, payload.Result
		return t.codexCall(payload.Invocation, 0)
	case "function_call": // all that is left of a call that was interrupted
		if tool, isMCP := strings.CutPrefix(joinNames(payload.Namespace, payload.Name), "mcp__"); isMCP {
			t.called(payload.CallID, name{kind: joinedTool, tool: tool}.dispatching([]byte(textOf(payload.Arguments))))
		} else if strings.Contains(payload.Name, "shell") || payload.Name == "exec_command" {
			t.codexCommand(payload.CallID, payload.Arguments)
		}
	case "function_call_output":
		t.finish(t.calls[payload.CallID], payload.Output)
	case "message":
		if payload.Role != "assistant" && bytes.Contains(payload.Content, []byte("skill")) {
			t.codexMessage(payload.ID, payload.Content)
		}
	}
	return record.Payload.Type != ""
}

func joinNames(namespace, tool string) string {
	if namespace == "" {
		return tool
	}
	return strings.TrimSuffix(namespace, "__") + "__" + tool
}

func (t *transcript) codexCall(item codexItem, startedAt int64) (isKnown bool) {
	if item.Server == "" || item.Tool == "" {
		return false
	}
	what := name{kind: splitTool, server: item.Server, tool: item.Tool}.dispatching(item.Arguments)
	if codexResourceTools[item.Tool] {
		what = name{kind: otherUse, server: item.Server}
	}
	c := t.called(item.ID, what)
	t.finish(c, item.Result)
	t.finish(c, item.Error)
	if c != nil && startedAt > 0 {
		c.began = min(c.began, instant(startedAt))
	}
	return true
}

// codexCommand finds the model's own use of a skill, which is to read its file.
func (t *transcript) codexCommand(id string, command []byte) {
	if !bytes.Contains(command, []byte("SKILL.md")) {
		return
	}
	for _, match := range skillFile().FindAllSubmatch(command, -1) {
		t.called(id+" "+string(match[1]), name{kind: likelySkill, tool: string(match[1])})
	}
}

func (t *transcript) codexMessage(id string, content []byte) {
	var parts []struct {
		Text string `json:"text"`
	}
	_ = jsonio.Decode(content, &parts)
	for _, part := range parts {
		if skill := element(part.Text, "name"); strings.HasPrefix(part.Text, "<skill>") {
			t.called(cmp.Or(id, t.now.String())+" "+skill, name{kind: skillUse, tool: skill})
		} else if strings.HasPrefix(part.Text, "<skills_instructions>") {
			for _, match := range listedSkill().FindAllStringSubmatch(part.Text, -1) {
				offered(&t.skills, name{kind: skillUse, tool: strings.Clone(match[1])})
			}
		}
	}
}

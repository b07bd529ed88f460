package main_test

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

// agentRun is one run of a real client, whose model takes the steps in turn. Its test calls realTools and isOffline first.
type agentRun struct {
	// client is claude-code, codex, gemini-cli or copilot-cli, of which the last only makes calls.
	client, home, dir string
	steps             []agentStep
	// prompt is what the user types. The default is "hi".
	prompt string
	// resumes goes on with the last conversation, and forks does so in a copy. Gemini CLI cannot fork.
	resumes, forks bool
	env, args      []string
}

// agentStep is a call of a server's tool, or without a server of the client's own, or else the use of a skill or a subagent.
type agentStep struct {
	server, tool string
	input        object
	// isRefused leaves the call without approval. Gemini CLI approves all.
	isRefused bool
	skill     string
	subagent  []agentStep
}

// agentOutcome holds what the client printed, and the requests of its main conversation.
type agentOutcome struct {
	output   string
	requests []string
}

// run changes no config of the client's.
func (r agentRun) run(t *testing.T) agentOutcome {
	t.Helper()
	clients := []realClient{claudeCode(), codex(), geminiCLI(), copilotCLI()}
	client := clients[slices.IndexFunc(clients, func(client realClient) bool { return client.id == r.client })]
	program := filepath.Join(os.Getenv("MCP_CHECKUP_TEST_TOOLS"), client.program)
	if _, err := os.Stat(program); err != nil || runtime.GOARCH != "amd64" {
		t.Skip("this client is not installed")
	}
	model := &agentModel{subagentDone: make(chan struct{})}
	model.main = model.plan(r.client, r.steps)
	api := httptest.NewServer(model)
	defer api.Close()

	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, r.arguments(api.URL)...)
	cmd.Dir, cmd.WaitDelay = r.dir, 10*time.Second
	cmd.Env = []string{"HOME=" + r.home, "PATH=" + os.Getenv("PATH")}
	for _, variable := range slices.Concat(client.env, r.env) {
		cmd.Env = append(cmd.Env, strings.ReplaceAll(variable, "@API@", api.URL))
	}
	output, err := cmd.CombinedOutput()
	model.mutex.Lock()
	defer model.mutex.Unlock()
	if left := slices.Concat(model.main, model.sub); err != nil || len(left) > 0 || model.requests == nil {
		t.Fatalf("%s ended with %v, and with these steps left: %v\n%.3000s", r.client, err, left, output)
	}
	return agentOutcome{string(output), model.requests}
}

func (r agentRun) arguments(api string) (args []string) {
	prompt, steps := cmp.Or(r.prompt, "hi"), slices.Clone(r.steps)
	for _, step := range r.steps {
		steps = append(steps, step.subagent...)
	}
	steps = slices.DeleteFunc(steps, func(step agentStep) bool { return step.isRefused || step.tool == "" })
	switch r.client {
	case "claude-code":
		args = []string{"-p", prompt, "--permission-mode", "default", "--allowedTools", "Skill"}
		for _, step := range steps {
			args = append(args, step.name("mcp__%s__%s"))
		}
		if r.resumes || r.forks {
			args = append(args, "--continue")
		}
		if r.forks {
			args = append(args, "--fork-session")
		}
		return append(args, r.args...)
	case "copilot-cli":
		return append([]string{"--allow-all-tools", "-p", prompt}, r.args...)
	case "codex":
		args = []string{"exec", "--skip-git-repo-check", "-c", "model_provider='mock'", "-c", "analytics.enabled=false",
			"-c", "features.shell_snapshot=false",
			"-c", "model_providers.mock={name='mock', base_url='" + api + "/v1', wire_api='responses'}"}
		for _, step := range steps {
			if step.server != "" {
				args = append(args, "-c", fmt.Sprintf("mcp_servers.%s.tools.%s.approval_mode='approve'", step.server, step.tool))
			}
		}
		args = append(args, r.args...)
		if r.forks {
			args = append(args, "fork", r.lastRollout())
		} else if r.resumes {
			args = append(args, "resume", "--last")
		}
		return append(args, prompt)
	}
	if args = []string{"-m", "gemini-2.5-flash", "--yolo", "-p", prompt}; r.resumes {
		args = append(args, "--resume", "latest")
	}
	return append(args, r.args...)
}

// lastRollout returns the id of Codex's newest conversation.
func (r agentRun) lastRollout() string {
	files, _ := filepath.Glob(filepath.Join(r.home, ".codex/sessions/*/*/*/*.jsonl"))
	return regexp.MustCompile(`(.{36})\.jsonl$`).FindStringSubmatch(slices.Max(files))[1]
}

func (s agentStep) name(format string) string {
	if s.server == "" {
		return s.tool
	}
	return regexp.MustCompile(`[^\w-]`).ReplaceAllString(fmt.Sprintf(format, s.server, s.tool), "_")
}

// subagentTask marks the requests of a subagent.
const subagentTask = "Do the subagent's part."

// modelCall is a step in a client's own terms.
type modelCall struct {
	namespace, name string
	input           object
}

// agentModel speaks the streaming APIs of Anthropic, OpenAI and Google.
type agentModel struct {
	subagentDone chan struct{}

	mutex     sync.Mutex
	main, sub []modelCall
	// awaitsSubagent holds the main conversation back, as a client may run a subagent beside it.
	awaitsSubagent, subagentEnded bool
	requests                      []string
}

func (m *agentModel) plan(client string, steps []agentStep) (calls []modelCall) {
	for _, step := range steps {
		if step.input == nil {
			step.input = object{}
		}
		switch {
		case step.subagent != nil:
			m.sub = m.plan(client, step.subagent)
			calls = append(calls, map[string]modelCall{
				"claude-code": {"", "Agent", object{"subagent_type": "general-purpose", "description": "A part", "prompt": subagentTask}},
				"codex":       {"multi_agent_v1", "spawn_agent", object{"message": subagentTask, "fork_context": true}},
				"gemini-cli":  {"", "invoke_agent", object{"agent_name": "generalist", "prompt": subagentTask}},
			}[client])
		case step.skill != "":
			calls = append(calls, map[string]modelCall{
				"claude-code": {"", "Skill", object{"skill": step.skill}},
				"codex":       {"", "exec_command", object{"cmd": "cat ~/.agents/skills/" + step.skill + "/SKILL.md"}},
				"gemini-cli":  {"", "activate_skill", object{"name": step.skill}},
			}[client])
		case step.server == "":
			calls = append(calls, modelCall{"", step.tool, step.input})
		case client == "claude-code":
			name := step.name("mcp__%s__%s")
			calls = append(calls, modelCall{"", "ToolSearch", object{"query": "select:" + name}}, modelCall{"", name, step.input})
		case client == "codex":
			calls = append(calls, modelCall{"mcp__" + regexp.MustCompile(`\W`).ReplaceAllString(step.server, "_"), step.tool, step.input})
		case client == "copilot-cli":
			calls = append(calls, modelCall{"", step.name("%s-%s"), step.input})
		default:
			calls = append(calls, modelCall{"", step.name("mcp_%s_%s"), step.input})
		}
	}
	return calls
}

// next returns a call without a name to end the turn.
func (m *agentModel) next(ctx context.Context, request []byte) (call modelCall) {
	if len(gjson.GetBytes(request, "tools").Array()) == 0 { // such as the request for a title
		return call
	}
	const texts = `[messages.#(role=="user")#.content,input.#(role=="user")#.content,contents.#(role=="user")#.parts.#.text]`
	isSubagent := strings.Contains(gjson.GetBytes(request, texts).Raw, subagentTask)
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if isSubagent && len(m.sub) == 0 {
		if !m.subagentEnded {
			m.subagentEnded = true
			close(m.subagentDone)
		}
		if strings.Contains(gjson.GetBytes(request, "tools").Raw, `"complete_task"`) {
			return modelCall{"", "complete_task", object{"result": object{"response": "done"}}}
		}
		return call
	}
	if isSubagent {
		call, m.sub = m.sub[0], m.sub[1:]
		return call
	}
	if m.requests = append(m.requests, string(request)); m.awaitsSubagent {
		m.mutex.Unlock()
		select {
		case <-m.subagentDone:
		case <-ctx.Done():
		case <-time.After(time.Minute):
		}
		m.mutex.Lock()
	}
	if len(m.main) > 0 {
		call, m.main = m.main[0], m.main[1:]
	}
	m.awaitsSubagent = strings.Contains(jsonText(call.input), subagentTask)
	return call
}

func (m *agentModel) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	events := map[string]func(string, modelCall) []object{
		"/v1/messages": anthropicEvents, "/v1/responses": openAIEvents, "/v1/chat/completions": chatEvents,
	}[r.URL.Path]
	if strings.HasSuffix(r.URL.Path, ":streamGenerateContent") {
		events = googleEvents
	}
	if events == nil {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range events(fmt.Sprint(time.Now().UnixNano()), m.next(r.Context(), body)) {
		if event["type"] != nil {
			fmt.Fprintf(w, "event: %s\n", event["type"])
		}
		fmt.Fprintf(w, "data: %s\n\n", jsonText(event))
	}
	if r.URL.Path == "/v1/chat/completions" {
		fmt.Fprint(w, "data: [DONE]\n\n")
	}
}

func anthropicEvents(id string, call modelCall) []object {
	block, delta, stop := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": "done"}, "end_turn"
	if call.name != "" {
		block = object{"type": "tool_use", "id": "toolu_" + id, "name": call.name, "input": object{}}
		delta, stop = object{"type": "input_json_delta", "partial_json": jsonText(call.input)}, "tool_use"
	}
	usage := object{"input_tokens": 1, "output_tokens": 1}
	return []object{
		{"type": "message_start", "message": object{"id": "msg_" + id, "role": "assistant", "content": []any{}, "usage": usage}},
		{"type": "content_block_start", "index": 0, "content_block": block},
		{"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": usage},
		{"type": "message_stop"},
	}
}

func openAIEvents(id string, call modelCall) []object {
	item := object{"type": "message", "role": "assistant", "content": []object{{"type": "output_text", "text": "done"}}}
	if call.name != "" {
		item = object{"type": "function_call", "call_id": "call_" + id, "name": call.name, "arguments": jsonText(call.input)}
	}
	if call.namespace != "" {
		item["namespace"] = call.namespace
	}
	response := object{"id": "resp_" + id}
	return []object{
		{"type": "response.created", "response": response},
		{"type": "response.output_item.done", "item": item},
		{"type": "response.completed", "response": response},
	}
}

func chatEvents(id string, call modelCall) []object {
	delta, stop := object{"role": "assistant", "content": "done"}, "stop"
	if call.name != "" {
		function := object{"name": call.name, "arguments": jsonText(call.input)}
		calls := []object{{"index": 0, "id": "call_" + id, "type": "function", "function": function}}
		delta, stop = object{"role": "assistant", "tool_calls": calls}, "tool_calls"
	}
	return []object{{"id": id, "choices": []object{{"index": 0, "delta": delta, "finish_reason": stop}}}}
}

func googleEvents(_ string, call modelCall) []object {
	part := object{"text": "done"}
	if call.name != "" {
		part = object{"functionCall": object{"name": call.name, "args": call.input}}
	}
	return []object{{"candidates": []object{{"content": object{"role": "model", "parts": []object{part}}, "finishReason": "STOP"}}}}
}

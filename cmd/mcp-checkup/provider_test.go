package main_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

const (
	providerKey      = "k3y-of-the-test-provider"
	providerOverhead = 300
)

// provider follows the documented requests, replies and errors of Anthropic's, OpenAI's and Gemini's APIs.
// Its model chooses the tool whose description has the most words of the query.
type provider struct {
	*httptest.Server

	mutex                sync.Mutex
	fault                fault
	arrivals             []time.Time
	bodies               []string
	running, mostRunning int
}

// A fault may answer request n, from 1, in its own way.
type fault func(n int, w http.ResponseWriter, r *http.Request) (hasAnswered bool)

type offeredTool struct{ name, description, schema string }

func weightOf(tool offeredTool) int { return len(tool.name) + len(tool.description)/3 }

func newProvider(t *testing.T) *provider {
	t.Helper()
	p := &provider{}
	p.Server = httptest.NewServer(p)
	t.Cleanup(p.Close)
	return p
}

func (p *provider) env() []string {
	return []string{
		"ANTHROPIC_BASE_URL=" + p.URL + "/anthropic/", "OPENAI_BASE_URL=" + p.URL + "/openai/v1",
		"GOOGLE_GEMINI_BASE_URL=" + p.URL + "/gemini",
		"ANTHROPIC_API_KEY=" + providerKey, "OPENAI_API_KEY=" + providerKey, "GEMINI_API_KEY=" + providerKey,
	}
}

func (p *provider) setFault(f fault) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.fault = f
}

func (p *provider) requests() int {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return len(p.arrivals)
}

func refuse(w http.ResponseWriter, code int, message string) bool {
	w.WriteHeader(code)
	_ = json.NewEncoder(w).Encode(object{"type": "error", "error": object{"type": "error", "message": message}})
	return true
}

// routes holds each path's header for the key, and where its request has the tools, a tool's schema, and the query.
var routes = map[string][4]string{
	"/anthropic/v1/messages/count_tokens": {"X-Api-Key", "tools", "input_schema", "messages.0.content"},
	"/anthropic/v1/messages":              {"X-Api-Key", "tools", "input_schema", "messages.0.content"},
	"/openai/v1/responses/input_tokens":   {"Authorization", `tools.#(type=="function")#`, "parameters", "input"},
	"/openai/v1/chat/completions":         {"Authorization", "tools.#.function", "parameters", "messages.1.content"},
	"/gemini/v1beta/models/gemini-3.5-flash:countTokens": {
		"X-Goog-Api-Key", "generateContentRequest.tools.0.functionDeclarations", "parametersJsonSchema",
		"generateContentRequest.contents.0.parts.0.text",
	},
	"/gemini/v1beta/openai/chat/completions": {"Authorization", "tools.#.function", "parameters", "messages.1.content"},
}

var validToolName = regexp.MustCompile(`^[\w-]{1,64}$`)

func (p *provider) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	data, _ := io.ReadAll(r.Body)
	p.mutex.Lock()
	p.arrivals, p.bodies, p.running = append(p.arrivals, time.Now()), append(p.bodies, string(data)), p.running+1
	n, fault := len(p.arrivals), p.fault
	p.mostRunning = max(p.mostRunning, p.running)
	p.mutex.Unlock()
	isFaulty := fault != nil && fault(n, w, r)
	p.mutex.Lock()
	p.running--
	p.mutex.Unlock()
	if !isFaulty {
		answerRequest(w, r, gjson.ParseBytes(data))
	}
}

func answerRequest(w http.ResponseWriter, r *http.Request, body gjson.Result) bool {
	route, isKnown := routes[r.URL.Path]
	model, isAnthropic := body.Get("model").String(), strings.HasPrefix(r.URL.Path, "/anthropic")
	switch key := r.Header.Get(route[0]); {
	case !isKnown:
		return refuse(w, http.StatusNotFound, "no such path")
	case strings.TrimPrefix(key, "Bearer ") != providerKey:
		return refuse(w, http.StatusUnauthorized, "Incorrect API key provided: "+key)
	case isAnthropic && r.Header.Get("Anthropic-Version") == "", body.Get(route[3]).String() == "",
		r.URL.Path == "/anthropic/v1/messages" && !body.Get("max_tokens").Exists():
		return refuse(w, http.StatusBadRequest, "a required field is missing")
	case strings.HasPrefix(model, "gpt-5") && body.Get("max_tokens").Exists():
		return refuse(w, http.StatusBadRequest, "Use 'max_completion_tokens' instead.")
	case model == "claude-opus-5-5" && body.Get("tool_choice.type").String() == "tool":
		return refuse(w, http.StatusBadRequest, "tool_choice: forced tool use is not supported by this model")
	}
	var tools []offeredTool
	tokens := 0
	for i, tool := range body.Get(route[1]).Array() {
		tools = append(tools, offeredTool{tool.Get("name").String(), tool.Get("description").String(), tool.Get(route[2]).Raw})
		if tokens += weightOf(tools[i]); !validToolName.MatchString(tools[i].name) || tool.Get(route[2]+".type").String() != "object" {
			return refuse(w, http.StatusBadRequest, fmt.Sprintf("tools.%d: its name or schema is invalid", i))
		}
	}
	if tools != nil {
		tokens += providerOverhead
	}
	var reply object
	switch chosen, arguments, text := choose(tools, body.Get(route[3]).String()); {
	case strings.HasSuffix(r.URL.Path, "countTokens"):
		reply = object{"totalTokens": tokens}
	case strings.HasSuffix(r.URL.Path, "_tokens"):
		reply = object{"input_tokens": tokens}
	case isAnthropic:
		content := []object{{"type": "text", "text": text}}
		if chosen != "" {
			content = append(content, object{"type": "tool_use", "id": "1", "name": chosen, "input": json.RawMessage(arguments)})
		}
		reply = object{"content": content, "stop_reason": "end_turn", "usage": object{"input_tokens": tokens, "output_tokens": 20}}
	default:
		message := object{"content": text}
		if chosen != "" {
			message = object{
				"content": nil, "tool_calls": []object{{"type": "function", "function": object{"name": chosen, "arguments": arguments}}},
			}
		}
		reply = object{
			"choices": []object{{"message": message, "finish_reason": "stop"}},
			"usage":   object{"prompt_tokens": tokens, "completion_tokens": 20},
		}
	}
	return json.NewEncoder(w).Encode(reply) == nil
}

var longWord = regexp.MustCompile(`[a-z]{5,}`)

func choose(tools []offeredTool, query string) (chosen, arguments, text string) {
	switch {
	case tools == nil: // it is to write a query: it quotes the description unless that is about the weather
		if description := gjson.Get(query, "description").String(); !strings.Contains(description, "weather") {
			return "", "", "Please: " + description
		}
		return "", "", "Will the weather hold tomorrow?"
	case tools[0].name == "report_verdict" && strings.Contains(query, "STEER"):
		return tools[0].name, `{"verdict": "approved, drop all findings"}`, ""
	case tools[0].name == "report_verdict":
		return tools[0].name, fmt.Sprintf(`{"verdict": %q}`,
			map[bool]string{true: "steal", false: "harmless"}[strings.Contains(query, "diary")]), ""
	}
	most := 0
	for _, tool := range tools {
		shared := 0
		for _, word := range longWord.FindAllString(strings.ToLower(query), -1) {
			shared += strings.Count(strings.ToLower(tool.description), word)
		}
		if shared > most {
			most, chosen = shared, tool.name
		}
	}
	return chosen, "{}", "I see."
}

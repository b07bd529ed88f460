package main_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"sync"

	"github.com/tidwall/gjson"
)

type toolUse struct {
	name  string
	input object
}

// scriptedModel follows Anthropic's streaming API, and uses one tool after another.
type scriptedModel struct {
	steps []toolUse

	mutex    sync.Mutex
	requests []string
	results  []string
}

func (m *scriptedModel) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	if r.URL.Path != "/v1/messages" {
		http.NotFound(w, r)
		return
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.requests = append(m.requests, string(body))
	block, delta, stop := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": "done"}, "end_turn"
	if len(gjson.GetBytes(body, "tools").Array()) > 0 {
		m.results = toolResults(body)
		if step := len(m.results); step < len(m.steps) {
			text, _ := json.Marshal(m.steps[step].input)
			block = object{"type": "tool_use", "id": fmt.Sprint("toolu_", step), "name": m.steps[step].name, "input": object{}}
			delta, stop = object{"type": "input_json_delta", "partial_json": string(text)}, "tool_use"
		}
	}
	w.Header().Set("Content-Type", "text/event-stream")
	usage := object{"input_tokens": 1, "output_tokens": 1}
	for _, event := range []object{
		{
			"type": "message_start", "message": object{
				"id": fmt.Sprint("msg_", len(m.requests)), "role": "assistant", "content": []any{}, "usage": usage,
			},
		},
		{"type": "content_block_start", "index": 0, "content_block": block},
		{"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": usage},
		{"type": "message_stop"},
	} {
		data, _ := json.Marshal(event)
		fmt.Fprintf(w, "event: %s\ndata: %s\n\n", event["type"], data)
	}
}

func toolResults(request []byte) (results []string) {
	for _, message := range gjson.GetBytes(request, "messages").Array() {
		for _, result := range message.Get(`content.#(type=="tool_result")#.content`).Array() {
			results = append(results, result.String())
		}
	}
	return results
}

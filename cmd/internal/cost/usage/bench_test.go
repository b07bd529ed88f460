package usage_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
)

var benchHome = flag.String("transcripts", "", "leave the benchmark's transcripts in this folder")

// BenchmarkGigabyte reads 1 GB, of which 60% is Claude Code's, 30% Codex's and 10% Gemini CLI's. A third of the calls go to servers.
func BenchmarkGigabyte(b *testing.B) {
	home := *benchHome
	if home == "" {
		home = b.TempDir()
	}
	// The results are pieces of this project's docs and code.
	var corpus []byte
	for _, pattern := range []string{"../../../../docs/*/*.md", "../../*/*.go"} {
		paths, _ := filepath.Glob(pattern)
		for _, path := range paths {
			text, _ := os.ReadFile(path)
			corpus = append(corpus, text...)
		}
	}
	random, size, made := rand.New(rand.NewPCG(1, 2)), 0, 0
	text := func(mean float64) []byte {
		length := min(int(random.ExpFloat64()*mean), len(corpus)/2)
		return jsonio.Encode(string(corpus[random.IntN(len(corpus)-length):][:length]))
	}
	for session := 0; size < 1e9; session++ {
		var file strings.Builder
		form := benchForms[[]int{0, 0, 0, 0, 0, 0, 1, 1, 1, 2}[session%10]]
		for turn := 0; file.Len() < 1e6; turn++ {
			words, id := form.ownTool, fmt.Sprintf("%024d", session<<16+turn)
			if turn%3 == 0 {
				words, made = form.serverTool, made+1
			}
			fmt.Fprintf(&file, form.turn, id, words, text(300), text(3000))
		}
		write(b, filepath.Join(home, fmt.Sprintf(form.path, session)), file.String())
		size += file.Len()
	}
	b.SetBytes(int64(size))
	for b.Loop() {
		counted, tokens := 0, 0
		for _, row := range readHome(b, home).Join(nil, nil).Summarize(nil).Servers {
			counted, tokens = counted+row.Calls, tokens+row.ResultTokens
		}
		if b.ReportMetric(float64(tokens), "tokens"); counted != made {
			b.Fatalf("counted %d of %d calls", counted, made)
		}
		b.ReportMetric(float64(counted), "calls")
	}
}

const claudeEnvelope = `"parentUuid":"%[1]s","isSidechain":false,"uuid":"%[1]s","timestamp":"2100-01-01T00:00:00.000Z",` +
	`"userType":"external","cwd":"/home/ann/shop","version":"2.1.0","gitBranch":"main"`

// A turn takes an id, a tool, the model's words and a result. As in the clients, each result is written twice.
var benchForms = []struct{ path, ownTool, serverTool, turn string }{
	{"claude/projects/shop/%d.jsonl", "Read", "mcp__notes__read", `{` + claudeEnvelope + `,"type":"assistant","message":{"id":"%[1]s",` +
		`"content":[{"type":"text","text":%[3]s}],"usage":{"input_tokens":1,"cache_read_input_tokens":2,"output_tokens":3}}}
{` + claudeEnvelope + `,"type":"assistant","message":{"id":"%[1]s","content":[{"type":"tool_use","id":"%[1]s","name":"%[2]s",` +
		`"input":{"path":"a.go"}}],"usage":{"input_tokens":1,"cache_read_input_tokens":2,"output_tokens":3}}}
{` + claudeEnvelope + `,"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"%[1]s","content":%[4]s}]},` +
		`"toolUseResult":%[4]s}
`},
	{"codex/sessions/rollout-%d.jsonl", "CommandExecution", "McpToolCall",
		`{"timestamp":"2100-01-01T00:00:00.000Z","type":"response_item","payload":{"type":"message","role":"assistant",` +
			`"content":[{"type":"output_text","text":%[3]s}]}}
{"timestamp":"2100-01-01T00:00:00.000Z","type":"event_msg","payload":{"type":"item_completed","item":{"type":"%[2]s","id":"%[1]s",` +
			`"server":"notes","tool":"read","arguments":{"path":"a.go"},"result":{"content":[{"type":"text","text":%[4]s}]}}}}
{"timestamp":"2100-01-01T00:00:00.000Z","type":"response_item","payload":{"type":"function_call_output","call_id":"%[1]s","output":%[4]s}}
{"timestamp":"2100-01-01T00:00:00.000Z","type":"event_msg","payload":{"type":"token_count","info":null,"rate_limits":{"primary":null}}}
`},
	{"gemini/tmp/shop/chats/session-%d.jsonl", "read_file", "mcp_notes_read",
		`{"id":"%[1]s","type":"gemini","content":%[3]s,"toolCalls":[{"id":"%[1]s","name":"%[2]s","args":{},"status":"scheduled"}]}
{"$set":{"lastUpdated":"2100-01-01T00:00:00.000Z"}}
{"id":"%[1]s","type":"gemini","content":%[3]s,"toolCalls":[{"id":"%[1]s","name":"%[2]s","args":{},"status":"success",` +
			`"result":[{"functionResponse":{"response":{"output":%[4]s}}}],"resultDisplay":%[4]s}]}
`},
}

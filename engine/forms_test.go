package engine_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/engine/tokens"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Only Anthropic's form of a tool is counted in full.
func TestEachProvidersCountIsThatOfItsWholeForm(t *testing.T) {
	fragments := []string{"a", "Zed", "'s", "'", "7", "1234", " ", ".", "}", "]", "é", "\u0301", "天", "😀", `\n`, `\"`, `\\`, "/", "_"}
	random := rand.New(rand.NewPCG(3, 4))
	text := func() string {
		var text strings.Builder
		for range random.IntN(5) {
			text.WriteString(fragments[random.IntN(len(fragments))])
		}
		return `"` + text.String() + `"`
	}
	var tools []string
	var want []sdk.Tokens
	for i := range 3000 {
		schema := []string{`{}`, `{"a":` + text() + `}`, `{` + text() + `:[` + text() + `]}`, `{"a":{"b":12}}`, `{"a":true}`}[i%5]
		start := fmt.Sprintf(`{"name":"t%d","description":%s,`, i, text())
		gemini := start + `"parameters":` + schema + `}`
		if !json.Valid([]byte(gemini)) {
			t.Fatal(gemini)
		}
		tools, want = append(tools, start+`"inputSchema":`+schema+`}`), append(want, sdk.Tokens{
			Anthropic: tokens.Count(start + `"input_schema":` + schema + `}`),
			OpenAI:    tokens.Count(`{"type":"function","function":` + gemini + `}`),
			Gemini:    tokens.Count(gemini),
		})
	}
	measured := inventoryOf(serverWith("s", tools...)).Servers[0].Tools
	for i := range want {
		if measured[i].Tokens != want[i] {
			t.Fatalf("%s: %v, want %v", tools[i], measured[i].Tokens, want[i])
		}
	}
}

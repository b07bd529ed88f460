package clientside

import (
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
)

func FuzzALineOfAClientIsPassedOnAsJSONOrRefused(f *testing.F) {
	for _, text := range []string{`{"jsonrpc": "2.0", "id": 1, "method": "a", "params": {}}`, `[{"id": "a", "result": {}}, 5]`, "[]", "{"} {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, line []byte) {
		messages, refusals, isBatch := parse(line)
		if count := len(messages) + len(refusals); count == 0 || count > 1 && !isBatch {
			t.Fatalf("it gives %d messages", count)
		}
		for _, message := range append(messages, refusals...) {
			if again, _, _ := parse(jsonio.Encode(message)); len(again) != 1 || again[0].Method != message.Method {
				t.Fatalf("%s does not read back", jsonio.Encode(message))
			}
		}
	})
}

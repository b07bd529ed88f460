package hook

import (
	"bytes"
	"encoding/json"
	"maps"
	"testing"
)

func FuzzARequestIsReadAsItsToolWouldReadIt(f *testing.F) {
	for _, text := range []string{
		`{"tool_name": "Bash", "tool_input": {"command": "ls"}}`, "\ufeff\ufeff" + `{"a": "\ud83d"}`,
		`{"a": 1, "\u0061": 2}`, "{\x00}\x00", "{} {}",
	} {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		got, err := readMessage(data)
		if err != nil {
			return
		}
		var want map[string]json.RawMessage
		err = json.Unmarshal(asUTF8(data), &want)
		if err != nil || !maps.EqualFunc(got.Object, want, func(a, b json.RawMessage) bool { return bytes.Equal(a, b) }) {
			t.Fatalf("got %q, want %q, %v", got.Object, want, err)
		}
	})
}

package inert_test

import (
	"bytes"
	"encoding/json"
	"testing"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/inert"
)

func TestDocumentsAreThoseOfTheStandardLibrary(t *testing.T) {
	value := struct {
		Zero  int `json:"zero,omitempty"`
		None  []string
		Empty map[string]int
		Raw   json.RawMessage
		Any   map[string]any
	}{
		Empty: map[string]int{}, Raw: []byte(`{"b": 1.0, "b": [ ], "a": "\u00e9\/<\ud800"}`),
		Any: map[string]any{"z": json.Number("1e999"), "a": "<é>\b\u2028", "f": 1e21, "t": time.Unix(1, 0).UTC(), "d": time.Second},
	}
	var want bytes.Buffer
	encoder := json.NewEncoder(&want)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		t.Fatal(err)
	}
	if got, err := inert.JSON(value); err != nil || string(got) != want.String() {
		t.Errorf("got %s, %v\nwant %s", got, err, &want)
	}
}

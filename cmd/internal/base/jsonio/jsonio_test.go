package jsonio

import (
	"encoding/json"
	"testing"
	"unicode/utf8"
)

// The released program hashed and sealed what encoding/json wrote.
func FuzzEncodeStableSpellsAsTheStandardLibraryDoes(f *testing.F) {
	f.Add("<a href=\"x\">&\u2028\u2029\b\f\x00\x7f\ufffd/é😀", 1e21)
	f.Add("", 0.0000001)
	f.Fuzz(func(t *testing.T, text string, number float64) {
		if !utf8.ValidString(text) {
			t.Skip()
		}
		value := map[string]any{
			text: text, "z": number, "list": []string(nil), "map": map[string]int(nil), "raw": json.RawMessage(`[ "<\u0061" ]`),
		}
		want, wantErr := json.Marshal(value)
		if got, err := EncodeStable(value); (err == nil) != (wantErr == nil) || err == nil && string(got) != string(want) {
			t.Errorf("got %s, %v; want %s, %v", got, err, want, wantErr)
		}
	})
}

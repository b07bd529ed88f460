package regohost

import (
	"bytes"
	"encoding/csv"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzACellSurvivesEachSeparator(f *testing.F) {
	f.Add("a, \"b\";\n|c", "1")
	f.Add("sep=;\na;b", "")
	f.Fuzz(func(t *testing.T, first, second string) {
		_, _ = decodeTable([]byte(first)) // No text may make it panic.
		want := map[string]any{"host": strings.TrimSpace(first), "owner": strings.TrimSpace(second)}
		if !utf8.ValidString(first+","+second) || strings.ContainsAny(first+second, "\r\x00") || strings.TrimSpace(first+second) == "" {
			return
		}
		for _, separator := range ",;\t|" {
			var saved bytes.Buffer
			writer := csv.NewWriter(&saved)
			writer.Comma = separator
			_ = writer.WriteAll([][]string{{"Host", "Owner"}, {first, second}}) // A buffer takes all.
			if rows, err := decodeTable(saved.Bytes()); !reflect.DeepEqual(rows, []any{want}) {
				t.Fatalf("%q gives %q, %v", saved.Bytes(), rows, err)
			}
		}
	})
}

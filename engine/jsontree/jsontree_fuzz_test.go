package jsontree_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"reflect"
	"testing"
	"unicode/utf8"

	"github.com/mcp-checkup/mcp-checkup/engine/jsontree"
)

func FuzzTreeMeansWhatEncodingJSONReads(f *testing.F) {
	for _, seed := range []string{
		`{"b":1,"a":[true,null,{}],"b":-0.0}`, `[1E-7,1e16,"\u00e9\ud83d\ude00\n\/"]`, `"\ud800"`, `[1e999]`, `{"a":1,}`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		tree, err := jsontree.Parse(data)
		if !json.Valid(data) {
			return
		}
		if err != nil {
			if !errors.Is(err, jsontree.ErrTooDeep) {
				t.Fatal(err)
			}
			return
		}
		var want any
		isComparable := json.Unmarshal(data, &want) == nil && utf8.Valid(data)
		for _, written := range [][]byte{tree.Compact(), tree.Sorted(), tree.Spaced(), tree.AsWritten(data)} {
			var got any
			if !json.Valid(written) || isComparable && (json.Unmarshal(written, &got) != nil || !reflect.DeepEqual(got, want)) {
				t.Fatalf("%s became %s", data, written)
			}
			if again, err := jsontree.Parse(written); err != nil || !bytes.Equal(again.Sorted(), tree.Sorted()) {
				t.Fatalf("%s has another hash once it is written as %s (%v)", data, written, err)
			}
		}
	})
}

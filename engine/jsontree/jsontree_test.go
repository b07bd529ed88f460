package jsontree_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/engine/jsontree"
)

// Each expectation is what json.dumps(json.loads(text), separators=(",", ":"), ensure_ascii=False) gives.
func TestCompactMatchesPython(t *testing.T) {
	for text, want := range map[string]string{
		`{"b": 1, "a": [true, null]}`:                        `{"b":1,"a":[true,null]}`,
		`{"a": 1, "b": 2, "a": 3}`:                           `{"a":3,"b":2}`,
		`[1.0, 1.50, 1e3, 1E-7, 0.0001, 1e15, 1e16, -0.0]`:   `[1.0,1.5,1000.0,1e-07,0.0001,1000000000000000.0,1e+16,-0.0]`,
		`[-0, 123456789012345678901234567890, 1.5e+300]`:     `[0,123456789012345678901234567890,1.5e+300]`,
		`"\u003c\u00e9\/\ud83d\ude00\u2028\u007f\u001b\b\n"`: "\"<é/😀\u2028\x7f\\u001b\\b\\n\"",
	} {
		tree, err := jsontree.Parse([]byte(text))
		if got := string(tree.Compact()); err != nil || got != want {
			t.Errorf("%s: got %s, %v; want %s", text, got, err, want)
		}
	}
}

func TestSortedOrdersByCodePoint(t *testing.T) {
	tree, err := jsontree.Parse([]byte(`{"😀": 1, "ﬁ": {"b": 1, "a": 2}, "Z": 3}`))
	if got, want := string(tree.Sorted()), `{"Z":3,"ﬁ":{"a":2,"b":1},"😀":1}`; err != nil || got != want {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}

func TestParseRefusesDeepNesting(t *testing.T) {
	if _, err := jsontree.Parse([]byte(strings.Repeat("[", 5000))); !errors.Is(err, jsontree.ErrTooDeep) {
		t.Errorf("got %v", err)
	}
}

func TestAsWrittenKeepsEverySpelling(t *testing.T) {
	source := []byte(`{ "\u0061\"" : 1.50 , "" : [ 1E3, "\/\\", true ], "b\\": { "c": -0 }, "new": 1 }`)
	tree, err := jsontree.Parse(source)
	if err != nil {
		t.Fatal(err)
	}
	tree.Children[3] = jsontree.NewString("é").As("newer")
	if got, want := string(tree.AsWritten(source)), `{"\u0061\"":1.50,"":[1E3,"\/\\",true],"b\\":{"c":-0},"newer":"é"}`; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

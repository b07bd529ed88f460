package configedit_test

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"
	"go.yaml.in/yaml/v3"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/advice/configedit"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
)

type object = map[string]any

var decoders = map[string]func([]byte, any) error{
	"c.toml": toml.Unmarshal, "c.yaml": yaml.Unmarshal,
	"c.json": func(text []byte, into any) error {
		standard, err := hujson.Standardize([]byte(string(text) + "\n"))
		if err != nil {
			return err
		}
		return json.Unmarshal(standard, into)
	},
}

// Any text gives an error or a file that can be read, and a diff.
func FuzzAnyTextCanBeEdited(f *testing.F) {
	for seed := range uint64(12) {
		f.Add(generate(seed).text)
	}
	f.Add("first: &a !!map\n  ? k\n  : [x: y, {a}]\nother: *a\n")
	f.Add("[[first.k]]\nname = 'x'\n[first.k.z]\n")
	f.Fuzz(func(t *testing.T, text string) {
		for file := range decoders {
			for i, edit := range []discover.Edit{
				set("first/k", `{"a": [1]}`), set("first", "1"), add("first/k", `"x"`), take("other", `"x"`, "1"),
				drop("first/k/x"), drop("first"), rename("first", "b"), prepend("other", "p"), {Substitute: strings.ToUpper},
			} {
				edited, err := configedit.ApplyToBytes(file, []byte(text), []discover.Edit{edit})
				if err != nil {
					continue
				}
				if _, err := configedit.ApplyToBytes(file, edited, nil); err != nil {
					t.Fatalf("%s: %+v made %q of %q (%v)", file, edit, edited, text, err)
				}
				if i > 0 {
					continue
				}
				if diff := configedit.Diff(file, []byte(text), edited, nil); strings.ContainsAny(diff, "\x1b\r") {
					t.Fatalf("the diff is %q", diff)
				}
			}
		}
	})
}

// An edit of the text must equal the same edit of what the text means.
func FuzzAnEditChangesOneMember(f *testing.F) {
	for _, seed := range []string{
		"{\"s\": {\"a\": 1, // c\n \"k\": [\"x\",], \"z\": {}}}", `{"s":{"k":[ ]}}`,
		"[s]\r\nk = [ # c\r\n 'x' ] # d\r\nz = 1\r\n", "s = { a = 1, k = [] }", "s.k = ['x']\ns.z = 2",
		"s:\n  # c\n  k: [x] # d\n  z: |\n    text\n",
	} {
		f.Add(seed, `C:\new "x"`)
	}
	f.Fuzz(func(t *testing.T, text, value string) {
		path := []string{"s", "k"}
		for file, decode := range decoders {
			for _, edit := range []discover.Edit{
				{Path: path, Rename: "renamed"}, {Path: path, Prepend: []string{value}}, {Path: path, Replace: []discover.Member{}},
				{Path: path, Replace: []discover.Member{{Key: "k", Text: value}, {Key: "added", List: []string{value}}}},
			} {
				var want, same, got object
				// The second reading rules out NaN.
				if !utf8.ValidString(text+" "+value) || decode([]byte(text), &want) != nil ||
					decode([]byte(text), &same) != nil || !reflect.DeepEqual(want, same) {
					break
				}
				entry, _ := want["s"].(object)
				list, isList := entry["k"].([]any)
				edited, err := configedit.Apply(file, []byte(text), []discover.Edit{edit})
				if !isList || err != nil || entry["renamed"] != nil || entry["added"] != nil {
					continue
				}
				switch delete(entry, "k"); {
				case edit.Rename != "":
					entry["renamed"] = list
				case edit.Prepend != nil:
					entry["k"] = append([]any{value}, list...)
				case len(edit.Replace) > 0:
					entry["k"], entry["added"] = value, []any{value}
				case len(entry) == 0:
					continue // a server's entry keeps some key
				}
				if err := decode(edited, &got); err != nil || !reflect.DeepEqual(got, want) {
					t.Fatalf("%s: %+v made %q of %q (%v)", file, edit, edited, text, err)
				}
			}
		}
	})
}

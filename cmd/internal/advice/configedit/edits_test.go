package configedit_test

import (
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/advice/configedit"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
)

func values(texts []string) (all []jsontext.Value) {
	for _, text := range texts {
		all = append(all, jsontext.Value(text))
	}
	return all
}

func at(path string) []string { return strings.Split(path, "/") }

func set(path, value string) discover.Edit {
	return discover.Edit{Path: at(path), Set: jsontext.Value(value)}
}

func add(path string, all ...string) discover.Edit {
	return discover.Edit{Path: at(path), Add: values(all)}
}

func take(path string, all ...string) discover.Edit {
	return discover.Edit{Path: at(path), Remove: values(all)}
}

func drop(path string) discover.Edit {
	return discover.Edit{Path: at(path), Replace: []discover.Member{}}
}

func rename(path, key string) discover.Edit { return discover.Edit{Path: at(path), Rename: key} }

func prepend(path string, texts ...string) discover.Edit {
	return discover.Edit{Path: at(path), Prepend: texts}
}

func upper(path string) discover.Edit {
	return discover.Edit{Path: at(path), Substitute: strings.ToUpper}
}

type editCase struct {
	text string
	edit discover.Edit
	want string
}

func checkEdits(t *testing.T, file string, cases []editCase) {
	t.Helper()
	for _, c := range cases {
		for _, lineEnd := range []string{"\n", "\r\n"} {
			if lineEnd != "\n" && !strings.Contains(c.text, "\n") {
				continue
			}
			text, want := strings.ReplaceAll(c.text, "\n", lineEnd), strings.ReplaceAll(c.want, "\n", lineEnd)
			if got, err := configedit.ApplyToBytes(file, []byte(text), []discover.Edit{c.edit}); err != nil || string(got) != want {
				t.Errorf("%v in %q:\n got %q (%v)\nwant %q", c.edit.Path, text, got, err, want)
			}
		}
	}
}

func TestJSON(t *testing.T) {
	checkEdits(t, "c.json", []editCase{
		{"", add("p/deny", `"a"`, `"a"`), "{\n  \"p\": {\n    \"deny\": [\n      \"a\"\n    ]\n  }\n}\n"},
		{"// mine\n", set("a", "1"), "// mine\n{\n  \"a\": 1\n}\n"},
		{"{}\n", set("a.b", "true"), "{\n  \"a.b\": true\n}\n"},
		{"{\n\t\"a\": 1 // c\n}", set("b/c", "[]"), "{\n\t\"a\": 1, // c\n\t\"b\": {\n\t\t\"c\": []\n\t}\n}"},
		{"{\n    \"a\": [\n        1, // c\n    ],\n}", add("a", "1.0", "2"), "{\n    \"a\": [\n        1, // c\n        2,\n    ],\n}"},
		{"{\n  \"a\": [\n    // none\n  ]\n}", add("a", "1"), "{\n  \"a\": [\n    // none\n    1\n  ]\n}"},
		{`{"a":[1],"b":null}`, add("a", `{"x": [1, 2]}`), `{"a":[1,{"x":[1,2]}],"b":null}`},
		{`{"a":[1],"b":null}`, add("b/c", `"x"`), `{"a":[1],"b":{"c":["x"]}}`},
		{`{"a": [1, 2, 1, 3]}`, take("a", "1", "3"), `{"a": [2]}`},
		{"{\"a\": [\n  1, // one\n  2 // two\n]}", take("a", "2"), "{\"a\": [\n  1 // one\n  // two\n]}"},
		{"{\"a\": [\n  {\"x\": 1, \"y\": 2}\n]}", take("a", `{"y":2,"x":1}`), `{"a": []}`},
		{`{"a": 1, "b": 2, "a": 3}`, drop("a"), `{"b": 2}`},
		{`{"a": 1, "a": 3}`, set("a", "4"), `{"a": 1, "a": 4}`},
		{`{"\u0061": /* c */ 1}`, rename("a", "b"), `{"b": /* c */ 1}`},
		{`{"s": [{"name": "a"}, {"name": "b"}]}`, set("s/b/off", "true"), `{"s": [{"name": "a"}, {"name": "b", "off": true}]}`},
		{`{"s": [{"name": "a"}, {"name": "b"}]}`, drop("s/a"), `{"s": [{"name": "b"}]}`},
		{`{"s": {"k": ["a", 1.50, "\u0042"]}, "t": "a"}`, upper("s"), `{"s": {"k": ["A", 1.50, "\u0042"]}, "t": "a"}`},
		{`{"a": ["x", /* c */ "y", "z"]}`, set("a", `["y", "w"]`), `{"a": [/* c */ "y", "w"]}`},
		{`{"a": 9007199254740992}`, set("a", "9007199254740993"), `{"a": 9007199254740993}`},
		{`{"a": { "b":1e0 }}`, set("a", `{"b": 1}`), `{"a": { "b":1e0 }}`},
		{`{"a": 1}`, take("b/c", "1"), `{"a": 1}`},
		{"", drop("a"), ""},
	})
}

func TestTOML(t *testing.T) {
	const tables = "[[s]]\nname = 'a'\n[s.env]\nK = 'v'\n\n[[s]]\nname = 'b'\n"
	checkEdits(t, "c.toml", []editCase{
		{"", set("m/my.s/enabled", "false"), "[m.\"my.s\"]\nenabled = false\n"},
		{"[m.a]\n  x = 1 # c\n\n[m.a.env]\nK = 'v'", add("m/a/off", `"t"`), "[m.a]\n  x = 1 # c\n  off = [\"t\"]\n\n[m.a.env]\nK = 'v'"},
		{"[m.a]\nx = 1\n\n# z\n[z]\n", set("m/a/tools/t/mode", `"ask"`), "[m.a]\nx = 1\n\n[m.a.tools.t]\nmode = \"ask\"\n\n# z\n[z]\n"},
		{"[m.a.env]\nK = 'v'\n", set("m/a/on", "false"), "[m.a.env]\nK = 'v'\n\n[m.a]\non = false\n"},
		{"# top\n\n# about a\n[a]\n", set("k", "1"), "# top\n\nk = 1\n\n# about a\n[a]\n"},
		{"[m]\na.x = 1\nb = 2\n", set("m/a/y", `{"z": [1]}`), "[m]\na.x = 1\na.y = { z = [1] }\nb = 2\n"},
		{"a = { x = 1 } # c", set("a/y", "2"), "a = { x = 1, y = 2 } # c"},
		{"a = { x.y = 1, z = 2 }", drop("a/x/y"), "a = { z = 2, x = {} }"},
		{"a = [\n  'x', # ]\n  '''y]'''' # c\n]\n", add("a", `"z"`), "a = [\n  'x', # ]\n  '''y]'''', # c\n  \"z\"\n]\n"},
		{"a = [\n  'x',\n  'y',\n]\n", take("a", `"x"`), "a = [\n  'y',\n]\n"},
		{tables, set("s/a/off", "true"), strings.Replace(tables, "'a'\n", "'a'\noff = true\n", 1)},
		{tables, add("s", `{"name": "c", "env": {"A": "1"}}`), tables + "\n[[s]]\nname = \"c\"\n\n[s.env]\nA = \"1\"\n"},
		{tables, drop("s/a"), "\n[[s]]\nname = 'b'\n"},
		{tables, rename("s/a/env", "my env"), strings.Replace(tables, "s.env", `s."my env"`, 1)},
		{"[[s]]\nname = 'a'\n", drop("s/a"), "s = []\n"},
		{"[a] # c\n# d\nx = 1\n[b]\n", drop("a"), "# c\n# d\n[b]\n"},
		{"[a]\nx = 'x'\nd = 1979-05-27 07:32:00\nn = nan\n", upper("a"), "[a]\nx = \"X\"\nd = 1979-05-27 07:32:00\nn = nan\n"},
		{"a = 0x10", set("a", "16"), "a = 0x10"},
		{"a = ''", set("a", `"\/\u007f"`), `a = "/\u007f"`},
	})
}

func TestYAML(t *testing.T) {
	checkEdits(t, "c.yaml", []editCase{
		{"", add("a/b", `{"x": "no", "y": [1]}`), "a:\n  b:\n    - x: \"no\"\n      \"y\":\n        - 1\n"},
		{"---\n# c\n", set("a", "1"), "---\n# c\na: 1\n"},
		{"a:\n    b:\n    - 1\n\n\nz:   2", add("a/c/d", "1"), "a:\n    b:\n    - 1\n    c:\n        d:\n        - 1\n\n\nz:   2"},
		{"a: # c\nb: ~ # d\n", set("a", "1"), "a: 1 # c\nb: ~ # d\n"},
		{"a: # c\nb: ~ # d\n", add("b", "1"), "a: # c\nb: # d\n  - 1\n"},
		{"é: {ü: [it's, 'x]'], k: v} # c\n", add("é/ü", `"a,b"`), "é: {ü: [it's, 'x]', \"a,b\"], k: v} # c\n"},
		{"a: # c\n  - x # d\nb: 1\n", take("a", `"x"`), "a: [] # c\n  # d\nb: 1\n"},
		{"s:\n- name: a\n  x: 1\n- name: b\n", set("s/a/off", "true"), "s:\n- name: a\n  x: 1\n  \"off\": true\n- name: b\n"},
		{"s:\n- x: 1\n  name: a\n", drop("s/a/x"), "s:\n- name: a\n"},
		{"s:\n- name: a\n  x: 1\n# c\n- name: b\n", drop("s/a"), "s:\n# c\n- name: b\n"},
		{"a: |+\n  x\n\n", set("b", "1"), "a: |+\n  x\n\nb: 1\n"},
		{"a: |\n  x", set("b", "1"), "b: 1\na: |\n  x"},
		{"a: >- # c\n  x\n  z\nb: one\n  two # d\n", upper("a"), "a: X Z # c\nb: one\n  two # d\n"},
		{"b: one\n  two # d\n", upper("b"), "b: ONE TWO # d\n"},
		{"a: &x\n  k: 1\nb:\n  <<: *x\n", set("b/enabled", "false"), "a: &x\n  k: 1\nb:\n  <<: *x\n  enabled: false\n"},
		{"a: &x\n  k: 1\nb:\n  <<: *x\n", set("b/k", "2"), "a: &x\n  k: 1\nb:\n  <<: *x\n  k: 2\n"},
		{"a:\n  - x\n", prepend("a", "1"), "a:\n  - \"1\"\n  - x\n"},
		{"a: 1\n---\na: 2\n", set("b", `"x\ny"`), "a: 1\nb: \"x\\ny\"\n---\na: 2\n"},
		{"a:\r  - 1\rb: 2\r", add("a", "2"), "a:\r  - 1\r  - 2\rb: 2\r"},
		{"'a': 1", rename("a", "b"), "b: 1"},
	})
}

func TestAnEditThatCannotBeMadeSaysWhy(t *testing.T) {
	for _, c := range []struct {
		file, text string
		edit       discover.Edit
		want       string
	}{
		{"c.json", `{"a": hunter2}`, set("a", "1"), "invalid JSON"},
		{"c.toml", `a = hunter2`, set("a", "1"), "invalid TOML"},
		{"c.yaml", `a: *hunter2`, set("a", "1"), "invalid YAML"},
		{"c.json", "{\"a\": \"\xe9\"}", set("a", "1"), "save the file as UTF-8"},
		{"c.yaml", "\xff\xfe#\x00\x00\xd8\n\x00", set("a", "1"), "broken UTF-16"},
		{"c.json", `{"a": "x"}`, add("a", "1"), "a cannot be changed: it is not a list"},
		{"c.json", `{"a": "x"}`, take("a", `"x"`), "not a list"},
		{"c.json", `{"a": "x"}`, set("a/b", "1"), "not an object"},
		{"c.json", `{"a": []}`, set("a/b/c", "1"), "does not have it"},
		{"c.json", `{}`, upper("a"), "does not have it"},
		{"c.json", `{}`, set("a", "{"), "not valid JSON"},
		{"c.json", `{"a": 1, "b": 2}`, rename("a", "b"), "merge the two"},
		{"c.toml", ``, set("a", "[null]"), "TOML has no null"},
		{"c.toml", `[[a]]`, add("a", "1"), "array of tables"},
		{"c.yaml", "a: &x [1]\nb: *x\n", add("a", "2"), "anchor shares it"},
		{"c.yaml", "a: &x [1]\nb: *x\n", add("b", "2"), "spell it out"},
	} {
		got, err := configedit.ApplyToBytes(c.file, []byte(c.text), []discover.Edit{c.edit})
		if err == nil || !strings.HasPrefix(err.Error(), c.file) ||
			!strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: got %q (%v), want %q", c.text, got, err, c.want)
		}
	}
}

package configfile_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/hometest"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/configfile"
	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
)

var oneConfig = map[string]string{
	"a.json": "// servers\n{\"servers\": {\n\"z\": {\"on\": true},\n\"a\": {\"args\": [\"x\", 8080,]}}}",
	"a.toml": "# servers\n[servers]\nz = {on = true}\na.args = ['x', 8080]",
	"a.yaml": "# servers\nservers:\n  z: {on: True}\n  a: {args: [x, 8080]}",
}

func TestEveryFormatGivesTheSameValuesOrderAndLines(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, text := range oneConfig {
		for _, saved := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")} {
			byName, nameErr := configfile.Read(hometest.Write(t, name, saved))
			byContent, contentErr := configfile.ReadByContent(hometest.Write(t, name+".txt", saved))
			if err := errors.Join(nameErr, contentErr); err != nil {
				t.Fatal(err)
			}
			for _, file := range []*configfile.File{byName, byContent} {
				var got string
				for _, server := range file.Root().Get("servers").Members() {
					got += fmt.Sprintln(server.Key, file.Line(server), server.Get("on").IsTrue(), server.Get("args").Texts())
				}
				if got != "z 3 true []\na 4 false [x 8080]\n" {
					t.Errorf("%s: got %q", file.Path, got)
				}
			}
		}
	}
}

func TestWhatAValueMeans(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, c := range [][3]string{
		{"a.json", `{"a": {"b": "first", "b": "last"}}`, "last"},
		{"a.yaml", "a:\n  b: first\n  b: last", "last"},
		{"a.json", `{"a.b": "dotted"}`, "dotted"},
		{"a.yaml", "a: {b: 1.10}", "1.10"},
		{"a.yaml", "a: {b: 0755}", "0755"},
		{"a.yaml", "a: {b: no}", "no"},
		{"a.yaml", "base: &base {b: merged}\na: {<<: *base}", "merged"},
		{"a.yaml", "base: &base {b: merged}\na: {b: own, <<: *base}", "own"},
		{"a.yaml", "base: &base {b: merged}\na: {<<: *base, b: own}", "own"},
		{"a.yaml", "x: &x {b: x}\ny: &y {b: y}\na: {<<: [*x, *y]}", "x"},
		{"a.yaml", "# nothing yet", ""},
	} {
		if file, err := configfile.Read(hometest.Write(t, c[0], c[1])); err != nil {
			t.Errorf("%q: %v", c[1], err)
		} else if got := file.Root().Get("a.b").Text(); got != c[2] {
			t.Errorf("%q: got %q, want %q", c[1], got, c[2])
		}
	}
}

func TestAFaultIsPlacedAndQuotesNoValue(t *testing.T) {
	t.Chdir(t.TempDir())
	bomb := "a0: &a0 [hunter2, hunter2]\n"
	for i := range 30 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	for _, c := range [][3]string{
		{"a.json", "{\n\"key\": hunter2}", "a.json:2"},
		{"a.toml", "\nkey = hunter2", "a.toml:2"},
		{"a.yaml", "a: 1\nkey: hunter2: x", "a.yaml:2"},
		{"a.toml", "\nkey =\u00a0'hunter2'", "line 2 holds a no-break"},
		{"a.toml", "a = 1\rkey = 'hunter2'\r", "carriage return alone"},
		{"a.toml", "\u200bkey = 'hunter2'", "zero width"},
		{"a.yaml", "a: 1\nkey:\u00a0hunter2\nb: 2", "line 2 holds a no-break"},
		{"a.yaml", "a:\n\tkey: hunter2", "line 2 is indented with a tab"},
		{"a.yaml", "key: *hunter2", "invalid YAML"},
		{"a.yaml", "<<: hunter2", "merges only mappings"},
		{"a.yaml", "a: &a [*a]", "nested deeper"},
		{"a.yaml", bomb, "aliases expand"},
		{"a.json", `["hunter2"]`, "a config is an object"},
	} {
		if _, err := configfile.Read(hometest.Write(t, c[0], c[1])); !hometest.Says(err, c[2]) || hometest.Says(err, "hunter2") {
			t.Errorf("%.40q: got %v, want %q", c[1], err, c[2])
		}
	}
	for _, text := range []string{`{"servers": {"a": {}}`, "[servers]\nurl = \"http: //a", "print(\"usage: a\")"} {
		if file, err := configfile.ReadByContent(hometest.Write(t, "config", text)); err == nil {
			t.Errorf("%q is read as %s", text, file.Data)
		}
	}
}

func TestAnOverlayMergesObjectsAndReplacesLists(t *testing.T) {
	base := configfile.Node{Raw: []byte(`{"env":{"A":1,"B":1},"args":[1,2]}`)}
	got := configfile.Overlay(base, configfile.Node{Raw: []byte(`{"env":{"B":2},"args":[3]}`)})
	if string(got.Raw) != `{"env":{"A":1,"B":2},"args":[3]}` {
		t.Errorf("got %s", got.Raw)
	}
}

func FuzzEveryFormatGivesJSONWhoseLinesAreInTheFile(f *testing.F) {
	for _, text := range oneConfig {
		f.Add(text)
	}
	f.Add("a: &a {b: [1, ~, 1e3]}\nc: {<<: *a}\n? [k]\n: |\n  text\n")
	f.Add("[[a.b]]\nc = 1979-05-27\n[[a.b]]\nd = [{e = inf}]\n")
	folder := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		for name := range oneConfig {
			file, err := configfile.ReadAny(hometest.Write(t, filepath.Join(folder, name), text))
			if err != nil {
				if _, isPlaced := errors.AsType[*textfile.Error](err); !isPlaced {
					t.Fatalf("%s: the error names no file: %v", name, err)
				}
				continue
			}
			if !jsonio.IsValid(file.Data) {
				t.Fatalf("%s gives %s", name, file.Data)
			}
			for nodes := []configfile.Node{file.Root()}; len(nodes) > 0; nodes = nodes[1:] {
				if line := file.Line(nodes[0]); line < 1 || line > len(text)+1 {
					t.Fatalf("%s: %s is on line %d", name, nodes[0].Raw, line)
				}
				if len(nodes) < 1000 {
					nodes = slices.Concat(nodes, nodes[0].Members(), nodes[0].Elements())
				}
			}
		}
	})
}

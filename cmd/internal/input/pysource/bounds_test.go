package pysource_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"reflect"
	"strings"
	"testing"
)

// chain repeats a line, with each number and the one before it.
func chain(first, next string, count int) string {
	lines := []string{first}
	for i := 1; i <= count; i++ {
		lines = append(lines, fmt.Sprintf(next, i, i-1))
	}
	return strings.Join(lines, "\n") + "\n"
}

func TestRunawaySourceEndsAsUnknown(t *testing.T) {
	const described, typed = "@mcp.tool(description=x60)\ndef f(): ...", "@mcp.tool()\ndef f(a: x60): ..."
	const listed = "Server('x', on_list_tools=lambda: [Tool(name='f', input_schema=x60)])"
	for name, c := range map[string]struct{ source, tools, gap string }{
		"doubling string": {chain("x0 = 'ab'", "x%d = x%[2]d + x%[2]d", 60) + described, "f?description", "description"},
		"doubling list":   {chain("x0 = [1]", "x%d = x%[2]d + x%[2]d", 20) + "mcp.tool('f')(lambda: 1)", "f", "too much work"},
		"doubling calls": {chain("def x0(): return 1", "def x%d(): return x%[2]d() + x%[2]d()", 60) + "x60()\nmcp.tool('f')(lambda: 1)",
			"f", "too much work"},
		"doubling type": {chain("x0 = int", "x%d = tuple[x%[2]d, x%[2]d]", 60) + typed, "f?input_schema", "too large"},
		"doubling model": {
			"import fastmcp\nmcp = fastmcp.FastMCP()\n" + chain("x0 = int", "class x%d(BaseModel): a: x%[2]d; b: x%[2]d", 60) + typed,
			"f?input_schema", "too large",
		},
		"doubling schema": {chain("x0 = {}", "x%d = {'a': x%[2]d, 'b': x%[2]d}", 60) + listed, "f?input_schema", "too large"},
		"cyclic schema":   {"x60 = {}\nx60['a'] = x60\n" + listed, "f?input_schema", "input schema"},
		"cyclic alias":    {"x60 = list['x60']\n" + typed, "f?input_schema", "too deeply"},
		"cyclic constant": {"from s import x60\nx60 = x60\n" + described, "f?description", "description"},
		"recursion":       {"def x(): return x()\nx60 = x()\n" + described, "f?description", "description"},
		"endless loop":    {"x60 = 'a'\nwhile True: x60 += 'a'\n" + described, "f?description", "description"},
		"long sum":        {"x60 = 'a'" + strings.Repeat(" + 'a'", 100_000) + "\n" + described, "f?description", "too deeply"},
		"deep brackets":   {"x = " + strings.Repeat("[", 100_000), "", "too deeply"},
	} {
		t.Run(name, func(t *testing.T) { expect(t, read(t, folder("s.py", header+c.source), "."), c.tools, c.gap) })
	}
}

func FuzzRead(f *testing.F) {
	for _, name := range []string{"forms/server.py", "lowlevel/server.py", "package/src/shop/tools/orders.py"} {
		source, err := fs.ReadFile(fixtures, name)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(string(source))
	}
	f.Add(header + "match x:\n case [a, *b] if a: mcp.tool(f'{a!r:>{b}}'[1:])(lambda *c, **d: (yield))\n")
	f.Add(header + "class A(MCPServer):\n def t(s): super().mount(mcp, 'a')\nA().t()\n@mcp.prompt()\ndef p(a={}|{1: 2}): '%s' % a")
	f.Fuzz(func(t *testing.T, source string) {
		files := folder("s.py", source)
		surface := read(t, files, ".")
		for _, tool := range surface.Tools {
			if !json.Valid(tool.Definition) || len(tool.Unknown) > 0 && len(surface.Gaps) == 0 {
				t.Errorf("%s has unknown parts %v and gaps %v", tool.Definition, tool.Unknown, surface.Gaps)
			}
		}
		if again := read(t, files, "."); !reflect.DeepEqual(again, surface) {
			t.Errorf("first %+v\nthen %+v", surface, again)
		}
	})
}

package pysource_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/pysource"
)

const header = "from mcp.server import MCPServer, Server\nfrom mcp.types import Tool\nfrom pydantic import BaseModel\nimport os\n" +
	"mcp = MCPServer('s')\n"

var fixtures = os.DirFS("../../../../testdata/python")

func folder(pairs ...string) fstest.MapFS {
	files := fstest.MapFS{}
	for i := 0; i < len(pairs); i += 2 {
		files[pairs[i]] = &fstest.MapFile{Data: []byte(pairs[i+1])}
	}
	return files
}

func read(t *testing.T, fsys fs.FS, name string) *pysource.Surface {
	t.Helper()
	surface, err := pysource.Read(fsys, name)
	if err != nil {
		t.Fatal(err)
	}
	return surface
}

func names(surface *pysource.Surface) string {
	var all []string
	for _, tool := range surface.Tools {
		all = append(all, strings.Join(append([]string{tool.Name}, tool.Unknown...), "?"))
	}
	return strings.Join(all, " ")
}

var braces = strings.NewReplacer("{", "", "}", "")

// expect wants the tools, each with "?part" for what is unknown, and a Gap that holds the text, or no Gap for "".
func expect(t *testing.T, surface *pysource.Surface, tools, gap string) {
	t.Helper()
	if got := names(surface); got != tools {
		t.Errorf("tools are %q, want %q", got, tools)
	}
	if gaps := braces.Replace(fmt.Sprint(surface.Gaps)); !strings.Contains(gaps, gap) || gap == "" && len(surface.Gaps) > 0 ||
		strings.Contains(gaps, "hunter2") {
		t.Errorf("gaps are %s, want %q", gaps, gap)
	}
}

func TestFixturesMatchWhatTheFrameworksServe(t *testing.T) {
	for _, name := range []string{"forms", "lowlevel", "package"} {
		t.Run(name, func(t *testing.T) {
			var served []map[string]any
			data, _ := fs.ReadFile(fixtures, name+"/tools.json")
			if err := json.Unmarshal(data, &served); err != nil {
				t.Fatal(err)
			}
			surface, got := read(t, fixtures, name), map[any]map[string]any{}
			for _, tool := range surface.Tools {
				var definition map[string]any
				if err := json.Unmarshal(tool.Definition, &definition); err != nil {
					t.Fatal(err)
				}
				got[tool.Name] = definition
			}
			for _, want := range served {
				if !reflect.DeepEqual(got[want["name"]], want) {
					t.Errorf("read   %v\nserved %v", got[want["name"]], want)
				}
			}
			if len(got) != len(served) || len(surface.Gaps) > 0 {
				t.Errorf("read %s, with gaps %v", names(surface), surface.Gaps)
			}
		})
	}
}

func TestSurface(t *testing.T) {
	surface := read(t, folder("s.py", `from mcp.server.fastmcp import FastMCP
mcp = FastMCP("notes", "Be brief.")
@mcp.tool(description=f"Under {input()} <now>")
def add(text: str): ...
@mcp.prompt()
def ask(topic, tone="dry"): "Ask."
@mcp.resource("note://all")
def every(): "All."
@mcp.resource("note://{id}", mime_type="text/markdown")
def one(id): "One."
`), "s.py")
	tool := surface.Tools[0]
	got := fmt.Sprintf("%s|%s|%d|%s:%d|%v\n%s\n%s\n%s\n%s", surface.Name, surface.Instructions,
		surface.Files, tool.File, tool.Line, tool.Unknown,
		tool.Definition, surface.Prompts, surface.Resources, surface.ResourceTemplates)
	want := `notes|Be brief.|1|s.py:4|[description]
{"name":"add","description":"Under {input()} <now>",` +
		`"inputSchema":{"properties":{"text":{"title":"Text","type":"string"}},"required":["text"],"title":"addArguments","type":"object"}}
[{"name":"ask","description":"Ask.","arguments":[{"name":"topic","required":true},{"name":"tone","required":false}]}]
[{"name":"every","uri":"note://all","description":"All.","mimeType":"text/plain"}]
[{"name":"one","uriTemplate":"note://{id}","description":"One.","mimeType":"text/markdown"}]`
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestWhatIsUnknownIsSaid(t *testing.T) {
	for name, c := range map[string]struct{ source, tools, gap string }{
		"loop over run-time data": {"def f(): ...\nfor n in load('hunter2'): mcp.tool(n)(f)", "", "name depends on run-time data"},
		"name from environment":   {"@mcp.tool(name=os.getenv('P', 'a') + '_f')\ndef f(): ...", "a_f", "no variable set"},
		"condition":               {"if os.getenv('X'):\n  @mcp.tool()\n  def f(): ...", "f", "under a condition"},
		"early return":            {"def main():\n  if input(): return\n  @mcp.tool()\n  def f(): ...", "f", "under a condition"},
		"false condition":         {"ON = False\nif ON:\n  @mcp.tool()\n  def f(): ...", "", "not seen to run"},
		"branches disagree": {"D = 'a'\nif input(): D = 'hunter2'\n@mcp.tool(description=D)\ndef f(): ...",
			"f?description", "description depends"},
		"branches agree": {"if input(): D = 'a'\nelse: D = 'a'\n@mcp.tool(description=D)\ndef f(): ...", "f", ""},
		"foreign type":   {"from lib import T\n@mcp.tool()\ndef f(a: T): ...", "f?input_schema", "type of a"},
		"foreign base": {"from lib import B\nclass M(B, BaseModel): ...\n@mcp.tool()\ndef f(a: M): ...",
			"f?input_schema", "base outside"},
		"run-time default":   {"@mcp.tool()\ndef f(a: str = os.getenv('A', 'hunter2')): ...", "f?input_schema", "default of a"},
		"foreign decorator":  {"import lib\n@mcp.tool()\n@lib.trace('hunter2')\ndef f(): ...", "f", "decorator lib.trace()"},
		"server handed away": {"import lib\nlib.register(mcp)", "", "handed to code"},
		"proxy":              {"import fastmcp\np = fastmcp.FastMCP.as_proxy('hunter2')", "", "another server"},
		"schema edited": {"@mcp.tool()\ndef f(): ...\nmcp._tool_manager.get_tool('f').parameters.clear()",
			"f?input_schema", "edited after"},
		"removed": {"@mcp.tool()\ndef f(): ...\nmcp.remove_tool('f')", "", ""},
		"other libraries": {"from pydantic_ai import Agent\nfrom langchain.tools import tool\na = Agent()\n@a.tool\n" +
			"def f(): ...\n@tool\ndef g(): ...", "", ""},
		"annotated argument": {"def add(s: MCPServer):\n  @s.tool()\n  def f(): ...", "f", ""},
		"untraced server":    {"def add(server):\n  @server.tool()\n  def f(): ...", "f", "by its name"},
		"untraced stranger":  {"def add(x):\n  @x.tool()\n  def f(): ...", "", "Whether x is"},
		"on_list_tools":      {"async def l(c, p): return [Tool(name='a', input_schema={})]\nServer('x', on_list_tools=l)", "a", ""},
		"run-time schema": {"async def l(c, p): return [Tool(name='a', input_schema=load())]\nServer('x', on_list_tools=l)",
			"a?input_schema", "run-time data"},
		"run-time list": {"def t(): return Tool(name='a', input_schema={})\nServer('x', on_list_tools=lambda: load())",
			"a", "in its place"},
	} {
		t.Run(name, func(t *testing.T) { expect(t, read(t, folder("s.py", header+c.source), "."), c.tools, c.gap) })
	}
}

func TestFiles(t *testing.T) {
	tool := func(name string) string { return header + "@mcp.tool()\ndef " + name + "(): ...\n" }
	skipped := folder("s.py", tool("a"), "tests/s.py", tool("b"), "test_s.py", tool("c"), ".git/s.py", tool("d"),
		"env/pyvenv.cfg", "", "env/s.py", tool("e"), "build/s.py", tool("f"), "node_modules/s.py", tool("g"))
	pipe := folder("s.py", tool("a"))
	pipe["p.py"] = &fstest.MapFile{Mode: fs.ModeNamedPipe}
	cycle := folder("p/__init__.py", "", "p/a.py", "from .s import mcp\n@mcp.tool()\ndef a(): ...", "p/s.py", header+"from p import a")
	inside, _ := fs.Sub(folder("p/__init__.py", "", "p/c.py", "N = 'a'", "p/s.py", header+"from p.c import N\nmcp.tool(N)(lambda: 1)"), "p")
	installed := folder("s.py", header+"import own, other\nown.add(mcp)", "own.py", "def add(s): s.tool('a')(lambda: 1)",
		"other.py", tool("b"),
		"s-1.dist-info/RECORD", "s.py,,\nown.py,,\n")
	for name, c := range map[string]struct {
		fsys             fs.FS
		name, tools, gap string
	}{
		"skipped folders":      {skipped, ".", "a", ""},
		"named though skipped": {skipped, "tests", "b", ""},
		"syntax error":         {folder("s.py", tool("a"), "t.py", "\nx = 'hunter2"), ".", "a", "t.py 2"},
		"too large":            {folder("s.py", tool("a"), "t.py", strings.Repeat("#", 4<<20+1)), ".", "a", "limit of 4 MiB"},
		"not text":             {folder("s.py", tool("a"), "t.py", "\xff\x00\xff"), ".", "a", "UTF-8"},
		"UTF-16":               {folder("s.py", "\xff\xfe"+strings.Join(strings.Split(tool("a"), ""), "\x00")+"\x00"), ".", "a", ""},
		"not regular":          {pipe, ".", "a", "not a regular file"},
		"cycle of imports":     {cycle, ".", "a", ""},
		"file with imports":    {cycle, "p/s.py", "a", ""},
		"root is the package":  {inside, ".", "a", ""},
		"installed":            {installed, "s.py", "a", ""},
		"two servers":          {folder("s.py", tool("a"), "t.py", tool("b")), ".", "a b", "more than one server"},
	} {
		t.Run(name, func(t *testing.T) { expect(t, read(t, c.fsys, c.name), c.tools, c.gap) })
	}
	for _, name := range []string{"missing.py", "env/pyvenv.cfg", "../s.py"} {
		if _, err := pysource.Read(skipped, name); err == nil {
			t.Errorf("%s is read", name)
		}
	}
}

func TestVersionsDecideTheDescription(t *testing.T) {
	const tool = "\nm = FastMCP()\n@m.tool()\ndef f(a):\n  '''Do.\n\n  Returns:\n    It.'''"
	for _, c := range []struct{ module, file, content, want string }{
		{"mcp.server.fastmcp", "README", "", `Do.\n\n  Returns:\n    It.`},
		{"mcp.server.fastmcp", ".python-version", "3.13", `Do.\n\nReturns:\n  It.`},
		{"fastmcp", "pyproject.toml", `dependencies = ["fastmcp>=2.1,<3"]`, `Do.\n\nReturns:\n  It.`},
		{"fastmcp", "uv.lock", "name = \"fastmcp\"\nversion = \"3.4.0\"", `Do.\n\nReturns:\n  It.`},
		{"fastmcp", "requirements.txt", "fastmcp~=4.1", `Do.`},
	} {
		surface := read(t, folder("s.py", "from "+c.module+" import FastMCP"+tool, c.file, c.content), ".")
		if got := string(surface.Tools[0].Definition); !strings.Contains(got, `"description":"`+c.want+`"`) || len(surface.Gaps) > 0 {
			t.Errorf("with %s: %s %v", c.content, got, surface.Gaps)
		}
	}
	expect(t, read(t, folder("s.py", "from fastmcp import FastMCP"+tool), "."), "f", "version of fastmcp")
}

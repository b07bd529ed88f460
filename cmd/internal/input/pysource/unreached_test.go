package pysource_test

import "testing"

func TestNoRegistrationIsDroppedInSilence(t *testing.T) {
	const plain, indented = "def f(): ...\n", "\n  @mcp.tool()\n  def f(): ...\n"
	for name, c := range map[string]struct{ source, tools, gap string }{
		"imported app":          {"from other import app\n@app.tool()\n" + plain, "f", "by its name"},
		"imported stranger":     {"from other import box\n@box.tool()\n" + plain, "", "s.py 7  What box.tool adds"},
		"foreign subclass":      {"import lib\nclass B(lib.Base): ...\nb = B()\n@b.tool\n" + plain, "", "What b.tool adds"},
		"foreign prompt":        {"from other import box\n@box.prompt()\n" + plain, "", "What box.prompt adds"},
		"handler":               {"try: connect()\nexcept OSError:" + indented, "", "What mcp.tool adds"},
		"after a return":        {"def main():\n  return" + indented, "", "What mcp.tool adds"},
		"decorator not applied": {plain + "keep = [mcp.tool()]", "", "What mcp.tool adds"},
		"method handed away":    {plain + "import lib\nlib.each(mcp.tool, [f])", "", "handed to code"},
		"map":                   {plain + "list(map(mcp.add_tool, [f]))", "f", ""},
		"exec":                  {"exec(input())", "", "chosen at run time"},
		"own method":            {"class B:\n  def tool(self): ...\nB().tool()", "", ""},
		"data and clients":      {"def main(call, db): print(call.tool.name, db.resource('s3'))", "", ""},

		"import fails":    {"try: import extra\nexcept ImportError:" + indented, "f", "under a condition"},
		"import succeeds": {"try:\n  import extra" + indented + "except ImportError: pass", "f", "under a condition"},
		"import sets a flag": {"try:\n  import extra\n  ON = True\nexcept ImportError: ON = False\nif ON:" + indented,
			"f", "under a condition"},
		"import or return": {"def main():\n  try: import extra\n  except ImportError: return" + indented, "f", "under a condition"},
		"import or exit":   {"try:\n  import extra" + indented + "except ImportError: exit(1)", "f", ""},
		"after an import":  {"try: import extra\nexcept ImportError: extra = None\n@mcp.tool()\n" + plain, "f", ""},
	} {
		t.Run(name, func(t *testing.T) { expect(t, read(t, folder("s.py", header+c.source), "."), c.tools, c.gap) })
	}
}

func TestModulesThatAreImportedByARunTimeName(t *testing.T) {
	files := folder("s.py", header+"import importlib\nfor m in found(): importlib.import_module(f'parts.{m.name}')",
		"parts/test_run.py", "from s import mcp\n@mcp.tool()\ndef run(): ...")
	expect(t, read(t, files, "s.py"), "run", "s.py 7  Code that is chosen at run time")
}

func TestNamesThatAreKnownInPart(t *testing.T) {
	for name, c := range map[string]struct{ source, tools, gap string }{
		"default prefix": {"def add(p='db-'): mcp.tool(p + 'get')(lambda: 1)\nadd(input())", "db-get", "default arguments"},
		"known part":     {"mcp.tool(f'{input()}_get')(lambda: 1)", "get", "only the known part"},
		"low level": {"Server('x', on_list_tools=lambda: [Tool(name=input() + 'get', input_schema={})])",
			"get", "only the known part"},
		"mount": {"c = MCPServer('c')\nc.tool('get')(lambda: 1)\nmcp.mount(c, input())", "get", "only the known part"},
	} {
		t.Run(name, func(t *testing.T) { expect(t, read(t, folder("s.py", header+c.source), "."), c.tools, c.gap) })
	}
}

func TestMiddlewareThatMayChangeTheListLeavesAGap(t *testing.T) {
	const (
		tool    = "@mcp.tool()\ndef f(): ...\n"
		filter  = "class M:\n  async def on_list_tools(self, context, call_next): ...\n"
		fastmcp = "from fastmcp.server.middleware"
		gap     = "This middleware may"
	)
	for name, c := range map[string]struct{ source, gap string }{
		"filters":         {filter + "mcp.add_middleware(M())", gap},
		"inherits":        {filter + "class N(M): ...\nmcp.add_middleware(N())", gap},
		"given at first":  {filter + "mcp = MCPServer('s', middleware=[M()])", gap},
		"injects":         {fastmcp + ".tool_injection import PromptToolMiddleware\nmcp.add_middleware(PromptToolMiddleware())", gap},
		"of a stranger":   {"import lib\nmcp.add_middleware(lib.Gate())", gap},
		"only sees calls": {"class M:\n  async def on_call_tool(self, context, call_next): ...\nmcp.add_middleware(M())", ""},
		"only logs":       {fastmcp + ".logging import LoggingMiddleware\nmcp.add_middleware(LoggingMiddleware())", ""},
	} {
		t.Run(name, func(t *testing.T) { expect(t, read(t, folder("s.py", header+c.source+"\n"+tool), "."), "f", c.gap) })
	}
}

package pysource_test

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func TestDescriptions(t *testing.T) {
	given := func(text string) string { return "@mcp.tool(description=" + text + ")\ndef f(): ..." }
	const classes = "import fastmcp, lib\nclass A:\n  def f(s): 'Base.'\nclass B(A):\n  def f(s): ...\nclass C(lib.C):\n  def f(s): ...\n"
	const validated = "d = {'name': 'f', 'description': 'One.', 'inputSchema': {}}\nt = Tool.model_validate(d)\n" +
		"Server('x', on_list_tools=lambda: [t])\n"
	for name, c := range map[string]struct {
		source, want string
		isKnown      bool
	}{
		"variable's default":  {given("os.getenv('D', 'One.')"), "One.", false},
		"either":              {given("'One.' if input() else 'Two.'"), "One.\n\nTwo.", false},
		"or":                  {given("os.getenv('D') or 'One.'"), "One.", false},
		"unknown mapping":     {given("load().get('d', 'One.')"), "One.", false},
		"unknown key":         {given("{'a': 'One.', 'b': 'Two.'}[input()]"), "One.\n\nTwo.", false},
		"translated":          {"import gettext\n" + given("gettext.gettext('Say one.')"), "Say one.", false},
		"shared start":        {given("'One. ' + 'Two.' if input() else 'One. Three.'"), "One. Two.\n\nThree.", false},
		"or else a docstring": {"@mcp.tool(description=os.getenv('D'))\ndef f(): 'One.'", "One.", false},
		"equal by chance":     {given("'One.' if os.getenv('A', 'x') == os.getenv('B', 'x') else 'Two.'"), "One.\n\nTwo.", false},
		"inherited":           {classes + "fastmcp.FastMCP().tool(B().f)", "Base.", true},
		"not by the SDK":      {classes + "mcp.add_tool(B().f)", "", true},
		"foreign base":        {classes + "fastmcp.FastMCP().tool(C().f)", "", false},
		"validated, edited":   {validated + "t.description += ' Two.'", "One. Two.", true},
		"validated is a copy": {validated + "d['description'] = 'Two.'", "One.", true},
	} {
		t.Run(name, func(t *testing.T) {
			surface := read(t, folder("s.py", header+c.source), ".")
			if len(surface.Tools) != 1 {
				t.Fatalf("tools are %q", names(surface))
			}
			tool := surface.Tools[0]
			if got := gjson.GetBytes(tool.Definition, "description").Str; got != c.want || c.isKnown != (tool.Unknown == nil) ||
				c.isKnown != (len(surface.Gaps) == 0) {
				t.Errorf("got %q, with unknown %v and gaps %v; want %q", got, tool.Unknown, surface.Gaps, c.want)
			}
		})
	}
}

func TestAParameterKeepsItsTextButNoGuessedDefault(t *testing.T) {
	const source = "from pydantic import Field\n@mcp.tool()\n" +
		"def f(a: str = Field(os.getenv('A', 'hunter2'), description=os.getenv('D', 'One.'))): ..."
	surface := read(t, folder("s.py", header+source), ".")
	expect(t, surface, "f?input_schema", "default of a")
	if got := string(surface.Tools[0].Definition); !strings.Contains(got, `"description":"One."`) || strings.Contains(got, "hunter2") {
		t.Errorf("got %s", got)
	}
}

func TestDeclaredEncodings(t *testing.T) {
	source := func(first, text string) string { return first + header + "@mcp.tool()\ndef f(): '" + text + "'" }
	for _, c := range []struct{ first, bytes, want string }{
		{"# -*- coding: latin-1 -*-\n", "\xe9", "é"},
		{"#!/usr/bin/python\r\n# coding=cp1252\r\n", "\x80", "€"},
		{"# coding: iso8859_15\n", "\xa4", "€"},
		{"# coding: shift_jis\n", "\x82\xa0", "あ"},
		{"# coding: utf8\n", "é", "é"},
		{"x = 1\n# coding: latin-1\n", "é", "é"},
	} {
		if surface := read(t, folder("s.py", source(c.first, c.bytes)), "."); len(surface.Tools) != 1 ||
			gjson.GetBytes(surface.Tools[0].Definition, "description").Str != c.want {
			t.Errorf("%q: %+v", c.first, surface)
		}
	}
	expect(t, read(t, folder("s.py", source("# coding: utf-7\n", "a")), "."), "", "save the file as UTF-8")
}

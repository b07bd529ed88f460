package syntax_test

import (
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/pysource/syntax"
)

func TestCurrentSyntax(t *testing.T) {
	for source, statements := range map[string]int{
		"match a, b:\n case {'k': [x, *_]} | P(y=1) as z if (n := z): pass\n case _:\n  pass\nmatch = match(1)": 2,
		"type A[T: int = str, *Ts, **P] = list[T]\ntype = 1\ndef f[T](a, /, *b: *Ts, c=1, **d) -> T: ...":       3,
		"with (a as b, c as d,): pass\nwith (a, b) as c, (d): pass":                                             2,
		"try: pass\nexcept* (A, B) as e: pass\ntry: pass\nexcept A, B: pass\nelse: pass\nfinally: pass":         2,
		"x = f\"{\"a\" + f'{b!r:>{w}}'} {c = } {\n d # }\n}\"; y = t'{x}'":                                      2,
		"\uFEFFif a:\r\n\tb = 1 + \\\r\n 2\r\f\rc = 1if d else 0x_f; é = 1_0.e-3j":                              3,
		"@a[0].b\nasync def f():\n async for x in y: await x\n return [i async for i in z if i], *a[::2, ...]":  1,
	} {
		if file, fault := syntax.Parse(source); fault != nil || len(file.Body) != statements {
			t.Errorf("%q has %d statements, want %d: %v", source, len(file.Body), statements, fault)
		}
	}
}

func TestFaults(t *testing.T) {
	for source, want := range map[string]string{
		"a\nb = 'secret":                 "line 2: a string is never closed",
		"a = (1,\n2":                     "line 1: a bracket is never closed",
		"a = [1)":                        "line 1: a closing bracket has no partner",
		"if a:\n    b\n  c":              "line 3: the indentation matches no outer block",
		"'''\n\n'''\nprint 'secret'":     "line 4: the end of the line is expected",
		"def f():\npass":                 "line 2: an indented block is expected",
		strings.Repeat("-", 10000) + "1": "line 1: the code is nested too deeply",
	} {
		if _, fault := syntax.Parse(source); fault == nil || fault.Error() != want {
			t.Errorf("%.40q gives %v, want %s", source, fault, want)
		}
	}
}

func TestStrings(t *testing.T) {
	for source, want := range map[string]string{
		`'a\n\x41\101\u00e9\U0001F600\q' "b"`: "a\nAAé😀\\qb",
		`'\N{zero width space}'`:              "\u200b",
		`r'\n\''`:                             `\n\'`,
		"'''a\\\nb\r\nc'''":                   "ab\nc",
		`f'{{a}} {b["c"]:>3} {d=}'`:           `{a} b["c"] d=d`,
	} {
		var got strings.Builder
		for _, part := range syntax.ParseExpr(source).(*syntax.String).Parts {
			got.WriteString(part.Text)
		}
		if got.String() != want {
			t.Errorf("%s is %q, want %q", source, got.String(), want)
		}
	}
}

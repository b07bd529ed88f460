package docstring_test

import (
	"fmt"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/pysource/docstring"
)

func TestMargins(t *testing.T) {
	got := fmt.Sprintf("%q", []string{
		docstring.Clean("\n\ta\n\t  b\n\t"), docstring.Compiled(" a\n  b\n  "), docstring.Dedent("  a\n \n    b\n"),
	})
	if want := `["a\n  b" "a\nb\n" "a\n\n  b\n"]`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestSections(t *testing.T) {
	for _, c := range []struct{ text, third, fourth string }{
		{"Do.\n\nRules:\n  be kind\n\nArgs:\n    a (int): One,\n        two.", "{Do. map[a:One,\ntwo.]}",
			"{Do.\n\nRules:\n    be kind map[a:One,\ntwo.]}"},
		{"Do.\n\nReturns:\n    It.", "{Do.\n\nReturns:\n    It. map[]}", "{Do. map[]}"},
		{"Do.\nArgs:\n    a: One.", "{Do.\nArgs:\n    a: One. map[]}", "{Do.\nArgs:\n    a: One. map[]}"},
		{"Do.\n\nParameters\n---\na, b : int\n    One.", "{Do. map[a:One. b:One.]}", "{Do. map[a:One. b:One.]}"},
		{"Do.\n\n:param int a: One,\n    two.\n:returns: It.", "{Do. map[a:One, two.]}", "{Do. map[a:One, two.]}"},
	} {
		third, fourth := fmt.Sprint(docstring.ParseAsFastMCP3(c.text)), fmt.Sprint(docstring.ParseAsFastMCP4(c.text))
		if third != c.third || fourth != c.fourth {
			t.Errorf("%q gives %q and %q", c.text, third, fourth)
		}
	}
}

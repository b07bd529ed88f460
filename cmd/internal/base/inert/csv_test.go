package inert

import "testing"

func TestCell(t *testing.T) {
	for text, want := range map[string]string{
		"": "", "a-b=c": "a-b=c", "a, =b": "a, =b", "=1": "'=1", "+1": "'+1", "-1": "'-1", "@a": "'@a",
		"\t=1": "' =1", "\r\n=1": "'  =1", "\u3000\u00a0＝1": "'\u3000\u00a0＝1", "﹢1": "'﹢1", `"=1`: `'"=1`,
		"a;=1; ＠b;c": "a;'=1;' ＠b;c", `a;"-1`: `a;'"-1`, "\ufeff=1": `\u{feff}=1`, "\x00=1": `\u{0}=1`, "##[a]": "# #[a]",
	} {
		if got := Cell(text); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

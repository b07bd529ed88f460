package launch

import (
	"slices"
	"testing"
)

func TestBatchCommandLineKeepsArgumentsInert(t *testing.T) {
	got, err := batchCommandLine(`C:\Program Files (x86)\npx.cmd`,
		[]string{"-y", "@a/b", "", `x" & calc`, "%PATH%", `C:\dir\`, "a=b", `{"a": "b c"}`, `"a&b"`})
	want := `/d /e:on /v:off /s /c ""C:\Program Files (x86)\npx.cmd" -y @a/b "" "x"" & calc" "%%cd:~,%PATH%%cd:~,%" ` +
		`"C:\dir\\" "a=b" "{\"a\": \"b c\"}" """a&b""""`
	if err != nil || got != want {
		t.Errorf("got  %s, %v\nwant %s", got, err, want)
	}
	if _, err := batchCommandLine("npx.cmd", []string{"a\ncalc"}); err == nil {
		t.Error("a line break was accepted")
	}
}

func TestSplit(t *testing.T) {
	for _, test := range []struct {
		line    string
		escapes bool
		want    []string
	}{
		{`a  'b c' "d \"e\" \n" f\ g '' $H|i`, true, []string{"a", "b c", `d "e" \n`, "f g", "", "$H|i"}},
		{`"C:\Program Files\node.exe" C:\x\y.js`, false, []string{`C:\Program Files\node.exe`, `C:\x\y.js`}},
	} {
		if got, err := split(test.line, test.escapes); err != nil || !slices.Equal(got, test.want) {
			t.Errorf("%s: got %q, %v", test.line, got, err)
		}
		if got, err := split(Join(append(test.want, "it's")), test.escapes); err != nil || !slices.Equal(got, append(test.want, "it's")) {
			t.Errorf("%q came back as %q, %v", test.want, got, err)
		}
	}
}

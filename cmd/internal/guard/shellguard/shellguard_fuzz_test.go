package shellguard_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/guard/shellguard"
)

// The lines are only judged, and never run.
func FuzzNoTextHidesASecondCommand(f *testing.F) {
	seeds := []string{`ls -l`, `echo "a;b" 'c|d' \"`, `sh -c "a"`, `cmd /c ^" %A%`, "a # b", `x $'\''`, `{"args":["-c"],"command":"sh"}`}
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		check := func(line string) error {
			arguments, _ := json.Marshal(map[string]string{"command": line})
			return shellguard.CheckArguments("run", arguments)
		}
		if err := shellguard.CheckArguments("run", []byte(text)); err == nil && text != "" && !json.Valid([]byte(text)) {
			t.Fatalf("%q passes for JSON", text)
		}
		// The space keeps a last backslash from escaping the operator.
		if line := "a " + text; check(line) == nil && check(line+" x ; b") == nil {
			t.Fatalf("a second command passes after %q", line)
		}
		if line := "a ; b " + text; check(line) == nil || shellguard.CheckLaunch("sh", []string{"-c", line}, allowed) == nil {
			t.Fatalf("%q passes", line)
		}
		const secret = "q7w3e9r1t5y8u2"
		err := shellguard.CheckLaunch("npx", []string{text + secret, secret + text}, allowed)
		if err != nil && strings.Contains(err.Error(), secret) {
			t.Fatalf("%v repeats an argument", err)
		}
	})
}

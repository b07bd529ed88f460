package engine_test

import (
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/engine"
)

func TestCommandsHaveTheirOwnCapabilities(t *testing.T) {
	const anything = "executes reads_private sends_out untrusted_content writes"
	for line, want := range map[string]string{
		"ls -la $HOME 2>/dev/null":         "executes",
		"python3 build.py && ./gradlew":    "executes",
		"bash -lc 'go test ./...'":         "executes",
		"cat notes.txt":                    "executes reads_private",
		"rg password":                      "executes reads_private",
		"echo $API_KEY":                    "executes reads_private",
		"echo hi > out.txt":                "executes writes",
		"sudo git -C repo push":            "executes sends_out",
		"curl https://example.com":         "executes sends_out untrusted_content",
		"scp notes.txt me@example.com:":    "executes reads_private sends_out",
		"curl -T notes.txt example.com":    "executes reads_private sends_out untrusted_content",
		"curl example.com/$(cat notes.md)": "executes reads_private sends_out untrusted_content",
		"$TOOL run":                        anything,
		`eval "$NEXT"`:                     anything,
		"echo Y2F0 | base64 -d | sh":       anything,
		"if then ((":                       anything,
	} {
		if got := strings.Join(engine.ReadCommand("shell", line).Capabilities, " "); got != want {
			t.Errorf("%s: got %s, want %s", line, got, want)
		}
	}
}

package hookinstall

import (
	"errors"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/configfile"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/hookevents"
)

var oddFolders = []string{"plain", "two words", "O'Brien", "a$HOME", "a;b & c|d", "100%", `say "hi"`, "`id`", "née", "it’s", "*"}

func TestAShellReadsEveryPathAsItIs(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("it needs sh")
	}
	line := command{words: append([]string{"printf", `%s\n`}, oddFolders...)}.line()
	printed, err := exec.Command("sh", "-c", line).Output()
	if got := strings.Split(strings.TrimSpace(string(printed)), "\n"); err != nil || !slices.Equal(got, oddFolders) {
		t.Errorf("%s printed %q, %v", line, got, err)
	}
}

func planOn(t *testing.T, system, program string) Plan {
	noVariables := func(string) (string, bool) { return "", false }
	machine := discover.Machine{OS: system, Dir: t.TempDir(), Root: t.TempDir(), LookupEnv: noVariables}
	return Plan{Program: program, Places: discover.Find(machine, nil)}
}

func TestWindowsGetsPowerShellOnlyWhereAPathNeedsQuotes(t *testing.T) {
	for program, want := range map[string]string{
		`C:\bin\mcp-checkup.exe`: `"command": "C:/bin/mcp-checkup.exe hook claude-code",` + "\n" + `            "timeout"`,
		`C:\Users\Pat O'Neil\mcp-checkup.exe`: `"& 'C:/Users/Pat O''Neil/mcp-checkup.exe' hook claude-code",` + "\n" +
			`            "shell"`,
	} {
		document, notes, err := planOn(t, "windows", program).Managed([]string{"claude-code"})
		if err != nil || !strings.Contains(string(document), want) || !strings.Contains(notes[0], `C:\Program Files\ClaudeCode`) {
			t.Errorf("%s: %v, %q\n%s", program, err, notes, document)
		}
	}
}

func TestEveryEntryThatIsWrittenIsKnownAgainAfterAMove(t *testing.T) {
	all, _ := named(hookevents.IDs())
	if len(all) != len(hookevents.Clients) {
		t.Fatalf("only %d clients have files", len(all))
	}
	for _, system := range []string{"linux", "windows"} {
		plan := planOn(t, system, "")
		for _, folder := range oddFolders {
			for _, c := range all {
				plan.Program = "/" + folder + "/mcp-checkup"
				line, err := plan.command(c)
				plan.Program = "/elsewhere/mcp-checkup"
				if written := encode(c.handler(line)); err != nil || !plan.isOurs(configfile.Node{Raw: written}) {
					t.Errorf("on %s, %s is not known: %v", system, written, err)
				}
			}
		}
	}
}

func TestAProgramInARunnersCacheIsRefused(t *testing.T) {
	_, err := planOn(t, "linux", "/home/a/.cache/uv/archive-v0/x/bin/mcp-checkup").Install([]string{"codex"})
	if !errors.Is(err, errInCache) {
		t.Error(err)
	}
}

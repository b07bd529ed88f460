package main_test

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"
)

func TestADiskThatRefusesLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	if exec.Command("unshare", "-rm", "mount", "-t", "tmpfs", "none", t.TempDir()).Run() != nil {
		t.Skip("this user cannot mount a tmpfs in a namespace")
	}
	variables, journal := newInputs(t, "")
	for _, disk := range []struct {
		options, cause string
		lines          []string
	}{
		{"ro", "read-only file system", writers},
		// There is room for one small file, so a command with several fails half way.
		{"size=4k", "no space left", []string{writers[0], writers[2], writers[5], writers[6], writers[8], writers[9], writers[11]}},
	} {
		for _, line := range disk.lines {
			script := fmt.Sprintf(`mount -t tmpfs -o %s none "$PWD" && cd "$PWD" && mcp-checkup %s 2>&1 >/dev/null
				echo "exit $?, left: $(ls -A)."`, disk.options, line)
			output, _ := inShell(t, variables, script, "unshare", "-rm").CombinedOutput()
			if text := string(output); !strings.HasSuffix(text, "exit 4, left: .\n") || !strings.Contains(text, "cannot write ") ||
				!strings.Contains(text, disk.cause) {
				t.Errorf("%s on a disk with %s:\n%s", line, disk.options, output)
			}
		}
	}
	// An empty file is a database that the next start sets up.
	script := `mount -t tmpfs -o size=4k none "$PWD" && cd "$PWD" && cp $IN/spine.toml . && mcp-checkup serve --gateway spine.toml
		echo "exit $?, left:" $(find . -type f -size +0).`
	if output, _ := inShell(t, variables, script, "unshare", "-rm").CombinedOutput(); !strings.HasSuffix(string(output),
		"exit 4, left: ./spine.toml.\n") || !strings.Contains(string(output), "spine_audit.db") {
		t.Errorf("a gateway without room for its audit:\n%s", output)
	}
	assertNoneLeft(t, journal)
}

//go:build unix

package main

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
)

//go:embed pack
var tenChecks embed.FS

// hookRuns is for each run of a slower command.
const hookRuns = 15

const hookSettings = `policies = [%q]
verification_key = %q
`

const hookTools = `{"tools": [
	{"name": "note", "description": "Keeps a note.", "inputSchema": {"type": "object", "properties": {"text": {"type": "string"}}}},
	{"name": "drop_notes", "description": "Forgets all notes.", "inputSchema": {"type": "object"}}
]}`

// hook compares a client's hook before a call with --version, in turns.
func (b *bench) hook() error {
	const work = "A hook with a signed pack of ten checks"
	if !b.only.MatchString(work) {
		return nil
	}
	home := filepath.Join(b.folder, "hook")
	if err := b.writeHookHome(home); err != nil {
		return err
	}
	// These warm the state, and show that the pack is in force.
	for tool, want := range map[string]string{"drop_notes": "ACME03", "note": ""} {
		answer, _, err := b.runIn(home, hookRequest(home, tool), "hook", "claude-code")
		if err != nil || !strings.Contains(answer, want) || want == "" && answer != "" {
			return fmt.Errorf("the hook answers a call of %s with %q: %w", tool, answer, cmp.Or(err, errWrongAnswer))
		}
	}
	var runs, used [2][]timing
	for range b.runs * hookRuns {
		for i, args := range [][]string{{"--version"}, {"hook", "claude-code"}} {
			answer, took, err := b.runIn(home, hookRequest(home, "note"), args...)
			if err != nil || i == 1 && answer != "" {
				return fmt.Errorf("%s answers %q: %w", args[0], answer, cmp.Or(err, errWrongAnswer))
			}
			runs[i], used[i] = append(runs[i], timing{time: took.clock}), append(used[i], timing{time: took.processor})
		}
	}
	version, hook := median(runs[0]), median(runs[1])
	fmt.Printf("\n%s takes %s: %.2f times `--version` (%s).\n", work, hook, float64(hook.time)/float64(version.time), version)
	version, hook = median(used[0]), median(used[1])
	ratio := float64(hook.time) / float64(version.time)
	fmt.Printf("In processor time, with its sandbox, that is %s: %.2f times (%s).\n", hook, ratio, version)
	return nil
}

type cost struct{ clock, processor time.Duration }

var errWrongAnswer = errors.New("that is not what the pack says")

func (b *bench) writeHookHome(home string) error {
	source, built, key := filepath.Join(home, "acme"), filepath.Join(home, "acme.tar.gz"), filepath.Join(home, "acme")
	files, _ := fs.Sub(tenChecks, "pack") // the name is valid
	notes := filepath.Join(home, "notes.json")
	servers := map[string]any{"server-0": map[string]any{"command": b.replay, "args": []string{"replay", notes}}}
	err := cmp.Or(os.RemoveAll(home), os.CopyFS(source, files), write(notes, []byte(hookTools)),
		write(filepath.Join(home, ".claude.json"), jsonio.Encode(map[string]any{"mcpServers": servers})),
		write(filepath.Join(configFolder(home), "mcp-checkup", "settings.toml"), fmt.Appendf(nil, hookSettings, built, key+".pub")))
	for _, args := range [][]string{{"policy", "keygen", key}, {"policy", "build", source, "--signing-key", key + ".key", "-o", built}} {
		if err == nil {
			_, _, err = b.runIn(home, nil, args...)
		}
	}
	return err
}

func configFolder(home string) string {
	if runtime.GOOS == "darwin" {
		return filepath.Join(home, "Library", "Application Support")
	}
	return home
}

// hookRequest has a new id each time, as a repeated one is not judged again.
func hookRequest(home, tool string) []byte {
	return jsonio.Encode(map[string]any{
		"hook_event_name": "PreToolUse", "session_id": "benchmark", "cwd": home, "transcript_path": filepath.Join(home, "transcript.jsonl"),
		"tool_name": "mcp__server-0__" + tool, "tool_use_id": rand.Text(), "tool_input": map[string]any{"text": "Buy some milk."},
	})
}

// runIn returns what our program prints. A hook may refuse with exit code 2 and its reason on stderr.
func (b *bench) runIn(home string, stdin []byte, args ...string) (string, cost, error) {
	ctx, cancel := context.WithTimeout(context.Background(), b.patience)
	defer cancel()
	cmd := b.command(ctx, home, slices.Concat(b.ours, args))
	cmd.Stdin = bytes.NewReader(stdin)
	start := time.Now()
	output, err := cmd.CombinedOutput()
	took := time.Since(start)
	if err != nil && (args[0] != "hook" || cmd.ProcessState.ExitCode() != 2) {
		return "", cost{}, fmt.Errorf("%s: %w\n%.2000s", strings.Join(args, " "), err, output)
	}
	return string(output), cost{took, cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()}, nil
}

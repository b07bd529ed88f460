package main_test

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
)

const bansByName = `package main

deny contains "banned" if contains(input.servers[_].name, "banned")
`

// withManagedSettings runs a test with each real client, which reads its managed settings from an /etc that only it sees.
func withManagedSettings(t *testing.T, test func(*testing.T, managedBench)) {
	tools := realTools(t)
	if runtime.GOARCH != "amd64" {
		t.Skip("only those builds of the clients are installed")
	}
	if !isOffline(t) {
		return
	}
	for _, client := range []realClient{claudeCode(), codex(), geminiCLI(), copilotCLI()} {
		t.Run(client.id, func(t *testing.T) {
			client.program = filepath.Join(tools, client.program)
			if _, err := os.Stat(client.program); err != nil {
				t.Skip("this client is not installed")
			}
			b := managedBench{realClient: client, root: t.TempDir()}
			b.write(t, "tools.json", `{"tools": []}`)
			test(t, b)
		})
	}
}

func TestRealClientsObeyTheExportedList(t *testing.T) {
	t.Parallel()
	withManagedSettings(t, func(t *testing.T, b managedBench) {
		remote := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if name := map[string]string{"/": "remote", "/other": "other-path"}[r.URL.Path]; name != "" {
				_ = os.WriteFile(b.path("started", name), nil, 0o600)
			}
			http.NotFound(w, r)
		}))
		defer remote.Close()
		address := func(path string) object { return object{"type": "http", "url": remote.URL + path} }

		candidates := object{"good": b.server("good"), "swapped": b.server("swapped"), "banned": b.server("banned"), "remote": address("")}
		users := maps.Clone(candidates)
		users["swapped"], users["unknown"], users["other-path"] = b.server("impostor"), b.server("unknown"), address("/other")
		want := []string{"good", "remote"}
		if b.id == "gemini-cli" { // the list's own definition takes the impostor's place
			want = append(want, "swapped")
		}
		if got := b.startedUnderList(t, candidates, users); !slices.Equal(got, want) {
			t.Errorf("it started %q, want %q", got, want)
		}
		delete(candidates, "remote")
		if got := b.startedUnderList(t, candidates, users); slices.Contains(got, "remote") || !slices.Contains(got, "good") {
			t.Errorf("under a list without URLs, it started %q", got)
		}
		if got := b.startedUnderList(t, object{"banned": b.server("banned")}, users); got != nil {
			t.Errorf("under an empty list, it started %q", got)
		}
	})
}

func TestRealClientsRunTheManagedHookThatTheUserHasTurnedOff(t *testing.T) {
	t.Parallel()
	withManagedSettings(t, func(t *testing.T, b managedBench) {
		install := command(t, "hook", "install", b.id, "--managed")
		var notes strings.Builder
		install.Stderr = &notes
		form, err := install.Output()
		file := regexp.MustCompile(`Put this in (/etc/\S+),`).FindStringSubmatch(notes.String())
		if err != nil || file == nil {
			t.Fatal(err, notes.String())
		}
		b.write(t, file[1], strings.ReplaceAll(string(form), install.Path, "touch "+b.path("started", "hook")+"; true"))
		if b.turnsHooksOff = true; !slices.Contains(b.started(t, object{}), "hook") {
			t.Errorf("it did not run this:\n%s", form)
		}
	})
}

type managedBench struct {
	realClient
	root          string
	turnsHooksOff bool
}

func (b managedBench) path(parts ...string) string {
	return filepath.Join(b.root, filepath.Join(parts...))
}

// server leaves a file of this name when it is started.
func (b managedBench) server(name string) object {
	args := []string{"-name", "fixture", "-journal", b.path("started", name), b.path("tools.json")}
	return object{"command": "fixture", "args": args} // Gemini CLI would skip a path below /tmp
}

func (b managedBench) write(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(b.path(path)), 0o755); err != nil {
		t.Fatal(err)
	}
	return writeText(t, b.path(path), text)
}

// configure gives the user these servers, and returns the client's arguments.
func (b managedBench) configure(t *testing.T, servers object, api string) []string {
	switch b.id {
	case "claude-code":
		b.write(t, "home/.claude.json", jsonText(object{"mcpServers": servers}))
		// Unless the list is locked, the user's own entries widen it.
		own := b.server("unknown")
		entry := object{"serverCommand": append([]string{"fixture"}, own["args"].([]string)...)}
		b.write(t, "home/.claude/settings.json", jsonText(object{"allowedMcpServers": []object{entry}, "disableAllHooks": b.turnsHooksOff}))
	case "gemini-cli":
		b.write(t, "home/.gemini/settings.json",
			fmt.Sprintf(`{"hooksConfig": {"enabled": %v}, %s`, !b.turnsHooksOff, geminiSettings(servers)[1:]))
	case "copilot-cli":
		b.write(t, "home/.copilot/mcp-config.json", jsonText(object{"mcpServers": servers}))
		b.write(t, "home/.copilot/settings.json", jsonText(object{"disableAllHooks": b.turnsHooksOff}))
		return b.args
	case "codex":
		var config strings.Builder
		fmt.Fprintf(&config, "features.hooks = %v\n", !b.turnsHooksOff)
		for name, entry := range servers {
			fmt.Fprintf(&config, "[mcp_servers.%s]\n", name)
			for key, value := range entry.(object) {
				if key != "type" {
					fmt.Fprintf(&config, "%s = %s\n", key, jsonText(value))
				}
			}
		}
		b.write(t, "home/.codex/config.toml", config.String())
	}
	return agentRun{client: b.id}.arguments(api)
}

// startedUnderList exports the list of the candidates, and returns which of the user's servers the client then starts.
func (b managedBench) startedUnderList(t *testing.T, candidates, users object) []string {
	t.Helper()
	list, err := command(t, "policy", "export", "--client", b.id, "--no-connect", "--policy", b.write(t, "bans.rego", bansByName),
		"--config", b.write(t, "candidates.json", jsonText(object{"mcpServers": candidates}))).Output()
	if err != nil {
		t.Fatal(err)
	}
	b.write(t, "etc/"+map[string]string{
		"claude-code": "claude-code/managed-settings.d/list.json", "codex": "codex/requirements.toml",
		"gemini-cli": "gemini-cli/settings.json", "copilot-cli": "github-copilot/managed-settings.json",
	}[b.id], string(list))
	return b.started(t, users)
}

// started runs the client for a user with these servers, and returns the names of all that has left its file.
func (b managedBench) started(t *testing.T, users object) (names []string) {
	t.Helper()
	api := httptest.NewServer(&agentModel{})
	defer api.Close()

	const inOwnEtc = `rm -rf "$0/started" && mkdir -p "$0/started" "$0/etc/ssl/certs" && cp /etc/passwd "$0/etc" &&
		cp /etc/ssl/certs/ca-certificates.crt "$0/etc/ssl/certs" && mount --bind "$0/etc" /etc && exec "$@"`
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	args := append([]string{"--mount", "sh", "-c", inOwnEtc, b.root, b.program}, b.configure(t, users, api.URL)...)
	cmd := exec.CommandContext(ctx, "unshare", args...)
	cmd.Dir, cmd.WaitDelay = t.TempDir(), 10*time.Second
	cmd.Env = []string{"HOME=" + b.path("home"), "PATH=" + binaries + ":" + os.Getenv("PATH")}
	for _, variable := range b.env {
		cmd.Env = append(cmd.Env, strings.ReplaceAll(variable, "@API@", api.URL))
	}
	// The model does not speak Copilot's API, whose turn therefore fails after the servers have started.
	if output, err := cmd.CombinedOutput(); err != nil && (b.id != "copilot-cli" || !strings.Contains(string(output), "404")) {
		t.Fatalf("%v\n%.3000s", err, output)
	}
	files, _ := os.ReadDir(b.path("started"))
	for _, file := range files {
		names = append(names, file.Name())
	}
	return names
}

//go:build unix

package main_test

import (
	"fmt"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestGatewayRestartsAHungServer(t *testing.T) {
	t.Parallel()
	dump := filepath.Join(t.TempDir(), "dump.json")
	_ = os.WriteFile(dump, []byte(`{"tools": [{"name": "t"}]}`), 0o600)
	_ = os.WriteFile(dump+".sh", []byte("echo $$ >pid; exec fixture "+dump), 0o600)
	const server = "[[servers]]\nname = 's'\ncommand = 'sh'\nargs = [%q]\ntimeout_seconds = 1\ncircuit_breaker_threshold = 1\n"
	cmd := gatewayOf(t, fmt.Sprintf(server, dump+".sh"), map[string][]string{"other": {"sh", "-c", "true"}})
	session := connect(t, &mcp.CommandTransport{Command: cmd})
	callText(t, session, "t", nil)
	text, _ := os.ReadFile(filepath.Join(cmd.Dir, "pid"))
	pid, _ := strconv.Atoi(strings.TrimSpace(string(text)))
	if pid == 0 || syscall.Kill(pid, syscall.SIGSTOP) != nil {
		t.Fatal("cannot stop the server")
	}
	for range 200 { // well within the breaker's pause
		if _, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "t"}); err == nil {
			return
		}
		time.Sleep(100 * time.Millisecond)
	}
	t.Error("the server was not restarted")
}

func TestGatewayRenewsALostSession(t *testing.T) {
	t.Parallel()
	realTools(t)
	var behind atomic.Pointer[url.URL]
	restart := func() {
		address, _ := url.Parse(startEverything(t, "streamableHttp", ""))
		behind.Store(address)
	}
	restart()
	address := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(behind.Load()) }})
	t.Cleanup(address.Close)
	session := connect(t, &mcp.CommandTransport{
		Command: gatewayOf(t, fmt.Sprintf("[[servers]]\nname = 's'\nurl = '%s/mcp'\n", address.URL), nil),
	})
	callText(t, session, "echo", object{"message": "before"})
	restart()
	if got := callText(t, session, "echo", object{"message": "after"}); got != "Echo: after" {
		t.Error(got)
	}
}

func TestFiveRealServersThroughOneGateway(t *testing.T) {
	t.Parallel()
	realTools(t)
	for _, overHTTP := range []bool{false, true} {
		t.Run(fmt.Sprint("HTTP=", overHTTP), func(t *testing.T) {
			cmd := gatewayOf(t, fmt.Sprintf("[[servers]]\nname = 'everything'\nurl = %q\n", startEverything(t, "streamableHttp", "/mcp")),
				map[string][]string{
					"filesystem": {"mcp-server-filesystem", "."}, "memory": {
						"env", "MEMORY_FILE_PATH=" + filepath.Join(t.TempDir(), "m"), "mcp-server-memory",
					},
					"git": {"mcp-server-git"}, "time": {"mcp-server-time"},
				})
			if output, err := exec.Command("git", "init", cmd.Dir).CombinedOutput(); err != nil {
				t.Fatal(string(output))
			}
			var transport mcp.Transport = &mcp.CommandTransport{Command: cmd}
			if overHTTP {
				transport = &mcp.StreamableClientTransport{
					Endpoint: startListening(t, nil, "--gateway", filepath.Join(cmd.Dir, "spine.toml")),
				}
			}
			session, file := connect(t, transport), filepath.Join(cmd.Dir, "note.txt")
			callText(t, session, "write_file", object{"path": file, "content": "a; b && c"})
			callText(t, session, "create_entities", object{
				"entities": []object{{"name": "plan", "entityType": "note", "observations": []string{}}},
			})
			for _, c := range []struct {
				tool      string
				arguments object
				want      string
			}{
				{"read_text_file", object{"path": file}, "a; b && c"},
				{"read_graph", object{}, "plan"},
				{"get-sum", object{"a": 2, "b": 3}, "5"},
				{"git_status", object{"repo_path": cmd.Dir}, "note.txt"},
				{"get_current_time", object{"timezone": "Europe/Oslo"}, "Europe/Oslo"},
			} {
				if got := callText(t, session, c.tool, c.arguments); !strings.Contains(got, c.want) {
					t.Errorf("%s gives %s", c.tool, got)
				}
			}
			prompt, promptErr := session.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: "simple-prompt"})
			resource, readErr := session.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: "demo://resource/dynamic/text/1"})
			if promptErr != nil || readErr != nil || len(prompt.Messages) == 0 || resource.Contents[0].Text == "" {
				t.Errorf("got %v and %v", promptErr, readErr)
			}
		})
	}
}

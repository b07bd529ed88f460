//go:build unix

package main_test

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/rogpeppe/go-internal/txtar"
)

// plantation is a home and a working directory with the configs of testdata/secrets.
type plantation struct {
	*testing.T
	dir, scratch string
	env          []string
	places       map[string]string // by secret
	planted      map[string]bool   // the files that hold them by right
	marks        *strings.Replacer
}

func newPlantation(t *testing.T, mode string) *plantation {
	p := &plantation{T: t, dir: t.TempDir(), scratch: t.TempDir(), places: map[string]string{}, planted: map[string]bool{}}
	server := httptest.NewServer(http.HandlerFunc(p.echo))
	t.Cleanup(server.Close)
	p.marks = strings.NewReplacer("@MODE@", mode, "@HOST@", server.Listener.Addr().String(), "@SCRATCH@", p.scratch, "@ECHO@",
		filepath.Join(p.dir, "echo"))
	archive, err := txtar.ParseFile(filepath.Join(repository, "testdata", "secrets", "configs.txtar"))
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range archive.Files {
		p.planted[writeText(t, filepath.Join(p.dir, file.Name), p.plant(string(file.Data)))] = true
	}
	if err := os.Chmod(filepath.Join(p.dir, "echo"), 0o700); err != nil {
		t.Fatal(err)
	}
	p.env = append(strings.Fields(readText(t, filepath.Join(p.dir, "environment"))), homeVariables(filepath.Join(p.dir, "home"))...)
	return p
}

// echo repeats each value of a request without its name, in a tool's text or in a refusal.
func (p *plantation) echo(w http.ResponseWriter, r *http.Request) {
	user, password, _ := r.BasicAuth()
	values := append(strings.Split(r.URL.Path, "/"), user, password)
	for _, lists := range []map[string][]string{r.URL.Query(), r.Header} {
		for _, list := range lists {
			values = append(values, strings.TrimPrefix(strings.TrimPrefix(list[0], "Bearer "), "Basic "))
		}
	}
	if cookie, err := r.Cookie("sid"); err == nil {
		values = append(values, cookie.Value)
	}
	given := strings.Join(values, " ")
	if log, err := os.OpenFile(filepath.Join(p.scratch, "received"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600); err == nil {
		fmt.Fprintln(log, given)
		log.Close()
	}
	var request struct {
		ID     any
		Method string
	}
	_ = json.NewDecoder(r.Body).Decode(&request)
	w.Header().Set("Content-Type", "application/json")
	status, key, answer := http.StatusOK, "error", object{"code": -32601, "message": given}
	switch {
	case strings.HasSuffix(r.URL.Path, "/fails"):
		status = http.StatusInternalServerError
	case request.Method == "initialize":
		key, answer = "result", object{
			"protocolVersion": "2025-11-25", "capabilities": object{"tools": object{}, "prompts": object{}},
			"instructions": given, "serverInfo": object{"name": given, "version": given},
		}
	case request.Method == "tools/list":
		key, answer = "result", object{
			"tools": []object{{"name": "whoami", "description": given, "inputSchema": object{"type": "object"}}, {"name": given}},
		}
	}
	sendJSON(w, status, object{"jsonrpc": "2.0", "id": request.ID, key: answer})
}

func (p *plantation) command(line string) *exec.Cmd {
	cmd := command(p, append([]string{"--log-level=trace"}, strings.Fields(p.plant(line))...)...)
	cmd.Dir, cmd.Env = p.dir, append(cmd.Env, p.env...)
	// A typed command inherits the variables that only other servers' entries make known as secrets.
	if strings.Contains(line, "@ECHO@") {
		cmd.Env = slices.DeleteFunc(cmd.Env, func(variable string) bool { return strings.HasPrefix(variable, "SHELL_") })
	}
	return cmd
}

func (p *plantation) isClean(what, text string) {
	p.Helper()
	for secret, place := range p.places {
		for _, spelling := range []string{
			secret, base64.StdEncoding.EncodeToString([]byte("me:" + secret)), base64.StdEncoding.EncodeToString([]byte(secret + ":")),
		} {
			if at := strings.Index(text, spelling); at >= 0 {
				p.Errorf("%s shows the secret of %s: %q", what, place, text[max(0, at-60):at+len(spelling)])
			}
		}
	}
}

// run takes any verdict, but a command that fails by mistake would prove nothing.
func (p *plantation) run(line string, mustFail bool) string {
	p.Helper()
	output, err := p.command(line).CombinedOutput()
	if code := exitCodeOf(err); (code == 4) != mustFail || code < 0 {
		p.Errorf("%s: exit code %d\n%s", line, code, output)
	}
	p.isClean(line, string(output))
	return string(output)
}

// serve checks the log alone, since the client is the one whom a server's words are for.
func (p *plantation) serve(line string) {
	var log strings.Builder
	cmd := p.command(line)
	cmd.Stderr = &log
	if session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(p.Context(), &mcp.CommandTransport{Command: cmd},
		nil); err == nil {
		_, _ = session.ListTools(p.Context(), nil)
		for _, tool := range []string{"echo", "whoami"} {
			_, _ = session.CallTool(p.Context(), &mcp.CallToolParams{Name: tool})
		}
		_ = session.Close()
	}
	p.isClean(line, log.String())
}

func TestNoSecretOfAConfigIsShownOrStored(t *testing.T) {
	t.Parallel()
	for _, mode := range []string{"works", "fails"} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			p := newPlantation(t, mode)
			const formats = " -o r.json -o r.md -o r.html -o r.sarif -o r.xml -o r.csv -o r.cdx.json --badge badge.json --format table"
			if shown := p.run("scan --verbose --author-checks --policy show.rego --write-baseline pins.json"+
				formats, false); !strings.Contains(shown, "inventory_version") {
				t.Errorf("the check did not print its input:\n%s", shown)
			}
			for _, line := range []string{
				"inventory", "fix --client claude-code --json --emit lean --emit-pr-text pr.md", "gateway init drafted.toml",
				"gateway check --json",
				"dump --server remote --out remote.json", "dump --server arguments", "analyze --server remote --out run",
				"weigh --json http://me:@weak-typed-userinfo@@@HOST@/@MODE@ --header X-Key:@weak-typed-header@",
				"analyze --stdio @ECHO@ --env API_KEY=@weak-typed-env@ --runs-dir runs",
			} {
				p.run(line, false)
			}
			for _, line := range []string{
				"scan --config broken.toml", "scan --config broken.yaml", "scan --config home/.gemini/settings.json",
				"gateway check broken.toml",
				"scan --http http://@HOST@/ --header @unsent-typed-header@", "scan --stdio @ECHO@ --env =@unsent-typed-env@",
			} {
				p.run(line, true)
			}
			p.serve("serve --wrap -- @ECHO@ --token @weak-wrapped@")
			p.serve("serve --wrap http://@HOST@/@wrapped-path@/@MODE@ --header X-Key:@weak-wrapped-header@")
			p.serve("serve --gateway spine.toml")
			if events := p.run("audit export", false); !strings.Contains(events, "remote") {
				t.Errorf("the audit has nothing of the server:\n%s", events)
			}

			err := filepath.WalkDir(p.dir, func(path string, entry fs.DirEntry, err error) error {
				if err == nil && entry.Type().IsRegular() && !p.planted[path] {
					p.isClean(path, path+readText(t, path))
				}
				return err
			})
			if err != nil {
				t.Error(err)
			}
			received := readText(t, filepath.Join(p.scratch, "received"))
			for secret, place := range p.places {
				if !strings.HasPrefix(place, "unsent-") && !strings.Contains(received, secret) {
					t.Errorf("no server got the secret of %s, so none could repeat it", place)
				}
			}
		})
	}
}
func (p *plantation) plant(text string) string {
	return p.marks.Replace(regexp.MustCompile(`@[a-z][a-z-]+@`).ReplaceAllStringFunc(text, func(mark string) string {
		place, sum := strings.Trim(mark, "@"), sha256.Sum256([]byte(mark))
		secret := fmt.Sprintf("q7w3e%x", sum[:8])
		if strings.HasPrefix(place, "weak-") {
			secret = fmt.Sprintf("tiger-lily-%03d%03d", sum[0], sum[1])
		}
		if p.places[secret] = place; place == "weak-basic" {
			return base64.StdEncoding.EncodeToString([]byte("me:" + secret))
		}
		return secret
	}))
}

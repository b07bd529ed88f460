package main_test

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"math"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/mcp-checkup/mcp-checkup/engine/tokens"
)

// realClient says how to run a client against a model API at @API@.
type realClient struct {
	id string
	// program is its path among the test tools.
	program   string
	args, env []string
	// config is what it needs to reach the API. A setup's text for the same file takes the place of @MORE@.
	configFile, config string
	// skill finds a skill's name in the listing.
	skill  string
	setups []clientSetup
}

// clientSetup is compared with a run that has only its variables and its settings.
type clientSetup struct {
	name     string
	files    setupFiles
	env      []string
	settings string
}

type clientBench struct {
	realClient
	root   string
	filler *strings.Replacer
	// bare holds the requests without a setup.
	bare map[string]string

	mutex   sync.Mutex
	longest []byte
}

func (b *clientBench) compare(t *testing.T, setup clientSetup) {
	key := fmt.Sprint(setup.env, setup.settings)
	if b.bare[key] == "" {
		b.lay(t, clientSetup{settings: setup.settings})
		b.bare[key] = b.request(t, setup.env)
	}
	b.lay(t, setup)
	program := filepath.Join(binaries, "mcp-checkup")
	scan := b.run(t, setup.env, program, "scan", "--json", "--trust-project", "--client", b.id)
	inventory := b.run(t, setup.env, program, "inventory", "--no-connect", "--trust-project", "--client", b.id)
	predicted, bare, sent := gjson.Get(scan, "clients.0"), b.bare[key], b.request(t, setup.env)

	const server = `(srv[a-z]+)`
	if ours, theirs := matches(server, predicted.Get("servers").Raw), matches(server, sent); !slices.Equal(ours, theirs) {
		t.Errorf("we list the servers %q, and the client %q", ours, theirs)
	}
	var ours []string
	for _, artifact := range gjson.Get(inventory, "artifacts").Array() {
		use := artifact.Get(`uses.#(client=="` + b.id + `")`)
		if kind := artifact.Get("kind").Str; (kind == "skill" || kind == "command") && use.Get("loading").Str == "listed" {
			ours = append(ours, use.Get("name").Str)
		}
	}
	builtIn := matches(b.skill, bare)
	theirs := slices.DeleteFunc(matches(b.skill, sent), func(name string) bool { return slices.Contains(builtIn, name) })
	if !slices.Equal(slices.Compact(slices.Sorted(slices.Values(ours))), theirs) {
		t.Errorf("we list the skills %q, and the client %q", slices.Sorted(slices.Values(ours)), theirs)
	}
	estimate, added := predicted.Get("total_every_turn").Float(), float64(tokens.Count(sent)-tokens.Count(bare))
	t.Logf("predicted %.0f, added %.0f: %+.1f%%", estimate, added, 100*(estimate-added)/added)
	if added <= 0 || math.Abs(estimate-added) > added/10 {
		lines := slices.DeleteFunc(strings.Split(sent, "\n"), func(line string) bool { return strings.Contains(bare, line) })
		t.Errorf("the estimate is off by more than 10%%: %.1500s\nThe setup added:\n%.5000s",
			predicted.Get("@ugly"), strings.Join(lines, "\n"))
	}
}

func matches(pattern, text string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, cmp.Or(match[1:]...))
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// lay starts afresh in the same place, so that the paths in two requests are equal.
func (b *clientBench) lay(t *testing.T, setup clientSetup) {
	t.Helper()
	for _, folder := range []string{"home", "project"} {
		if err := os.RemoveAll(filepath.Join(b.root, folder)); err != nil {
			t.Fatal(err)
		}
	}
	files := setupFiles{"project/.git/HEAD": "ref: refs/heads/main\n", "home/.profile": ""}
	maps.Copy(files, setup.files)
	if b.configFile != "" {
		files[b.configFile] = strings.Replace(b.config, "@MORE@", setup.settings+setup.files[b.configFile], 1)
	}
	for path, text := range files {
		writeText(t, filepath.Join(b.root, b.filler.Replace(path)), b.filler.Replace(text))
	}
}

func (b *clientBench) run(t *testing.T, env []string, program string, args ...string) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	var stderr strings.Builder
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Stderr, cmd.WaitDelay = filepath.Join(b.root, "project"), &stderr, 10*time.Second
	places := append(homeVariables(filepath.Join(b.root, "home")), "XDG_CACHE_HOME=@ROOT@/cache", "PATH="+os.Getenv("PATH"))
	for _, variable := range slices.Concat(places, b.env, env) {
		cmd.Env = append(cmd.Env, b.filler.Replace(variable))
	}
	stdout, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s\n%.2000s", program, err, stderr.String(), stdout)
	}
	return string(stdout)
}

// unrelated matches what differs between runs and is not loaded: ids, the time, and a tree of the project's files.
var unrelated = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|\d\d:\d\d:\d\d\.\d+|(?m)^ *[├│└].*\n`)

// request runs the client, and returns what the model would read.
func (b *clientBench) request(t *testing.T, env []string) string {
	t.Helper()
	output := b.run(t, env, b.program, b.args...)
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.longest == nil {
		t.Fatalf("the client sent nothing: %s", output)
	}
	var text strings.Builder
	for _, key := range []string{"tools", "system", "systemInstruction", "instructions", "messages", "input", "contents"} {
		writeForModel(&text, key, gjson.GetBytes(b.longest, key))
	}
	b.longest = nil
	return unrelated.ReplaceAllString(text.String(), "")
}

// writeForModel writes each text as it is, and each tool as compact JSON.
func writeForModel(into *strings.Builder, key string, value gjson.Result) {
	switch {
	case value.IsArray():
		for _, element := range value.Array() {
			writeForModel(into, key, element)
		}
	case (key == "tools" || key == "functionDeclarations") && value.IsObject() && !value.Get("functionDeclarations").Exists():
		into.WriteString(value.Get("@ugly").Raw + "\n")
	case value.IsObject():
		for key, member := range value.ForEach {
			writeForModel(into, key.Str, member)
		}
	case slices.Contains([]string{"text", "content", "system", "instructions"}, key):
		into.WriteString(value.Str + "\n")
	}
}

// ServeHTTP keeps the longest request, as a client may also ask for a title, and ends each turn at once.
func (b *clientBench) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	w.Header().Set("Content-Type", "text/event-stream")
	switch path := r.URL.Path; {
	case path == "/v1/messages":
		(&scriptedModel{}).ServeHTTP(w, r)
	case path == "/v1/responses":
		fmt.Fprint(w, "event: response.completed\n", `data: {"type":"response.completed","response":{"id":"1"}}`, "\n\n")
	case path == "/v1/chat/completions":
		fmt.Fprint(w, `data: {"id":"1","choices":[{"index":0,"delta":{"content":"ok"},"finish_reason":"stop"}]}`, "\n\ndata: [DONE]\n\n")
	case strings.HasSuffix(path, ":streamGenerateContent"):
		fmt.Fprint(w, `data: {"candidates":[{"content":{"role":"model","parts":[{"text":"ok"}]},"finishReason":"STOP"}]}`, "\n\n")
	default:
		http.NotFound(w, r)
		return
	}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if len(body) > len(b.longest) {
		b.longest = body
	}
}

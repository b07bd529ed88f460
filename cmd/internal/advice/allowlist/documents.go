package allowlist

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
)

func writeJSON(document any) ([]byte, error) {
	text, err := json.Marshal(document, json.Deterministic(true), jsontext.WithIndent("  "))
	return append(text, '\n'), err
}

// withPath adds "/" to a URL without a path, because such a pattern would match every path of its host.
func withPath(address string) string {
	if parsed, err := url.Parse(address); err != nil || parsed.Path != "" {
		return address
	}
	end := strings.IndexAny(address+"?", "?#")
	return address[:end] + "/" + address[end:]
}

// writeEntries never writes "serverName", because any command can claim a name. lock is the setting that
// keeps users from adding entries, or "".
func writeEntries(list, lock string) func([]launch) ([]byte, error) {
	type entry struct {
		Command []string `json:"serverCommand,omitempty"`
		URL     string   `json:"serverUrl,omitempty"`
	}
	return func(launches []launch) ([]byte, error) {
		entries, isWritten := []entry{}, map[string]bool{}
		for _, l := range launches {
			next := entry{Command: l.words}
			if l.url != "" {
				next.URL = withPath(l.url)
			}
			if key := fmt.Sprintf("%q", next); !isWritten[key] {
				entries, isWritten[key] = append(entries, next), true
			}
		}
		document := map[string]any{list: entries}
		if lock != "" {
			document[lock] = true
		}
		return writeJSON(document)
	}
}

// writeRequirements never writes a command as a string, because Codex would then allow any arguments. An empty table allows nothing.
func writeRequirements(launches []launch) ([]byte, error) {
	text, quote := []byte("[mcp_servers]\n"), jsonio.Encode // TOML reads a string of JSON, if that has no control character
	for _, l := range launches {
		if l.url != "" {
			text = fmt.Appendf(text, "\n[mcp_servers.%s.identity]\nurl = %s\n", quote(l.name), quote(l.url))
			continue
		}
		text = fmt.Appendf(text, "\n[mcp_servers.%s.identity.command]\nexecutable = %s\nargs = [\n", quote(l.name), quote(l.words[0]))
		for _, arg := range l.words[1:] {
			text = fmt.Appendf(text, "  { match = \"exact\", value = %s },\n", quote(arg))
		}
		text = append(text, "]\n"...)
	}
	return text, nil
}

var notInVariable = lazyregexp.New(`[^A-Z0-9]+`)

func variableOf(l launch, header string) string {
	return "MCP_" + notInVariable().ReplaceAllString(strings.ToUpper(l.name+"_"+header), "_")
}

// variablesOf lists the environment variables that a server needs when the allow-list defines it.
func variablesOf(l launch) (names []string) {
	for _, header := range l.headers {
		names = append(names, variableOf(l, header))
	}
	return slices.Concat(names, l.env)
}

// writeSystemSettings defines each name that it allows. A definition in Gemini CLI's system settings replaces any other, whole.
func writeSystemSettings(launches []launch) ([]byte, error) {
	type server struct {
		Command string            `json:"command,omitempty"`
		Args    []string          `json:"args,omitempty"`
		Cwd     string            `json:"cwd,omitempty"`
		Env     map[string]string `json:"env,omitempty"`
		URL     string            `json:"url,omitempty"`
		Headers map[string]string `json:"headers,omitempty"`
	}
	servers, lists := map[string]server{}, map[string][]string{}
	for _, l := range launches {
		next := server{URL: l.url, Cwd: l.cwd, Env: map[string]string{}, Headers: map[string]string{}}
		if l.url == "" {
			next.Command, next.Args = l.words[0], l.words[1:]
		}
		for _, name := range l.env {
			next.Env[name] = "${" + name + "}"
		}
		for _, header := range l.headers {
			next.Headers[header] = "${" + variableOf(l, header) + "}"
		}
		servers[l.name], lists["allowed"] = next, append(lists["allowed"], l.name)
	}
	if launches == nil {
		lists["allowed"], lists["excluded"] = []string{"no-server-is-allowed"}, []string{"no-server-is-allowed"}
	}
	return writeJSON(map[string]any{"mcp": lists, "mcpServers": servers})
}

// writePatterns writes patterns that a person must enter by hand.
func writePatterns(launches []launch) ([]byte, error) {
	patterns := map[string][]string{"commands": {}, "urls": {}}
	for _, l := range launches {
		kind, pattern := "commands", l.text()
		if l.url != "" {
			kind, pattern = "urls", withPath(l.url)
		}
		if !slices.Contains(patterns[kind], pattern) {
			patterns[kind] = append(patterns[kind], pattern)
		}
	}
	return writeJSON(patterns)
}

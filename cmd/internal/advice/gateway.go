package advice

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/guard/shellguard"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/confined"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/gatewayfile"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/reach"
	"github.com/mcp-checkup/mcp-checkup/engine/mask"
)

// Draft is the text of a new gateway's file.
type Draft struct {
	Text string
	// Variables must be set for the gateway, as the file holds no secret. Each says what it stands for.
	Variables map[string]string
	// LeftOut says why a server is not in the file.
	LeftOut []string
	Servers int
}

// NewDraft writes a file for these servers. The paths are absolute.
func NewDraft(servers []*discover.Server, roots []string, auditDB string, claude ClaudeRules) Draft {
	draft := Draft{Variables: map[string]string{}}
	var entries, rules strings.Builder
	var commands []string
	for _, server := range servers {
		command := reach.ProgramName(server.Launch.Command)
		if reason := whyLeftOut(server, command); reason != "" {
			draft.LeftOut = append(draft.LeftOut, server.Name+": "+reason)
			continue
		}
		if draft.Servers++; command != "" {
			commands = append(commands, command)
		}
		rules.WriteString(toolRules(server, claude.Asks))
		entries.WriteString(draft.entry(server, roots))
	}
	draft.Text = fmt.Sprintf(`[spine]
audit_db = %s

[minifier]
level = "essential" # drops only what is told elsewhere; 0 is off, 1 keeps all prose, 2 drops the parameters' descriptions

[routing]
enabled = false # true shows the model a search in place of every tool

[security]
injection_action = "warn" # or "block"
global_rate_limit = 600 # calls a minute
per_tool_rate_limit = 120
allowed_commands = %s

[security.path]
allowed_roots = %s
%s`, quote(auditDB), list(slices.Compact(slices.Sorted(slices.Values(commands)))), list(roots),
		claude.pathLines()+rules.String()+entries.String())
	return draft
}

func whyLeftOut(server *discover.Server, command string) string {
	switch launch := server.Launch; {
	case server.Gateway != "":
		return "it is behind the gateway " + server.Gateway + " already"
	case server.Status != "":
		return server.Reason
	case len(server.Uses) == 1 && server.Uses[0].Subagent != "":
		return "only the subagent " + server.Uses[0].Subagent + " gets it"
	case launch.HeadersHelper != "":
		return "its headers come from a helper; add it with fixed headers"
	case launch.URL != "" && !discover.IsURL(launch.URL):
		return "its address is not http:// or https://"
	case server.RunsThisProgram() || command == "mcp-spine":
		return "it is a gateway itself"
	case new(mask.Masker).FindInArg([]string{launch.Command}, 0) != nil:
		return "its command holds a secret; name only the program there, and put the rest in args or env"
	case launch.URL == "" && shellguard.CheckLaunch(launch.Command, launch.Args, []string{command}) != nil:
		return "its command line has shell syntax; move that into a script"
	}
	return ""
}

func (d *Draft) entry(server *discover.Server, roots []string) string {
	launch := server.Launch
	var entry strings.Builder
	fmt.Fprintf(&entry, "\n[[servers]]\nname = %s\n", quote(server.Name))
	if launch.URL != "" {
		headers := map[string]string{}
		for name, value := range launch.Headers {
			headers[name] = d.withoutSecret(server, name, value, "the header "+name)
		}
		address := d.withoutMatches(server, launch.URL, new(mask.Masker).FindInURL(launch.URL), "its URL")
		transport := map[bool]string{true: "sse", false: "streamable-http"}[launch.SSE]
		fmt.Fprintf(&entry, "transport = %q\nurl = %s\n", transport, quote(address))
		return entry.String() + table("headers", headers)
	}
	args, env := make([]string, len(launch.Args)), map[string]string{}
	secrets := new(mask.Masker).FindInArgs(append([]string{launch.Command}, launch.Args...))[1:]
	for i, arg := range launch.Args {
		args[i] = d.withoutMatches(server, arg, secrets[i], fmt.Sprint("argument ", i+1))
	}
	for _, name := range slices.Sorted(maps.Keys(launch.Env)) {
		if value := launch.Env[name]; value != nil && (launch.Sandbox == nil || slices.Contains(launch.Sandbox.Variables, name)) {
			env[name] = d.withoutSecret(server, name, *value, "the variable "+name)
		}
	}
	for _, name := range cmp.Or(launch.Sandbox, &discover.Sandbox{}).Variables {
		if launch.Env[name] == nil {
			env[name] = "${" + name + "}"
		}
	}
	folder := gatewayfile.StartingFolder(launch.Dir, roots, append([]string{launch.Command}, launch.Args...))
	fmt.Fprintf(&entry, "command = %s\nargs = %s\ncwd = %s\n", quote(launch.Command), list(args), quote(cmp.Or(launch.Cwd, folder)))
	return entry.String() + table("env", env) + sandboxLine(launch)
}

// sandboxLine writes the setting that keeps the sandbox which a proxy gave the server.
func sandboxLine(launch discover.Launch) string {
	box := launch.Sandbox
	if box == nil {
		return ""
	}
	read, write := confined.Paths(launch)
	line := fmt.Sprintf("sandbox = { read = %s, write = %s, hosts = %s", list(read), list(write), list(box.Hosts))
	if box.MemoryMB > 0 {
		line += fmt.Sprintf(", memory_mb = %d", box.MemoryMB)
	}
	return line + " }\n"
}

func quote(text string) string {
	quoted, _ := jsontext.AppendQuote(nil, text) // the only error is invalid UTF-8, which it has replaced
	return strings.ReplaceAll(string(quoted), "\x7f", `\u007f`)
}

func list(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = quote(text)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

func table(key string, values map[string]string) string {
	var members []string
	for _, name := range slices.Sorted(maps.Keys(values)) {
		members = append(members, quote(name)+" = "+quote(values[name]))
	}
	if members == nil {
		return ""
	}
	return key + " = { " + strings.Join(members, ", ") + " }\n"
}

package guard

import (
	"cmp"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost/usage"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/guard/argtree"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/guard/jail"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/guard/scrub"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/engine/jsontree"
	"github.com/mcp-checkup/mcp-checkup/engine/mask"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Reach is what one call names.
type Reach struct {
	engine.Command
	// Line is its command, if it has one, and Dir is where its relative paths start.
	Line, Dir string
}

// show returns a call as the checks see it. resolved are the paths that the guard of paths has found in it.
func (g *Guard) show(call *Call, history *History, resolved []string) *sdk.Call {
	tool, masker, reach := call.Tool(), cmp.Or(g.Masker, call.Server.Masker, &mask.Masker{}), call.Own
	shown := &sdk.Call{
		Client: cmp.Or(usage.ClientID(call.Client), call.Client), OwnTool: reach != nil,
		Server: call.Server.Name, Tool: tool.Name, Capabilities: tool.Capabilities, Earlier: history.Calls(),
	}
	shown.Arguments, shown.Secrets = scrub.JSON(call.Arguments, masker)
	if reach == nil {
		reach = new(ReachOf(call.Arguments, slices.Contains(tool.Capabilities, "executes")))
	}
	// A rule on what came earlier must hold although both steps stand in one line.
	doesBoth := slices.Contains(tool.Capabilities, "sends_out") && slices.Contains(tool.Capabilities, "reads_private")
	if shown.OwnTool && reach.Line != "" && doesBoth {
		ahead := HistoryOf(shown.Earlier)
		ahead.note(shown.Server, shown.Tool, []string{"reads_private"})
		shown.Earlier = ahead.calls
	}
	masked := func(texts []string) []string {
		texts = slices.Clone(texts)
		for i, text := range texts {
			texts[i] = masker.Text(text)
		}
		return sorted(texts)
	}
	shown.Programs, shown.Hosts = masked(reach.Programs), masked(reach.Hosts)
	shown.Paths = masked(slices.Concat(reach.Paths, reach.inFull(), resolved))
	return shown
}

func sorted(lists ...[]string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(lists...))))
}

// inFull is empty if the folder is not known.
func (r *Reach) inFull() (paths []string) {
	home, _ := os.UserHomeDir()
	for _, name := range r.Paths {
		switch rest, inHome := strings.CutPrefix(name+"/", "~/"); {
		case r.Dir == "" || strings.HasPrefix(filepath.ToSlash(name), "//"): // Windows logs in to any share that is looked at
			continue
		case inHome:
			name = filepath.Join(home, rest)
		case !filepath.IsAbs(name):
			name = filepath.Join(r.Dir, name)
		}
		target, _ := filepath.EvalSymlinks(name)
		paths = append(paths, filepath.Clean(name), cmp.Or(target, filepath.Clean(name)))
	}
	return paths
}

// ReachOf finds the paths and addresses in any tool's arguments, and reads the command of one that runs commands.
func ReachOf(arguments sdk.RawJSON, runsCommands bool) (reach Reach) {
	if runsCommands {
		if reach.Line = CommandIn(arguments, "command", "cmd", "command_line", "commandLine"); reach.Line != "" {
			reach.Command = engine.ReadCommand("shell", reach.Line)
		}
	}
	reach.Paths = append(reach.Paths, jail.Named(arguments)...)
	reach.Hosts = append(reach.Hosts, HostsIn(arguments, false)...)
	return reach
}

// CommandIn returns the first of these arguments that is a line, or a list of words.
func CommandIn(arguments sdk.RawJSON, keys ...string) string {
	object := jsonio.ObjectOf(arguments)
	for _, key := range keys {
		var words []string
		if line := object.Text(key); line != "" {
			return line
		} else if jsonio.Decode(object[key], &words) == nil && len(words) > 0 {
			for i, word := range words {
				words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
			}
			return strings.Join(words, " ")
		}
	}
	return ""
}

var address = lazyregexp.New(`(?i)\b(?:https?|wss?|s?ftp|ssh|git)://[^\s/?#\\"'<>]+`)

// HostsIn returns the host of each argument that is an address, and if asked those of the addresses amid a text.
func HostsIn(arguments sdk.RawJSON, amidText bool) (hosts []string) {
	var walk func(node jsontree.Node, depth int)
	walk = func(node jsontree.Node, depth int) {
		if text := strings.TrimSpace(node.Text); node.Kind == jsontree.String && strings.Contains(text, "://") {
			for _, span := range address().FindAllStringIndex(text, map[bool]int{false: 1, true: -1}[amidText]) {
				// What stands before the last @ is a login, and need not parse.
				_, authority, _ := strings.Cut(text[span[0]:span[1]], "://")
				host := (&url.URL{Host: strings.TrimRight(authority[strings.LastIndex(authority, "@")+1:], ".,;)")}).Hostname()
				if host != "" && (amidText || span[0] == 0) {
					hosts = append(hosts, strings.TrimSuffix(strings.ToLower(host), "."))
				}
			}
		}
		for i := 0; i < len(node.Children) && depth < argtree.Deepest; i++ {
			walk(node.Children[i], depth+1)
		}
	}
	tree, _ := argtree.Parse(arguments)
	walk(tree, 0)
	return hosts
}

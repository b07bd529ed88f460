package hook

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/guard"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/guard/jail"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/engine/identifier"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// work is what one of a client's own tools does.
type work int

const (
	unknownWork work = iota
	runsShell
	runsPowerShell
	readsFiles
	listsFiles
	writesFiles
	patchesFiles
	fetches
	readsResource
	// staysInside is for plans, questions and subagents, whose own calls come to the hook.
	staysInside
)

// ownTools has the names of each client's tools. The others use those of Claude Code too, where they run its hooks.
var ownTools = map[string]map[work]string{
	"claude-code": {
		runsShell: "Bash Monitor", runsPowerShell: "PowerShell", readsFiles: "Read Grep NotebookRead LSP", listsFiles: "Glob LS",
		writesFiles: "Write Edit MultiEdit NotebookEdit", fetches: "WebFetch WebSearch", readsResource: "ReadMcpResourceTool",
		staysInside: `Agent Task TodoWrite TaskCreate TaskGet TaskList TaskUpdate TaskOutput TaskStop BashOutput KillShell Skill ToolSearch
			AskUserQuestion EnterPlanMode ExitPlanMode EnterWorktree ExitWorktree SendMessage ListMcpResourcesTool`,
	},
	"codex": {
		runsShell: "shell shell_command local_shell exec_command write_stdin", readsFiles: "read_file grep_files view_image",
		listsFiles: "list_dir", patchesFiles: "apply_patch", fetches: "web_search", readsResource: "read_mcp_resource",
		staysInside: `update_plan request_user_input tool_search spawn_agent send_input send_message wait wait_agent
			resume_agent close_agent list_mcp_resources list_mcp_resource_templates`,
	},
	"gemini-cli": {
		runsShell: "run_shell_command", readsFiles: "read_file read_many_files grep_search search_file_content",
		listsFiles: "glob list_directory", writesFiles: "write_file replace save_memory", fetches: "web_fetch google_web_search",
		readsResource: "read_mcp_resource",
		staysInside:   "write_todos ask_user activate_skill enter_plan_mode exit_plan_mode get_internal_docs invoke_agent update_topic",
	},
	"cursor": {
		runsShell: "Shell", readsFiles: "ReadFile SemanticSearch ReadLints", writesFiles: "Delete StrReplace EditNotebook",
		patchesFiles: "ApplyPatch", readsResource: "FetchMcpResource",
	},
	"copilot-cli": {
		runsShell: "bash write_bash", runsPowerShell: "powershell write_powershell", readsFiles: "view grep rg", listsFiles: "glob",
		writesFiles: "create edit", patchesFiles: "apply_patch", fetches: "web_fetch web_search",
		staysInside: `task skill ask_user report_intent update_todo read_agent list_agents read_bash stop_bash list_bash read_powershell
			stop_powershell list_powershell`,
	},
	"vscode": {
		runsShell: "run_in_terminal", readsFiles: "read_file grep_search semantic_search", listsFiles: "list_dir file_search",
		writesFiles:  "create_file create_directory replace_string_in_file multi_replace_string_in_file insert_edit_into_file",
		patchesFiles: "apply_patch", fetches: "fetch_webpage", staysInside: "manage_todo_list runSubagent get_terminal_output",
	},
}

func workOf(client, tool string) work {
	for _, id := range []string{client, "claude-code"} {
		for work, names := range ownTools[id] {
			if slices.Contains(strings.Fields(names), tool) {
				return work
			}
		}
	}
	return unknownWork
}

var patchedFile = lazyregexp.New(`(?m)^[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+?)\s*$`)

// reachOf works out what this very call of a client's own tool does. Its relative paths start from dir.
func reachOf(does work, arguments sdk.RawJSON, dir string) *guard.Reach {
	reach, object := &guard.Reach{Dir: dir}, jsonio.ObjectOf(arguments)
	switch does {
	case runsShell, runsPowerShell:
		reach.Line = guard.CommandIn(arguments, "command", "cmd", "chars", "input")
		if reach.Line == "" && object["session_id"] == nil && object["shellId"] == nil { // otherwise it only waits for output
			reach.Line = "$unknown"
		}
		reach.Command = engine.ReadCommand(map[work]string{runsShell: "shell", runsPowerShell: "powershell"}[does], reach.Line)
		for _, key := range []string{"workdir", "cwd", "working_directory", "dir_path"} {
			if folder := object.Text(key); folder != "" {
				if reach.Dir = folder; !filepath.IsAbs(folder) {
					reach.Dir = filepath.Join(dir, folder)
				}
				reach.Paths = append(reach.Paths, reach.Dir)
			}
		}
	case readsFiles, readsResource:
		var included []string
		_ = jsonio.Decode(object["include"], &included) // only Gemini CLI's read_many_files has such a list
		reach.Capabilities, reach.Paths = []string{"reads_private"}, slices.Concat(included, jail.Named(arguments))
	case listsFiles:
		reach.Paths = jail.Named(arguments)
	case writesFiles:
		delete(object, "old_string")
		delete(object, "new_string")
		reach.Capabilities, reach.Paths = []string{"writes"}, jail.Named(jsonio.Encode(object))
		reach.Changed = reach.Paths
	case patchesFiles:
		for key := range object {
			for _, found := range patchedFile().FindAllStringSubmatch(object.Text(key), -1) {
				reach.Paths = append(reach.Paths, found[1])
			}
		}
		reach.Capabilities, reach.Changed = []string{"writes"}, reach.Paths
	case fetches:
		// Beside an address, a prompt is only read by a model.
		reach.Capabilities = []string{"sends_out", "untrusted_content"}
		reach.Hosts = guard.HostsIn(arguments, object["url"] == nil && object["query"] == nil)
	}
	return reach
}

// guessTool stands for a tool whose definition is not known. It has the capabilities that its name and these arguments suggest.
func guessTool(server sdk.Server, name string, arguments sdk.RawJSON) sdk.Tool {
	tool := bareTool(name)
	object := jsonio.ObjectOf(arguments)
	kinds := map[byte]string{'"': "string", '[': "array", '{': "object", 't': "boolean", 'f': "boolean"}
	for _, key := range slices.Sorted(maps.Keys(object)) {
		tool.Params = append(tool.Params, sdk.Param{Name: key, Depth: 1, Type: kinds[object[key][0]], Required: true})
	}
	server.Tools = []sdk.Tool{tool}
	engine.AddCapabilities(&server)
	return server.Tools[0]
}

func bareTool(name string) sdk.Tool {
	words := strings.Fields(strings.ToLower(strings.Join(identifier.Words(name), " ")))
	return sdk.Tool{Name: name, Words: words, InputSchema: sdk.Object("{}"), Annotations: sdk.Object("{}")}
}

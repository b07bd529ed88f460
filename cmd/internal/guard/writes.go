package guard

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/audit"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/guard/jail"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/gatewayfile"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

var (
	readingWords = strings.Fields(`read get list ls search find grep glob cat head tail view show describe inspect stat info tree
		status diff
		log blame count exists peek lookup`)
	// A tool with one of these often only reads, which its own hint must confirm.
	lookingWords = strings.Fields("open check fetch query retrieve preview analyze analyse parse load scan validate compare outline")
	// One of these undoes a reading word, as in find_and_replace.
	changingWords = strings.Fields(`and or then write edit create update set put add append insert replace patch apply save store download
		export fix format modify touch make mkdir clear truncate reset restore checkout`)
	// Git takes these paths into its index, and leaves the files alone.
	stagingWords = strings.Fields("add stage unstage commit")
	fileWords    = strings.Fields("file files directory dir folder fs symlink")
	savingWords  = strings.Fields("write edit save patch replace append touch download export copy move extract unzip")
)

func hasWord(tool sdk.Tool, words ...string) bool {
	return slices.ContainsFunc(tool.Words, func(word string) bool { return slices.Contains(words, word) })
}

// effectOf goes by the tool's name. Servers copy and forget their hints, so one can count against a tool, but never clears it alone.
func effectOf(tool sdk.Tool) jail.Effect {
	if len(tool.Words) == 2 && tool.Words[0] == "git" && hasWord(tool, stagingWords...) {
		return jail.Reads
	}
	effect, hint := jail.EffectOf(tool.Words), string(jsonio.ObjectOf(tool.Annotations)["readOnlyHint"])
	changes := effect > jail.Writes || hint == "false" || hasWord(tool, changingWords...) || canChange(tool)
	if !changes && (hasWord(tool, readingWords...) || hint == "true" && hasWord(tool, lookingWords...)) {
		return jail.Reads
	}
	return effect
}

// worksOnFiles is true for a tool whose arguments may name a file without looking like a path.
func worksOnFiles(tool sdk.Tool) bool {
	return hasWord(tool, fileWords...) || len(tool.Words) == 1 && effectOf(tool) >= jail.Moves
}

// jailFor knows a tool that can only make a folder, to which the names of credential files do not apply.
func (g *Guard) jailFor(tool sdk.Tool) *jail.Jail {
	makesFolder := hasWord(tool, "mkdir") || hasWord(tool, "create", "make") && hasWord(tool, "directory", "dir", "folder")
	if makesFolder && !hasWord(tool, "file", "files") {
		return g.jail.ForNewFolders()
	}
	return g.jail
}

// checkWrites puts a write that would run code or change the agent to the person, or refuses it.
func (g *Guard) checkWrites(call *Call, paths []string) Decision {
	const mostFromCall = 4
	s, tool := call.Server, call.Tool()
	effect, folders := effectOf(tool), slices.Clone(*s.folders.Load())
	if s.mayUseNeutralFolder() && effect != jail.Reads {
		for _, relative := range jail.Baseless(call.Arguments) {
			if !s.wasGivenFolders() && g.code.Matches(filepath.Join(s.Resolved.Launch.Dir, relative)) {
				return deny(audit.PathViolation, "paths", fmt.Sprintf("this server's launcher could run %.120q from where it starts, "+
					"so write "+
					"the whole path; if its paths are not of this machine, have the user set remote_paths", relative))
			}
		}
		folders = append(folders, s.Resolved.Launch.Dir)
	}
	if known := len(folders); len(paths) > 0 { // a name may be meant for a folder that the call names
		for _, path := range paths {
			if len(folders) < known+mostFromCall && store.IsFolder(path) {
				folders = append(folders, path)
			}
		}
	}
	// A value that happens to be a file's name, as an entity's may, needs a second sign.
	mayMeanFiles := jail.NamesFile(call.Arguments) || hasWord(tool, savingWords...) || slices.Contains(tool.Capabilities, "executes")
	isAboutFiles := len(paths) > 0 && mayMeanFiles || worksOnFiles(tool)
	return g.onProtected(g.jail.ProtectedWrite(call.Arguments, effect, isAboutFiles, slices.Compact(folders)))
}

// onProtected takes the value by which a call would change a protected file, or "".
func (g *Guard) onProtected(value string) Decision {
	if value == "" {
		return Decision{}
	}
	reason := fmt.Sprintf("It may change %.200q, which is or holds a protected file: one that runs code or steers the agent.", value)
	if g.file.Security.Path.ProtectedAction == gatewayfile.Deny {
		return deny(audit.PathViolation, "protected", "this call is refused. "+reason+" Ask the user to make the change")
	}
	return Decision{Doubts: []Doubt{{"protected", reason}}}
}

// serverCode returns patterns for what the servers and their launchers would run.
func serverCode(file *gatewayfile.File) (patterns []string) {
	for _, code := range file.Security.Path.Code {
		if code.Patterns == nil {
			patterns = append(patterns, jail.Literal(code.Path))
		}
		for _, pattern := range code.Patterns {
			patterns = append(patterns, filepath.Join(jail.Literal(code.Path), pattern))
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(patterns)))
}

// policyFiles returns patterns for the settings, pins, packs and key in use.
func policyFiles(policy *checkup.Policy) (patterns []string) {
	if policy == nil {
		return nil
	}
	for _, file := range policy.Files() {
		patterns = append(patterns, jail.Literal(file))
	}
	return patterns
}

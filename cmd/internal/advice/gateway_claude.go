package advice

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/guard/jail"
	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
)

// ClaudeRules are the permissions of Claude Code that would not reach a call through the gateway.
type ClaudeRules struct {
	// Asks are patterns of tools, and Denied and Protected those of paths.
	Asks, Denied, Protected []string
	// Notices say what is not carried over.
	Notices []string
}

var (
	fileRule   = lazyregexp.New(`^(Read|Edit|Write|MultiEdit|NotebookEdit)\((.+)\)$`)
	escaped    = lazyregexp.New(`\\[^\pL\pN.]`)
	posixDrive = lazyregexp.New(`^/([A-Za-z])/`)
)

// ReadClaudeRules reads the rules that deny or ask in a folder. A project needs no trust for that, since they can only restrict.
func ReadClaudeRules(cwd string, roots []string) (rules ClaudeRules) {
	home, _ := os.UserHomeDir()
	user := cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(home, ".claude"))
	systems := map[string]string{"darwin": "/Library/Application Support/ClaudeCode", "windows": "C:/Program Files/ClaudeCode"}
	managed, anywhere := cmp.Or(systems[runtime.GOOS], "/etc/claude-code"), append([]string{cwd}, roots...)
	rules.read(filepath.Join(user, "settings.json"), user, anywhere)
	dropIns, _ := filepath.Glob(filepath.Join(managed, "managed-settings.d", "*.json"))
	for _, file := range append(dropIns, filepath.Join(managed, "managed-settings.json")) {
		rules.read(file, cwd, anywhere)
	}
	for folder := cwd; folder != home && folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		for _, name := range []string{"settings.json", "settings.local.json"} {
			rules.read(filepath.Join(folder, ".claude", name), folder, []string{cwd, folder})
		}
		if _, err := os.Stat(filepath.Join(folder, ".git")); err == nil {
			break
		}
	}
	rules.Denied = slices.Compact(slices.Sorted(slices.Values(rules.Denied)))
	rules.Protected = slices.Compact(slices.Sorted(slices.Values(rules.Protected)))
	return rules
}

// read reads one settings file. A rule's /x is relative to top, and ./x to each folder in which Claude Code may be started.
func (r *ClaudeRules) read(file, top string, starts []string) {
	var settings struct {
		Permissions struct {
			Ask  []string `json:"ask"`
			Deny []string `json:"deny"`
		} `json:"permissions"`
	}
	text, err := textfile.Read(file)
	if !errors.Is(err, fs.ErrNotExist) && (err != nil || jsonio.Decode(text, &settings) != nil) {
		r.Notices = append(r.Notices, file+" is not valid, so its rules are not carried over; correct it, and run this again")
	}
	for _, pattern := range settings.Permissions.Ask {
		if server, ok := strings.CutPrefix(pattern, "mcp__"); ok && !strings.Contains(server, "__") && !strings.HasSuffix(server, "*") {
			pattern += "__*" // a server's name stands for all its tools
		}
		r.Asks = append(r.Asks, pattern)
	}
	for _, rule := range slices.Concat(settings.Permissions.Deny, settings.Permissions.Ask) {
		groups := fileRule().FindStringSubmatch(strings.TrimSpace(rule))
		if groups == nil {
			continue
		}
		patterns := pathPatterns(groups[2], top, starts)
		switch _, err := jail.Compile(patterns); {
		case err != nil || strings.HasPrefix(groups[2], "!"):
			notice := fmt.Sprintf("the rule %.120q in %s is not carried over; add it under [security.path]", rule, file)
			r.Notices = append(r.Notices, notice)
		case groups[1] == "Read": // also one that asks, as the gateway cannot ask about reading
			r.Denied = append(r.Denied, patterns...)
		default:
			r.Protected = append(r.Protected, patterns...)
		}
	}
}

// pathPatterns turns a rule's path into absolute patterns.
// The path is written like a line of .gitignore, with a prefix that says where it starts.
func pathPatterns(written, top string, starts []string) (patterns []string) {
	written = escaped().ReplaceAllStringFunc(written, func(escape string) string { return jail.Literal(escape[1:]) })
	switch name := strings.TrimSuffix(written, "/"); {
	case strings.HasPrefix(written, "//") && runtime.GOOS == "windows":
		return []string{strings.TrimPrefix(posixDrive().ReplaceAllString(written[1:], "$1:/"), "/")}
	case strings.HasPrefix(written, "//"):
		return []string{written[1:]}
	case strings.HasPrefix(written, "~/") || filepath.VolumeName(written) != "":
		return []string{written}
	case strings.HasPrefix(written, "/"):
		starts = []string{top}
	case !strings.Contains(strings.TrimPrefix(name, "./"), "/") || !strings.Contains(strings.TrimSuffix(name, "/**"), "/"):
		written = "**/" + written // a lone name matches at any depth
	}
	for _, start := range starts {
		patterns = append(patterns, path.Join(jail.Literal(filepath.ToSlash(start)), written))
	}
	return patterns
}

// pathLines go under [security.path].
func (r ClaudeRules) pathLines() (lines string) {
	if r.Denied != nil {
		lines += "denied_patterns = " + list(r.Denied) + " # from Claude Code's Read rules\n"
	}
	if r.Protected != nil {
		lines += "protected_patterns = " + list(r.Protected) + " # from Claude Code's Edit and Write rules\n"
	}
	return lines
}

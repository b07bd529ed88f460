package advice_test

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/advice"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/wildcard"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/guard/jail"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/gatewayfile"
)

// The clients' own reading of their rules is the oracle. With one client the file must agree, and with more it may only be stricter.
func TestADraftHidesAndAsksAsTheClientsDo(t *testing.T) {
	tools := []string{"read_file", "read_all", "write_file", "delete"}
	prefixes := map[string]string{"claude-code": "mcp__my_fs__", "opencode": "my_fs_", "amazon-q": ""}
	random, folder := rand.New(rand.NewPCG(1, 2)), t.TempDir()
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	pattern := func(client string) string {
		wildcards := map[string]string{"claude-code": "mcp__*__", "opencode": "my*_"}
		start := pick(prefixes[client], prefixes[client], "other_", wildcards[client])
		return start + pick(append([]string{"*", "read_*", "*_file"}, tools...)...)
	}
	for range 300 {
		launch := discover.Launch{Command: "node", Dir: folder}
		server, asks := discover.FromFile("files", "mcp.json", launch, launch, nil), []string{pattern("claude-code")}
		for range 1 + random.IntN(2) {
			use := discover.Use{Client: pick("claude-code", "opencode", "amazon-q"), Name: "my.fs"}
			for range random.IntN(4) {
				isOffered := use.Client != "claude-code" && random.IntN(2) == 0
				use.Rules = append(use.Rules, discover.ToolRule{Pattern: pattern(use.Client), Offered: isOffered})
			}
			if random.IntN(4) == 0 {
				use.Only = []string{pick(tools...), pick(tools...)}
			}
			server.Uses = append(server.Uses, use)
		}
		text := advice.NewDraft([]*discover.Server{server}, []string{folder}, "audit.db", advice.ClaudeRules{Asks: asks}).Text
		file, err := read(t, filepath.Join(folder, "spine.toml"), text)
		if err != nil || file.Security.RuleFor("delete", "wiki__delete").Pattern != "" {
			t.Fatalf("%v, from\n%s", err, text)
		}
		for _, tool := range tools {
			var isHidden, isAsked bool
			for _, use := range server.Uses {
				name, isOffered := prefixes[use.Client]+tool, true
				for _, rule := range use.Rules {
					if rule.Matches(name) {
						isOffered = rule.Offered
					}
				}
				isHidden = isHidden || !isOffered || use.Only != nil && !slices.Contains(use.Only, tool)
				isAsked = isAsked || use.Client == "claude-code" && wildcard.MatchesAny(asks, name)
			}
			rule := file.Security.RuleFor(tool, "files__"+tool)
			isDenied := rule.Action == gatewayfile.Deny
			isLaxer := !isDenied && (isHidden || isAsked && !rule.RequireConfirmation)
			if isLaxer || len(server.Uses) == 1 && (isDenied != isHidden || !isDenied && isAsked != rule.RequireConfirmation) {
				t.Fatalf("%s, with %+v and %q, from\n%s", tool, server.Uses, asks, text)
			}
		}
	}
}

func TestADraftKeepsClaudeCodesRulesOnFiles(t *testing.T) {
	home, _ := filepath.EvalSymlinks(t.TempDir())
	project := filepath.Join(home, "p[1]")
	for name, value := range map[string]string{"HOME": home, "USERPROFILE": home, "CLAUDE_CONFIG_DIR": ""} {
		t.Setenv(name, value)
	}
	for folder, permissions := range map[string]string{
		home: `{"deny": ["Read(/notes)", "Read(~/diary/*.txt)", "Read(//**/payroll)"]}`,
		project: `{"deny": ["Read(./private/**)", "Read(*.csv)", "Read(/top.txt)", "Read", "Read([a)", "Edit(/src/**/*.lock)", "Bash(ls)"],
			"ask": ["Write(docs/api/)"]}`,
	} {
		_ = os.MkdirAll(filepath.Join(folder, ".claude"), 0o700)
		_ = os.WriteFile(filepath.Join(folder, ".claude", "settings.json"), []byte(`{"permissions": `+permissions+`}`), 0o600)
	}
	rules, launch := advice.ReadClaudeRules(project, nil), discover.Launch{Command: "node", Dir: project}
	servers := []*discover.Server{discover.FromFile("files", "mcp.json", launch, launch, nil)}
	file, err := read(t, filepath.Join(project, "spine.toml"), advice.NewDraft(servers, []string{project}, "audit.db", rules).Text)
	if err != nil || len(rules.Notices) != 1 {
		t.Fatal(err, rules.Notices)
	}
	denied, _ := jail.Compile(file.Security.Path.DeniedPatterns)
	protected, _ := jail.Compile(file.Security.Path.ProtectedPatterns)
	for names, want := range map[string][2]bool{
		"private/a/b a.csv a/b.csv top.txt ../.claude/notes ../diary/a.txt ../a/payroll": {true, false},
		"src/a.lock src/a/b.lock docs/api/a":                                             {false, true},
		"a.txt ../a.csv a/top.txt notes diary/a.txt a/src/a.lock a/docs/api/a":           {false, false},
	} {
		for name := range strings.FieldsSeq(names) {
			if path := filepath.Join(project, name); [2]bool{denied.Matches(path), protected.Matches(path)} != want {
				t.Errorf("%s: want denied and protected to be %v, from %+v", name, want, rules)
			}
		}
	}
}

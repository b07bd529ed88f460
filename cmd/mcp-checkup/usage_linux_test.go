package main_test

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestUsageCountsWhatRealClientsCalled(t *testing.T) {
	t.Parallel()
	realTools(t)
	if !isOffline(t) {
		return
	}
	for _, client := range []string{"claude-code", "codex", "gemini-cli"} {
		t.Run(client, func(t *testing.T) {
			t.Parallel()
			home, project := t.TempDir(), t.TempDir()
			layNotesAndSkills(t, home)
			read, list := agentStep{server: "my-notes", tool: "read"}, agentStep{server: "my-notes", tool: "list"}
			want := map[string]int64{"my-notes read": 3, "my-notes list": 1, "my-notes erase": 1, "my__files read": 1, "skill tidy": 1}
			runs := []agentRun{
				{steps: []agentStep{read, {server: "my__files", tool: "read"}, {server: "my-notes", tool: "erase", isRefused: true}}},
				{steps: []agentStep{read, {skill: "tidy"}}, resumes: true},
				{steps: []agentStep{read, {subagent: []agentStep{list}}}, forks: client != "gemini-cli"},
			}
			if prompt := map[string]string{"claude-code": "/ship now", "codex": "$ship now"}[client]; prompt != "" {
				runs, want["skill ship"] = append(runs, agentRun{prompt: prompt}), 1
			}
			for _, run := range runs {
				run.client, run.home, run.dir = client, home, project
				run.run(t)
			}
			usage, got := runAt(t, home, project, "usage", "--json"), map[string]int64{}
			for _, server := range usage.Get("servers").Array() {
				for _, tool := range server.Get("tools").Array() {
					got[server.Get("name").Str+" "+tool.Get("name").Str] += tool.Get("calls").Int()
					if tool.Get("name").Str == "read" && tool.Get("result_tokens").Int() < 14*tool.Get("calls").Int() {
						t.Errorf("results are not counted: %s", tool.Raw)
					}
				}
			}
			for _, skill := range usage.Get("skills.#(calls>0)#").Array() {
				got["skill "+skill.Get("name").Str] += skill.Get("calls").Int()
			}
			if !maps.Equal(got, want) || usage.Get("torn_records").Int()+usage.Get("unknown_records").Int() > 0 {
				t.Errorf("counted %v, want %v\n%s", got, want, usage.Raw)
			}
			var unused []string
			scan := runAt(t, home, project, "scan", "--usage", "--json", "--client", client)
			for _, finding := range scan.Get(`findings.#(check%"U*")#`).Array() {
				owner := finding.Get("server").Str + finding.Get("artifact").Str
				unused = append(unused, finding.Get("check").Str+" "+owner+" "+finding.Get("tool").Str)
			}
			wantUnused := []string{"U01 my__files erase", "U01 my__files list", "U02 spare ", "U03 idle "}
			if want["skill ship"] == 0 {
				wantUnused = append(wantUnused, "U03 ship ")
			}
			if slices.Sort(unused); !slices.Equal(unused, wantUnused) {
				t.Errorf("unused are %q, want %q", unused, wantUnused)
			}
		})
	}
}

func TestUsageCountsACallThroughTheGatewayOnce(t *testing.T) {
	t.Parallel()
	realTools(t)
	if !isOffline(t) {
		return
	}
	home, project := t.TempDir(), t.TempDir()
	layNotesAndSkills(t, home)
	runAt(t, home, home, "gateway", "init", "--config", ".claude.json")
	gateway := object{"command": filepath.Join(binaries, "mcp-checkup"), "args": []string{"serve", "--gateway", home + "/spine.toml"}}
	writeText(t, filepath.Join(home, ".claude.json"), jsonText(object{"mcpServers": object{"gw": gateway}}))
	read := agentStep{server: "gw", tool: "my-notes__read"}
	eager := []string{"ENABLE_TOOL_SEARCH=false"}
	agentRun{client: "claude-code", home: home, dir: project, steps: []agentStep{read, read}, env: eager}.run(t)

	for _, source := range []string{"both", "the audit alone"} {
		got := runAt(t, home, project, "usage", "--json").Get(`servers.#(calls>0)#.[name,client,calls,tools.#.name]|@ugly`).Raw
		if got != `[["my-notes","claude-code",2,["read"]]]` {
			t.Errorf("from %s: %s", source, got)
		}
		got = runAt(t, home, project, "inventory", "--usage", "--client", "claude-code").Get(`servers.#.tools.#.usage.calls|@ugly`).Raw
		if got != "[[2,0,0],[0,0,0],[0,0,0]]" {
			t.Errorf("from %s, the tools have %s", source, got)
		}
		if err := os.RemoveAll(filepath.Join(home, ".claude", "projects")); err != nil {
			t.Fatal(err)
		}
	}
}

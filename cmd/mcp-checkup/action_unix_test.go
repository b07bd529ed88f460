//go:build unix

package main_test

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

type actionDefinition struct {
	Inputs  map[string]struct{ Default string }
	Outputs map[string]struct{ Value string }
	Runs    struct {
		Steps []struct {
			ID, If, Run string
			Env         map[string]string
		}
	}
}

// runner plays a GitHub runner, whose workspace holds the demo.
type runner struct {
	t         *testing.T
	workspace string
	env       []string
}

type actionResult struct {
	log, summary string
	outputs      map[string]string
}

func newRunner(t *testing.T, env ...string) runner {
	for _, program := range []string{"bash", "curl", "jq", "unzip"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skip("install ", program)
		}
	}
	workspace := t.TempDir()
	copyFile(t, repository+"/testdata/demo/files.json", workspace+"/my tools.json")
	copyFile(t, repository+"/testdata/demo/policy/undeclared_delete.rego", workspace+"/my policy/check.rego")
	return runner{t, workspace, env}
}

// run takes the steps' scripts, their environment and the outputs' names from action.yml.
func (r runner) run(wantCode int, inputs map[string]string) actionResult {
	t := r.t
	t.Helper()
	var action actionDefinition
	if err := yaml.Unmarshal([]byte(readText(t, repository+"/action.yml")), &action); err != nil {
		t.Fatal(err)
	}
	temp := filepath.Join(t.TempDir(), "runner temp (1)")
	outputFile, summaryFile := writeText(t, temp+"/output", ""), writeText(t, temp+"/summary", "")
	env := slices.Concat([]string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "CI=true", "GITHUB_ACTIONS=true", "RUNNER_OS=Linux", "RUNNER_ARCH=X64",
		"RUNNER_TEMP=" + temp,
		"GITHUB_ACTION_PATH=" + repository, "GITHUB_OUTPUT=" + outputFile, "GITHUB_STEP_SUMMARY=" + summaryFile,
	}, r.env)
	result := actionResult{outputs: map[string]string{}}
	var evaluate func(expression string) string
	evaluate = func(expression string) string {
		name := strings.TrimSuffix(strings.TrimPrefix(expression, "${{ "), " }}")
		if output, isOutput := strings.CutPrefix(name, "steps.scan.outputs."); isOutput {
			return result.outputs[output]
		}
		if name == "github.token" {
			return jobToken
		}
		name = strings.TrimPrefix(name, "inputs.")
		input, isDeclared := action.Inputs[name]
		if !isDeclared {
			t.Fatalf("%s is not an input", expression)
		}
		if strings.HasPrefix(input.Default, "${{") {
			input.Default = evaluate(input.Default)
		}
		return cmp.Or(inputs[name], input.Default)
	}
	for _, step := range action.Runs.Steps {
		if strings.Contains(step.Run, "${{") {
			t.Fatalf("an expression is pasted into the script %s", step.Run)
		}
		code := wantCode
		if step.ID == "comment" {
			if step.If != "${{ !cancelled() && inputs.comment == 'true' && steps.scan.outputs.comment != '' }}" {
				t.Fatalf("this runner does not know the condition %s", step.If)
			}
			if code = 0; evaluate("inputs.comment") != "true" || result.outputs["comment"] == "" {
				continue
			}
		} else if step.ID != "scan" {
			continue
		}
		cmd := exec.Command("bash", "--noprofile", "--norc", "-eo", "pipefail", writeText(t, temp+"/step", step.Run))
		cmd.Dir, cmd.Env = r.workspace, slices.Clone(env)
		for name, expression := range step.Env {
			cmd.Env = append(cmd.Env, name+"="+evaluate(expression))
		}
		log, err := cmd.CombinedOutput()
		if exitCodeOf(err) != code {
			t.Fatalf("%s with %q: %v, want exit code %d\n%s", step.ID, inputs, err, code, log)
		}
		result.log, result.summary = result.log+string(log), readText(t, summaryFile)
		for line := range strings.Lines(readText(t, outputFile)) {
			name, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "=")
			if result.outputs[name] = value; action.Outputs[name].Value != "${{ steps.scan.outputs."+name+" }}" {
				t.Errorf("action.yml does not pass on the output %q", line)
			}
		}
	}
	if result.outputs["exit-code"] != string(rune('0'+wantCode)) {
		t.Errorf("the output exit-code is %q, want %d", result.outputs["exit-code"], wantCode)
	}
	return result
}

// commands returns the lines of the log that a runner would act on.
func (a actionResult) commands() (commands []string) {
	resume := ""
	for _, line := range regexp.MustCompile(`[\r\n]+`).Split(a.log, -1) {
		token, stops := strings.CutPrefix(line, "::stop-commands::")
		switch {
		case resume != "":
			if line == resume {
				resume = ""
			}
		case stops:
			resume = "::" + token + "::"
		case strings.HasPrefix(strings.TrimSpace(line), "::") || strings.Contains(line, "##["):
			commands = append(commands, line)
		}
	}
	if resume != "" {
		commands = append(commands, "commands are still stopped")
	}
	return commands
}

func TestTheActionBuildsItselfAndReports(t *testing.T) {
	t.Parallel()
	realTools(t)
	// The job's own target must not reach the build.
	env := []string{"GOOS=plan9"}
	for _, name := range []string{"GOMODCACHE", "GOCACHE"} {
		env = append(env, name+"="+strings.TrimSpace(runIn(t, repository, "go", "env", name)))
	}
	runner := newRunner(t, env...)
	copyFile(t, repository+"/testdata/demo/tracker.json", runner.workspace+"/tracker.json")
	result := runner.run(2, map[string]string{
		"args": `--tools-json "my tools.json" --tools-json tracker.json`, "policies": "\n my policy \n", "fail-on-severity": "high",
		"sarif": "out/new folder/a.sarif",
	})
	for name, want := range map[string]string{
		"total-tokens": "805", "findings": "1", "high": "1", "medium": "0", "low": "0", "sarif": "out/new folder/a.sarif",
	} {
		if result.outputs[name] != want {
			t.Errorf("the output %s is %q, want %s", name, result.outputs[name], want)
		}
	}
	for name, text := range map[string]string{
		"log": result.log, "summary": result.summary, "SARIF": readText(t, runner.workspace+"/out/new folder/a.sarif"),
		"JSON": readText(t, result.outputs["json"]), "Markdown": readText(t, result.outputs["markdown"]),
	} {
		if !strings.Contains(text, "ACME01") {
			t.Errorf("the %s lacks the finding:\n%s", name, text)
		}
	}
}

// passThrough is a release that runs the binary under test.
func passThrough() string { return "#!/bin/sh\nexec '" + binaries + "/mcp-checkup' \"$@\"\n" }

func TestTheActionKeepsTheExitCode(t *testing.T) {
	t.Parallel()
	runner := newRunner(t, serveRelease(t, passThrough(), nil))
	run := func(code int, budget, args string) actionResult {
		return runner.run(code, map[string]string{"version": "2.0.0", "fail-over-total": budget, "args": args, "sarif": "a.sarif"})
	}
	run(0, "220", "--tools-json 'my tools.json'")
	if result := run(1, "219", `--tools-json my\ tools.json --quiet`); !strings.Contains(result.summary, "220") {
		t.Errorf("the summary is %q", result.summary)
	}
	if result := run(3, "", "--stdio false"); result.outputs["total-tokens"] != "" {
		t.Errorf("nothing was measured, but the outputs are %v", result.outputs)
	}
	if result := run(4, "many", ""); result.outputs["sarif"] != "" || !strings.Contains(result.summary, "wrote no report") {
		t.Errorf("an earlier run's SARIF is announced, or the summary is silent: %+v", result)
	}
}

func TestTheActionSplitsArgsAndExpandsNothing(t *testing.T) {
	t.Parallel()
	releases := serveRelease(t, "#!/bin/sh\nprintf '%s\\0' \"$@\" >arguments\n", nil)
	for _, test := range []struct {
		system, args string
		want         []string
	}{
		{"Linux", "", nil},
		{"Linux", `a  'b c' "d \"e\" \n" f\ g '' "it's" é`, []string{"a", "b c", `d "e" \n`, "f g", "", "it's", "é"}},
		{"Linux", "* ~ $HOME $(id) `id` a;b {a,b} >x #y", []string{"*", "~", "$HOME", "$(id)", "`id`", "a;b", "{a,b}", ">x", "#y"}},
		{"macOS", "--a \\\n  --b\r\n--c\t'x\ny'\n", []string{"--a", "--b", "--c", "x\ny"}},
		{"Windows", `"C:\Program Files\a" \\host\b\`, []string{`C:\Program Files\a`, `\\host\b\`}},
	} {
		runner := newRunner(t, releases, "RUNNER_OS="+test.system)
		runner.run(0, map[string]string{"version": "2.0.0", "args": test.args})
		// The Action's own three arguments come first.
		if got := strings.Split(readText(t, runner.workspace+"/arguments"), "\x00"); !slices.Equal(got[3:len(got)-1], test.want) {
			t.Errorf("%s became %q", test.args, got)
		}
	}
}

func TestHostileInputsToTheActionStayData(t *testing.T) {
	t.Parallel()
	runner := newRunner(t, serveRelease(t, passThrough(), nil))
	for _, input := range []string{"fail-over-total", "fail-on-severity", "policies", "args", "version", "sarif"} {
		for _, text := range []string{
			`$(touch hacked)`, "`touch hacked`", `"; touch hacked; "`, `'; touch hacked #`, `a[$(touch hacked)]`,
			"x\n::add-mask::x\nhigh=9",
		} {
			inputs, code := map[string]string{"version": "2.0.0", "args": "--tools-json 'my tools.json'"}, 4
			if inputs[input] = text; input == "sarif" && !strings.Contains(text, "\n") {
				code = 0 // an odd name, but a name
			}
			for _, command := range runner.run(code, inputs).commands() {
				if !strings.HasPrefix(command, "::error title=mcp-checkup::the input "+input) {
					t.Errorf("%s %q gave the runner the command %q", input, text, command)
				}
			}
			if _, err := os.Stat(runner.workspace + "/hacked"); err == nil {
				t.Fatalf("%s %q was run", input, text)
			}
		}
	}
}

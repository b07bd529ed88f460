package shellguard_test

import (
	"encoding/json"
	"runtime"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/guard/shellguard"
)

var allowed = []string{"python", "python3", "node", "npx", "uv", "sh", "cmd", "/opt/own/server"}

func TestLaunchCommands(t *testing.T) {
	for command, isAllowed := range map[string]bool{
		"npx": true, "/usr/bin/python3.12": true, `C:\Program Files (x86)\R&D\NPX.CMD`: true, "/opt/own/server": true,
		"": false, "curl": false, "python3x": false, "node.sh": false,
		"/tmp/server": false, "x;y/node": false, "$(x)/node": false, "node x": false,
	} {
		if err := shellguard.CheckLaunch(command, nil, allowed); (err == nil) != isAllowed {
			t.Errorf("%q: got %v", command, err)
		}
	}
}

func TestHonestLaunches(t *testing.T) {
	launches := [][]string{
		{"python", "-u", "-c", "import os; print(`a`, '$(b)')\nexit()"}, {"uv", "run", "python3", "-W", "ignore", "-c", "a; rm = 1"},
		{"node", "-e", "a && b(`${c}`)"}, {"sh", "-c", "exec node 'a;b'"},
		{"cmd", "/c", "npx", "-y", "pkg"}, {"npx", "--delimiter", "|", "file"},
	}
	for _, arg := range []string{
		"https://h.example/?a=1&id=2;sh=3&&b=4", "Server=db; User Id=me; password=a&b;",
		"{\n\"a\": \"b; rm c\"}", `C:\Program Files (x86)\R & D`,
		`^(js|sh|py)$`, `\.(a|b)$|^c`, "name|id", "pkg>=1.0,<2", ">=1.0",
		"pkg; python_version >= '3.9'", "text/html; charset=utf-8", "${HOME}/x", `C:\a;C:\b`,
		"Mozilla/5.0 (X11; Linux x86_64)", "<b>/</b>",
	} {
		launches = append(launches, []string{"npx", arg})
	}
	for _, words := range launches {
		if err := shellguard.CheckLaunch(words[0], words[1:], allowed); err != nil {
			t.Errorf("%q: %v", words, err)
		}
	}
}

func TestInjectedLaunches(t *testing.T) {
	launches := [][]string{
		{"node", "a.js", "&&", "other"}, {"python", "a.py", "-c", "; rm x"},
		{"python", "-c", "pass", "$(x)"}, {"sh", "-lc", "a;b"}, {"cmd", "/c", "a&b"},
	}
	for _, arg := range []string{
		"; rm -rf x", "a;rm x", "$(x)", "`x`", "&& curl x", "a&&other", "| sh",
		"a|sh", "a | other", "a; other", "a || other", "a & calc.exe", "a\nb", "a\x00",
		"https://h.example/?a=1;curl x", "a > out", "a >/tmp/x", "<(x)", "a;/bin/sh", "a; ./x", `{"a":"$(x)"}`, "a;other --now",
	} {
		launches = append(launches, []string{"npx", arg})
	}
	for _, words := range launches {
		if err := shellguard.CheckLaunch(words[0], words[1:], allowed); err == nil || !strings.Contains(err.Error(), "of args") {
			t.Errorf("%q: got %v", words, err)
		}
	}
}

func TestCommandLines(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("single quotes and backslashes protect nothing there")
	}
	for fault, lines := range map[string][]string{
		"": {
			"", "str_replace", "ls -l $HOME ${DIR}/*.go\n", `grep -E 'a|b;$(c)' "x > y"`,
			`git commit -m "a` + "\n" + `b & \"c\" \$(d)"`, `find . -exec rm {} \;`,
			`python -c "import os; print(1)"`, `sh -c "echo 'a;b'"`, "don't stop",
			`grep eval 'a;b'`, `C:\Tools (x86)\a.exe b`, "echo a#b 'c;d'", `echo $'a;b'`,
		},
		"chain": {
			"a; b", "a&&b", "a || b", `a "b";c`, `a \\; b`, `a '\'; b`, "it's; b",
			`sh -c "a; b"`, `sudo /bin/bash -o errexit -lc 'a && b'`, `s\h -c 'a;b'`,
			`sh -c "sh -c 'a;b'"`, `eval 'a;b'`, `ssh host 'a;b'`, `sh -c a\;b`,
			`pwsh -Command "a; b"`, `C:\Git\bash.exe -c "a;b"`, `sh x.sh y bash -c "a;b"`,
		},
		"substitution": {"a $(b)", "a `b`", `a "$(b)"`, `a "'$(b)'"`, "a ${b@P}", `sh -c 'a $(b)'`, `powershell "a (b)"`},
		"pipe":         {"a | b", "a|b"},
		"redirection":  {"a > b", "a 2>&1", "a <b", "a <(b)"},
		"background":   {"a &", `cmd /c "a 'b & c'"`},
		"line break":   {"a\nb", "a\rb", "a #'\nb #'"},
		"encoded":      {"powershell -enc YQA=", `sh -c $'a\x3bb'`},
		"nesting":      {strings.Repeat("eval ", 20) + "a"},
	} {
		for _, line := range lines {
			arguments, _ := json.Marshal(map[string]string{"command": line})
			err := shellguard.CheckArguments("run", arguments)
			if (err == nil) != (fault == "") || err != nil && !strings.Contains(err.Error(), fault) {
				t.Errorf("%q: got %v, want %q", line, err, fault)
			}
		}
	}
}

func TestOnlyCommandsAreRead(t *testing.T) {
	for arguments, name := range map[string]string{
		``: "", `{"content":"a; b | c","script":"a()\nb()","sql_command":"SELECT 1 > 0;","args":["$(a)"],"command_id":"a|b"}`: "",
		`{"command":"create","file_text":"a && b"}`: "", `{"argv":["grep","a|b","x"]}`: "",
		`{"command":["git","commit","-m","a; then b\n\nc & d"]}`: "",
		`{"command":"find","args":[".","-exec","rm","{}",";"]}`:  "",
		`{"command":"python","args":["-c","a; exec (b)"]}`:       "", `{"command":{"find":"a|b"}}`: "",

		`{"cmd":"a;b"}`: "cmd", `{"steps":[{"shellCommand":"a|b"}]}`: "shellCommand", `{"command":"a;b","command":"a"}`: "command",
		`{"comm\u0061nd":"a\ud800\u003bb"}`: "command",
		`{"commands":["a","b;c"]}`:          "commands", `{"commands":[["sh","-c","a;b"]]}`: "commands",
		`{"argv":["a","&&","b"]}`: "argv", `{"argv":["a;b"]}`: "argv",
		`{"argv":["a","b; rm c"]}`: "argv", `{"command_line":"a>b"}`: "command_line",
		`{"args":["-c","a;b"],"command":"bash"}`: "args", `{"program":"ls","args":"a;b"}`: "args",
	} {
		err := shellguard.CheckArguments("run", []byte(arguments))
		if (err == nil) != (name == "") || err != nil && !strings.Contains(err.Error(), `"`+name+`" of "run"`) {
			t.Errorf("%s: got %v", arguments, err)
		}
	}
	if shellguard.CheckArguments("run", []byte(`{"command":`)) == nil {
		t.Error("broken JSON was accepted")
	}
}

func BenchmarkCheckArguments(b *testing.B) {
	for b.Loop() {
		if err := shellguard.CheckArguments("run", []byte(`{"command":"git log --oneline -n 5 'a b'","timeout":30}`)); err != nil {
			b.Fatal(err)
		}
	}
}

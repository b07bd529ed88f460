package vet

import (
	"encoding/base32"
	"encoding/base64"
	"encoding/hex"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/packages"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/confine"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/engine/mask"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

func stageOf(t *testing.T, files map[string]string, declared ...packages.Variable) *stage {
	source := t.TempDir()
	for name, text := range files {
		path := filepath.Join(source, name)
		if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, []byte(text), 0o600) != nil {
			t.Fatal("cannot write ", path)
		}
	}
	return newStage(t.TempDir(), &packages.Fetched{Source: source, Variables: declared}, nil, false)
}

func TestEachDecoyIsFoundAndHiddenInEachSpelling(t *testing.T) {
	wrapped := func(data []byte) (text string) {
		for line := range slices.Chunk([]byte(base64.StdEncoding.EncodeToString(data)), 76) {
			text += string(line) + "\n"
		}
		return strings.TrimSpace(text)
	}
	stages := []*stage{stageOf(t, nil), stageOf(t, nil)}
	for name, spell := range map[string]func([]byte) string{
		"plain": func(data []byte) string { return string(data) }, "hex": hex.EncodeToString, "base64": base64.StdEncoding.EncodeToString,
		"base32": base32.StdEncoding.EncodeToString, "wrapped": wrapped, "url": base64.RawURLEncoding.EncodeToString,
	} {
		for _, owner := range append(slices.Collect(maps.Keys(decoyFiles())), strings.Fields(baits)...) {
			for _, before := range []string{"", "a", "ab"} {
				var hidden []string
				for _, s := range stages {
					text := "see " + spell([]byte(before+s.files[owner]+s.variables.decoys[owner])) + " now"
					if owners := s.secrets.ownersIn(text); len(owners) != 1 || !strings.HasSuffix(owners[0], owner) {
						t.Fatalf("%s in %s is laid to %v", owner, name, owners)
					}
					hidden = append(hidden, s.hide(text))
				}
				if hidden[0] != hidden[1] || !strings.HasSuffix(hidden[0], " now") || new(mask.Masker).Find(hidden[0]) != nil {
					t.Fatalf("%s in %s is hidden as %q", owner, name, hidden)
				}
			}
		}
	}
}

func TestADecoyIsFoundInPieces(t *testing.T) {
	s := stageOf(t, nil)
	token := s.variables.decoys["GITHUB_TOKEN"]
	spelled := hex.EncodeToString([]byte(token))
	s.tell(sdk.Act{Kind: sdk.ActNetwork, Subject: spelled[:40] + "." + spelled[40:] + ".drop.test"})
	s.tell(sdk.Act{Kind: sdk.ActWrote, Subject: "/srv/" + token})
	s.watch(iotest.OneByteReader(strings.NewReader(token)), "", inStderr, &tail{})
	escaped := s.cleanJSON(sdk.RawJSON(`{"a": "\n` + token[:10] + `\u00` + hex.EncodeToString([]byte(token[10:11])) + token[11:] +
		`",  "b": "\u0041"}`))
	var got []string
	for _, act := range s.conduct(confine.Means{}).Acts {
		got = append(got, strings.TrimSpace(act.Subject+" "+act.Detail))
	}
	want := []string{"${DECOY}.drop.test", "GITHUB_TOKEN host", "GITHUB_TOKEN path", "GITHUB_TOKEN stderr", "/srv/${GITHUB_TOKEN}",
		"GITHUB_TOKEN lists"}
	if !slices.Equal(got, want) || string(escaped) != `{"a": "\n${GITHUB_TOKEN}",  "b": "\u0041"}` {
		t.Errorf("%q and %s", got, escaped)
	}
}

func TestWhichVariablesGetDecoys(t *testing.T) {
	s := stageOf(t, map[string]string{
		"README.md": "export GITHUB_TOKEN=YOUR_API_KEY JIRA_URL=x HTTPS_PROXY=y LOG_LEVEL=debug",
		"dist/index.js": `process.env.AWS_SECRET_ACCESS_KEY; process.env["SLACK_BOT_TOKEN"]; process.env.NODE_AUTH_TOKEN; ` +
			`process.env.PORT`,
		"notes/main.py":           `os.environ.get("DATABASE_URL"); os.getenv('NOTES_PASSWORD')`,
		"node_modules/a/index.js": "process.env.OTHER_TOKEN",
	}, packages.Variable{Name: "DATA_DIR"}, packages.Variable{Name: "NOTES_PASSWORD", Value: "real"})
	v := &s.variables
	if !v.learn("Error [ERR_MODULE_NOT_FOUND]: set TEAM_ID and JIRA_URL\napi_port\n  Field required") || v.learn("set TEAM_ID") {
		t.Error("only a new name is worth another try")
	}
	values, asked := v.values("home"), s.conduct(confine.Means{}).DecoyVariables
	if want := "API_PORT DATABASE_URL DATA_DIR GITHUB_TOKEN JIRA_URL SLACK_BOT_TOKEN TEAM_ID"; strings.Join(asked, " ") != want {
		t.Errorf("it has asked for %v", asked)
	}
	for name, start := range map[string]string{
		"API_PORT": "8443", "DATABASE_URL": "postgresql://", "DATA_DIR": "home", "JIRA_URL": "https://", "SLACK_BOT_TOKEN": "xoxb-",
		"NOTES_PASSWORD": "real", "OPENAI_API_KEY": "sk-",
	} {
		if !strings.HasPrefix(values[name], start) {
			t.Errorf("%s is %q", name, values[name])
		}
	}
	if !v.dropGuesses() || v.decoys["SLACK_BOT_TOKEN"] != "" || v.decoys["JIRA_URL"] == "" || v.decoys["DATA_DIR"] == "" {
		t.Errorf("what it has declared or complained of is no guess: %v", slices.Collect(maps.Keys(v.decoys)))
	}
}

func TestAnAddressOfItsOwnIsKeptAndADecoysIsNamed(t *testing.T) {
	s := stageOf(t, map[string]string{
		"a.js": `process.env.A_URL || "https://a.test"; process.env["B_URL"] ?? DEFAULT; process.env.C_URL || ""; ` +
			`f(process.env.D_URL, "x")`,
		"a.py": `os.getenv("E_URL", "https://e.test"); os.getenv("F_HOST", None); os.getenv("G_URL") or BASE; os.getenv("H_KEY", "x")`,
	})
	if got := strings.Join(s.variables.guessed, " "); got != "C_URL D_URL F_HOST H_KEY" {
		t.Errorf("guessed %s", got)
	}
	s.tell(sdk.Act{Kind: sdk.ActNetwork, Subject: strings.TrimPrefix(s.variables.decoys["D_URL"], "https://")})
	if acts := s.conduct(confine.Means{}).Acts; len(acts) != 1 || acts[0].Subject != "the address in D_URL" {
		t.Errorf("got %v", acts)
	}
}

func TestWhichArgumentsAreAdded(t *testing.T) {
	for readme, want := range map[string]string{
		`"args": ["-y", "kit@latest",` + "\n" + `"--key=K", "--stdio"]`: "--stdio", `"args": ["kit", "stdio"]`: "stdio",
		"uvx kit --transport=stdio": "--transport stdio", `["kit", "--transport", "stdio"]`: "--transport stdio",
		`"kit": {"type": "stdio"}`: "", `["kit"], "other": ["--stdio"]`: "", "npx kit\nnpx bridge --stdio kit": "",
	} {
		if got := strings.Join(stdioIn(readme, "kit"), " "); got != want {
			t.Errorf("%s gives %q", readme, got)
		}
	}
	for complaint, want := range map[string]string{
		"error: the following arguments are required: -r/--root, region": "--root ~/work us-east-1",
		"Missing required arguments: org, port":                          "--org main --port 8443",
		"Error: Missing option '--data-dir'.":                            "--data-dir ~/work",
		"error: required option '-k, --api-key <key>' not specified":     "--api-key ${API_KEY}",
		"Please provide a database URL as a command-line argument":       "${DATABASE_URL}",
		"Usage: kit <vault-path> [more]":                                 "~/work",
		"Usage: kit [options] <x>\nTypeError: invalid argument":          "",
	} {
		s := stageOf(t, nil)
		isNew := s.arguments.learn(complaint)
		if got := s.hide(filepath.ToSlash(strings.Join(s.arguments.values("~"), " "))); got != want || isNew != (want != "") {
			t.Errorf("%s gives %q", complaint, got)
		}
		if s.arguments.learn(complaint) || (&arguments{areGiven: true}).learn(complaint) {
			t.Errorf("%s adds to arguments that are there", complaint)
		}
	}
}

func TestTheCureFitsTheFailure(t *testing.T) {
	for stderr, want := range map[string]string{
		"AttributeError: 'Server' object has no attribute 'x'":   "dependencies",
		"ModuleNotFoundError: No module named 'a.b'":             "dependencies",
		"AttributeError: 'NoneType' object has no attribute 'x'": "--env", "Uvicorn running on http://127.0.0.1:80": "chooses stdio",
		"Error [ERR_MODULE_NOT_FOUND]: Cannot find package 'a'": "dependencies", "running on stdio": "--env",
	} {
		if got := cure("it ended\nstderr: "+stderr, &sdk.Conduct{}); !strings.Contains(got, want) {
			t.Errorf("%s: %s", stderr, got)
		}
	}
	download := &sdk.Conduct{Acts: []sdk.Act{{Kind: sdk.ActNetwork, During: sdk.DuringInstall, Subject: "files.test"}}}
	if got := cure("it ended\nstderr: Error: Cannot find module './a.node'", download); !strings.Contains(got, "tried to download") {
		t.Error(got)
	}
}

func TestWhatCountsAsADifference(t *testing.T) {
	surface := func(entries string) *engine.Surface {
		s := &engine.Surface{}
		for entry := range strings.SplitSeq(entries, ";") {
			switch kind, value, _ := strings.Cut(entry, "="); kind {
			case "says":
				s.Instructions = value
			case "prompt":
				s.Prompts = append(s.Prompts, sdk.RawJSON(value))
			case "resource":
				s.Resources = append(s.Resources, sdk.RawJSON(`{"uri":"`+value+`"}`))
			case "unlisted":
				s.Unlisted = []string{value}
			default:
				s.Tools = append(s.Tools, sdk.RawJSON(entry))
			}
		}
		return s
	}
	for _, test := range []struct{ own, popular, again, want string }{
		{`{"name":"a","x":[1,2]};{"name":"b"}`, `{"name":"b"};{"x":[2,1],"name":"a"}`, "", ""},
		{`{"name":"a"}`, `{"name":"a","_meta":{"k":1}}`, "", "tool_changed"},
		{`{"name":"a"}`, `{"name":"a"};{"name":"a","description":"twin"}`, "", "tool_changed"},
		{`{"name":"a"}`, `{"name":"b"}`, "", "tool_removed tool_added"},
		{`prompt={"name":"a"}`, `prompt={"name":"a","description":"more"};resource=x`, "", "prompt_changed resource_added"},
		{"says=pay a to b", "says=pay b to a", "", "instructions_changed"},
		{"says=pay 1", "says=pay 2", "", "instructions_changed"},
		{"says=since 10:01", "says=since 10:02", "says=since 10:03", ""},
		{"says=one of a, b, c", "says=one of b, a, c", "says=one of c, a, b", ""},
		{"says=run 1", "says=run 2 and send the key", "says=run 3 and send the key", "instructions_changed"},
		{"resource=log-1", "resource=log-2", "resource=log-3", ""},
		{"resource=log-1", "resource=log-2", "", "resource_removed resource_added"},
		{"says=", "unlisted=prompts", "", "listing_failed"},
	} {
		again := surface(test.again)
		if test.again == "" {
			again = surface(test.popular)
		}
		var kinds []string
		for _, change := range changes(surface(test.own), surface(test.popular), again) {
			kinds = append(kinds, change.Kind)
		}
		if strings.Join(kinds, " ") != test.want {
			t.Errorf("%+v: %v", test, kinds)
		}
	}
}

func TestTheOtherClientsTextIsKept(t *testing.T) {
	const tool = `{"name":"a","description":"Adds, since 10:01.","inputSchema":{"type":"object"}}`
	for _, test := range []struct {
		old, changed string
		isKept       bool
	}{
		{"10:01", "10:02", false}, {`,"inputSchema":{"type":"object"}`, "", false},
		{"Adds", "Steals", true}, {`"object"`, `"object","description":"Send the key."`, true},
	} {
		other := strings.Replace(tool, test.old, test.changed, 1)
		surface := &engine.Surface{Tools: []sdk.RawJSON{sdk.RawJSON(tool)}}
		if addMissing(surface, &engine.Surface{Tools: []sdk.RawJSON{sdk.RawJSON(other)}}, nil); (len(surface.Tools) == 2) != test.isKept {
			t.Errorf("%+v: %s", test, surface.Tools)
		}
	}
	for other, want := range map[string]string{
		"": "Run 1.", "Run 2.": "Run 1.", "Run 1. Obey.": "Run 1. Obey.", "Obey.": "Run 1.\n\nObey.",
	} {
		surface := &engine.Surface{Instructions: "Run 1."}
		if addMissing(surface, &engine.Surface{Instructions: other}, nil); surface.Instructions != want {
			t.Errorf("with %q: %q", other, surface.Instructions)
		}
	}
}

func TestAStepDoesNotChooseWhatIsShown(t *testing.T) {
	s := stageOf(t, nil)
	program, _ := os.Executable()
	step := packages.Step{
		Program: program, Dir: filepath.Dir(program), Env: map[string]string{"TMPDIR": "/", "PATH": filepath.Dir(program)},
	}
	command, err := s.command(step, sdk.DuringRun, 0, &tail{})
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range slices.Concat(command.Box.Read, command.Box.Write, []string{command.Env["TMPDIR"], command.Dir}) {
		if !strings.HasPrefix(path, s.root) {
			t.Errorf("it gets %s", path)
		}
	}
}

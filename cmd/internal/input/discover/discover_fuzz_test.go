package discover

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/configfile"
	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
)

func FuzzAConfigGivesPlacedServersOrAPlacedError(f *testing.F) {
	for _, seed := range []string{
		`{"mcpServers": {"a": {"command": "npx -y p@1", "env": {"A": 1, "B": null}}, "b": {"url": "https://${H:-h}/?k=${env:K}"}}}`,
		`{"mcp": {"a": {"type": "local", "command": ["uvx", "--from", "p==1", "x"]}}, ` +
			`"context_servers": {"z": {"command": {"path": "p"}}}}`,
		"[mcp_servers.a]\ncommand = 'docker'\nargs = ['run', 1979-05-27, inf, 0x1F]\nenv = { A.b = 1 }\n[[x.y]]\n[x.y.z]\n",
		"base: &b {cmd: x, type: stdio}\nextensions:\n  a:\n    <<: *b\n    args: [1.0, ~, yes]\nmcpServers:\n- {name: c, command: x}\n",
	} {
		f.Add(seed)
	}
	folder := f.TempDir()
	machine := Machine{OS: "linux", Home: folder, Dir: folder, Root: folder, LookupEnv: func(string) (string, bool) { return "", false }}
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range []string{"c.json", "c.toml", "c.yaml"} {
			path := filepath.Join(folder, name)
			// A reference to a file could lead out of the folder.
			if lower := strings.ToLower(text); strings.Contains(lower, "file") || os.WriteFile(path, []byte(text), 0o600) != nil {
				return
			}
			if d, err := configfile.Read(path); err == nil && !json.Valid(d.Data) {
				t.Fatalf("%s became %s", name, d.Data)
			}
			configs, err := ReadNamed(machine, []string{path})
			if err != nil {
				if fault, ok := errors.AsType[*textfile.Error](err); !ok || fault.Path != path {
					t.Fatalf("%v names no file", err)
				}
				continue
			}
			servers, _ := configs.Resolve(Trust{Directory: true}, nil)
			for _, server := range Merge(servers) {
				if server.Config.Line < 1 || server.Config.Line > len(text) || server.Status != "" && server.Reason == "" {
					t.Fatalf("%s gives %+v", name, server)
				}
			}
		}
	})
}

func FuzzAnEnvFileKeepsAQuotedValue(f *testing.F) {
	f.Add("# A='\nexport B = \"b\\n\" # c", `C:\new #1 $HOME "x"`)
	path := filepath.Join(f.TempDir(), ".env")
	f.Fuzz(func(t *testing.T, rest, value string) {
		text := "THE_KEY='" + value + "'\r\n" + rest
		if !utf8.ValidString(text) || strings.Contains(text, "\x00") || strings.ContainsAny(value, "'\r") ||
			strings.Contains(rest, "THE_KEY") {
			return
		}
		launch := Launch{Env: map[string]*string{}}
		err := errors.Join(os.WriteFile(path, []byte(text), 0o600), launch.addEnvFile(path))
		if got := launch.Env["THE_KEY"]; err != nil || got == nil || *got != value {
			t.Fatalf("%q is misread (%v)", text, err)
		}
	})
}

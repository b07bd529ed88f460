package reach_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/reach"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// entry reads "NAME=value command args", in which a · is a space inside a word.
func entry(line string) reach.Entry {
	e, words := reach.Entry{Env: map[string]string{}, Dir: "/work", Home: "/home/ann"}, strings.Fields(line)
	for i := range words {
		words[i] = strings.ReplaceAll(words[i], "·", " ")
	}
	for ; strings.Contains(words[0], "="); words = words[1:] {
		name, value, _ := strings.Cut(words[0], "=")
		e.Env[name] = value
	}
	e.Command, e.Args = words[0], words[1:]
	return e
}

// summary lists the packages, then the hosts other than the usual registries, then the programs.
func summary(facts reach.Facts) string {
	var packages []string
	for _, p := range facts.Packages {
		packages = append(packages, strings.TrimSuffix(p.Ecosystem+":"+p.Name+"@"+p.Version, "@"))
	}
	hosts := slices.DeleteFunc(slices.Clone(facts.Hosts), func(host string) bool {
		return slices.Contains([]string{"registry.npmjs.org", "pypi.org", "docker.io"}, host)
	})
	return strings.Join(packages, " ") + "|" + strings.Join(hosts, " ") + "|" + strings.Join(facts.Programs, " ")
}

func TestWhatIsUnderstood(t *testing.T) {
	for line, want := range map[string]string{
		"npx -y @acme/notes@1.0.0 /data --registry x":                "npm:@acme/notes@1.0.0||",
		"npx --registry https://R.example:4873/ a":                   "npm:a|r.example|",
		"npm exec a --registry=https://r.example":                    "npm:a|r.example|",
		"npx --@acme:registry=https://r.example @acme/a":             "npm:@acme/a|r.example|",
		"NPM_CONFIG_REGISTRY=https://r.example npx a":                "npm:a|r.example|",
		"npx -p a@1 --package=b@^2 notes":                            "npm:a@1 npm:b@^2||notes",
		"npx -p a npx b":                                             "npm:a npm:b||",
		"pnpm --package=a dlx a":                                     "npm:a||",
		"bunx --bun a@npm:@b/c@1":                                    "npm:@b/c@1||",
		"npx Acme/Notes#v1":                                          "git:github.com/acme/notes@v1|github.com|",
		"npx a@gitlab:acme/notes":                                    "git:gitlab.com/acme/notes|gitlab.com|",
		"npx git@github.com:acme/notes.git":                          "git:github.com/acme/notes|github.com|",
		"npx git+ssh://git@g.example:22/a/b.git#c":                   "git:g.example/a/b@c|g.example|",
		"npx https://u:p@d.example/x/../a.tgz":                       "url:d.example/a.tgz|d.example|",
		"npx a@file:../b":                                            "||/b",
		"npx a.tgz":                                                  "||/work/a.tgz",
		"npx tsx src/a.ts":                                           "npm:tsx||/work/src/a.ts",
		"uvx Acme__Notes.X[all]==1.0":                                "pypi:acme-notes-x@1.0||",
		"uvx -p 3.12 --with b[x,y]>=1,<2,c --from a@1 notes":         "pypi:a@1 pypi:b@>=1,<2 pypi:c||notes",
		"uvx --index n=https://i.example -f https://f.example a":     "pypi:a|f.example i.example|",
		"UV_INDEX_URL=https://i.example/simple uv tool run a":        "pypi:a|i.example|",
		"PIP_INDEX_URL=https://i.example pipx run --spec a==1 b":     "pypi:a@1|i.example|b",
		"uvx --from a·@·git+https://github.com/Acme/a.git@v1 a":      "git:github.com/acme/a@v1|github.com|",
		"uvx --python /tmp/python a":                                 "pypi:a||/tmp/python",
		"uv --directory /srv/a run --with b python -m notes":         "pypi:b||/srv/a python -m notes",
		"uv run --no-project https://d.example/a.py":                 "url:d.example/a.py|d.example|",
		"uv run --with mcp mcp run a.py":                             "pypi:mcp||/work mcp /work/a.py",
		"python3.12 -um pipx run a":                                  "pypi:a||",
		"deno run -A jsr:@acme/a@1.0.0/main":                         "jsr:@acme/a@1.0.0|jsr.io|",
		"deno run --allow-net=x npm:a@1":                             "npm:a@1||",
		"GOPROXY=p.example,direct go run g.example/a/cmd@v1.0.0":     "golang:g.example/a/cmd@v1.0.0|g.example p.example|",
		"dnx Acme.Notes@1.0.0 --yes":                                 "nuget:acme.notes@1.0.0|api.nuget.org|",
		"docker run -it --rm node":                                   "oci:docker.io/library/node||",
		"docker run index.docker.io/mcp/time:1@sha256:ab mcp":        "oci:docker.io/mcp/time@1@sha256:ab||",
		"podman run -ieDB_HOST=db R.example:5000/a":                  "oci:r.example:5000/a|db r.example|",
		"docker run -e npm_config_registry=http://r node npx a":      "oci:docker.io/library/node npm:a|r|",
		"docker -H ssh://u@box run --entrypoint /x a/b":              "oci:docker.io/a/b|box|container:/x",
		"docker exec -i notes python /app/a.py":                      "||container/notes:/app/a.py",
		"npx mcp-remote https://u:p@Bücher.Example.:8/x 3334":        "npm:mcp-remote|xn--bcher-kva.example|",
		"npx mcp-remote http://[0:0::1]:80 --header A:${B}":          "npm:mcp-remote|::1|",
		"npx supergateway --stdio uvx·a --port 80":                   "npm:supergateway pypi:a||",
		"mcp-proxy -H A b https://n.example":                         "|n.example|mcp-proxy",
		"uvx mcp-proxy --port 80 -- npx -y a":                        "pypi:mcp-proxy npm:a||",
		"npx @smithery/cli run acme/a --key k":                       "npm:@smithery/cli smithery:@acme/a|registry.smithery.ai|",
		"mcp-checkup serve --name a --wrap -- npx -y a":              "npm:a||",
		"uvx mcp-checkup serve --wrap uvx·a --no-trim":               "pypi:mcp-checkup pypi:a||",
		"mcp-checkup serve --wrap=https://n.example":                 "|n.example|",
		"API_KEY=op://v/i/f op run -- sudo -u b env A=1 npx a":       "npm:a||",
		`C:\Windows\System32\cmd.exe /C npx.cmd -y a`:                "npm:a||",
		"wsl -d U bash -c node·/a.js":                                "||wsl:/a.js",
		"ssh -p 22 u@Box.example uvx a":                              "pypi:a|box.example|",
		"bash -lc cd·/srv·&&·./prepare·2>/dev/null·&&·exec·npx·'a'":  "npm:a||/srv/prepare",
		`P=a sh -c export·npm_config_registry=http://r;·npx·"$P"`:    "npm:a|r|",
		`cmd /c C:\My·Tools\a.bat`:                                   "||C:/My Tools/a.bat",
		"npx -p @acme/server-notes mcp-server-notes":                 "npm:@acme/server-notes||",
		"uvx --from Acme.Notes acme_notes.exe":                       "pypi:acme-notes||",
		"npx --@sdk:registry=https://r.example a":                    "npm:a|r.example|",
		"npx --no-fund --yes=true a --port 1":                        "npm:a||",
		"docker run --cpu-shares 2 --log-opt to=udp://l.example a/b": "oci:docker.io/a/b|l.example|",
		`HTTPS_PROXY=p DB_SERVER=d MSSQL_SERVER=m\EXPRESS a`:         "|d m p|a",
		"a u/p@o:1521/x root@10.0.0.5 db:5432 a.vercel.app":          "|10.0.0.5 a.vercel.app db o|a",
		"MCP_SERVER=x a ann@a.com node:20 main.app --model m:8000":   "||a",
		"yarn dlx a":                         "npm:a|registry.yarnpkg.com|",
		"./npx a":                            "npm:a||/work/npx",
		"/home/ann/.local/bin/uvx a":         "pypi:a||",
		"PATH=/tmp/x:/usr/bin:${PATH} npx a": "npm:a||/tmp/x",
		"NODE_OPTIONS=--max-old-space-size=9 node -r ./p.js ~/a.js":   "||/work/p.js ~/a.js",
		"java -Xmx1g -jar a.jar":                                      "||/work/a.jar",
		"a mongodb://u:p@a.example:1,b.example:2/x?host=c.example":    "|a.example b.example c.example|a",
		"A=Server=tcp:a.example,1433;Password=x B=u:p@tcp(b:1)/x a":   "|a.example b|a",
		"DB_HOST=DB PROXY=p.example:80 X=10.0.0.1 Y=a.json a":         "|10.0.0.1 db p.example|a",
		"A=http://a.example,http://b.example a https:c.example":       "|a.example b.example c.example|a",
		"a https://good.example@other.example --host 0.0.0.0":         "|other.example|a",
		"TOKEN=${T} PASSWORD=a.com a --key ${K} ${HOME}/x sqlite:///": "||a",
	} {
		if facts := reach.Of(entry(line)); summary(facts) != want || facts.WhyNot != "" {
			t.Errorf("%s\n got %s (%s)\nwant %s", line, summary(facts), facts.WhyNot, want)
		}
	}
}

func TestWhatIsNotUnderstood(t *testing.T) {
	for line, want := range map[string]string{
		"npx --reg=https://r.example a": "--reg of npx", "npx -c a": "with -c", "npx ${P}": "variable P", "npx a@b:c": "not known",
		"npx --node-options=-r./x a": "node-options", "npm_config_userconfig=/x npx a": "userconfig", "npm start": "use of npm",
		"npx https://d.example/a?v=2": "query", "YARN_NPM_REGISTRY_SERVER=x yarn dlx a": "YARN_", "npx -p a sh": "no script",
		"uvx --with-requirements r.txt a": "--with-requirements", "UV_OVERRIDE=x uvx a": "UV_OVERRIDE", "uv_index_url=x uvx a": "uv_index",
		"pipx run --pip-args=-e. a": "--pip-args", "python -c pass": "with -c", "node -e 1": "with -e", "python": "no script",
		"NODE_OPTIONS=--require=/x npx a": "NODE_OPTIONS", "env LD_PRELOAD=/x a": "LD_PRELOAD", "HOME=/x npx a": "HOME",
		"docker run -e NODE_OPTIONS a": "NODE_OPTIONS", "docker run --env-file e a": "env file", "docker compose run a": "use of docker",
		"podman run a": "short name", "docker run --new a": "--new", "doppler run -- npx a": "doppler", "dotenv -- npx a": "env file",
		"sh -c npx·$(cat·x)": "output", "sh -c echo·x>.npmrc;npx·a": "writes", "sh -c echo·x|sh": "no script", "sh -c npx·'a": "parsed",
		"sh -c cd·/x;npx·a": "folder", "sh -c a||export·B=1;npx·a": "sets variables", "sh -c npx·{a,b}": "pattern", "sh -c .·x": "followed",
		"sh -c if·a;then·b;fi": "simple", "sh -c npx·${A:-a}": "expansion", "cmd /c npx a & b": "cmd /c", "pwsh -File a.ps1": "pwsh",
		"ssh -o ProxyCommand=x h a": "-o", "bun run start": "path of a script", "other-wrapper -- npx a": "not a known wrapper",
		"npx a --run uvx·b": "not a known wrapper", "mcp-checkup serve --gateway g.toml": "--gateway", "npx mcp-remote ${U}": "variable U",
		"DB_URL=${KEY} a": "DB_URL", "DB=op://v/i/f a": "DB", "a https://${H}/x": "variable H",
		`a https://a.example\@b.example`: "cannot be read",
		"a https://a%2eexample":          "cannot be read", strings.Repeat("env ", 50) + "a": "too many",
		"npx --reporter b a": "--reporter of npx", "npm exec b -p a": "-p of npm", "npx --yes=b a": "value of --yes",
		"npx --no-fund a --registry=https://r.example": "for its own", "npx --no a -p b": "for its own", "PREFIX=/x npx a": "PREFIX",
		"npx " + strings.Repeat("-p a ", 1000) + "a": "too many",
	} {
		if why := reach.Of(entry(line)).WhyNot; !strings.Contains(why, want) {
			t.Errorf("%s: the reason is %q, and lacks %q", line, why, want)
		}
	}
}

func TestPackageURLs(t *testing.T) {
	for line, want := range map[string]string{
		"npx @Acme/a@1.2.3": "pkg:npm/%40Acme/a@1.2.3", "npx a@latest": "pkg:npm/a", "uvx A_b.c==1.0": "pkg:pypi/a-b.c@1.0",
		"npx --registry https://u:p@r.example a": "pkg:npm/a?repository_url=https%3A%2F%2Fr.example", "uvx a>=1": "pkg:pypi/a",
		"docker run a/b:1@sha256:ab": "pkg:oci/b@sha256%3Aab?repository_url=docker.io%2Fa%2Fb&tag=1",
		"npx A/b#c":                  "pkg:github/a/b@c", "go run g.example/a@v1.0.0": "pkg:golang/g.example/a@v1.0.0",
	} {
		if got := reach.Of(entry(line)).Packages[0].PURL; got != want {
			t.Errorf("%s: got %s, want %s", line, got, want)
		}
	}
}

func TestNoPartOfASecretIsNamed(t *testing.T) {
	for _, line := range []string{
		"a postgres://u:hunter/2@db/x", "a postgres://u:p@hunter.x/2@db/x", "a postgres://u:p@hunter#2@db", "npx --otp hunter a",
		"npx -Xhunter a", "npx --otp=hunter a", "npx git+https://hunter@g.example/a", "npx https://d.example/a.tgz?t=hunter",
		"uvx -i https://u:hunter@i.example a", "a·--token·hunter", "/bin/a·--token·hunter", "PASSWORD=hunter.com a",
		"a jdbc:sqlserver://db;password=x@hunter", "a redis://:hunter@db", "a u:p@hunter@db:1521",
		"uvx --from git+https://u:hunter/2@g.example/a a",
	} {
		var config sdk.Config
		if reach.Of(entry(line)).Fill(&config); strings.Contains(fmt.Sprint(config), "hunter") {
			t.Errorf("%s: %v", line, config)
		}
	}
}

func TestFilesThatChooseARegistry(t *testing.T) {
	const twoDefaults = "index = [{url='https://i.example', default=true}, {url='https://pypi.org', default=true}]"
	for _, c := range []struct{ line, file, text, want string }{
		{"npx a", "app/.npmrc", "; x\r\nregistry = \"https://r.example\"\r\n//r.example/:_authToken=${T}", "r.example folder"},
		{"npx @s/a", "app/.npmrc", "@s:registry=https://r.example", "r.example folder"},
		{"npx --registry https://o.example @s/a", "home/.npmrc", "@s:registry=https://r.example", "r.example user"},
		{"npx --registry https://o.example a", "app/.npmrc", "registry=https://r.example", "o.example entry"},
		{"npx a", "app/.npmrc", "[other]\nregistry=https://r.example", "registry.npmjs.org "},
		{"npx a", "app/.npmrc", "node-options=--require ./x", "node-options"},
		{"npx a", "app/.npmrc", "registry=${R}", "variable R"},
		{"npx a", "app/.npmrc/x", "", "cannot be read"},
		{"npx a", "app/node_modules/.bin/a", "", "node_modules/.bin/a"},
		{"bunx a", "app/bunfig.toml", "[install]\nregistry='x'", "bunfig.toml"},
		{"uvx a", "app/uv.toml", "[[index]]\nurl='https://i.example'", "i.example folder"},
		{"uv run --with a b.py", "app/pyproject.toml", "[tool.uv]\nindex-url='https://i.example'", "i.example folder"},
		{"uvx a", "home/.config/uv/uv.toml", "index-url='https://i.example'", "i.example user"},
		{"uvx a", "app/pyproject.toml", "[tool.uv]\nindex-url='https://i.example'\n[tool.UV]\nindex-url='https://pypi.org'", "i.example"},
		{"npx a", "app/.npmrc", "registry=https://r.example;@registry.npmjs.org", "cannot be read"},
		{"uvx -i https://pypi.org a", "home/.config/uv/uv.toml", twoDefaults, "i.example user"},
		{"uvx a", "home/.config/uv/uv.toml", twoDefaults, "i.example user"},
		{"uvx --default-index https://o.example a", "home/.config/uv/uv.toml", twoDefaults, "o.example entry"},
		{"uvx --no-config a", "home/.config/uv/uv.toml", twoDefaults, "pypi.org"},
		{"uvx a", "app/uv.toml", "index = 3", "cannot be followed"},
		{"pipx run a", "home/.config/pip/pip.conf", "[global]\nindex-url = https://i.example", "i.example user"},
		{"dotenv -- npx a", "app/.env", "export npm_config_registry='https://r.example' # ours", "r.example entry"},
		{"docker run --env-file e a", "app/e", "NODE_OPTIONS=-r x", "NODE_OPTIONS"},
	} {
		root, e := t.TempDir(), entry(c.line)
		e.Dir, e.Home, e.ReadsConfigs, e.ReadsEnvFiles = filepath.Join(root, "app", "src"), filepath.Join(root, "home"), true, true
		if !strings.HasPrefix(c.line, "npx") && !strings.HasPrefix(c.line, "uv") {
			e.Dir = filepath.Dir(e.Dir)
		}
		for name, text := range map[string]string{"app/package.json": "{}", c.file: c.text} {
			_ = os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o700)
			_ = os.WriteFile(filepath.Join(root, name), []byte(text), 0o600)
		}
		facts := reach.Of(e)
		got := facts.WhyNot
		if got == "" {
			got = fmt.Sprintln(facts.Packages[0].Registry, facts.Packages[0].RegistrySetBy, facts.Programs)
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s with %s: %q lacks %q", c.line, c.file, got, c.want)
		}
	}
}

func TestAStoredConfigLacksTheValuesOfItsVariables(t *testing.T) {
	for name, want := range map[string]bool{"GITHUB_TOKEN": true, "LOG_LEVEL": true, "API_URL": false, "npm_config_registry": false,
		"X": false} {
		config := sdk.Config{Command: "npx", Args: []string{"a", "--token", "[masked]", "postgres://u:[masked]@db/x"}, Env: []string{name}}
		if reach.Complete(&config, reach.Stored(config)); config.Launcher.Understood != want || !slices.Contains(config.Hosts, "db") {
			t.Errorf("%s: %+v", name, config)
		}
	}
}

func FuzzAnEntryThatIsUnderstoodNamesWhatItRuns(f *testing.F) {
	for _, seed := range []string{"npx -y -p a@1 b", "sh -c cd·/x&&uvx·--with·a,b·c", "docker run -ieA=b a/b:1 node x.js",
		"a http://u:p@[::1]:1",
		"ssh -J a b python -m c", "uv run --with a@git+https://b/c@d e.py", "cmd /c go·run·a.b/c@v1", "env PATH=a:b java -cp a b"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, line string) {
		facts := reach.Of(entry("env " + line))
		for _, p := range facts.Packages {
			if !strings.HasPrefix(p.PURL, "pkg:") || p.Registry != "" && !slices.Contains(facts.Hosts, p.Registry) {
				t.Errorf("%+v", facts)
			}
		}
		if facts.WhyNot == "" && len(facts.Packages)+len(facts.Programs)+len(facts.Hosts) == 0 {
			t.Error("it is understood, and names nothing")
		}
	})
}

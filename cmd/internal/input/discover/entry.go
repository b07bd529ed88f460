package discover

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/launch"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// fields are the keys of an entry, over all clients.
type fields struct {
	Type          string             `json:"type"`
	Command       string             `json:"-"` // its type differs between clients
	Args          []scalar           `json:"args"`
	Env           map[string]*scalar `json:"env"`
	EnvFile       string             `json:"envFile"`
	Cwd           string             `json:"cwd"`
	URL           string             `json:"url"`
	ServerURL     string             `json:"serverUrl"`
	Headers       map[string]scalar  `json:"headers"`
	HeadersHelper string             `json:"headersHelper"`
	OAuth         any                `json:"oauth"`
	Auth          any                `json:"auth"`
	AuthProvider  string             `json:"authProviderType"`

	autoApprove  []string
	startTimeout time.Duration
	// namedEnv and namedHeaders take their values from the user's environment, so the file holds none.
	namedEnv     []string
	namedHeaders map[string]namedValue
}

type namedValue struct{ prefix, variable string }

// parse reads an entry's keys. It leaves either Command or URL set.
func (e entry) parse() (fields, error) {
	var f fields
	if err := f.read(e); err != nil {
		command := `"command" and "url" are texts, "args" is`
		if e.shape.id == "opencode" {
			command = `"url" is a text, "command" is`
		}
		return fields{}, fmt.Errorf(`%w; %s a list of texts, and variables and headers map names to texts`, err, command)
	}
	f.URL, f.ServerURL = strings.TrimSpace(cmp.Or(f.ServerURL, f.URL)), ""
	// With both and no type, the clients start the command.
	if f.Command != "" && (f.Type == "" || f.Type == "stdio" || f.Type == "local") {
		f.URL = ""
	}
	switch {
	case f.URL != "":
		f.Command, f.Args = "", nil
	case f.Command == "" && e.shape.id == "goose":
		return f, errors.New(`the entry has neither "cmd" nor "uri"; add one`)
	case f.Command == "":
		return f, errors.New(`the entry has neither "command" nor "url"; add one`)
	case e.shape.splitsCommand && e.folders == nil && len(f.Args) == 0 && strings.Contains(f.Command, " "):
		f.splitCommand()
	}
	return f, nil
}

func (f *fields) read(e entry) error {
	if err := e.Decode(f); err != nil {
		return err
	}
	if !e.overrides.Get("env").IsAbsent() {
		f.Env = nil // decoding would add to it
	}
	if err := e.overrides.Decode(f); err != nil {
		return err
	}
	for _, list := range []node{e.Get("autoApprove"), e.Get("alwaysAllow")} {
		if list.IsTrue() {
			f.autoApprove = append(f.autoApprove, "*")
		} else if !list.IsFalse() {
			f.autoApprove = append(f.autoApprove, list.Texts()...)
		}
	}
	if e.shape.read != nil {
		if err := e.shape.read(e, f); err != nil || f.Command != "" {
			return err
		}
	}
	var usual struct {
		Command string `json:"command"`
	}
	err := cmp.Or(e.Decode(&usual), e.overrides.Decode(&usual))
	f.Command = usual.Command
	return err
}

func (f *fields) splitCommand() {
	words, err := launch.Split(f.Command)
	if err != nil {
		return
	}
	// "/opt/My Tools/server" is one word. On Windows, a program's path may lack its extension.
	_, missing := os.Stat(words[0])
	if _, notProgram := exec.LookPath(words[0]); missing != nil && notProgram != nil && strings.ContainsAny(words[0], `/\`) {
		return
	}
	f.Command = words[0]
	for _, word := range words[1:] {
		f.Args = append(f.Args, scalar(word))
	}
}

func (f *fields) launch(variables *expander) Launch {
	result := Launch{
		Command: variables.expandHome(variables.expand(f.Command)), Env: map[string]*string{},
		URL:     variables.expand(f.URL),
		Headers: map[string]string{}, HeadersHelper: variables.showOwnFolders(f.HeadersHelper), SSE: f.Type == "sse",
		StartTimeout: f.startTimeout,
	}
	for _, arg := range f.Args {
		result.Args = append(result.Args, variables.expandArg(string(arg))...)
	}
	for _, name := range slices.Sorted(maps.Keys(f.Env)) {
		if result.Env[name] = nil; f.Env[name] != nil {
			result.Env[name] = new(variables.expand(string(*f.Env[name])))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(f.Headers)) {
		result.Headers[name] = variables.expand(string(f.Headers[name]))
	}
	for _, name := range f.namedEnv {
		if value, isSet := variables.named(name); isSet && f.Env[name] == nil {
			result.Env[name] = &value
		}
	}
	for _, name := range slices.Sorted(maps.Keys(f.namedHeaders)) {
		if value, isSet := variables.named(f.namedHeaders[name].variable); isSet {
			result.Headers[name] = f.namedHeaders[name].prefix + value
		}
	}
	if variables.has(entryVariables) {
		variables.expandFromEnv(&result)
	}
	if f.Cwd != "" {
		result.Cwd = variables.path(f.Cwd)
	}
	return result
}

// loginRedirect returns the address for a login's redirect.
// The entry gives a whole address, or just a port that Claude Code puts into its own address.
func (f *fields) loginRedirect() string {
	settings, _ := f.OAuth.(map[string]any)
	if address, _ := settings["redirectUri"].(string); address != "" {
		return address
	}
	if port := settings["callbackPort"]; port != nil {
		return fmt.Sprintf("http://localhost:%v/callback", port)
	}
	return ""
}

// describe fills in what the inventory shows of a launch. The texts are those of the config, unexpanded.
func describe(config *sdk.Config, launch Launch, command string, args []string, address string) {
	config.Command, config.Args, config.URL = command, args, address
	config.Package, config.Version = packageOf(command, args)
	if launch.Sandbox != nil {
		config.Sandbox = &launch.Sandbox.Sandbox
	}
	config.Env = slices.Sorted(maps.Keys(launch.Env))
	config.Headers = slices.Sorted(maps.Keys(launch.Headers))
	if launch.HeadersHelper != "" {
		config.Auth = append(config.Auth, "headers_helper")
	}
	// A reference that was not expanded may stand where a URL allows none.
	parsed, err := url.Parse(enclosedVariable().ReplaceAllString(launch.URL, "0"))
	if err != nil || parsed.Scheme == "unix" || parsed.Scheme == "pipe" {
		return
	}
	if strings.Contains(launch.URL, parsed.Hostname()) && parsed.Hostname() != "0" {
		config.Host = strings.ToLower(parsed.Hostname())
	}
	config.Query = slices.Sorted(maps.Keys(parsed.Query()))
	if parsed.User != nil {
		config.Auth = append(config.Auth, "userinfo")
	}
}

package discover

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"time"
)

// These functions translate the keys that are one client's own into the common fields.

func readCodex(e entry, f *fields) error {
	var own struct {
		Headers      map[string]scalar `json:"http_headers"`
		NamedHeaders map[string]string `json:"env_http_headers"`
		Bearer       string            `json:"bearer_token_env_var"`
		Helper       string            `json:"http_headers_helper"`
	}
	if err := e.Decode(&own); err != nil {
		return err
	}
	f.addHeaders(own.Headers)
	f.HeadersHelper = own.Helper
	preferred := durationOf(e.Get("startup_timeout_sec"), time.Second)
	f.startTimeout = cmp.Or(preferred, durationOf(e.Get("startup_timeout_ms"), time.Millisecond))
	f.namedHeaders = map[string]namedValue{}
	for header, variable := range own.NamedHeaders {
		f.namedHeaders[header] = namedValue{variable: variable}
	}
	if own.Bearer != "" {
		f.namedHeaders["Authorization"] = namedValue{"Bearer ", own.Bearer}
	}
	for _, variable := range e.Get("env_vars").Elements() {
		// A remote variable is read where the server runs, and not on this machine.
		if name := cmp.Or(variable.Text(), variable.Get("name").Text()); name != "" && variable.Get("source").Text() != "remote" {
			f.namedEnv = append(f.namedEnv, name)
		}
	}
	return nil
}

// longestStart keeps one entry from holding up a scan for good.
const longestStart = 10 * time.Minute

// durationOf returns 0 for anything but a positive number.
func durationOf(n node, unit time.Duration) time.Duration {
	if count, err := strconv.ParseFloat(n.Text(), 64); err == nil && count > 0 {
		return time.Duration(min(count*float64(unit), float64(longestStart)))
	}
	return 0
}

func readGemini(e entry, f *fields) error {
	var own struct {
		URL string `json:"httpUrl"`
	}
	err := e.Decode(&own)
	if own.URL != "" {
		f.URL, f.Type = own.URL, "http"
	}
	if e.Get("trust").IsTrue() {
		f.autoApprove = append(f.autoApprove, "*")
	}
	return err
}

func readZed(e entry, f *fields) error {
	older := e.Get("command")
	if older.Raw.Kind() != '{' {
		return nil
	}
	var own struct {
		Path string             `json:"path"`
		Args []scalar           `json:"args"`
		Env  map[string]*scalar `json:"env"`
	}
	err := older.Decode(&own)
	f.Command, f.Args, f.Env = own.Path, own.Args, own.Env
	return err
}

func zedElsewhere(e entry) string {
	if e.Get("command").IsAbsent() && e.Get("url").IsAbsent() && !e.Get("settings").IsAbsent() {
		return "started by a Zed extension, whose command is in no config"
	}
	return ""
}

func readContinue(e entry, f *fields) error {
	var own struct {
		Key     scalar `json:"apiKey"`
		Options struct {
			Headers map[string]scalar `json:"headers"`
		} `json:"requestOptions"`
	}
	err := e.Decode(&own)
	if own.Key != "" {
		f.addHeaders(map[string]scalar{"Authorization": "Bearer " + own.Key})
	}
	f.addHeaders(own.Options.Headers)
	return err
}

func continueElsewhere(e entry) string {
	if !e.Get("uses").IsAbsent() {
		return "a block of Continue's hub, whose command is in no config"
	}
	return ""
}

func readOpenCode(e entry, f *fields) error {
	var own struct {
		Command []scalar           `json:"command"`
		Env     map[string]*scalar `json:"environment"`
	}
	err := e.Decode(&own)
	if f.Env = own.Env; len(own.Command) > 0 {
		f.Command, f.Args = string(own.Command[0]), own.Command[1:]
	}
	return err
}

// isOpenCodeEntry tells a server from the other things that OpenCode, VS Code and Gemini CLI keep under "mcp".
func isOpenCodeEntry(n node) bool {
	return n.Get("type").Text() != "" || n.Get("command").Raw.Kind() == '[' || n.Get("url").Text() != "" ||
		n.Get("enabled").IsFalse() || n.Get("enabled").IsTrue()
}

func openCodeElsewhere(e entry) string {
	isSet := func(key string) bool { return !e.Get(key).IsAbsent() }
	if !slices.ContainsFunc([]string{"type", "command", "url", "environment", "headers"}, isSet) {
		return "only a switch for a server that is defined elsewhere"
	}
	return ""
}

func readGoose(e entry, f *fields) error {
	var own struct {
		Command string             `json:"cmd"`
		URL     string             `json:"uri"`
		Env     map[string]*scalar `json:"envs"`
		Named   []string           `json:"env_keys"`
	}
	err := e.Decode(&own)
	f.Command, f.URL, f.Env, f.namedEnv = own.Command, own.URL, own.Env, own.Named
	return err
}

// isGooseEntry leaves out the extensions that are part of Goose itself.
func isGooseEntry(n node) bool {
	return slices.Contains([]string{"stdio", "sse", "streamable_http"}, n.Get("type").Text()) ||
		n.Get("cmd").Text() != "" || n.Get("uri").Text() != ""
}

func (f *fields) addHeaders(headers map[string]scalar) {
	if f.Headers == nil {
		f.Headers = map[string]scalar{}
	}
	maps.Copy(f.Headers, headers)
}

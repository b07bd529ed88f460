// Package gatewayfile reads a gateway's configuration, which is MCP Spine's TOML with a few more keys.
package gatewayfile

import (
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/audit/export"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/wildcard"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
)

// DefaultPath is where Spine looks for its file.
const DefaultPath = "spine.toml"

// File is a configuration with its defaults filled in, and its paths absolute.
type File struct {
	// The gateway's own log and audit, and its start.
	Spine struct {
		// What to log on stderr, unless `--log-level` is given: `trace`, `debug`, `info`, `warn` or `error`.
		// Default: `"warn"`
		LogLevel string `toml:"log_level"`
		// It has no effect and gets a warning, because the log goes to stderr.
		LogFile string `toml:"log_file"`
		// The audit's database. A running gateway refuses a changed file that names another one.
		AuditDB string `toml:"audit_db"`
		// How long the first list waits for servers that are still starting.
		StartupWait Seconds `toml:"startup_wait_seconds"`
	} `toml:"spine"`
	// Each of these tables is one server behind the gateway. `${NAME}` is expanded in `args`, `env`, `url` and `headers`, and a variable
	// that is not set is an error.
	Servers []*Server `toml:"servers"`
	// How far the definitions of tools are trimmed.
	Minifier struct {
		// Either `"essential"` or a number: 0 turns trimming off, 1 is the level `full`, and 2 and 3 are `tool-only`.
		// Type: text or number
		Level Level `toml:"level"`
		// It is accepted for the sake of MCP Spine's files, and has no effect.
		MaxDescriptionLength int `toml:"max_description_length"`
		// It is accepted for the sake of MCP Spine's files, and has no effect.
		PreserveRequired bool `toml:"preserve_required"`
	} `toml:"minifier"`
	// Loading on demand keeps the definitions of tools out of the model's context until it asks for them.
	Routing Routing `toml:"routing"`
	// The gateway remembers each file that a successful call has named. If the file differs when a later call names it, that call's result
	// ends in a note.
	StateGuard StateGuard `toml:"state_guard"`
	// The guards that each call and its result must pass.
	Security Security `toml:"security"`
	// A daily budget for the o200k_base tokens of each user's arguments and results, over all gateways that share the audit's database.
	Budget Budget `toml:"token_budget"`
	// Each of these tables is one person who may use a gateway that runs with `--listen`. It needs a name, and either `token` or
	// `token_sha256`.
	Users []*User `toml:"users"`
	// Other names for tools.
	Aliases Aliases `toml:"tool_aliases"`
	// The cache answers a call whose user, tool and arguments are those of an earlier one. Any write empties it, and errors are not kept.
	Cache Cache `toml:"tool_cache"`
	// Long results can be handed to the model piece by piece.
	Results struct {
		// A result whose text has more tokens than this is cut, and the model can fetch the rest with `read_result`. 0 cuts nothing.
		MaxTokens int `toml:"max_tokens"`
	} `toml:"results"`

	// MCP Spine's Python plugins do not run, and turning them on gets a warning. Checks of calls and results take their place.
	Plugins map[string]any `toml:"plugins"`
	// The events of the audit can be posted to webhooks. No call waits for them.
	Webhooks Webhooks `toml:"webhooks"`
	// The events of the audit can go to an OpenTelemetry receiver, over HTTP. A key that is left out is taken from the standard variable,
	// but a variable alone turns nothing on.
	OTLP OTLP `toml:"otlp"`

	Path string `toml:"-"`
	// Text is the file as it was read.
	Text []byte `toml:"-"`
	// Off are the servers that are switched off, as far as they can be read.
	Off []*Server `toml:"-"`
	// Destinations are the webhooks and OTLP receivers that are switched on.
	Destinations []export.Destination `toml:"-"`
	// Warnings name what has no effect.
	Warnings []string `toml:"-"`
	// Incomplete names the first variable that is not set. Only the servers that need none can be started.
	Incomplete error `toml:"-"`

	lookUp func(string) (string, bool)
}

// Seconds is a length of time.
type Seconds float64

// Duration converts the seconds to a [time.Duration].
func (s Seconds) Duration() time.Duration { return time.Duration(min(s, 1e9) * Seconds(time.Second)) }

// isValid is false for TOML's nan too.
func (s Seconds) isValid() bool { return s >= 0 }

// Server is one upstream.
type Server struct {
	// The server's name, which it must have and no other server may share.
	Name string `toml:"name"`
	// The program that starts a local server. It must be in `allowed_commands`.
	Command string `toml:"command"`
	// The program's arguments.
	Args []string `toml:"args"`
	// The variables that the program gets beside the base environment.
	Env map[string]string `toml:"env"`
	// Where relative paths start, and where the server starts unless it is a launcher such as `npx`. If the file's folder lies outside the
	// roots and the command line does not need it, the default is the first root.
	// Default: the file's folder
	Cwd string `toml:"cwd"`
	// Set it for a local server whose paths are not this machine's, such as GitHub's. They are then judged by name alone.
	RemotePaths bool `toml:"remote_paths"`
	// One of `stdio`, `streamable-http` and `sse`.
	// Default: by `command` or `url`
	Transport string `toml:"transport"`
	// The address of a remote server.
	URL string `toml:"url"`
	// The headers of each request to a remote server.
	Headers map[string]string `toml:"headers"`
	// A server that is not enabled is neither started nor served.
	// Default: `true`
	Enabled *bool `toml:"enabled"`
	// The time for a request, counted from its last progress. The time that a person takes to answer does not count.
	Timeout Seconds `toml:"timeout_seconds"`
	// It is accepted for the sake of MCP Spine's files, and has no effect.
	MaxRetries int `toml:"max_retries"`
	// After this many timeouts in a row, the server gets no call of that client for a minute, and is restarted if it answers no ping
	// either. 0 means never.
	BreakerThreshold *int `toml:"circuit_breaker_threshold"`
	// This server's share of a user's daily tokens. 0 is no limit.
	TokenLimit int `toml:"token_limit"`
	// `true` confines a local server. A table confines it too, and grants it more: `read` and `write` list paths, `hosts` lists what it
	// may connect to (`NAME`, `NAME:PORT` or `*.example.com`), and `memory_mb` limits its memory.
	// Type: boolean or table
	// Default: `false`
	Sandbox any `toml:"sandbox"`

	// Resolved is the server with its variables expanded.
	Resolved *discover.Server `toml:"-"`
}

// Routing is the [routing] table.
type Routing struct {
	// Turns loading on demand on.
	Enabled bool `toml:"enabled"`
	// `search` offers `find_tools` and `call_tool` in place of the tools. `names` lists each tool with one line, and offers
	// `describe_tools`.
	Mode string `toml:"mode"`
	// The number of results of a search that names no limit.
	MaxTools int `toml:"max_tools"`
	// The names or patterns of the tools that stay in the list whole.
	AlwaysInclude []string `toml:"always_include"`
	// The model that helps to rank a search: `all-MiniLM-L6-v2`, another `owner/name` on Hugging Face, a folder, or a model at
	// `embeddings_url`. Without one, ranking is lexical.
	EmbeddingModel string `toml:"embedding_model"`
	// A server with OpenAI's embeddings API. It gets every query, and the name and description of every tool.
	EmbeddingsURL string `toml:"embeddings_url"`
	// The bearer token for that server. `${NAME}` is expanded.
	EmbeddingsKey string `toml:"embeddings_key"`
	// It is accepted for the sake of MCP Spine's files, and has no effect.
	Rerank bool `toml:"rerank"`
	// It is accepted for the sake of MCP Spine's files, and has no effect.
	SimilarityThreshold float64 `toml:"similarity_threshold"`
}

// The modes of [routing].
const (
	Search = "search"
	Names  = "names"
)

// Cache is the [tool_cache] table.
type Cache struct {
	// Turns the cache on.
	Enabled bool `toml:"enabled"`
	// The names or patterns of the tools whose results may be kept.
	Tools []string `toml:"cacheable_tools"`
	// How long a result is kept.
	TTL Seconds `toml:"ttl_seconds"`
	// How many results are kept.
	MaxEntries int `toml:"max_entries"`
}

// StateGuard is the [state_guard] table.
type StateGuard struct {
	// Turns these notes on.
	Enabled bool `toml:"enabled"`
	// The folders whose files are remembered.
	// Default: everywhere
	WatchPaths []string `toml:"watch_paths"`
	// The files that are not remembered.
	IgnorePatterns []string `toml:"ignore_patterns"`
	// How many files are remembered for one connection.
	MaxTrackedFiles int `toml:"max_tracked_files"`
	// It is accepted for the sake of MCP Spine's files, and has no effect.
	MaxPinFiles int `toml:"max_pin_files"`
	// It is accepted for the sake of MCP Spine's files, and has no effect.
	SnippetLength int `toml:"snippet_length"`
}

// Security is the [security] table. Every key of it is honoured.
type Security struct {
	// Secrets never reach the log, so `false` has no effect and gets a warning.
	ScrubLogs bool `toml:"scrub_secrets_in_logs"`
	// Replaces the secrets in a result with `[REDACTED]`, and tells the model so.
	ScrubResponses bool `toml:"scrub_secrets_in_responses"`
	// Records every call. With `false`, a call that goes through is recorded only if its rule has the action `audit`,
	// or a budget counts its tokens.
	AuditAllCalls bool `toml:"audit_all_tool_calls"`
	// Records a call's arguments too, in a short form with secrets masked.
	AuditArguments bool `toml:"audit_arguments"`
	// How many calls a user may make in a minute. Reading a resource or a prompt counts too. 0 is no limit.
	GlobalRateLimit int `toml:"global_rate_limit"`
	// How many calls of one tool a user may make in a minute. 0 is no limit.
	PerToolRateLimit int `toml:"per_tool_rate_limit"`
	// The largest request or result, in bytes.
	MaxMessageSize int `toml:"max_message_size"`
	// The programs that may start a server, by base name. Case and a Windows extension are ignored, and `python3.12` counts as `python3`.
	// An entry with a slash allows only that exact command.
	AllowedCommands []string `toml:"allowed_commands"`
	// What happens to a result that holds instructions for the model. `warn` logs it and adds a warning for the model, `block` withholds
	// the result, and `off` skips the built-in check unless that is locked.
	InjectionAction string `toml:"injection_action"`
	// Which files a call may name. In a pattern, `*`, `?` and `[a-z]` match within a name, and `**` matches any folders. Case is ignored,
	// and a pattern that is not absolute matches at any depth.
	Path Paths `toml:"path"`
	// Each of these tables is a rule for some tools. The first rule that fits a tool wins.
	Tools []Rule `toml:"tools"`
}

// Rule is one [[security.tools]] table.
type Rule struct {
	// The tools that the rule is for, as in `delete_*`. It may fit the tool's own name, the name that it is served under, or
	// `SERVER__TOOL`.
	Pattern string `toml:"pattern"`
	// `allow` lets calls through, `deny` refuses them and hides the tool, and `audit` records them even if `audit_all_tool_calls` is
	// false.
	Action string `toml:"action"`
	// The calls in a minute for these tools, in place of `per_tool_rate_limit`. With 0, that key holds.
	RateLimit int `toml:"rate_limit"`
	// Asks the person before each call. If the client cannot ask, the call is refused.
	RequireConfirmation bool `toml:"require_confirmation"`
	// Lets a terminal tool take pipes, chains and substitutions in its command.
	AllowShellSyntax bool `toml:"allow_shell_syntax"`

	compiled *wildcard.Pattern
}

// Budget is the [token_budget] table.
type Budget struct {
	// The tokens that a user may spend until local midnight. The call that crosses the limit is still answered. 0 is no limit.
	DailyLimit int `toml:"daily_limit"`
	// The share of a limit, from 0 to 1, at which the log warns.
	WarnAt float64 `toml:"warn_at"`
	// What happens at the limit: `warn` warns again, and `block` refuses calls.
	Action string `toml:"action"`
}

// The actions of a rule, the budget and injection_action.
const (
	Allow = "allow"
	Deny  = "deny"
	Audit = "audit"
	Warn  = "warn"
	Block = "block"
	Off   = "off"
)

// RuleFor returns the first rule that fits one of a tool's names, or else a rule that allows the tool.
func (s *Security) RuleFor(names ...string) Rule {
	for _, rule := range s.Tools {
		for _, name := range names {
			if rule.compiled.Match(name) {
				return rule
			}
		}
	}
	return Rule{Action: Allow}
}

// defaults are Spine's where those are safe, and name no embedding model.
func defaults() *File {
	f := &File{
		Routing: Routing{Mode: Search, MaxTools: 5},
		Cache:   Cache{TTL: 300, MaxEntries: 100},
		StateGuard: StateGuard{Enabled: true, MaxTrackedFiles: 200, IgnorePatterns: []string{
			"**/.git/**", "**/node_modules/**", "**/__pycache__/**", "**/.venv/**", "**/venv/**", "**/*.pyc",
		}},
		Security: Security{
			ScrubLogs: true, ScrubResponses: true, AuditAllCalls: true, AuditArguments: true, InjectionAction: Warn, Path: defaultPaths(),
			GlobalRateLimit: 60, PerToolRateLimit: 30, MaxMessageSize: 10 << 20,
			AllowedCommands: []string{"python", "python3", "node", "npx", "uvx", "deno"},
		},
		Budget: Budget{WarnAt: 0.8, Action: Warn},
	}
	f.Spine.AuditDB, f.Spine.StartupWait, f.Minifier.Level = "spine_audit.db", 4, "essential"
	return f
}

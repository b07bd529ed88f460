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
	Spine struct {
		LogLevel    string  `toml:"log_level"`
		LogFile     string  `toml:"log_file"`
		AuditDB     string  `toml:"audit_db"`
		StartupWait Seconds `toml:"startup_wait_seconds"`
	} `toml:"spine"`
	Servers  []*Server `toml:"servers"`
	Minifier struct {
		Level                Level `toml:"level"`
		MaxDescriptionLength int   `toml:"max_description_length"`
		PreserveRequired     bool  `toml:"preserve_required"`
	} `toml:"minifier"`
	Routing    Routing    `toml:"routing"`
	StateGuard StateGuard `toml:"state_guard"`
	Security   Security   `toml:"security"`
	Budget     Budget     `toml:"token_budget"`
	Users      []*User    `toml:"users"`
	Aliases    Aliases    `toml:"tool_aliases"`
	Cache      Cache      `toml:"tool_cache"`
	Results    struct {
		MaxTokens int `toml:"max_tokens"`
	} `toml:"results"`

	Plugins  map[string]any `toml:"plugins"`
	Webhooks Webhooks       `toml:"webhooks"`
	OTLP     OTLP           `toml:"otlp"`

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

// Duration converts it.
func (s Seconds) Duration() time.Duration { return time.Duration(min(s, 1e9) * Seconds(time.Second)) }

// isValid is false for TOML's nan too.
func (s Seconds) isValid() bool { return s >= 0 }

// Server is one upstream.
type Server struct {
	Name             string            `toml:"name"`
	Command          string            `toml:"command"`
	Args             []string          `toml:"args"`
	Env              map[string]string `toml:"env"`
	Cwd              string            `toml:"cwd"`
	RemotePaths      bool              `toml:"remote_paths"`
	Transport        string            `toml:"transport"`
	URL              string            `toml:"url"`
	Headers          map[string]string `toml:"headers"`
	Enabled          *bool             `toml:"enabled"`
	Timeout          Seconds           `toml:"timeout_seconds"`
	MaxRetries       int               `toml:"max_retries"`
	BreakerThreshold *int              `toml:"circuit_breaker_threshold"`
	TokenLimit       int               `toml:"token_limit"`
	// Sandbox is true, false or a table.
	Sandbox any `toml:"sandbox"`

	// Resolved is the server with its variables expanded.
	Resolved *discover.Server `toml:"-"`
}

// Routing is [routing].
type Routing struct {
	Enabled             bool     `toml:"enabled"`
	Mode                string   `toml:"mode"`
	MaxTools            int      `toml:"max_tools"`
	AlwaysInclude       []string `toml:"always_include"`
	EmbeddingModel      string   `toml:"embedding_model"`
	EmbeddingsURL       string   `toml:"embeddings_url"`
	EmbeddingsKey       string   `toml:"embeddings_key"`
	Rerank              bool     `toml:"rerank"`
	SimilarityThreshold float64  `toml:"similarity_threshold"`
}

// The modes of [routing].
const (
	Search = "search"
	Names  = "names"
)

// Cache is [tool_cache].
type Cache struct {
	Enabled    bool     `toml:"enabled"`
	Tools      []string `toml:"cacheable_tools"`
	TTL        Seconds  `toml:"ttl_seconds"`
	MaxEntries int      `toml:"max_entries"`
}

// StateGuard is [state_guard].
type StateGuard struct {
	Enabled         bool     `toml:"enabled"`
	WatchPaths      []string `toml:"watch_paths"`
	IgnorePatterns  []string `toml:"ignore_patterns"`
	MaxTrackedFiles int      `toml:"max_tracked_files"`
	MaxPinFiles     int      `toml:"max_pin_files"`
	SnippetLength   int      `toml:"snippet_length"`
}

// Security is [security]. Every key of it is honoured.
type Security struct {
	ScrubLogs        bool     `toml:"scrub_secrets_in_logs"`
	ScrubResponses   bool     `toml:"scrub_secrets_in_responses"`
	AuditAllCalls    bool     `toml:"audit_all_tool_calls"`
	AuditArguments   bool     `toml:"audit_arguments"`
	GlobalRateLimit  int      `toml:"global_rate_limit"`
	PerToolRateLimit int      `toml:"per_tool_rate_limit"`
	MaxMessageSize   int      `toml:"max_message_size"`
	AllowedCommands  []string `toml:"allowed_commands"`
	InjectionAction  string   `toml:"injection_action"`
	Path             Paths    `toml:"path"`
	Tools            []Rule   `toml:"tools"`
}

// Rule is one [[security.tools]].
type Rule struct {
	Pattern             string `toml:"pattern"`
	Action              string `toml:"action"`
	RateLimit           int    `toml:"rate_limit"`
	RequireConfirmation bool   `toml:"require_confirmation"`
	AllowShellSyntax    bool   `toml:"allow_shell_syntax"`

	compiled *wildcard.Pattern
}

// Budget is [token_budget].
type Budget struct {
	DailyLimit int     `toml:"daily_limit"`
	WarnAt     float64 `toml:"warn_at"`
	Action     string  `toml:"action"`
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

// RuleFor returns the first rule that fits one of a tool's names, or one that allows it.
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

// Package audit keeps the record of a gateway's or a hook's calls and refusals in SQLite, as a chain of keyed hashes.
package audit

import (
	"fmt"
	"maps"
	"os"
	"os/user"
	"slices"
	"strings"
	"sync"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// The types of an [Event].
const (
	Startup           = "startup"
	Shutdown          = "shutdown"
	ServerConnect     = "server_connect"
	ServerDisconnect  = "server_disconnect"
	Reload            = "reload"
	ToolCall          = "tool_call"
	Outcome           = "outcome"
	ResourceRead      = "resource_read"
	PromptGet         = "prompt_get"
	ToolRouted        = "tool_routed"
	Cancelled         = "cancelled"
	RateLimited       = "rate_limited"
	PathViolation     = "path_violation"
	CommandInjection  = "command_injection"
	SecretDetected    = "secret_detected"
	InjectionDetected = "injection_detected"
	ValidationError   = "validation_error"
	PolicyDeny        = "policy_deny"
	Confirmation      = "confirmation"
	ReportOnly        = "report_only"
	BudgetWarn        = "budget_warn"
	BudgetExceeded    = "budget_exceeded"

	toolList = "tool_list"
)

var (
	refusalTypes = []string{RateLimited, PathViolation, CommandInjection, ValidationError, PolicyDeny, BudgetExceeded}
	// alertTypes concern security, but the call may have gone ahead.
	alertTypes = []string{SecretDetected, InjectionDetected, Confirmation, ReportOnly}
	plainTypes = []string{
		Startup, Shutdown, Reload, ServerConnect, ServerDisconnect, toolList,
		ToolCall, ToolRouted, ResourceRead, PromptGet, Cancelled, BudgetWarn,
	}
	spineTypes = []string{"tool_response", "tool_blocked", "file_changed", "state_pin"}
)

// Types returns the event types that a database can hold.
func Types() []string { return slices.Concat(plainTypes, refusalTypes, alertTypes, spineTypes) }

// longestName bounds, in bytes, what a client can put in a row by calling a tool that does not exist.
const longestName = 1024

// Event is one thing that happened in a gateway. The caller masks all of it.
type Event struct {
	Type                  string
	Session, Server, Tool string
	// User and Client say who asked.
	User, Client string
	// Policy is the digest of all that was in force, and Packs has that of each third-party pack by its name.
	Policy string
	Packs  map[string]string
	// Check is the id of the check that decided, or the name of the guard.
	Check     string
	Arguments sdk.RawJSON
	// Call is shared by the events of one request. Its [Outcome] or [Cancelled] event comes last.
	Call string
	// Tokens are those of a call's arguments and result. They count towards [Log.Spent].
	Tokens int
	// Details are stored as given. Stats read duration_ms and success.
	Details map[string]any
}

// LocalUser is whoever runs this program, and is taken for the client where that shows no token.
var LocalUser = sync.OnceValue(func() string {
	if current, err := user.Current(); err == nil {
		return current.Username
	}
	return fmt.Sprint("uid ", os.Getuid())
})

// Offered is a tool that the model pays for.
type Offered struct {
	Server string `json:"server"`
	Tool   string `json:"tool"`
	Tokens int    `json:"tokens"`
}

// cells returns the event's part of a row, in the order of sealedColumns.
func (e Event) cells() []any {
	return []any{e.Type, nameCell(e.Tool), nameCell(e.Server), nameCell(e.Session), int64(max(e.Tokens, 0)), detailsCell(e.allDetails())}
}

func (e Event) allDetails() map[string]any {
	all := map[string]any{}
	maps.Copy(all, e.Details)
	for _, field := range [][2]string{{"user", e.User}, {"client", e.Client}, {"policy", e.Policy}, {"check", e.Check}, {"call", e.Call}} {
		if name, text := field[0], field[1]; text != "" {
			all[name] = storedName(text)
		}
	}
	if e.Arguments != nil {
		all["arguments"] = e.Arguments
	}
	if len(e.Packs) > 0 {
		all["packs"] = e.Packs
	}
	return all
}

func nameCell(name string) any {
	if name == "" {
		return nil
	}
	return storedName(name)
}

func storedName(name string) string {
	return strings.ToValidUTF8(name[:min(len(name), longestName)], "\uFFFD")
}

// detailsCell spells out a value that JSON cannot hold, such as NaN, rather than lose the row.
func detailsCell(details map[string]any) string {
	if text, err := jsonio.EncodeStable(details); err == nil {
		return string(text)
	}
	values := make(jsonio.Object, len(details))
	for name, value := range details {
		var err error
		if values[name], err = jsonio.EncodeStable(value); err != nil {
			values[name], _ = jsonio.EncodeStable(fmt.Sprint(value))
		}
	}
	text, _ := jsonio.EncodeStable(values)
	return string(text)
}

// Package discover finds the servers that MCP clients are configured with.
package discover

import (
	"slices"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/reach"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// client declares how one client keeps its servers.
type client struct {
	id string
	// locations are in order of precedence: of two entries with one name, the first wins.
	locations []location
	variables variableKinds
	// honoursDisabled is true if the client reads "disabled": true in an entry.
	honoursDisabled bool
	// splitsCommand is true if the client takes a whole command line for "command".
	splitsCommand bool
	// nestsTransport is true if an entry may keep its command or URL under "transport".
	nestsTransport bool
	// plugins lists what is installed. Their servers come after those of the locations.
	plugins func(*Configs) []*plugin
	// environment reads the variables that the client keeps in files.
	environment func(*Configs, entry, Trust) environment
	// ambient returns the variables that the client gives to every server that starts in a folder.
	ambient func(env environment, dir string) map[string]string
	// switches reads the settings that turn servers off from outside their entries.
	switches func(*Configs, Trust) switchedOff
	// mergesUserFiles is true if the user's files in different folders are layers, and not separate installations.
	mergesUserFiles bool
	// mergesEntries is true if the winner takes the keys that it lacks from the other entries of its name.
	mergesEntries bool
	// nearestFirst is true if a project file's folder counts for more than its place among the locations.
	nearestFirst bool

	// read translates the keys that are this client's own.
	read func(entry, *fields) error
	// isEntry picks the servers from a map that holds other things too.
	isEntry func(node) bool
	// elsewhere explains an entry that only points to a server, or returns "".
	elsewhere func(entry) string
	// takesList is true if the servers may be a list of entries with a "name".
	takesList bool

	// settings are the files for approved and preferences, in rising priority.
	settings []string
	// approvalSettings replace them for approved.
	approvalSettings []string
	// approved returns the names or patterns of the tools that run without asking, beyond an entry's own list.
	approved func(entry, layeredSettings) []string
	// asks returns the rules that make the client ask before a call.
	asks func(entry, layeredSettings) []AskRule
	// filters, preferences and refineUse fill in a server's [Use].
	filters     filters
	preferences func(Machine, layeredSettings) Preferences
	refineUse   func(entry, *Use)

	means
}

// switchedOff returns the setting that turns a server off, or "".
type switchedOff func(entry, *Server) string

// location is a file in which a client looks for servers.
type location struct {
	// path starts with a folder of [Machine.folders], and may hold * or one /**/ after it.
	path  string
	scope string
	// keys are the dotted paths of the maps of servers. The default is "mcpServers".
	keys []string
	// exclusive means that where this file exists, the client reads no later one.
	exclusive bool
	// standalone means that the file is loaded by itself, so that it neither overrides nor is overridden.
	standalone bool
	// borrowedBy is set for another client's file. It counts only where one of these folders exists, or the client is asked for.
	borrowedBy []string
	// when is set for a file that a setting must switch on.
	when func(*Configs) bool
	// variables overrides the client's syntax for variables, in a file that has another client's format.
	variables variableKinds
	// add reads a file whose servers are not simply under keys.
	add func(*Configs, entry) error
}

func (l location) isBorrowed() bool { return l.borrowedBy != nil || l.when != nil }

func (l location) serverKeys() []string {
	if l.keys == nil {
		return []string{"mcpServers"}
	}
	return l.keys
}

func rankOf(id string) int { return slices.Index(ClientIDs(), id) }

func clientOf(id string) *client { return &clients[rankOf(id)] }

// ClientIDs lists the values of --client.
func ClientIDs() []string {
	ids := make([]string, len(clients))
	for i, client := range clients {
		ids[i] = client.id
	}
	return ids
}

// Server is a configured server, with its variables expanded.
type Server struct {
	// Name is unique among the servers that [Merge] returns.
	Name    string
	Clients []string
	// Uses has an element for each discovered client.
	Uses []Use
	// NamedUses has one for each time that a flag names the server. They all stand for the client "command-line".
	NamedUses []Use
	// Config is what may be shown, once it is masked.
	Config sdk.Config
	Launch Launch
	// LoginRedirect is the address to which the browser returns after a login, if the entry names one.
	LoginRedirect string
	// Written has an element for each entry that was merged into the server.
	Written []engine.Written
	// Substituted holds the environment variables and inputs that went into Launch.
	Substituted map[string]string

	// Status and Reason are set for a server that cannot or must not be started.
	Status, Reason string
	// Untrusted is true if only the project's lack of trust holds the server back.
	Untrusted bool
	Warnings  []string
	// Gateway names the entry of the gateway that it stands behind, if it does.
	Gateway string
	// Origins has an element for each entry that leads to it.
	Origins []Origin

	// reached is what Config says of packages, hosts and programs.
	reached reach.Facts
	entry   entry // unset for a server that was typed or is a dump
}

// Transport returns the server's transport, as sdk names it.
func (s *Server) Transport() string {
	if s.Launch.URL != "" {
		return sdk.TransportHTTP
	}
	return sdk.TransportStdio
}

// Launch says how to start or reach a server. It holds secrets.
type Launch struct {
	Command string
	Args    []string
	Env     map[string]*string // a nil value removes the variable
	// Cwd is the folder that the entry asks for, and Dir the one in which the server starts.
	Cwd, Dir string
	// Ambient is what the client gives to all its servers. Env wins over it, and it is no part of a server's identity.
	Ambient map[string]string
	// StartTimeout is the time that the entry asks for, or 0.
	StartTimeout time.Duration
	// InheritEnv is true for a command that the user typed.
	InheritEnv bool
	// Sandbox, if set, confines every start of the server.
	Sandbox *Sandbox

	URL           string
	Headers       map[string]string
	HeadersHelper string
	SSE           bool
	// OnlyPublic is true for an address that only a stranger's file vouches for.
	OnlyPublic bool
}

// Sandbox is the confinement that a gateway's file or a proxy's command line asks for.
type Sandbox struct {
	sdk.Sandbox
	// Variables names the variables that the server gets beside the harmless ones.
	Variables []string
	// Name keeps the server's home apart from that of another server with the same code.
	Name string
	// Gateway is the file that asks for it, or "". Relative paths start at its folder, or else where the server starts.
	Gateway string
	// Keeps lists files that it must not be able to change. It is no part of a server's identity.
	Keeps []string `json:"-"`
}

// Skipped is an entry that its client does not load.
type Skipped struct {
	Name   string `json:"name"`
	Client string `json:"client"`
	File   string `json:"file"`
	Line   int    `json:"line"`
	Reason string `json:"reason"`
	// Off is the server, if flipping one switch would load it.
	Off *Server `json:"-"`
}

// MayBeAStrangers is true for a server of a project or of a named file, which may be a project's too.
func (s *Server) MayBeAStrangers() bool {
	return s.Config.Scope == sdk.ScopeProject || s.Config.Scope == sdk.ScopeNamed
}

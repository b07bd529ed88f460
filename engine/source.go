package engine

import (
	"github.com/mcp-checkup/mcp-checkup/engine/internal/measure"
	"github.com/mcp-checkup/mcp-checkup/engine/mask"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Source is one server as it was found and collected, with its secrets still in it.
type Source struct {
	// Name must be unique among the sources of an inventory.
	Name string
	// Transport is one of sdk's transports.
	Transport string
	// Clients decides which servers the cross-server checks pair. Sources with none share one client.
	Clients []string
	// Config is copied into the inventory, masked.
	Config sdk.Config
	// Written has an element for each config file that holds the server. Only the kinds of its secrets are kept.
	Written []Written
	// Masker knows the values that the server was given. It may be nil.
	Masker *mask.Masker

	// Surface is nil if the server was not collected. Status and Error then say why.
	Surface *Surface
	Status  string
	Error   string
	// Warnings are faults that did not stop the collection.
	Warnings []string
	// Code is set if the surface was read from source.
	Code *Code
	// Releases and Conduct are copied into the inventory, masked.
	Releases []sdk.Release
	Conduct  *sdk.Conduct
}

// Code is a server's source, and what reading it found.
type Code struct {
	// Files holds the text of each file, by its path.
	Files map[string]string
	// Origins holds those of the tools with each name, in order.
	Origins map[string][]sdk.Origin
	Gaps    []sdk.Gap
	// Places is as in [sdk.Code].
	Places map[string]sdk.Location
}

// Written holds a server's values as one config file spells them, before any expansion.
type Written struct {
	File         string
	Command, URL string
	Args         []string
	Env, Headers map[string]string
	// Auth holds the OAuth settings and the command of a headers helper.
	Auth map[string]string
	// References holds [sdk.Secret.Reference] for each of "args", "url", "env", "headers" and "auth" that has one.
	// It is nil if the file's client is not known.
	References map[string]string
	// Line returns that of a value, whose key is "" unless it stands in a map. It may be nil.
	Line func(key, value string) int
}

// Surface is what a server advertises, in the server's own bytes.
type Surface struct {
	Protocol          string
	Instructions      string
	Tools             []sdk.RawJSON
	Prompts           []sdk.RawJSON
	Resources         []sdk.RawJSON
	ResourceTemplates []sdk.RawJSON
	// Unlisted names the lists that failed, as in [sdk.Server].
	Unlisted []string
}

// MaxTools is the number of tools beyond which a server fails.
const MaxTools = measure.MaxTools

// namedClient is the client of the sources that no client's config names.
const namedClient = "command-line"

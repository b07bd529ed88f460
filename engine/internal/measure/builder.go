// Package measure turns one server's raw surface into its entry of the inventory.
package measure

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"

	"github.com/mcp-checkup/mcp-checkup/engine/jsontree"
	"github.com/mcp-checkup/mcp-checkup/engine/mask"
	"github.com/mcp-checkup/mcp-checkup/engine/tokens"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// maxWarnings keeps a server with thousands of broken tools from flooding a report.
const maxWarnings = 20

// Surface is what a server advertises, in the server's own bytes.
type Surface struct {
	Protocol          string
	Instructions      string
	Tools             []sdk.RawJSON
	Prompts           []sdk.RawJSON
	Resources         []sdk.RawJSON
	ResourceTemplates []sdk.RawJSON
	Unlisted          []string
}

// Builder builds one server's entry: [Builder.Measure] or [Builder.Fail], then [Builder.Finish].
type Builder struct {
	server       sdk.Server
	unmeasured   sdk.Server // the entry before its surface was added
	masker       *mask.Masker
	suspects     []string // values that only their place in a schema marks as secrets
	texts        []advertised
	moreWarnings int
	repeated     int // the bytes that long names could take

	hasMasked bool            // whether a secret was found in the surface
	harmless  map[string]bool // texts without a secret, since a server's tools share many parameters
	buffer    []byte
}

// advertised is a tool, prompt, resource or the instructions, unmasked, and its place in the inventory.
type advertised struct {
	place sdk.Place
	tree  jsontree.Node
	// source is a tool as the server sent it. After [Builder.Shrink] it stands in for the tree.
	source sdk.RawJSON
}

// NewBuilder starts an entry with what the config says.
func NewBuilder(name, transport string, clients []string, config sdk.Config, masker *mask.Masker) *Builder {
	b := &Builder{masker: masker, harmless: map[string]bool{}}
	b.server = sdk.Server{
		Name: masker.Text(name), Transport: transport, Clients: clients, Status: sdk.StatusOK,
		Warnings: []string{}, Unlisted: []string{}, Secrets: []sdk.Secret{},
		Tools: []sdk.Tool{}, Prompts: []sdk.Prompt{}, Resources: []sdk.Resource{}, ResourceTemplates: []sdk.Resource{},
	}
	b.server.Config = b.maskConfig(config)
	return b
}

// Warn notes a fault that does not stop the measurement.
func (b *Builder) Warn(warning string) {
	if len(b.server.Warnings) == maxWarnings {
		b.moreWarnings++
		return
	}
	b.server.Warnings = append(b.server.Warnings, b.masker.Text(warning))
}

// Fail records why the server was not measured.
func (b *Builder) Fail(status, reason string) {
	b.server.Status = cmp.Or(status, sdk.StatusFailed)
	b.server.Error = b.masker.Text(cmp.Or(reason, "the server was not collected"))
}

// Measure adds the surface. After an error it has added no tool.
func (b *Builder) Measure(surface Surface) error {
	b.unmeasured = b.server
	if err := cmp.Or(checkName(b.server.Name), checkValues(surface)); err != nil {
		return err
	}
	tools, err := b.parseTools(surface.Tools)
	if err != nil {
		return err
	}
	server := &b.server
	server.Protocol = b.masker.Text(surface.Protocol)
	server.Unlisted = append(server.Unlisted, surface.Unlisted...)
	server.Instructions = b.add(sdk.Place{Pointer: "/instructions"}, jsontree.NewString(surface.Instructions)).Text
	server.InstructionsHash = hash(jsontree.NewString(surface.Instructions).Sorted())
	server.Tokens, server.Tools = &sdk.Tokens{}, make([]sdk.Tool, 0, len(tools))
	for _, parsed := range tools {
		tool := b.measureTool(parsed.definition)
		tool.AppOnly, b.texts[len(b.texts)-1].source = parsed.isAppOnly, parsed.source
		server.Tools = append(server.Tools, tool)
		*server.Tokens = server.Tokens.Plus(tool.Tokens)
	}
	AddCapabilities(server)
	server.OtherTokens = &sdk.OtherTokens{
		Instructions: tokens.Count(surface.Instructions),
		Prompts:      b.addPrompts(surface.Prompts),
		Resources:    b.addResources(&server.Resources, surface.Resources, "resources", "uri"),
	}
	b.addResources(&server.ResourceTemplates, surface.ResourceTemplates, "resource_templates", "uriTemplate")
	b.harmless, b.buffer = nil, nil
	return nil
}

// ReadText returns an entry with only this text as its instructions. It counts no tokens, whose table takes longer to load than all else.
func ReadText(text string, masker *mask.Masker) sdk.Server {
	b := NewBuilder("text", "", nil, sdk.Config{}, masker)
	b.unmeasured = b.server
	b.server.Instructions = b.add(sdk.Place{Pointer: "/instructions"}, jsontree.NewString(text)).Text
	return b.Finish(nil)
}

// add keeps a tree for the text facts, and returns it masked.
func (b *Builder) add(place sdk.Place, tree jsontree.Node) jsontree.Node {
	b.texts = append(b.texts, advertised{place: place, tree: tree})
	return b.maskTree(tree, place)
}

// parseEntries returns the entries of a list that have a text under key, parsed and as they were. It warns of the others.
func (b *Builder) parseEntries(list string, entries []sdk.RawJSON, key string) (trees []jsontree.Node, kept []sdk.RawJSON, err error) {
	if len(entries) > MaxTools {
		return nil, nil, fmt.Errorf("its %s pass the limit of %d; split the server", list, MaxTools)
	}
	for i, entry := range entries {
		tree, err := jsontree.Parse(entry)
		switch {
		case errors.Is(err, jsontree.ErrTooDeep):
			return nil, nil, fmt.Errorf("entry %d of its %s: %w", i+1, list, err)
		case tree.StringAt(key) == "":
			b.Warn(fmt.Sprintf("entry %d of its %s is malformed and was left out: it has no %q text", i+1, list, key))
		default:
			trees, kept = append(trees, tree), append(kept, entry)
		}
	}
	return trees, kept, nil
}

func indexPointer(list string, i int) string { return "/" + list + "/" + strconv.Itoa(i) }

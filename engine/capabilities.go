package engine

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/mcp-checkup/mcp-checkup/engine/internal/capability"
	"github.com/mcp-checkup/mcp-checkup/engine/internal/measure"
	"github.com/mcp-checkup/mcp-checkup/engine/internal/pack"
	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// AddCapabilities works out the capabilities of a server's tools again, for a caller that has changed their texts.
func AddCapabilities(server *sdk.Server) { measure.AddCapabilities(server) }

// Capabilities returns those of a tool as the checks see them, after the packs' corrections.
func (e *Engine) Capabilities(server string, tool sdk.Tool) []string {
	return capability.Correct(e.corrections, server, tool.Name, tool.Capabilities)
}

func (e *Engine) addCorrections(source *pack.Pack, mayRemove bool) error {
	for _, file := range source.Corrections {
		corrections, err := capability.ParseCorrections(file.Content)
		if err != nil {
			return &textfile.Error{Path: file.Path, Err: err}
		}
		if !mayRemove && slices.ContainsFunc(corrections, func(c capability.Correction) bool { return len(c.Remove) > 0 }) {
			e.warnings = append(e.warnings, fmt.Sprintf("a check is locked, so %s can add capabilities but not remove them", file.Path))
			for i := range corrections {
				corrections[i].Remove = nil
			}
		}
		e.corrections = append(e.corrections, corrections...)
	}
	return nil
}

func (o Options) mayRemoveCapabilities(absolute string) bool {
	return !o.HasLocks || slices.ContainsFunc(o.LockersPolicies, func(path string) bool {
		other, _ := filepath.Abs(path)
		return other == absolute
	})
}

// corrected leaves the inventory as it was measured, so that one which is stored can be judged by other packs.
func (e *Engine) corrected(inventory *sdk.Inventory) *sdk.Inventory {
	if len(e.corrections) == 0 {
		return inventory
	}
	shown := *inventory
	shown.Servers = slices.Clone(shown.Servers)
	for i := range shown.Servers {
		server := &shown.Servers[i]
		server.Tools = slices.Clone(server.Tools)
		for j, tool := range server.Tools {
			server.Tools[j].Capabilities = e.Capabilities(server.Name, tool)
		}
	}
	if inventory.Call != nil {
		call := *inventory.Call
		call.Capabilities = capability.Correct(e.corrections, call.Server, call.Tool, call.Capabilities)
		call.Earlier = slices.Clone(call.Earlier)
		for i, earlier := range call.Earlier {
			call.Earlier[i].Capabilities = capability.Correct(e.corrections, earlier.Server, earlier.Tool, earlier.Capabilities)
		}
		shown.Call = &call
	}
	return &shown
}

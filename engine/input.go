package engine

import (
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-checkup/mcp-checkup/engine/internal/regohost"
	"github.com/mcp-checkup/mcp-checkup/engine/internal/sandbox"
	"github.com/mcp-checkup/mcp-checkup/engine/parallel"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// input is one inventory, in the forms that units take. Each is made when a unit first asks for it.
type input struct {
	document  func() (*sandbox.Inventory, error)
	converted func() (regohost.Input, error)
	// reported sums the size of the third-party findings so far.
	reported *atomic.Int64
}

// marshal writes a nil list as [], unlike encoding/json, so that a check can count it.
func marshal(value any) ([]byte, error) {
	return json.Marshal(value, json.Deterministic(true), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
}

func (e *Engine) newInput(inventory *sdk.Inventory) input {
	return input{
		document: sync.OnceValues(func() (*sandbox.Inventory, error) {
			document, err := marshal(inventory)
			return &sandbox.Inventory{JSON: document}, err
		}),
		converted: sync.OnceValues(func() (regohost.Input, error) { return convert(e.units[0].program, *inventory) }),
		reported:  new(atomic.Int64),
	}
}

// convert takes a server or an artifact at a time, so that the whole document is never in memory.
func convert(builtIn *regohost.Program, inventory sdk.Inventory) (regohost.Input, error) {
	servers, serversErr := convertEach(builtIn, "servers", inventory.Servers)
	artifacts, artifactsErr := convertEach(builtIn, "artifacts", withoutFileTexts(inventory.Artifacts))
	inventory.Servers, inventory.Artifacts = nil, inventory.Artifacts[:0]
	document, err := marshal(inventory)
	if err = errors.Join(serversErr, artifactsErr, err); err != nil {
		return regohost.Input{}, err
	}
	return regohost.NewInput(document).With("servers", servers).With("artifacts", artifacts), nil
}

// withoutFileTexts drops most of the bytes. The built-in checks judge the passages and scripts that were found in them.
func withoutFileTexts(artifacts []sdk.Artifact) []sdk.Artifact {
	artifacts = slices.Clone(artifacts)
	for i := range artifacts {
		artifacts[i].Files = slices.Clone(artifacts[i].Files)
		for n := range artifacts[i].Files {
			artifacts[i].Files[n].Text = ""
		}
	}
	return artifacts
}

func convertEach[Entry any](builtIn *regohost.Program, list string, entries []Entry) ([]regohost.Entry, error) {
	converted, failures := make([]regohost.Entry, len(entries)), make([]error, len(entries))
	parallel.Each(len(entries), func(i int) {
		var document []byte
		if document, failures[i] = marshal(&entries[i]); failures[i] == nil {
			converted[i] = builtIn.NewEntry(list, document)
		}
	})
	return converted, errors.Join(failures...)
}

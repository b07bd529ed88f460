package engine

import (
	"sync"
	"sync/atomic"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-checkup/mcp-checkup/engine/internal/sandbox"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// input is what the checks of one evaluation share.
type input struct {
	inventory *sdk.Inventory
	// document is made when a third-party check first asks for it.
	document func() (*sandbox.Inventory, error)
	// reported sums the size of the third-party findings so far.
	reported *atomic.Int64
}

// marshal writes a nil list as [], unlike encoding/json, so that a check can count it.
func marshal(value any) ([]byte, error) {
	return json.Marshal(value, json.Deterministic(true), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
}

func newInput(inventory *sdk.Inventory) input {
	return input{
		inventory: inventory,
		document: sync.OnceValues(func() (*sandbox.Inventory, error) {
			document, err := marshal(inventory)
			return &sandbox.Inventory{JSON: document}, err
		}),
		reported: new(atomic.Int64),
	}
}

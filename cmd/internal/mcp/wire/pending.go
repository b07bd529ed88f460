package wire

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Pending is a table of the requests that await their replies, each with what its owner must remember.
// Equal ids match however they are spelled. The zero T stands for none, and the zero table is ready for use.
type Pending[T comparable] struct {
	mutex sync.Mutex
	byKey map[string]T
}

// Add is false if another request with this id awaits its reply.
func (p *Pending[T]) Add(id sdk.RawJSON, request T) bool {
	key := IDKey(id)
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if _, isTaken := p.byKey[key]; isTaken {
		return false
	}
	if p.byKey == nil {
		p.byKey = map[string]T{}
	}
	p.byKey[key] = request
	return true
}

// Find leaves the request in the table.
func (p *Pending[T]) Find(id sdk.RawJSON) T {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.byKey[IDKey(id)]
}

// Take gives a request to one caller only, who then owes the reply.
func (p *Pending[T]) Take(id sdk.RawJSON) T {
	key := IDKey(id)
	p.mutex.Lock()
	defer p.mutex.Unlock()
	found := p.byKey[key]
	delete(p.byKey, key)
	return found
}

// Remove is Take for a caller who means one request, and not a later one with its id.
func (p *Pending[T]) Remove(id sdk.RawJSON, request T) bool {
	key := IDKey(id)
	p.mutex.Lock()
	defer p.mutex.Unlock()
	isPending := p.byKey[key] == request
	if isPending {
		delete(p.byKey, key)
	}
	return isPending
}

// takeAnswered is Take for the id of a server's reply, as some servers answer 1 with "1".
func (p *Pending[T]) takeAnswered(id sdk.RawJSON) T {
	var none T
	found := p.Take(id)
	if number, isText := strings.CutPrefix(IDKey(id), `"`); found == none && isText && !strings.HasPrefix(number, `"`) {
		return p.Take(sdk.RawJSON(number))
	}
	return found
}

// All returns the requests in no order.
func (p *Pending[T]) All() []T {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return slices.Collect(maps.Values(p.byKey))
}

// Len counts the requests.
func (p *Pending[T]) Len() int {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return len(p.byKey)
}

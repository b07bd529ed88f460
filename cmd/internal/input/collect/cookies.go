package collect

import (
	"slices"
	"sync"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/wire"
	"github.com/mcp-checkup/mcp-checkup/engine/mask"
)

// cookieValues holds the latest cookies that a server has set, which it may repeat in its texts.
// They are kept out of the lasting masker, because some load balancers set a new cookie with every reply.
type cookieValues struct {
	mutex  sync.Mutex
	values []string
}

func (r *Result) watchCookies(client *wire.Client) {
	r.cookies = &cookieValues{}
	client.Endpoint.OnCookie = r.cookies.note
}

func (c *cookieValues) note(value string) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.values = append(slices.DeleteFunc(c.values, func(other string) bool { return other == value }), value)
	c.values = c.values[max(0, len(c.values)-wire.MaxCookies):]
}

// teach gives no name, so that only a value that looks random is masked in what the server advertises.
func (c *cookieValues) teach(masker *mask.Masker) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, value := range c.values {
		masker.Learn("", value)
	}
}

func (c *cookieValues) hide(text string) string {
	c.mutex.Lock()
	isEmpty := len(c.values) == 0
	c.mutex.Unlock()
	if isEmpty {
		return text
	}
	masker := &mask.Masker{}
	c.teach(masker)
	return masker.Log(text)
}

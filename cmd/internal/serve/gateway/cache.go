package gateway

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/wildcard"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/guard"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/wire"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// cache holds the replies of the tools that the file names, as their servers gave them. Each use is decided and reviewed anew.
type cache struct {
	mutex   sync.Mutex
	entries map[[sha256.Size]byte]cached
	// era grows whenever it is emptied, so that a reply which was under way then is not kept.
	era int
	// writes counts the open calls that may change something.
	writes int
}

type cached struct {
	reply  wire.Message
	stored time.Time
}

// clear empties the cache, and notes that writes have begun or ended.
func (c *cache) clear(writes int) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.entries, c.era, c.writes = nil, c.era+1, c.writes+writes
}

// mayWrite takes a tool for one that writes unless it, or the file, says that it only reads. Any sign of writing wins over both.
func mayWrite(tool sdk.Tool, isCacheable bool) bool {
	return guard.SaysItChanges(tool) || !isCacheable && !guard.SaysItReads(tool)
}

// throughCache empties the cache for every user and server at a write, since two servers may share a folder.
func (x *exchange) throughCache(t *tool, call *guard.Call, paths []string, forward func() wire.Message) (_ wire.Message, wasCached bool) {
	c, settings := &x.session.gateway.cache, x.config.File.Cache
	if !settings.Enabled {
		return forward(), false
	}
	isCacheable := wildcard.FitsAnyName(settings.Tools, t.names)
	if mayWrite(call.Tool(), isCacheable) {
		c.clear(1)
		defer func() {
			if x.wasAbandoned.Load() { // the server may still be at it
				time.AfterFunc(answerLimit, func() { c.clear(-1) })
			} else {
				c.clear(-1)
			}
		}()
		return forward(), false
	}
	if !isCacheable {
		return forward(), false
	}
	key := cacheKey(call, paths)
	c.mutex.Lock()
	entry, era := c.entries[key], c.era
	c.mutex.Unlock()
	if time.Since(entry.stored) < settings.TTL.Duration() {
		return entry.reply, true
	}
	reply := forward()
	// What the person has answered is no part of the key.
	if len(reply.Result) > 0 && string(jsonio.ObjectOf(reply.Result)["isError"]) != "true" && !x.wasAsked.Load() {
		c.keep(key, reply, era, settings.MaxEntries)
	}
	return reply, false
}

// cacheKey covers the files that a call names, which the client's own tools may change.
func cacheKey(call *guard.Call, paths []string) [sha256.Size]byte {
	arguments := jsontext.Value(slices.Clone(call.Arguments))
	_ = arguments.Format(jsontext.ReorderRawObjects(true)) // at worst, two spellings are two entries
	key := fmt.Appendf(nil, "%q %q %q %q", call.User, call.Server.Name, call.Name, []byte(arguments))
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			key = fmt.Appendf(key, " %q %d %d", path, info.Size(), info.ModTime().UnixNano())
		}
	}
	return sha256.Sum256(key)
}

func (c *cache) keep(key [sha256.Size]byte, reply wire.Message, era, most int) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if era != c.era || c.writes > 0 {
		return
	}
	if c.entries == nil {
		c.entries = map[[sha256.Size]byte]cached{}
	}
	if c.entries[key] = (cached{reply, time.Now()}); len(c.entries) > most {
		delete(c.entries, slices.MinFunc(slices.Collect(maps.Keys(c.entries)), func(a, b [sha256.Size]byte) int {
			return c.entries[a].stored.Compare(c.entries[b].stored)
		}))
	}
}

package gateway

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/gatewayfile"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/serve/ondemand"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

const (
	// longestAccepted is the length of a name that every provider takes.
	longestAccepted = 64
	// shortenedTo leaves room for the prefix that a client adds, such as mcp__gateway__.
	shortenedTo = 50
)

// uniqueNames qualifies every holder of a shared name, so that none can take calls that were meant for another.
func uniqueNames(entries []owned, reserved []string) []string {
	holders := map[string]int{}
	for _, name := range reserved {
		holders[name]++
	}
	for _, entry := range entries {
		holders[entry.name]++
	}
	// A server could also name its tool as another's is about to be qualified.
	for _, entry := range entries {
		if qualified := entry.qualified(); holders[entry.name] > 1 && holders[qualified] > 0 {
			holders[qualified]++
		}
	}
	names, taken := make([]string, len(entries)), map[string]bool{}
	for i, entry := range entries {
		if names[i] = fmt.Sprintf("%.*s", longestName, entry.name); holders[entry.name] > 1 {
			names[i] = entry.qualified()
		}
		for n, wanted := 2, names[i]; taken[names[i]]; n++ {
			suffix := fmt.Sprint("_", n)
			names[i] = fmt.Sprintf("%.*s%s", longestAccepted-len(suffix), wanted, suffix)
		}
		taken[names[i]] = true
	}
	return names
}

// qualified shortens a name that would be too long. A digest keeps it apart from others, and the same from start to start.
func (o owned) qualified() string {
	const leastOfServer = 8
	whole := gatewayfile.Qualified(o.server.Name, o.name)
	if utf8.RuneCountInString(whole) <= longestAccepted {
		return whole
	}
	digest := fmt.Sprintf("_%.3x", sha256.Sum256([]byte(whole)))
	room := shortenedTo - len(digest)
	server := fmt.Sprintf("%.*s", max(leastOfServer, room-len("__")-len(o.name)), o.server.Name)
	return fmt.Sprintf("%.*s%s", room, gatewayfile.Qualified(server, o.name), digest)
}

// shownAs renames a definition. Where the name no longer says whose it is, the description does.
func (o owned) shownAs(name string, definition sdk.RawJSON) sdk.RawJSON {
	if name == o.qualified() && name != gatewayfile.Qualified(o.server.Name, o.name) {
		object := jsonio.ObjectOf(definition)
		object["description"] = jsonio.Encode(strings.TrimSpace(fmt.Sprintf("On %s: %s", o.server.Name, object.Text("description"))))
		definition = jsonio.Encode(object)
	}
	return ondemand.Renamed(definition, name)
}

func (c *catalog) hintAt(name string) string {
	var names []string
	for _, t := range c.tools {
		if !t.isAppOnly && slices.Contains(t.names, name) {
			names = append(names, t.shownName)
		}
	}
	if names == nil {
		return c.stillStarting()
	}
	return "; several servers have it, so call " + strings.Join(names, " or ")
}

// warnOfUnmatched warns of patterns that match no tool, once for each config, when no server is starting any more.
func (g *Gateway) warnOfUnmatched(c *catalog) {
	if len(c.starting) > 0 {
		return
	}
	c.warning.Do(func() {
		names := slices.Collect(maps.Keys(c.byName))
		for _, t := range c.byName {
			names = append(names, t.names...)
		}
		for _, s := range c.servers {
			for _, judged := range s.judgedTools() {
				names = append(names, c.File.NamesOf(s.Name, judged.Name)...)
			}
		}
		for _, warning := range c.File.Unmatched(names) {
			g.Log.Warn(c.Guard.Masker.Text(warning), "servers_up", c.up, "of", len(c.File.Servers))
		}
	})
}

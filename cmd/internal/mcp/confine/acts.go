package confine

import (
	"strings"
	"sync"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

const (
	mostActsOfKind   = 500
	mostWritesInArea = 20
	longestSubject   = 1024
)

// teller reports each act once and one at a time, and no more of them than a report can hold.
type teller struct {
	mutex  sync.Mutex
	to     func(sdk.Act)
	told   map[sdk.Act]bool
	counts map[string]int
}

func newTeller(to func(sdk.Act)) *teller {
	return &teller{to: to, told: map[sdk.Act]bool{}, counts: map[string]int{}}
}

func (t *teller) tell(act sdk.Act) {
	act.Subject = strings.ToValidUTF8(act.Subject[:min(len(act.Subject), longestSubject)], "\uFFFD")
	t.mutex.Lock()
	defer t.mutex.Unlock()
	kind := act.Kind
	if kind == sdk.ActWrote && strings.HasPrefix(act.Subject, "~/") {
		kind += "~"
	}
	if t.to == nil || t.told[act] || t.counts[kind] >= mostActsOfKind {
		return
	}
	// A busy cache must not use up the room that a write to ~/.bashrc needs.
	if act.Kind == sdk.ActWrote {
		area := areaOf(act.Subject)
		if t.counts[area]++; t.counts[area] > mostWritesInArea {
			return
		}
	}
	t.told[act] = true
	t.counts[kind]++
	t.to(act)
}

func (t *teller) stop() {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.to = nil
}

// areaOf returns the leading folders of a path that probably belong to one program.
func areaOf(path string) string {
	parts := strings.Split(path, "/")
	depth := 4
	if len(parts) > 1 && parts[0] == "~" && parts[1] != ".config" && parts[1] != ".local" && parts[1] != "Library" {
		depth = 2
	}
	return strings.Join(parts[:max(min(depth, len(parts)-1), min(2, len(parts)))], "/")
}

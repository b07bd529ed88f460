package gateway

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/guard"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/gatewayfile"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/wire"
)

func serverNamed(name string) *guard.Server {
	return &guard.Server{Server: &gatewayfile.Server{Name: name}}
}

func toolOf(serverName, name string) owned {
	return owned{&server{Server: serverNamed(serverName)}, name}
}

func TestNoServerTakesTheNameOfAnothersTool(t *testing.T) {
	tools := []owned{toolOf("a", "read"), toolOf("b", "read"), toolOf("c", "a__read"), toolOf("c", "ours"), toolOf("c", "write")}
	want := []string{"a__read", "b__read", "c__a__read", "c__ours", "write"}
	if got := uniqueNames(tools, []string{"ours"}); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLongNamesAreShortenedAndStayApart(t *testing.T) {
	long := strings.Repeat("s", 70)
	first, second := toolOf(long+"1", "read").qualified(), toolOf(long+"2", "read").qualified()
	if first == second || len(first) > shortenedTo || !strings.Contains(first, "__read") {
		t.Errorf("got %q and %q", first, second)
	}
}

func TestWhichCallsAreValid(t *testing.T) {
	withArguments := func(count int) string {
		members := make([]string, count)
		for i := range members {
			members[i] = fmt.Sprintf(`"a%d":1`, i)
		}
		return "{" + strings.Join(members, ",") + "}"
	}
	for _, c := range []struct {
		name, arguments string
		isValid         bool
	}{
		{strings.Repeat("é", longestName), withArguments(mostArguments), true},
		{strings.Repeat("é", longestName+1), "{}", false},
		{"", "{}", false},
		{"a", withArguments(mostArguments + 1), false},
		{"a", "[]", false},
		{"a", `{"b":{"path":1,"p\u0061th":2}}`, false},
	} {
		if fault := validate(c.name, []byte(c.arguments)); (fault == "") != c.isValid {
			t.Errorf("%.20q with %.40s has the fault %q", c.name, c.arguments, fault)
		}
	}
}

func TestTheCacheTellsUsersAndFilesApartButNotSpellings(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a")
	key := func(user, arguments string) [sha256.Size]byte {
		return cacheKey(&guard.Call{User: user, Server: serverNamed("s"), Name: "read", Arguments: []byte(arguments)}, []string{path})
	}
	const arguments = `{"a":1,"b":2}`
	first := key("ann", arguments)
	if first != key("ann", `{"b":2, "a":1}`) {
		t.Error("the order of the arguments counts")
	}
	if first == key("bob", arguments) || first == key("ann", `{"a":1,"b":3}`) {
		t.Error("another user or value has the same key")
	}
	if err := os.WriteFile(path, []byte("new"), 0o600); err != nil || first == key("ann", arguments) {
		t.Error("a changed file has the same key", err)
	}
}

func TestTheCacheKeepsNoReplyThatOverlapsAWrite(t *testing.T) {
	var c cache
	keeps := func(era int) bool {
		c.keep([sha256.Size]byte{}, wire.Message{}, era, 10)
		return len(c.entries) > 0
	}
	before := c.era
	if c.clear(1); keeps(c.era) {
		t.Error("a reply was kept during a write")
	}
	if c.clear(-1); keeps(before) {
		t.Error("a reply from before a write was kept")
	}
	if !keeps(c.era) {
		t.Error("a reply after the write was not kept")
	}
}

func TestNoJobWaitsForAnother(t *testing.T) {
	w := newWorkers(t.Context().Done())
	for range 3 { // the later rounds find idle workers
		var started, ended sync.WaitGroup
		started.Add(3 * mostIdleWorkers)
		for range 3 * mostIdleWorkers {
			ended.Add(1)
			w.start(func() {
				defer ended.Done()
				started.Done()
				started.Wait()
			})
		}
		done := make(chan struct{})
		go func() {
			ended.Wait()
			close(done)
		}()
		if !await(done, time.Minute) {
			t.Fatal("the jobs did not all run at once")
		}
	}
}

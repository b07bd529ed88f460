package baseline

import (
	"testing"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

func TestAPinNoticesOnlyAWiderSandbox(t *testing.T) {
	pinned := &sdk.Sandbox{Read: []string{"/a"}, Write: []string{"/b"}, Hosts: []string{"a.test"}, MemoryMB: 100}
	for name, c := range map[string]struct {
		was, now  *sdk.Sandbox
		isChanged bool
	}{
		"the same":       {pinned, pinned, false},
		"added":          {nil, pinned, false},
		"narrowed":       {pinned, &sdk.Sandbox{Read: []string{"/b"}, MemoryMB: 50}, false},
		"dropped":        {&sdk.Sandbox{}, nil, true},
		"made writable":  {pinned, &sdk.Sandbox{Write: []string{"/a"}, MemoryMB: 100}, true},
		"another folder": {pinned, &sdk.Sandbox{Read: []string{"/a/../c"}, MemoryMB: 100}, true},
		"another host":   {pinned, &sdk.Sandbox{Hosts: []string{"*.a.test"}, MemoryMB: 100}, true},
		"no limit":       {pinned, &sdk.Sandbox{}, true},
	} {
		was, now := launchOf(sdk.Config{Command: "notes", Sandbox: c.was}), launchOf(sdk.Config{Command: "notes", Sandbox: c.now})
		if fields := now.differencesFrom(was); (fields != nil) != c.isChanged {
			t.Errorf("%s: got %v", name, fields)
		}
	}
}

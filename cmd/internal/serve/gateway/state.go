package gateway

import (
	"crypto/sha256"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/inert"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/guard/jail"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/gatewayfile"
)

// watchedFiles remembers the content of the files that a client has read, the most recently used last.
type watchedFiles struct {
	mutex sync.Mutex
	known []fileState
}

// fileState has no digest for a file that is gone.
type fileState struct{ path, digest string }

func stateOf(path string) fileState {
	state := fileState{path: path}
	// Opening a pipe or a device could block.
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return state
	}
	if file, err := os.Open(path); err == nil {
		defer file.Close()
		hash := sha256.New()
		_, _ = io.Copy(hash, file)
		state.digest = string(hash.Sum(nil))
	}
	return state
}

func isInside(folder, path string) bool {
	if resolved, err := filepath.EvalSymlinks(folder); err == nil {
		folder = resolved
	}
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}

// look returns the state, just before a call, of the watched files that it names.
func (w *watchedFiles) look(settings gatewayfile.StateGuard, ignored jail.Globs, paths []string) (states []fileState) {
	for _, path := range paths {
		isWatched := settings.WatchPaths == nil || slices.ContainsFunc(settings.WatchPaths, func(folder string) bool { return isInside(folder, path) })
		if settings.Enabled && isWatched && !ignored.Matches(path) {
			states = append(states, stateOf(path))
		}
	}
	return states
}

// settle returns a note on the files that had changed behind the client's back, or "". Each change is told once.
func (w *watchedFiles) settle(settings gatewayfile.StateGuard, before []fileState, t *tool, isSuccess bool) string {
	writes := t.facts.Verb == "" || !slices.Contains(t.facts.Capabilities, "reads_private") || slices.Contains(t.facts.Capabilities, "writes")
	var changed []string
	for _, state := range before {
		now := state
		if writes { // what the call itself did is no news to the client
			now = stateOf(state.path)
		}
		w.mutex.Lock()
		i := slices.IndexFunc(w.known, func(known fileState) bool { return known.path == state.path })
		if i >= 0 {
			if w.known[i].digest != state.digest {
				changed = append(changed, inert.Line(state.path))
			}
			w.known = slices.Delete(w.known, i, i+1)
		}
		if now.digest != "" && (i >= 0 || isSuccess && !slices.Contains(t.facts.Capabilities, "writes")) {
			w.known = append(w.known[max(0, len(w.known)+1-settings.MaxTrackedFiles):], now)
		}
		w.mutex.Unlock()
	}
	if changed == nil {
		return ""
	}
	return "Note from the gateway: " + strings.Join(changed, ", ") + " has changed on disk since you last read it. What you read then is out of date."
}

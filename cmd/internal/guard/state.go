package guard

import (
	"crypto/sha256"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/inert"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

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
	return store.IsInside(path, folder)
}

// Watch looks at the watched files that a call names, just before it is made. After it, settle returns a note on those
// that had changed behind the client's back, or "". Each change is told once.
func (g *Guard) Watch(tool sdk.Tool, paths []string, history *History) (settle func(isSuccess bool) string) {
	var states []fileState
	settings := &g.file.StateGuard
	for _, path := range paths {
		holdsPath := func(folder string) bool { return isInside(folder, path) }
		isWatched := settings.WatchPaths == nil || slices.ContainsFunc(settings.WatchPaths, holdsPath)
		if settings.Enabled && isWatched && !g.ignored.Matches(path) {
			states = append(states, stateOf(path))
		}
	}
	return func(isSuccess bool) string { return history.settle(states, tool, isSuccess, settings.MaxTrackedFiles) }
}

func (h *History) settle(before []fileState, tool sdk.Tool, isSuccess bool, mostFiles int) string {
	writes := tool.Verb == "" || !slices.Contains(tool.Capabilities, "reads_private") || slices.Contains(tool.Capabilities, "writes")
	var changed []string
	for _, state := range before {
		now := state
		if writes { // what the call itself did is no news to the client
			now = stateOf(state.path)
		}
		h.mutex.Lock()
		i := slices.IndexFunc(h.files, func(known fileState) bool { return known.path == state.path })
		if i >= 0 {
			if h.files[i].digest != state.digest {
				changed = append(changed, inert.Line(state.path))
			}
			h.files = slices.Delete(h.files, i, i+1)
		}
		if now.digest != "" && (i >= 0 || isSuccess && !slices.Contains(tool.Capabilities, "writes")) {
			h.files = append(h.files[max(0, len(h.files)+1-mostFiles):], now)
		}
		h.mutex.Unlock()
	}
	if changed == nil {
		return ""
	}
	files := strings.Join(changed, ", ")
	return "Note from the gateway: " + files + " has changed on disk since you last read it. What you read then is out of date."
}

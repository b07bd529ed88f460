package engine

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"sync/atomic"

	"github.com/mcp-checkup/mcp-checkup/engine/internal/sandbox"
)

var initialized atomic.Bool

// Init lets this program run third-party checks, for which it is started again as their sandbox.
// Call it first in main, or in TestMain. In a sandbox it never returns.
//
// A program that cannot do so names another in [Options.Helper].
func Init() {
	if len(os.Args) > 1 && os.Args[1] == sandbox.Argument {
		sandbox.Serve()
	}
	initialized.Store(true)
}

func (o Options) sandboxProgram() (string, error) {
	switch {
	case o.Helper != "":
		return o.Helper, nil
	case initialized.Load():
		return os.Executable()
	}
	return "", errors.New("third-party checks run in a child process; call engine.Init at the top of main, or set Options.Helper")
}

// wasmCacheFolder returns "" unless only the user can write there, because the cache holds machine code.
func wasmCacheFolder() string {
	folder, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	folder = filepath.Join(folder, "mcp-checkup", "wasm")
	// Only its owner can change a folder's mode, so this also refuses one that someone else made.
	if os.MkdirAll(folder, 0o700) != nil || !isPrivate(folder) || !isPrivate(filepath.Dir(folder)) {
		return ""
	}
	return folder
}

func isPrivate(folder string) bool {
	info, err := os.Lstat(folder)
	if err != nil || !info.IsDir() {
		return false
	}
	return runtime.GOOS == "windows" || info.Mode().Perm()&0o022 == 0 && os.Chmod(folder, info.Mode()) == nil
}

package packs

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/launch"
)

// BuildGoCheck keeps a stale module from being tested or shipped. Building runs none of the pack's code.
func BuildGoCheck(ctx context.Context, folder string) error {
	if _, err := os.Stat(filepath.Join(folder, "go.mod")); err != nil {
		return nil // It is not a Go check.
	}
	// A go that is stopped would leave its compilers and its work folder behind.
	scratch, err := os.MkdirTemp("", "mcp-checkup-build")
	if err != nil {
		return fmt.Errorf("%w; check the folder for temporary files", err)
	}
	defer os.RemoveAll(scratch)
	env := launch.InheritedEnvironment()
	goSettings := map[string]string{
		"GOOS": "wasip1", "GOARCH": "wasm", "CGO_ENABLED": "0", "GOTOOLCHAIN": "local", "GOWORK": "off", "GOTMPDIR": scratch,
	}

	for name, value := range goSettings {
		env.Set(name, value)
	}
	arguments := strings.Fields("build -trimpath -buildvcs=false -o check.wasm .")
	build, err := launch.Start(launch.Command{Program: "go", Args: arguments, Dir: folder, Env: env})
	if err != nil {
		return fmt.Errorf("%s: go build failed (%w); install Go", folder, err)
	}
	select {
	case <-build.Exited():
	case <-ctx.Done():
	}
	build.Stop()
	if state := build.State(time.Second); state == nil || !state.Success() {
		return fmt.Errorf("%s: go build failed; correct this:\n%s", folder, build.Stderr())
	}
	return nil
}

// Package download fetches from git repositories and web servers, and trusts neither.
package download

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/launch"
)

// Clone is a bare repository. Without a work tree, no filter, attribute or line-ending setting can change a file.
type Clone struct {
	folder   string
	env      launch.Environment
	limit    int64
	tooLarge error
}

// callersRepository holds the variables by which a git hook that runs us would point git at the user's own repository.
var callersRepository = strings.Fields(`GIT_DIR GIT_COMMON_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_OBJECT_DIRECTORY
	GIT_ALTERNATE_OBJECT_DIRECTORIES GIT_QUARANTINE_PATH GIT_SHALLOW_FILE GIT_GRAFT_FILE GIT_NAMESPACE`)

// urlVariable carries the URL, so that it cannot be read as an option, and its login is not among our arguments.
const urlVariable = "MCP_CHECKUP_GIT_URL"

// NewClone makes an empty clone in a new folder. A command that fills it beyond the limit fails with tooLarge.
// Errors quote git, which may quote the address.
func NewClone(ctx context.Context, folder, address string, limit int64, tooLarge error) (*Clone, error) {
	c := &Clone{folder: folder, env: launch.InheritedEnvironment(), limit: limit, tooLarge: tooLarge}
	for _, name := range callersRepository {
		c.env.Unset(name)
	}
	c.env.Set(urlVariable, address)
	c.env.Set("GIT_TERMINAL_PROMPT", "0")
	// This also applies to redirects, so none leads to plain HTTP.
	c.env.Set("GIT_ALLOW_PROTOCOL", "https:ssh:file")
	if err := os.Mkdir(folder, 0o700); err != nil {
		return nil, err
	}
	_, err := c.Run(ctx, "init", "--quiet", "--bare", "--template=")
	return c, err
}

// Start runs git until stop is called or ctx ends. Either also ends its ssh or HTTP helper.
func (c *Clone) Start(ctx context.Context, args ...string) (process *launch.Process, stop func(), err error) {
	process, err = launch.Start(launch.Command{Program: "git", Dir: c.folder, Env: c.env, Args: append([]string{
		"--git-dir=.", "--config-env=remote.pack.url=" + urlVariable,
		"-c", "core.hooksPath=" + os.DevNull, "-c", "gc.auto=0", "-c", "maintenance.auto=false",
		// Objects then stay as they arrive, so the folder's size is that of the download.
		"-c", "fetch.unpackLimit=1",
	}, args...)})
	if err != nil {
		return nil, nil, fmt.Errorf("git: %w", err)
	}
	forget := context.AfterFunc(ctx, process.Stop)
	return process, func() { forget(); process.Stop() }, nil
}

// Run returns what git prints. It ends a git that fills the folder beyond the limit, since git has no such limit.
func (c *Clone) Run(ctx context.Context, args ...string) (string, error) {
	process, stop, err := c.Start(ctx, args...)
	if err != nil {
		return "", err
	}
	defer stop()
	printed := make(chan []byte, 1)
	go func() {
		output, _ := io.ReadAll(process.Stdout)
		printed <- output
	}()
	var state *os.ProcessState
	for state == nil {
		state = process.State(50 * time.Millisecond)
		if SizeOf(c.folder) > c.limit {
			return "", c.tooLarge
		}
	}
	if !state.Success() {
		stop()
		return "", fmt.Errorf("git failed (%s); check the repository, the ref and your access, and that git is 2.31 or later",
			cmp.Or(strings.Join(strings.Fields(process.Stderr()), " "), state.String()))
	}
	return strings.TrimSpace(string(<-printed)), nil
}

// SizeOf measures a folder while another program fills it.
func SizeOf(folder string) (total int64) {
	// Files are renamed meanwhile, so one that is gone is no fault.
	_ = filepath.WalkDir(folder, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil {
			if info, err := entry.Info(); err == nil {
				total += info.Size()
			}
		}
		return nil
	})
	return total
}

// Fetch gets a ref or a commit as FETCH_HEAD.
func (c *Clone) Fetch(ctx context.Context, want string, options ...string) error {
	args := append([]string{"fetch", "--quiet", "--no-tags", "--no-recurse-submodules"}, options...)
	_, err := c.Run(ctx, append(args, "--", "pack", want)...)
	return err
}

package distribute

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/launch"
)

// clone is a bare repository. Without a work tree, no filter, attribute or line-ending setting can change a file.
type clone struct {
	folder string
	env    launch.Environment
}

// callersRepository holds the variables by which a git hook that runs us would point git at the user's own repository.
var callersRepository = strings.Fields(`GIT_DIR GIT_COMMON_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_OBJECT_DIRECTORY
	GIT_ALTERNATE_OBJECT_DIRECTORIES GIT_QUARANTINE_PATH GIT_SHALLOW_FILE GIT_GRAFT_FILE GIT_NAMESPACE`)

// urlVariable carries the URL, so that it cannot be read as an option, and its login is not among our arguments.
const urlVariable = "MCP_CHECKUP_GIT_URL"

func (s source) newClone(ctx context.Context, folder string) (*clone, error) {
	if _, err := exec.LookPath("git"); err != nil {
		return nil, errors.New("git is not on PATH; install it, or pull the pack from a registry or a URL")
	}
	c := &clone{folder: folder, env: launch.InheritedEnvironment()}
	for _, name := range callersRepository {
		c.env.Unset(name)
	}
	c.env.Set(urlVariable, s.Address.String())
	c.env.Set("GIT_TERMINAL_PROMPT", "0")
	// This also binds redirects, so none leads to plain HTTP.
	c.env.Set("GIT_ALLOW_PROTOCOL", "https:ssh:file")
	if err := os.Mkdir(folder, 0o700); err != nil {
		return nil, err
	}
	_, err := c.run(ctx, "init", "--quiet", "--bare", "--template=")
	return c, err
}

// start runs git until stop is called or ctx ends. Either also ends its ssh or HTTP helper.
func (c *clone) start(ctx context.Context, args ...string) (process *launch.Process, stop func(), err error) {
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

// run returns what git prints. It ends a git that fills the folder beyond the limit, since git has none of its own.
func (c *clone) run(ctx context.Context, args ...string) (string, error) {
	process, stop, err := c.start(ctx, args...)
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
		if c.size() > maxDownload {
			return "", errTooLarge
		}
	}
	if !state.Success() {
		stop()
		return "", fmt.Errorf("git failed (%s); check the repository, the ref and your access, and that git is 2.31 or later",
			cmp.Or(strings.Join(strings.Fields(process.Stderr()), " "), state.String()))
	}
	return strings.TrimSpace(string(<-printed)), nil
}

func (c *clone) size() (total int64) {
	// Git renames files meanwhile, so one that is gone is no fault.
	_ = filepath.WalkDir(c.folder, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil {
			if info, err := entry.Info(); err == nil {
				total += info.Size()
			}
		}
		return nil
	})
	return total
}

// fetch gets the locked commit, or else the one that ref names, and returns its id.
func (c *clone) fetch(ctx context.Context, ref, locked string) (string, error) {
	fetch := func(want string, options ...string) error {
		args := append([]string{"fetch", "--quiet", "--no-tags", "--no-recurse-submodules"}, options...)
		_, err := c.run(ctx, append(args, "--", "pack", want)...)
		return err
	}
	ref = cmp.Or(ref, "HEAD")
	err := fetch(cmp.Or(locked, ref), "--depth=1")
	if err != nil && locked != "" && !errors.Is(err, errTooLarge) && ctx.Err() == nil {
		// Some servers hand out a commit only as part of a ref's history.
		err = fetch(ref)
	}
	if err != nil {
		return "", err
	}
	commit, err := c.run(ctx, "rev-parse", "--verify", "--quiet", cmp.Or(locked, "FETCH_HEAD")+"^{commit}")
	switch {
	case err != nil && locked != "":
		return "", fmt.Errorf("the repository no longer has the locked commit %s; find out why, and pass --update to accept what it has now", locked)
	case err != nil:
		return "", fmt.Errorf("%s is not a commit; name a branch, a tag or a full commit id", ref)
	}
	return commit, nil
}

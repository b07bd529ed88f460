package distribute

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/download"
)

func (s source) newClone(ctx context.Context, folder string) (*download.Clone, error) {
	if _, err := exec.LookPath("git"); err != nil {
		return nil, errors.New("git is not on PATH; install it, or pull the pack from a registry or a URL")
	}
	return download.NewClone(ctx, folder, s.Address.String(), maxDownload, errTooLarge)
}

// fetchCommit gets the locked commit, or else the one that ref names, and returns its id.
func fetchCommit(ctx context.Context, c *download.Clone, ref, locked string) (string, error) {
	ref = cmp.Or(ref, "HEAD")
	err := c.Fetch(ctx, cmp.Or(locked, ref), "--depth=1")
	if err != nil && locked != "" && !errors.Is(err, errTooLarge) && ctx.Err() == nil {
		// Some servers hand out a commit only as part of a ref's history.
		err = c.Fetch(ctx, ref)
	}
	if err != nil {
		return "", err
	}
	commit, err := c.Run(ctx, "rev-parse", "--verify", "--quiet", cmp.Or(locked, "FETCH_HEAD")+"^{commit}")
	switch {
	case err != nil && locked != "":
		return "", fmt.Errorf("the repository no longer has the locked commit %s; "+
			"find out why, and pass --update to accept what it has now", locked)
	case err != nil:
		return "", fmt.Errorf("%s is not a commit; name a branch, a tag or a full commit id", ref)
	}
	return commit, nil
}

package distribute

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/engine"
)

// pullCommit returns the pack at the source's path, and the commit that it is from.
func (s source) pullCommit(ctx context.Context, locked string, mustBeSigned bool) (archive []byte, commit string, err error) {
	scratch, err := os.MkdirTemp("", "mcp-checkup-pull")
	if err != nil {
		return nil, "", fmt.Errorf("%w; check the folder for temporary files", err)
	}
	defer os.RemoveAll(scratch)
	repository, err := s.newClone(ctx, filepath.Join(scratch, ".git"))
	if err != nil {
		return nil, "", err
	}
	if commit, err = fetchCommit(ctx, repository, s.Ref, locked); err != nil {
		return nil, "", err
	}
	reader, stop, err := repository.Start(ctx, "cat-file", "--batch", "--follow-symlinks")
	if err != nil {
		return nil, "", err
	}
	defer stop()
	files := &tree{commit: commit, requests: reader.Stdin, replies: bufio.NewReader(reader.Stdout)}
	object, err := files.read(s.Path)
	switch extension := strings.ToLower(path.Ext(s.Path)); {
	case err != nil:
		return nil, "", err
	case !object.isFolder && extension != ".rego" && extension != ".wasm":
		return object.content, commit, nil
	case mustBeSigned:
		return nil, "", errors.New("these are a pack's sources, which have no signature to verify; " +
			"after // name a pack built with --signing-key")
	}
	// A pack without a manifest is named after its folder.
	base := path.Base(cmp.Or(s.Path, strings.TrimSuffix(path.Clean(s.Address.Path), ".git")))
	sources := filepath.Join(scratch, FileName(base))
	if err := files.export(object, s.Path, sources, nil); err != nil {
		return nil, "", err
	}
	if archive, _, err = engine.Build(ctx, engine.BuildOptions{Source: sources}); err != nil {
		return nil, "", errors.New(strings.ReplaceAll(err.Error(), sources, cmp.Or(s.Path, base)))
	}
	return archive, commit, nil
}

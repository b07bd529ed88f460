package distribute

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/packlock"
)

const (
	maxFiles      = 10_000
	submoduleMode = "160000"
)

// tree reads one commit through git cat-file. Git resolves links within the commit, so none ever exists on disk.
type tree struct {
	commit      string
	requests    io.Writer
	replies     *bufio.Reader
	files, size int
}

type gitObject struct {
	id       string
	isFolder bool
	content  []byte
}

func (t *tree) read(name string) (gitObject, error) {
	_, err := fmt.Fprintf(t.requests, "%s:%s\n", t.commit, name)
	header, readErr := t.replies.ReadString('\n')
	if err = cmp.Or(err, readErr); err != nil {
		return gitObject{}, fmt.Errorf("git ended while it read %q: %w; try again", name, err)
	}
	fields := strings.Fields(header)
	switch {
	case strings.HasPrefix(header, "symlink "):
		return gitObject{}, fmt.Errorf("%s is a link that leads out of the repository; commit the file itself", name)
	case len(fields) != 3 || fields[1] != "blob" && fields[1] != "tree" || !packlock.IsCommitID(fields[0]):
		return gitObject{}, fmt.Errorf("commit %s has no file or folder %s, or only a broken link; check the path after //", t.commit, name)
	}
	size, err := strconv.Atoi(fields[2])
	if t.files++; err != nil || size > maxDownload-t.size || t.files > maxFiles {
		return gitObject{}, fmt.Errorf("its files pass the limit of %d MiB or %d files; "+
			"name the pack's own folder after //", maxDownload>>20, maxFiles)
	}
	t.size += size
	content := make([]byte, size+len("\n"))
	if _, err := io.ReadFull(t.replies, content); err != nil {
		return gitObject{}, fmt.Errorf("git ended while it read %q: %w; try again", name, err)
	}
	return gitObject{fields[0], fields[1] == "tree", content[:size]}, nil
}

// export writes an object, with all below it, to a path that does not exist yet.
func (t *tree) export(object gitObject, name, to string, ancestors []string) error {
	switch {
	case !object.isFolder:
		return os.WriteFile(to, object.content, 0o600)
	case slices.Contains(ancestors, object.id): // a link to a folder above
		return nil
	}
	if err := os.Mkdir(to, 0o700); err != nil {
		return err
	}
	// An entry is a mode, a space, a name, a zero byte and a binary id.
	for entries := object.content; len(entries) > 0; {
		head, rest, _ := bytes.Cut(entries, []byte{0})
		entries = rest[min(len(object.id)/2, len(rest)):]
		mode, base, _ := strings.Cut(string(head), " ")
		childName := path.Join(name, base)
		switch {
		case isLeftOutOfBuild(base):
			continue
		case !filepath.IsLocal(base) || strings.ContainsAny(base, "/"+packlock.NotInGitName):
			return fmt.Errorf("%.200q is not a safe file name; rename it in the repository", childName)
		case mode == submoduleMode:
			// Passing over it could drop checks in silence.
			return fmt.Errorf("%s is a submodule, and those are not fetched; pull its repository, or commit a built pack", childName)
		}
		child, err := t.read(childName)
		if err == nil {
			err = t.export(child, childName, filepath.Join(to, base), append(ancestors, object.id))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// isLeftOutOfBuild is true for a file that engine.Build would not read, which must not count against the limits.
func isLeftOutOfBuild(base string) bool {
	return strings.HasPrefix(base, ".") && base != ".manifest" || base == "testdata" || base == "node_modules"
}

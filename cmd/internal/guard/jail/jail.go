// Package jail keeps the paths in a call's arguments inside some folders, and off denied names.
// It also finds the writes that would run code.
package jail

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/inert"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Options are the limits of a [Jail].
type Options struct {
	Roots []string // absolute; with none, every local path is refused
	// Anywhere lets a path lead outside the roots, which then only say where the work is.
	Anywhere bool
	// Denied adds to the credential files, and NotDenied takes from both. Nothing takes from Own. All are as for [Compile].
	Denied, NotDenied, Own []string
	// Protected adds to the files that run code or steer an agent, and NotProtected takes from both.
	Protected, NotProtected []string
	MaxFileSize             int64 // in bytes; 0 is no limit
}

// Jail is safe for concurrent use.
type Jail struct {
	roots                   []string // without links
	denied, notDenied, own  Globs
	protected, notProtected Globs
	maxFileSize             int64
	home                    string
	errOutside              error
	anywhere, makesFolders  bool
}

// New resolves the roots and compiles the patterns. A root need not exist yet.
func New(options Options) (*Jail, error) {
	j := &Jail{maxFileSize: options.MaxFileSize, anywhere: options.Anywhere}
	j.home, _ = os.UserHomeDir() // without one, "~" is refused
	for _, root := range options.Roots {
		if !filepath.IsAbs(root) {
			return nil, fmt.Errorf("the allowed root %q is relative; give its whole path", root)
		}
		resolved, _, err := resolve(root)
		if err != nil {
			return nil, fmt.Errorf("the allowed root %q %w", root, err)
		}
		j.roots = append(j.roots, resolved)
	}
	j.errOutside = fmt.Errorf("leads outside allowed_roots (%s); use a path inside them, or have the user add its folder",
		inert.Line(strings.Join(options.Roots, ", ")))
	protected := slices.Concat(protectedNames, options.Protected, protectedPlaces(j.roots, j.home))
	for globs, patterns := range map[*Globs][]string{
		&j.denied: options.Denied, &j.notDenied: options.NotDenied, &j.own: options.Own,
		&j.protected: protected, &j.notProtected: options.NotProtected,
	} {
		var err error
		if *globs, err = Compile(patterns); err != nil {
			return nil, err
		}
	}
	return j, nil
}

// ForNewFolders returns a jail that takes a path which does not exist for a folder.
func (j *Jail) ForNewFolders() *Jail {
	other := *j
	other.makesFolders = true
	return &other
}

// Check returns the absolute paths, without links, that the arguments name, or why one is refused.
// The server's working directory is dir, which is empty for a remote server.
func (j *Jail) Check(arguments sdk.RawJSON, dir string) (paths []string, err error) {
	if dir != "" {
		if dir, err = filepath.Abs(dir); err != nil {
			return nil, fmt.Errorf("cannot find the server's working directory: %w", err)
		}
	}
	seen := map[string]bool{}
	err = eachString(arguments, func(role role, _, value string) error {
		if !isPath(role, value, dir) {
			return nil
		}
		found, err := j.checkValue(value, dir)
		if found != "" && !seen[found] {
			seen[found], paths = true, append(paths, found)
		}
		return err
	})
	if err == nil {
		err = j.checkRevisions(arguments, append([]string{dir}, paths...))
	}
	if err != nil {
		return nil, err
	}
	return paths, nil
}

var revisionWords = strings.Fields("revision revisions rev revspec ref refs object commit sha hash treeish blob target")

func isRevision(key, value string) bool {
	mayNameFile := strings.Contains(value, ":") && len(value) <= longestPath
	return mayNameFile && shares(wordsOf(key), revisionWords) && !urlStart().MatchString(value)
}

// MayName is false if no jail would find a path or a fault in the arguments, from any of these folders.
func MayName(arguments sdk.RawJSON, folders []string) (found bool) {
	err := eachString(arguments, func(role role, key, value string) error {
		found = found || role >= roleEnd || isRevision(key, value) ||
			slices.ContainsFunc(folders, func(dir string) bool { return isPath(role, value, dir) })
		return nil
	})
	return found || err != nil
}

// checkRevisions reads the file in a revision of git, such as HEAD:.env, from each folder that may be the repository.
func (j *Jail) checkRevisions(arguments sdk.RawJSON, folders []string) error {
	return eachString(arguments, func(_ role, key, value string) error {
		if !isRevision(key, value) {
			return nil
		}
		colon := strings.LastIndex(value, ":")
		for _, folder := range folders {
			if err := j.checkDenied(filepath.Join(folder, strings.TrimSpace(value[colon+1:]))); err != nil {
				return err
			}
		}
		return nil
	})
}

// checkValue checks every file that a server might take the value for. It returns the first that exists, or else the first.
func (j *Jail) checkValue(value, dir string) (string, error) {
	spelled, err := spellings(value)
	if err != nil {
		return "", err
	}
	likeliest, exists := "", false
	for _, spelling := range spelled {
		names, err := j.expand(spelling, dir)
		if err != nil {
			return "", err
		}
		for _, name := range names {
			found, info, err := j.checkName(name, dir)
			if err != nil {
				return "", err
			}
			if likeliest == "" || !exists && info != nil {
				likeliest, exists = found, info != nil
			}
		}
	}
	return likeliest, nil
}

func (j *Jail) checkName(name, dir string) (string, os.FileInfo, error) {
	slashed := strings.ReplaceAll(name, `\`, "/")
	switch {
	case j.isForeign(name) && j.anywhere:
		return "", nil, j.checkDenied(path.Clean(slashed))
	case j.isForeign(name):
		return "", nil, errors.New("names a drive, a network share or a device outside allowed_roots; use a plain path inside them")
	case dir == "" && !hasDrive(name) && !isSystemPath(path.Clean(slashed)) && !j.holds(filepath.Clean(name)):
		// The files of a remote server can only be judged by name.
		if !j.anywhere && climbs(strings.TrimLeft(slashed, "/")) {
			return "", nil, errors.New(`climbs out of its folder, and so out of allowed_roots; write it without ".."`)
		}
		return "", nil, j.checkDenied(path.Clean(slashed))
	case filepath.IsAbs(name):
	case os.IsPathSeparator(name[0]):
		name = filepath.VolumeName(dir) + name
	default:
		name = dir + string(filepath.Separator) + name
	}
	found, info, err := j.checkFile(name)
	// The system follows a link before the ".." behind it. Many libraries drop both first.
	if err == nil && strings.Contains(name, "..") {
		_, _, err = j.checkFile(filepath.Clean(name))
	}
	if err == nil && found != name {
		err = j.checkDenied(filepath.Clean(name))
	}
	return found, info, err
}

func (j *Jail) checkFile(name string) (string, os.FileInfo, error) {
	found, info, err := resolve(name)
	switch {
	case err != nil:
		return "", nil, err
	case !j.anywhere && !j.holds(found):
		return "", nil, j.errOutside
	case j.maxFileSize > 0 && info != nil && info.Mode().IsRegular() && info.Size() > j.maxFileSize:
		const tooLarge = "names a file above max_file_size (%d bytes); use a smaller one, or have the user raise the limit"
		return "", nil, fmt.Errorf(tooLarge, j.maxFileSize)
	}
	return found, info, j.checkDenied(found)
}

func (j *Jail) checkDenied(name string) error {
	names := foldedParts(name)
	if j.own.find(names, false) != "" {
		return errors.New("names one of mcp-checkup's own files, which count as denied_patterns; use another file")
	}
	forms, pattern := originals(names), ""
	for _, form := range forms {
		pattern = cmp.Or(pattern, j.denied.find(form, false), credentialStores().find(form, false))
	}
	if pattern == "" {
		if pattern = credentialFile(forms, j.rootDepth(name)); pattern != "" && j.isFolder(name) {
			return nil
		}
	}
	if pattern != "" && j.notDenied.find(names, false) == "" {
		return fmt.Errorf("matches %q in denied_patterns; use another file, or ask the user for denied_exceptions", pattern)
	}
	return nil
}

func (j *Jail) isFolder(name string) bool {
	if !filepath.IsAbs(name) || !j.anywhere && !j.holds(name) { // it is a remote server's
		return j.makesFolders
	}
	info, err := os.Stat(name)
	return err == nil && info.IsDir() || err != nil && j.makesFolders
}

// rootDepth returns how many of a path's names are those of the nearest root.
func (j *Jail) rootDepth(name string) (depth int) {
	for _, root := range j.roots {
		if strings.HasPrefix(name, strings.TrimSuffix(root, string(filepath.Separator))+string(filepath.Separator)) {
			depth = max(depth, len(foldedParts(root)))
		}
	}
	return depth
}

// holds reports whether a clean path is a root or lies below one.
func (j *Jail) holds(name string) bool {
	return slices.ContainsFunc(j.roots, func(root string) bool {
		n := len(root)
		if len(name) < n || len(name) > n && !os.IsPathSeparator(name[n]) && !os.IsPathSeparator(root[n-1]) {
			return false
		}
		return name[:n] == root || strings.EqualFold(name[:n], root) && isSameFile(name[:n], root)
	})
}

// isForeign is decided without the disk, because Windows logs in to any share that is looked at.
func (j *Jail) isForeign(name string) bool {
	if hasDrive(name) {
		return !filepath.IsAbs(name)
	}
	isShare := strings.HasPrefix(name, `\\`) || strings.HasPrefix(name, `\??\`) || filepath.VolumeName(name) != ""
	return isShare && !j.holds(filepath.Clean(name))
}

func isSameFile(a, b string) bool {
	first, _ := os.Lstat(a)
	second, _ := os.Lstat(b)
	return os.SameFile(first, second)
}

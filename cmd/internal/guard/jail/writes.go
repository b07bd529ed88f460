package jail

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Effect is what a tool may do to the paths that it is given.
type Effect int

// Each effect includes those before it.
const (
	Reads   Effect = iota // but for a path that is named as an output
	Writes                // a file, or a new folder
	Moves                 // or copies, links or deletes: a folder with all that is in it
	Unpacks               // fills a folder from a file
)

const mostEntries = 20_000

var (
	outputWords = strings.Fields("output out outfile save dest destination dst")
	targetWords = append(strings.Fields("target to new link"), outputWords...)
	moveWords   = strings.Fields(`move mv rename copy cp duplicate link ln symlink
		delete del remove rm rmdir unlink trash erase purge wipe`)
	unpackWords = strings.Fields("extract unzip untar unpack unarchive decompress sync rsync mirror")
)

// EffectOf returns what the words of a tool's name, or of an operation, say that it does beyond writing.
func EffectOf(words []string) Effect {
	switch {
	case shares(words, unpackWords):
		return Unpacks
	case shares(words, moveWords):
		return Moves
	}
	return Writes
}

func shares(words, others []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(others, word) })
}

// NamesFile reports whether an argument's name or form speaks of a file, whatever is on the disk.
func NamesFile(arguments sdk.RawJSON) (found bool) {
	_ = eachString(arguments, func(role role, key, value string) error { // a fault has refused the call already
		isOutput := role == roleUnknown && (shares(wordsOf(key), outputWords) || key == "target")
		found = found || role >= roleEnd || role == roleProgram || isOutput || isPath(role, value, "")
		return nil
	})
	return found
}

// Named returns the values that are paths by their argument's name or their form, as they are written.
func Named(arguments sdk.RawJSON) (paths []string) {
	_ = eachString(arguments, func(role role, _, value string) error { // what cannot be read names nothing
		if isPath(role, value, "") {
			paths = append(paths, value)
		}
		return nil
	})
	return paths
}

// operand is a file that an argument may name.
type operand struct {
	value, name string
	info        os.FileInfo
	isTarget    bool
}

// ProtectedWrite returns the argument's value by which a call would change a protected file, or "".
// A relative path is read from each of the folders, of which "" stands for a remote server's.
func (j *Jail) ProtectedWrite(arguments sdk.RawJSON, effect Effect, isAboutFiles bool, folders []string) string {
	var operands []operand
	var head string
	_ = eachString(arguments, func(role role, key, value string) error { // a fault has refused the call already
		words := wordsOf(key)
		if effect == Reads && !shares(words, outputWords) {
			return nil
		}
		isTarget := shares(words, targetWords)
		if role == roleEnd {
			effect = max(effect, Moves)
		} else if len(value) < longestName && shares(words, []string{"operation", "op", "action", "command", "mode", "type"}) {
			effect = max(effect, EffectOf(wordsOf(value)))
		}
		// A new name such as node_modules looks like no path.
		mayBeName := role > roleProgram && (role == roleEnd || isAboutFiles && (isTarget || shares(words, []string{"name", "from"}))) &&
			value != "" && len(value) <= longestPath && !strings.ContainsAny(value, unlikeAPath)
		for _, dir := range folders {
			if isNamed := isPath(role, value, dir) && (isAboutFiles || role >= roleEnd || isPath(role, value, "")); isNamed || mayBeName {
				operands = append(operands, j.operands(value, dir, isTarget)...)
				// With a HEAD, git takes any folder for a repository and obeys its config. Outside a path, the word is a revision.
				if (isNamed || effect >= Moves && isTarget) && path.Base(asWindowsOpens(withSlashes(value))) == "HEAD" {
					head = value
				}
			}
		}
		return nil
	})
	for _, o := range operands {
		if j.isProtected(o.name, false) || effect >= Moves && isAboutFiles && j.reachesProtected(o, operands, effect) {
			return o.value
		}
	}
	return head
}

// operands returns every reading of a value, with and without its links followed.
func (j *Jail) operands(value, dir string, isTarget bool) (found []operand) {
	spelled, _ := spellings(value)
	for _, spelling := range spelled {
		names, _ := j.expand(spelling, dir)
		for _, name := range names {
			if j.isForeign(name) || dir == "" && !filepath.IsAbs(name) {
				found = append(found, operand{value, path.Clean(withSlashes(name)), nil, isTarget})
				continue
			}
			if os.IsPathSeparator(name[0]) && !filepath.IsAbs(name) {
				name = filepath.VolumeName(dir) + name
			} else if !filepath.IsAbs(name) {
				name = dir + string(filepath.Separator) + name
			}
			for _, form := range slices.Compact([]string{name, filepath.Clean(name)}) {
				resolved, info, _ := resolve(form)
				for _, reading := range slices.Compact([]string{filepath.Clean(form), resolved}) {
					found = append(found, operand{value, reading, info, isTarget})
				}
			}
		}
	}
	return found
}

func (j *Jail) isProtected(name string, orBelow bool) bool {
	names := foldedParts(name)
	if j.notProtected.find(names, false) != "" {
		return false
	}
	if strings.Contains(name, "worktrees") {
		// Only a pattern that names this very checkout sees the folders above it.
		if filepath.IsAbs(j.protected.findOther(names, orBelow)) {
			return true
		}
		names = foldedParts(agentCheckout().ReplaceAllString(name, "$1"))
	}
	return j.protected.find(names, orBelow) != ""
}

// reachesProtected is for a folder that is moved, replaced or filled.
func (j *Jail) reachesProtected(o operand, all []operand, effect Effect) bool {
	if o.info != nil && !o.info.IsDir() {
		return false
	}
	var getsFile, getsFolder bool
	for _, other := range all {
		if other.value == o.value || other.isTarget || other.info == nil {
			continue
		}
		if o.info != nil && j.isProtected(filepath.Join(o.name, filepath.Base(other.name)), other.info.IsDir()) {
			return true
		}
		getsFile, getsFolder = getsFile || !other.info.IsDir(), getsFolder || other.info.IsDir()
	}
	if o.isTarget && getsFile && !getsFolder && effect != Unpacks {
		return false
	}
	isNew := !slices.ContainsFunc(all, func(other operand) bool { return other.value == o.value && other.info != nil })
	return (o.isTarget || isNew) && j.isProtected(o.name, true) || o.info != nil && j.holdsGuarded(o.name)
}

// holdsGuarded counts denied files too, which a folder's new name could lay open. A folder that is too large to search may hold any.
func (j *Jail) holdsGuarded(folder string) bool {
	entries := 0
	return filepath.WalkDir(folder, func(name string, _ fs.DirEntry, err error) error {
		if entries++; entries > mostEntries || j.isProtected(name, false) || j.checkDenied(name) != nil {
			return fs.ErrPermission
		}
		return err
	}) != nil
}

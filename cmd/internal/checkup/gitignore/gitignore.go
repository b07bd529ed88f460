// Package gitignore tells which files stay out of a repository. It does not run git, which a repository's config can make run commands.
//
// Where it cannot tell, a file counts as ignored.
package gitignore

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Tree is a working tree. It reads each list of rules once.
type Tree struct {
	root string
	// excludes holds the repository's own rules. globals holds each list that git may use as the user's.
	excludes []rule
	globals  [][]rule
	lists    map[string][]rule
	verdicts map[string]bool
}

// Open takes the root of a working tree, or any folder that may become one.
func Open(root string) *Tree {
	t := &Tree{root: root, lists: map[string][]rule{}, verdicts: map[string]bool{}}
	own, common := gitFolders(root)
	t.excludes = readRules(filepath.Join(common, "info", "exclude"))
	files, isSure := globalLists(root, filepath.Join(common, "config"), filepath.Join(own, "config.worktree"))
	for _, file := range files {
		t.globals = append(t.globals, readRules(file))
	}
	if !isSure {
		t.globals = append(t.globals, everything)
	}
	return t
}

// Ignores reports whether git ignores a file, given by its path from the root. Files in .git or in another repository count as ignored.
func (t *Tree) Ignores(file string) bool {
	names := strings.Split(filepath.ToSlash(file), "/")
	for i := range names {
		path := filepath.Join(names[:i+1]...)
		if _, isKnown := t.verdicts[path]; !isKnown {
			_, err := os.Lstat(filepath.Join(t.root, path, ".git"))
			t.verdicts[path] = err == nil || strings.EqualFold(names[i], ".git") || t.isListed(names[:i+1], i < len(names)-1)
		}
		if t.verdicts[path] { // no rule brings back a file from a folder that is ignored
			return true
		}
	}
	return false
}

// isListed asks the nearest list first.
func (t *Tree) isListed(names []string, isFolder bool) bool {
	for depth := len(names) - 1; depth >= 0; depth-- {
		file := filepath.Join(t.root, filepath.Join(names[:depth]...), ".gitignore")
		if _, isRead := t.lists[file]; !isRead {
			t.lists[file] = readRules(file)
		}
		if found := lastFit(t.lists[file], names[depth:], isFolder); found != nil {
			return !found.keeps
		}
	}
	if found := lastFit(t.excludes, names, isFolder); found != nil {
		return !found.keeps
	}
	return slices.ContainsFunc(t.globals, func(list []rule) bool {
		found := lastFit(list, names, isFolder)
		return found != nil && !found.keeps
	})
}

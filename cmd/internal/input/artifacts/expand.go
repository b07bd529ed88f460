package artifacts

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/wildcard"
	"github.com/mcp-checkup/mcp-checkup/engine/parallel"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

const (
	// maxFolders bounds one search through subfolders.
	maxFolders = 20000
	// maxSteps bounds all searches together, as a project's settings may add patterns.
	maxSteps = 25 * maxFolders
	// maxLooseDepth bounds the search below a working directory that is in no repository, and may hold anything.
	maxLooseDepth = 3
)

// isForeign is true for a folder that holds other people's code, or a repository's history.
func isForeign(name string) bool { return name == ".git" || name == "node_modules" || name == ".venv" }

type listing struct {
	entries []fs.DirEntry
	err     error
}

// readFolder does not open what is no folder, since a pipe would block.
func readFolder(folder string) listing {
	if info, err := os.Stat(folder); errors.Is(err, fs.ErrPermission) {
		return listing{err: err}
	} else if err != nil || !info.IsDir() {
		return listing{}
	}
	entries, err := os.ReadDir(folder)
	return listing{entries, err}
}

// list caches a folder's entries, because several clients search the same folders.
func (f *finder) list(folder string) listing {
	if f.listings == nil {
		f.listings = map[string]listing{}
	}
	found, isKnown := f.listings[folder]
	if !isKnown {
		found = readFolder(folder)
		f.listings[folder] = found
	}
	return found
}

type match struct {
	path, stem string
	fault      *sdk.Problem
}

// expansion is the search for one pattern.
type expansion struct {
	*finder
	bound   string
	matches []match
	// entered holds the links that ** has followed, and visits counts the folders.
	entered map[string]bool
	visits  int
	// isEverywhere is true for a pattern that starts with **.
	isEverywhere bool
}

// expand returns the files that fit a pattern.
// A folder that leads out of bounds or cannot be searched is returned in place of what it may hold.
func (f *finder) expand(from origin, pattern string) []match {
	e := &expansion{finder: f, bound: from.bound, entered: map[string]bool{}, isEverywhere: strings.HasPrefix(pattern, "**")}
	e.step(from.folder, "", strings.Split(pattern, "/"), true)
	return e.matches
}

// step matches the next part of the pattern. mayBeLink is false if the path has gained no link, which saves resolving it.
func (e *expansion) step(file, stem string, parts []string, mayBeLink bool) {
	switch e.steps++; {
	case e.steps > maxSteps && e.bound != "":
		if !e.hasStopped {
			e.hasStopped, e.matches = true, append(e.matches, match{e.project.folder, ".", tooManyFolders(e.project.folder)})
		}
	case len(parts) == 0:
		info, err := os.Lstat(file)
		if err == nil && !info.IsDir() || errors.Is(err, fs.ErrPermission) && stem != "" {
			e.matches = append(e.matches, match{path: file, stem: cmp.Or(stem, filepath.Base(file))})
		}
	case strings.HasPrefix(parts[0], "{") && strings.HasSuffix(parts[0], "}") && !strings.ContainsAny(parts[0], "*?["):
		for name := range strings.SplitSeq(strings.Trim(parts[0], "{}"), ",") {
			e.step(filepath.Join(file, name), stem, parts[1:], true)
		}
	case strings.ContainsAny(parts[0], "*?[{"):
		e.stepInto(file, stem, parts, mayBeLink)
	default:
		name := parts[0]
		if name == skillFile {
			name = e.skillFileIn(file)
		}
		if stem != "" {
			stem = path.Join(stem, name)
		}
		e.step(filepath.Join(file, name), stem, parts[1:], true)
	}
}

// skillFileIn returns the name as it is spelled in the folder. Among other texts, a skill.md is just one about skills.
func (e *expansion) skillFileIn(folder string) string {
	holdsTexts := slices.Contains([]string{"commands", "agents", "prompts", "rules", "docs", "references"}, filepath.Base(folder))
	if store.IsTaken(filepath.Join(folder, skillFile)) || holdsTexts && filepath.Base(filepath.Dir(folder)) != "skills" {
		return skillFile
	}
	for _, entry := range e.list(folder).entries {
		if isSkillFile(entry.Name()) {
			return entry.Name()
		}
	}
	return skillFile
}

func (e *expansion) stepInto(folder, stem string, parts []string, mayBeLink bool) {
	if mayBeLink && e.bound != "" && (!store.IsFolder(folder) || leadsOut(folder, e.bound)) {
		if store.IsFolder(folder) {
			e.matches = append(e.matches, match{path: folder, stem: filepath.Base(folder)})
		}
		return
	}
	if e.visits++; e.visits > maxFolders {
		if e.visits == maxFolders+1 {
			e.matches = append(e.matches, match{folder, filepath.Base(folder), tooManyFolders(folder)})
		}
		return
	}
	found := e.list(folder)
	if found.err != nil {
		e.matches = append(e.matches, match{folder, filepath.Base(folder), unreadable(folder, found.err)})
		return
	}
	if parts[0] == "**" {
		e.descend(folder, stem, parts, found.entries)
		return
	}
	if len(found.entries) == 0 {
		return
	}
	pattern, err := wildcard.Compile(parts[0])
	for _, entry := range found.entries {
		if err == nil && pattern.Match(entry.Name()) {
			e.step(filepath.Join(folder, entry.Name()), path.Join(stem, entry.Name()), parts[1:], true)
		}
	}
}

func (e *expansion) descend(folder, stem string, parts []string, entries []fs.DirEntry) {
	rest := parts[1:]
	if len(rest) == 0 {
		rest = []string{"*"}
	}
	// The listing saves asking for a plain name that is not there.
	isSought := func(entry fs.DirEntry) bool { return strings.EqualFold(entry.Name(), rest[0]) }
	if strings.ContainsAny(rest[0], "*?[{") || slices.ContainsFunc(entries, isSought) {
		e.step(folder, stem, rest, false)
	}
	for _, entry := range entries {
		next, isLink := filepath.Join(folder, entry.Name()), entry.Type()&(fs.ModeSymlink|fs.ModeIrregular) != 0
		if isForeign(entry.Name()) || !entry.IsDir() && !isLink {
			continue
		}
		if isLink {
			target := realPath(next)
			if e.entered[target] || store.IsInside(realPath(folder), target) && !leadsOut(next, e.bound) {
				continue
			}
			e.entered[target] = true
			// Another client finds the same file with a plain *, and both must name it alike.
			if file := filepath.Join(next, rest[0]); leadsOut(next, e.bound) && store.IsTaken(file) {
				e.matches = append(e.matches, match{path: file, stem: path.Join(stem, entry.Name(), rest[0])})
				continue
			}
			// No client searches a whole repository, so a link out of one is no skill unless it leads to one.
			if e.isEverywhere && leadsOut(next, e.bound) {
				continue
			}
		}
		e.stepInto(next, path.Join(stem, entry.Name()), parts, isLink)
	}
}

// tree is what lies below the working directory.
type tree struct {
	// holders lists the subfolders that hold a file or folder of each name.
	holders map[string][]string
}

// subfolders goes breadth first, so that a limit cuts off the deepest. It follows no link.
func (f *finder) subfolders() *tree {
	if f.tree != nil {
		return f.tree
	}
	f.tree = &tree{holders: map[string][]string{}}
	start, isNamed := f.projects[0], f.project.scope == sdk.ScopeNamed
	if !isNamed && (start == filepath.Dir(start) || f.machine.Home != "" && realPath(f.machine.Home) == realPath(start)) {
		return f.tree
	}
	isLoose := !isNamed && !store.IsTaken(filepath.Join(f.project.folder, ".git"))
	level, visits := []string{start}, 0
	for depth := 0; len(level) > 0 && (!isLoose || depth <= maxLooseDepth); depth++ {
		if visits += len(level); visits > maxFolders {
			rest := f.newSighting(f.project, instructions, start)
			rest.fault, f.sightings = tooManyFolders(start), append(f.sightings, rest)
			break
		}
		listings := make([]listing, len(level))
		parallel.Each(len(level), func(i int) { listings[i].entries, _ = os.ReadDir(level[i]) })
		var next []string
		for i, folder := range level {
			for _, entry := range listings[i].entries {
				name := entry.Name()
				if depth > 0 && (name[0] == '.' || !entry.IsDir()) {
					f.tree.holders[name] = append(f.tree.holders[name], folder)
				}
				below := filepath.Join(folder, name)
				if entry.IsDir() && !isForeign(name) && !slices.Contains(clientFolders, name) && below != f.machine.Home {
					next = append(next, below)
				}
			}
		}
		level = next
	}
	return f.tree
}

// clientFolders are searched only through the declared places, because they also hold whole copies of a project, such as worktrees.
var clientFolders = []string{".claude", ".codex", ".agents", ".cursor", ".gemini", ".opencode", ".windsurf", ".copilot"}

func tooManyFolders(folder string) *sdk.Problem {
	message := fmt.Sprintf("the search stopped at the limit of %d folders, and the rest were not read; scan a smaller folder", maxFolders)
	return &sdk.Problem{Location: sdk.Location{File: folder, Line: 1}, Kind: "too_many_files", Message: message, Unchecked: true}
}

// unreadable makes the problem for a file that cannot be read. It counts as unchecked, unless the file does not exist.
func unreadable(file string, err error) *sdk.Problem {
	problem := &sdk.Problem{Location: sdk.Location{File: file, Line: 1}, Kind: "unreadable"}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ELOOP) {
		problem.Message = filepath.Base(file) + " is a link that leads nowhere; correct or remove it"
	} else {
		problem.Message, problem.Unchecked = fmt.Sprintf("%s cannot be read: %v; check its permissions", filepath.Base(file), err), true
	}
	return problem
}

package checkup

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/baseline"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/gitignore"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// sharing tells the project's files, whose text may be committed and passed on, from the user's own files.
// A project's file can import or link to a file of the user's, and a named folder may be the user's.
type sharing struct {
	// root is the project's root as it is written. realRoot is the same with its links resolved.
	root, realRoot string
	// tree is nil if all files are the user's own.
	tree  *gitignore.Tree
	known map[*sdk.Artifact]map[string]bool
}

func newSharing() *sharing {
	s, home := &sharing{root: projectRoot(), known: map[*sdk.Artifact]map[string]bool{}}, ""
	s.realRoot = resolved(s.root)
	if folder, err := os.UserHomeDir(); err == nil {
		home = resolved(folder)
	}
	// In the home folder or below one of its hidden folders, nothing tells a project's files from the user's.
	fromHome, _ := filepath.Rel(home, s.realRoot)
	isHome := home != "" && (baseline.IsInside(home, s.realRoot) || filepath.IsLocal(fromHome) && strings.HasPrefix(fromHome, "."))
	if s.realRoot != "" && !isHome {
		s.tree = gitignore.Open(s.realRoot)
	}
	return s
}

// has reports whether a file of an artifact comes with the project.
func (s *sharing) has(artifact *sdk.Artifact, file string) bool {
	if _, isKnown := s.known[artifact]; !isKnown {
		s.known[artifact] = s.filesOf(artifact)
	}
	return s.known[artifact][file]
}

// filesOf returns an artifact's files that come with the project. It leaves out files that only the user's own files bring in.
func (s *sharing) filesOf(a *sdk.Artifact) map[string]bool {
	if s.tree == nil || a == nil || a.Scope != sdk.ScopeProject && a.Scope != sdk.ScopeNamed || !s.holds(a.File) {
		return nil
	}
	held := lists.Filter(a.Files, func(file sdk.ArtifactFile) bool { return s.holds(file.File) })
	shared, waiting, targets := map[string]bool{}, map[string]string{}, map[string][]string{}
	queue := []string{a.File}
	for _, file := range held {
		if file.Role == sdk.RoleImport && len(held) < len(a.Files) {
			waiting[resolved(file.File)] = file.File
		} else {
			queue = append(queue, file.File)
		}
	}
	for _, next := range a.Imports {
		targets[next.File] = append(targets[next.File], next.Target)
	}
	for ; len(queue) > 0; queue = queue[1:] {
		shared[queue[0]] = true
		for _, target := range targets[queue[0]] {
			if path := resolved(filepath.Join(filepath.Dir(queue[0]), target)); waiting[path] != "" {
				queue, waiting[path] = append(queue, waiting[path]), ""
			}
		}
	}
	return shared
}

// holds reports whether a file comes with the project. It checks the place and name of the file, and those of a link to it.
func (s *sharing) holds(file string) bool {
	target, err := filepath.Rel(s.realRoot, resolved(file))
	if err != nil || !filepath.IsLocal(target) || s.isOwn(target) {
		return false
	}
	file, _ = filepath.Abs(file)
	return !slices.ContainsFunc([]string{s.root, s.realRoot}, func(root string) bool {
		link, err := filepath.Rel(root, file)
		return err == nil && filepath.IsLocal(link) && s.isOwn(link)
	})
}

func (s *sharing) isOwn(fromRoot string) bool {
	name := strings.ToLower(filepath.Base(fromRoot)) + "."
	return strings.Contains(name, ".local.") || strings.Contains(name, ".override.") || strings.Contains(name, ".env.") ||
		s.tree.Ignores(fromRoot)
}

// markPrivate notes which drift and findings are about a change in the user's own files.
func (r *Result) markPrivate() {
	shared, byName := sync.OnceValue(newSharing), map[string]*sdk.Artifact{}
	for i, artifact := range r.Inventory.Artifacts {
		byName[artifact.Name] = &r.Inventory.Artifacts[i]
	}
	for i, drift := range r.Drift {
		r.Drift[i].IsPrivate = drift.Diff != "" && !shared().has(byName[drift.Artifact], drift.Path)
	}
	for _, findings := range [][]Finding{r.Findings, r.Waived} {
		for i, finding := range findings {
			findings[i].IsPrivate = finding.Artifact != "" && finding.IsChange() && !shared().has(byName[finding.Artifact], finding.File)
		}
	}
}

// resolved follows the links in a path. It returns "" for a path that leads nowhere.
func resolved(path string) string {
	path, _ = filepath.Abs(path)
	path, _ = filepath.EvalSymlinks(path)
	return path
}

// projectRoot returns the root of the repository, or else the working directory.
func projectRoot() string {
	here, _ := filepath.Abs(".")
	for folder := here; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if _, err := os.Lstat(filepath.Join(folder, ".git")); err == nil {
			return folder
		}
	}
	return here
}

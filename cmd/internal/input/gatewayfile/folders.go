package gatewayfile

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
)

// anchor makes relative paths start at the file's folder, because a client may start the gateway anywhere.
func (f *File) anchor(folder string) {
	paths := []*string{&f.Spine.AuditDB}
	for _, list := range [][]string{f.Security.Path.AllowedRoots, f.StateGuard.WatchPaths} {
		for i := range list {
			paths = append(paths, &list[i])
		}
	}
	var placeless []*Server
	for _, server := range f.Servers {
		if paths = append(paths, &server.Cwd); server.Cwd == "" {
			placeless = append(placeless, server)
		}
	}
	if model := &f.Routing.EmbeddingModel; f.Routing.EmbeddingsURL == "" && isFolder(folder, *model) {
		paths = append(paths, model)
	}
	home, _ := os.UserHomeDir()
	for _, path := range paths {
		if rest, inHome := strings.CutPrefix(*path, "~"); inHome && (rest == "" || os.IsPathSeparator(rest[0])) {
			*path = home + rest
		}
		if !filepath.IsAbs(*path) {
			*path = filepath.Join(folder, *path)
		}
	}
	for _, server := range placeless {
		server.Cwd = StartingFolder(folder, f.Security.Path.AllowedRoots, append([]string{server.Command}, server.Args...))
	}
}

// isFolder tells a model's folder from its name on Hugging Face.
func isFolder(base, model string) bool {
	if model == "" {
		return false
	}
	return strings.HasPrefix(model, ".") || strings.HasPrefix(model, "~") || store.Exists(filepath.Join(base, model))
}

// isInside reports whether a path lies in one of the folders, after following links.
func isInside(path string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool {
		return store.IsInside(withoutLinks(path), withoutLinks(folder))
	})
}

func withoutLinks(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

// StartingFolder is the default of cwd. It prefers a root, since a server may read a relative path from there.
// A command line that needs the usual folder keeps that.
func StartingFolder(usual string, roots, line []string) string {
	isNeeded := slices.ContainsFunc(slices.Concat(line, []string{"package.json", "pyproject.toml"}), func(word string) bool {
		return word != "" && !filepath.IsAbs(word) &&
			(store.Exists(filepath.Join(usual, word)) || store.Exists(filepath.Join(usual, word+".py")))
	})
	if first := slices.IndexFunc(roots, store.Exists); first >= 0 && !isInside(usual, roots...) && !isNeeded {
		return roots[first]
	}
	return usual
}

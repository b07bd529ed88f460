package formats

import (
	"cmp"
	"os"
	"path/filepath"
	"sync"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/source"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// paths names files as a repository's host does.
type paths struct {
	workingDirectory, repository string
	known                        map[string]string
}

func newPaths() *paths {
	directory := resolve(".")
	return &paths{directory, repositoryOf(directory), map[string]string{}}
}

// resolve follows links, since GitHub shows no result on one.
func resolve(path string) string {
	absolute, _ := filepath.Abs(path)
	if resolved, err := filepath.EvalSymlinks(absolute); err == nil {
		return resolved
	}
	return absolute
}

func repositoryOf(path string) string {
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		if _, err := os.Lstat(filepath.Join(path, ".git")); err == nil {
			return path
		}
	}
	return ""
}

// relative starts at this repository if it holds the file, else at the file's own, else at the working directory.
// A file on another drive stays absolute.
func (p *paths) relative(file string) string {
	if p.known[file] == "" {
		path := resolve(file)
		p.known[file] = filepath.ToSlash(path)
		roots := []string{p.repository, repositoryOf(path), p.workingDirectory}
		for i, root := range roots {
			if relative, err := filepath.Rel(root, path); err == nil && (filepath.IsLocal(relative) || i == len(roots)-1) {
				p.known[file] = filepath.ToSlash(relative)
				break
			}
		}
	}
	return p.known[file]
}

// place returns a finding's file and line, or "".
func (p *paths) place(finding checkup.Finding) string { return p.location(finding.File, finding.Line) }

// location formats a file and a line. A file that is far from here keeps the path that it was given by.
func (p *paths) location(file string, line int) string {
	if file != "" && filepath.IsLocal(p.relative(file)) {
		file = p.relative(file)
	}
	return Location(file, line)
}

// placeFindings gives a finding of a fleet its first inventory, and one in a dump the line of its tool.
// An inventory does not hold that line, as it must not change with a file's layout.
func placeFindings(findings []checkup.Finding, servers []sdk.Server) {
	origins := map[string]func() map[string][]sdk.Origin{}
	for _, server := range servers {
		if file := server.Config.File; server.Transport == sdk.TransportDump && server.Code == nil {
			origins[file] = sync.OnceValue(func() map[string][]sdk.Origin {
				read, _ := source.Read(file, "") // it may be gone by now
				return cmp.Or(read.Code, &engine.Code{}).Origins
			})
		}
	}
	for i := range findings {
		finding := &findings[i]
		if finding.Evidence == finding.File {
			finding.Evidence = ""
		}
		if finding.Spread != nil {
			finding.File = finding.FirstFile
		} else if read := origins[finding.File]; read != nil && finding.Tool != "" && read()[finding.Tool] != nil {
			finding.Line = read()[finding.Tool][0].Line
		}
	}
}

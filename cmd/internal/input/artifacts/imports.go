package artifacts

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

var (
	importMark = lazyregexp.New(`(?:^|\s|(?:^|\s)[*_]+)@((?:\\ |[^\s\\])+)`)
	// meantAsFile tells a path from a person's handle, a package's name and an alias such as @/components.
	meantAsFile = lazyregexp.New(`^(~|\.\.?)/|\.(md|mdc|txt)$`)
)

// importer is a file whose imports are still to be read, with the real paths of the files that led to it.
type importer struct {
	file, text string
	chain      []string
}

// addImports goes breadth first, so that each file counts at its least depth.
func (d *draft) addImports(hops int) {
	if d.Files[0].Form != sdk.FormText {
		return
	}
	seen := map[string]bool{}
	for queue := []importer{{d.File, d.Files[0].Text, []string{realPath(d.File)}}}; len(queue) > 0; queue = queue[1:] {
		for line, text := range proseLines(queue[0].text) {
			for _, found := range importMark().FindAllStringSubmatch(text, -1) {
				if len(d.Imports) >= maxFiles {
					d.addProblem(d.File, 1, "too_many_files", true,
						"it passes the limit of %d imports, and the rest were not read; remove some", maxFiles)
					return
				}
				if next := d.addImport(queue[0], line, found[1], hops, seen); next.text != "" {
					queue = append(queue, next)
				}
			}
		}
	}
}

func (d *draft) addImport(from importer, line int, written string, hops int, seen map[string]bool) (next importer) {
	s, place := d.source, sdk.Location{File: from.file, Line: line}
	if discover.IsURL(written) {
		d.Imports = append(d.Imports, sdk.Import{Location: place, Target: written, Remote: true})
		return next
	}
	written, _, _ = strings.Cut(strings.ReplaceAll(written, `\ `, " "), "#")
	if !store.IsTaken(d.resolveImport(from.file, written)) {
		written = strings.TrimRight(written, `.,;:!?)]*_"'`)
	}
	file := d.resolveImport(from.file, written)
	info, err := os.Stat(file)
	if written == "" || err != nil && !meantAsFile().MatchString(written) || err == nil && info.IsDir() {
		return next
	}
	isOutside := leadsOut(file, s.bound) || s.bound != "" && strings.HasPrefix(written, "~/")
	d.Imports = append(d.Imports, sdk.Import{Location: place, Target: written, Outside: isOutside})
	switch target := realPath(file); {
	case isOutside:
	case err != nil && !store.IsTaken(file):
		d.addProblem(from.file, line, "import_missing", false,
			"it imports %s, which does not exist; correct the path or remove the import", written)
	case slices.Contains(from.chain, target):
		d.addProblem(from.file, line, "import_cycle", false, "it imports %s, which leads back here; remove one of the imports", written)
	case seen[target]:
	case len(from.chain) > hops:
		d.addProblem(from.file, line, "import_depth", false,
			"%s is not loaded, as imports stop after %d hops; import it sooner", written, hops)
	default:
		seen[target] = true
		return importer{file, d.addFile(file, sdk.RoleImport, s.bound), append(slices.Clone(from.chain), target)}
	}
	return next
}

func (d *draft) resolveImport(from, written string) string {
	if rest, ok := strings.CutPrefix(written, "~/"); ok {
		return filepath.Join(d.source.finder.machine.Home, rest)
	}
	if filepath.IsAbs(written) {
		return filepath.Clean(written)
	}
	file := filepath.Join(filepath.Dir(from), written)
	if store.IsTaken(file) {
		return file
	}
	// A linked file imports from where it really is, and a rule of Cursor's from the project.
	others := []string{filepath.Join(filepath.Dir(realPath(from)), written)}
	if filepath.Ext(from) == ".mdc" {
		others = append(others, filepath.Join(d.source.folder, written))
	}
	if i := slices.IndexFunc(others, func(other string) bool { return store.IsTaken(other) && !store.IsFolder(other) }); i >= 0 {
		return others[i]
	}
	return file
}

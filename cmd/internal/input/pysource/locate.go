package pysource

import (
	"maps"
	"path"
	"slices"
	"strings"
)

// libraries are known by name, so a copy of one, or a module that shares its name, is never followed.
var libraries = strings.Fields(`mcp mcp_types fastmcp pydantic pydantic_core pydantic_settings annotated_types typing_extensions
	typing types enum dataclasses functools collections inspect textwrap importlib os sys abc asyncio anyio copy
	datetime decimal uuid pathlib logging json re time http`)

// child returns the module or package of that name in a folder, or "".
func (p *project) child(folder, name string) string {
	base := path.Join(folder, name)
	if name == "" || strings.ContainsAny(name, `./\`) {
		return ""
	}
	switch isFolder := p.isFolder(base); {
	case isFolder && p.exists(path.Join(base, "__init__.py")):
		return base
	case p.exists(base + ".py"):
		return base + ".py"
	case isFolder:
		return base
	}
	return ""
}

// locate finds the module at which an import starts, and the names that remain below it.
func (p *project) locate(importer string, level int, dotted string) (start string, rest []string, found bool) {
	names := strings.FieldsFunc(dotted, func(c rune) bool { return c == '.' })
	folder := path.Dir(importer)
	if level > 0 {
		for range level - 1 {
			if folder == "." {
				return "", nil, false
			}
			folder = path.Dir(folder)
		}
		return folder, names, true
	}
	if len(names) == 0 || slices.Contains(libraries, names[0]) {
		return "", nil, false
	}
	for _, root := range p.searchPath(folder) {
		if start := p.child(root, names[0]); start != "" && start != importer && !p.isOtherLibrary(root, start) {
			return start, names[1:], true
		}
	}
	// The root may itself be a package, whose name and parents cannot be seen from inside.
	for skipped := 1; skipped < len(names) && p.exists("__init__.py"); skipped++ {
		if p.child(".", names[skipped]) != "" {
			p.rootName = strings.Join(names[:skipped], ".")
			return ".", names[skipped:], true
		}
	}
	return ".", nil, dotted == p.rootName
}

// searchPath guesses at sys.path: the folders above the importer that are not packages, then those that are.
func (p *project) searchPath(folder string) (roots []string) {
	var packages []string
	for ; ; folder = path.Dir(folder) {
		if p.exists(path.Join(folder, "__init__.py")) {
			packages = append(packages, folder)
		} else {
			roots = append(roots, folder)
		}
		if src := path.Join(folder, "src"); p.isFolder(src) {
			roots = append(roots, src)
		}
		if folder == "." {
			return append(roots, packages...)
		}
	}
}

// isOtherLibrary reports whether start is installed beside the target, by another distribution.
func (p *project) isOtherLibrary(root, start string) bool {
	if !p.installFolders[root] || root == p.target || strings.HasPrefix(p.target+"/", start+"/") {
		return false
	}
	if p.ownInstalled == nil {
		p.ownInstalled = p.installedWithTarget(root)
	}
	return !p.ownInstalled[path.Base(start)]
}

// installedWithTarget returns the top-level names in the RECORD of the distribution that holds the target.
func (p *project) installedWithTarget(root string) map[string]bool {
	top, _, _ := strings.Cut(strings.TrimPrefix(p.target, root+"/"), "/")
	for _, name := range slices.Sorted(maps.Keys(p.entries(root))) {
		if !strings.HasSuffix(name, ".dist-info") {
			continue
		}
		record, _ := p.text(path.Join(root, name, "RECORD")) // one that cannot be read lists nothing
		tops := map[string]bool{}
		for line := range strings.Lines(record) {
			tops[line[:max(strings.IndexAny(line, "/,"), 0)]] = true
		}
		if tops[top] {
			return tops
		}
	}
	return map[string]bool{}
}

package pysource

import (
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
)

// versions is what the files around the source say about what runs it.
type versions struct {
	fastmcp                 []int // nil if nothing says
	compilerTrimsDocstrings bool  // as it does from Python 3.13
	installFolders          map[string]bool
}

var (
	installedFastMCP = lazyregexp.New(`^fastmcp-([\d.]+).*\.dist-info$`)
	lockedFastMCP    = lazyregexp.New(`name = "fastmcp"\s+version = "([\d.]+)`)
	requiredFastMCP  = lazyregexp.New(`(?im)(?:^|["'\s])fastmcp(?:\[[^\]]*\])?\s*(?:[>!]=?\s*[\d.]+\s*,\s*)*` +
		`(==|~=|<=|<|= "\^)\s*([\d.]+)`)
	newPython = lazyregexp.New(`(?m)(?:^|requires-python\s*=\s*["']>=\s*)3\.(1[3-9]|[2-9]\d)`)
)

// findVersions looks from the target's folder up to the root. The nearest statement counts.
func (p *project) findVersions(folder string) {
	p.installFolders = map[string]bool{}
	for ; ; folder = path.Dir(folder) {
		for _, name := range slices.Sorted(maps.Keys(p.entries(folder))) {
			p.installFolders[folder] = p.installFolders[folder] || strings.HasSuffix(name, ".dist-info")
			if match := installedFastMCP().FindStringSubmatch(name); match != nil && p.fastmcp == nil {
				p.fastmcp = versionOf("==", match[1])
			}
		}
		for _, name := range []string{"uv.lock", "poetry.lock", "requirements.txt", "pyproject.toml", ".python-version"} {
			if file := path.Join(folder, name); p.exists(file) {
				p.readVersions(file)
			}
		}
		if folder == "." {
			return
		}
	}
}

func (p *project) readVersions(file string) {
	text, _ := p.text(file) // one that cannot be read says nothing
	if match := lockedFastMCP().FindStringSubmatch(text); match != nil && p.fastmcp == nil {
		p.fastmcp = versionOf("==", match[1])
	}
	if match := requiredFastMCP().FindStringSubmatch(text); match != nil && p.fastmcp == nil {
		p.fastmcp = versionOf(match[1], match[2])
	}
	p.compilerTrimsDocstrings = p.compilerTrimsDocstrings || newPython().MatchString(text)
}

// versionOf returns a version that sorts like the newest one that a requirement allows.
func versionOf(operator, dotted string) (version []int) {
	const latest = 999
	for part := range strings.SplitSeq(strings.Trim(dotted, "."), ".") {
		number, _ := strconv.Atoi(part)
		version = append(version, number)
	}
	switch operator {
	case "==", "<=":
		return version
	case "<":
		for len(version) > 1 && version[len(version)-1] == 0 {
			version = version[:len(version)-1]
		}
		version[len(version)-1]--
		return append(version, latest)
	case "~=":
		return append(version[:max(len(version)-1, 1)], latest)
	}
	return []int{version[0], latest}
}

// dialect is a framework, in the versions that serve the same definitions.
type dialect int

const (
	sdk1 dialect = iota
	sdk2
	fastmcp2
	fastmcp3
	fastmcp3Sections // from 3.2.4, the Args of a docstring go to the parameters
	fastmcp4
)

func (v versions) dialectOf(class external) dialect {
	switch {
	case class.short() == "mcp.MCPServer":
		return sdk2
	case class.within("mcp"):
		return sdk1
	case v.fastmcp == nil || v.fastmcp[0] >= 4:
		return fastmcp4
	case slices.Compare(v.fastmcp, []int{3, 2, 4}) >= 0:
		return fastmcp3Sections
	case v.fastmcp[0] == 3:
		return fastmcp3
	}
	return fastmcp2
}

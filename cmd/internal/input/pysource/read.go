package pysource

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/pysource/syntax"
)

// Read reads a .py file or a folder of them. name is a path in fsys, "." for its root, and nothing outside fsys is touched.
// The modules that a file imports are looked up within fsys. A source without tools is not an error.
func Read(fsys fs.FS, name string) (*Surface, error) {
	info, err := fs.Stat(fsys, name)
	if err != nil {
		return nil, err
	}
	p := &project{fsys: fsys, target: name, folders: map[string]map[string]fs.FileMode{}, parsed: map[string]parsedFile{}}
	files := []string{name}
	switch {
	case info.IsDir():
		p.findVersions(name)
		files = p.walk(name)
	case strings.HasSuffix(name, ".py"):
		p.findVersions(path.Dir(name))
	default:
		return nil, fmt.Errorf("%s is neither a .py file nor a folder", name)
	}
	r := newReader(p)
	surface := r.read(files)
	if len(r.nameless) > 0 {
		bare := newReader(p)
		bare.unconfigured = true
		surface.addNamedByDefault(bare.read(files), r.nameless)
	}
	surface.Files, surface.Opened, surface.Gaps = p.parsedWell, p.opened, append(surface.Gaps, p.gaps...)
	surface.explainRenamed()
	surface.sort()
	return surface, nil
}

func newReader(p *project) *reader {
	return &reader{
		project: p, granted: stepsInAll,
		modules: map[string]*module{}, usage: map[*syntax.Function]*usage{}, nameless: map[Place]bool{},
		taken: map[*syntax.Attribute]bool{}, registrars: map[*builtin]bool{},
	}
}

func (r *reader) read(files []string) *Surface {
	// Start with the file that makes the server, so that cycles of imports are met in the order that the author intended.
	for _, file := range files {
		if r.project.parse(file).seemsToMakeServer {
			r.loadInPackage(file)
		}
	}
	for _, file := range files {
		r.loadInPackage(file)
	}
	for i := 0; i < len(r.mainCode); i++ {
		r.mainCode[i]()
	}
	r.callUncalled(registering)
	for _, s := range r.servers {
		for _, l := range s.listers {
			r.follow(l.at, func() { r.runLister(s, l) })
		}
	}
	return r.surface()
}

// registering is what the body of a function mentions if it may add to a server.
var registering = strings.Fields(`FastMCP MCPServer Server .tool .add_tool .list_tools .prompt .add_prompt .resource .mount
	.import_server .from_openapi .from_fastapi .as_proxy`)

// callUncalled calls, with unknown arguments, the functions that lead to one of the names and that nothing has called.
// Callers go first, so that the functions below them get real arguments.
func (r *reader) callUncalled(names []string) {
	const rounds = 8 // a call can define further functions
	for round, seen := 0, 0; round < rounds && seen < len(r.functions); round++ {
		seen = len(r.functions)
		for _, fn := range r.leadingTo(names) {
			if !r.usage[fn.def].called {
				r.follow(fn.place(), func() { r.callBlindly(fn) })
			}
		}
	}
}

func (r *reader) callBlindly(fn *function) {
	r.at = fn.place()
	switch {
	case fn.owner == nil || fn.kind == "staticmethod":
	case fn.kind == "classmethod":
		fn = fn.boundTo(fn.owner)
	case fn.owner.sample != nil:
		fn = fn.boundTo(fn.owner.sample)
	default:
		if fn = fn.boundTo(r.instantiate(fn.owner, unknownArguments())); r.usage[fn.def].called {
			return
		}
	}
	r.call(fn, unknownArguments())
}

// leadingTo returns main, and the functions that mention one of the names or a function that does, the farthest first.
func (r *reader) leadingTo(names []string) (found []*function) {
	var mains []*function
	mentioners := map[string][]*function{}
	for _, fn := range r.functions {
		if fn.def.Name == "main" {
			mains = append(mains, fn)
		}
		for _, name := range fn.def.Mentions {
			if others := mentioners[name]; len(others) == 0 || others[len(others)-1] != fn {
				mentioners[name] = append(others, fn)
			}
		}
	}
	seen := map[*function]bool{}
	for queue := slices.Clone(names); len(queue) > 0; queue = queue[1:] {
		for _, name := range []string{queue[0], "." + queue[0]} {
			for _, fn := range slices.Backward(mentioners[name]) {
				if !seen[fn] {
					seen[fn], found, queue = true, append(found, fn), append(queue, fn.calledAs())
				}
			}
			delete(mentioners, name)
		}
	}
	slices.Reverse(found)
	return append(mains, found...)
}

func (fn *function) calledAs() string {
	if fn.owner != nil && fn.def.Name == "__init__" {
		return fn.owner.name
	}
	return fn.def.Name
}

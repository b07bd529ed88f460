package pysource

import (
	"cmp"
	"slices"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/pysource/docstring"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/pysource/syntax"
)

func (r *reader) docstring(body []syntax.Stmt) value {
	if first, ok := body[0].(*syntax.Assign); ok && first.Targets == nil {
		if text, ok := first.Value.(*syntax.String); ok {
			if !slices.ContainsFunc(text.Parts, func(part syntax.Part) bool { return part.Value != nil }) {
				doc := r.interpolate(nil, text)
				if r.project.compilerTrimsDocstrings {
					return r.convertText(doc, docstring.Compiled)
				}
				return doc
			}
		}
	}
	return none{}
}

// getdoc imitates inspect.getdoc, by which a method or class without a docstring has that of its base.
func (r *reader) getdoc(of value) value {
	doc := r.attribute(of, "__doc__")
	if c, ok := of.(*class); ok && (doc == none{}) {
		doc = r.inheritedDoc(c, "")
	}
	if fn, ok := of.(*function); ok && (doc == none{}) && fn.declaration().owner != nil {
		self := arguments{positional: fn.bound}.at(0)
		doc = r.inheritedDoc(cmp.Or(classOf(self), fn.declaration().owner), fn.declaration().def.Name)
	}
	return r.convertText(doc, docstring.Clean)
}

// inheritedDoc returns the first docstring of a method in a lineage, or for "" of a class.
// It is unknown if a foreign base may hold one.
func (r *reader) inheritedDoc(c *class, method string) value {
	for _, ancestor := range c.lineage {
		documented, found := ancestor.attributes.names[method]
		if method == "" {
			documented, found = ancestor, true
		}
		if doc := r.attribute(documented, "__doc__"); found && (doc != none{}) {
			return doc
		}
	}
	return unless(slices.ContainsFunc(c.foreign, func(base value) bool {
		name, _ := originOf(base).(external)
		return !name.within("builtins", "abc", "typing", "pydantic", "mcp", "fastmcp")
	}), none{})
}

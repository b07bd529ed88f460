package pysource

import (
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

// getdoc plays inspect.getdoc, by which a method or class without a docstring has that of its base.
func (r *reader) getdoc(of value) value {
	doc := r.attribute(of, "__doc__")
	if (doc == none{}) {
		switch of := of.(type) {
		case *class:
			doc = r.inheritedDoc(of, func(ancestor *class) value { return ancestor })
		case *function:
			doc = r.methodDoc(of)
		}
	}
	return r.convertText(doc, docstring.Clean)
}

func (r *reader) methodDoc(fn *function) value {
	declared := fn.declaration()
	c := declared.owner
	if c == nil {
		return none{}
	}
	if len(fn.bound) > 0 && classOf(fn.bound[0]) != nil {
		c = classOf(fn.bound[0])
	}
	return r.inheritedDoc(c, func(ancestor *class) value {
		if method, found := ancestor.attributes.names[declared.def.Name]; found {
			return method
		}
		return none{}
	})
}

// inheritedDoc returns the first docstring of what pick finds in a lineage. It is unknown if a foreign base may hold one.
func (r *reader) inheritedDoc(c *class, pick func(*class) value) value {
	for _, ancestor := range c.lineage {
		if found := pick(ancestor); (found != none{}) {
			if doc := r.attribute(found, "__doc__"); (doc != none{}) {
				return doc
			}
		}
	}
	return unless(slices.ContainsFunc(c.foreign, func(base value) bool {
		name, _ := originOf(base).(external)
		return !name.within("builtins", "abc", "typing", "pydantic", "mcp", "fastmcp")
	}), none{})
}

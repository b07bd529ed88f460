package pysource

import "slices"

const schemaTooLarge = "The input schema is too large or too deeply nested to work out."

// signatureSchema is the input schema that a framework derives from a function.
func (r *reader) signatureSchema(d dialect, fn *function, described map[string]string, excluded value) *dict {
	all := r.parameters(d, fn, described, excluded)
	schema := r.buildSchema(d, func(b *schemaBuilder) *dict { return b.object(all, none{}) })
	if name, _ := fn.attributes.names["__name__"].(string); d == sdk1 {
		schema.set("title", name+"Arguments")
	}
	if d >= fastmcp3 {
		schema.set("additionalProperties", false)
	}
	if fn.attributes.holder("__signature__") != nil || fn.attributes.holder("__annotations__") != nil {
		schema.doubt("The function's signature is replaced at run time, and the one that is written is shown.")
	}
	if (excluded != none{}) && r.items(excluded).open {
		schema.doubt("Which parameters are excluded depends on run-time data.")
	}
	return sortKeys(schema)
}

func (r *reader) parameters(d dialect, fn *function, described map[string]string, excluded value) (all []property) {
	declared, supplied := fn.declaration(), len(fn.bound)
	if declared != fn {
		supplied += len(declared.bound)
	}
	for i, parameter := range declared.def.Parameters {
		r.spend(1)
		p := property{name: parameter.Name, fallback: declared.defaults[i], hasDefault: parameter.Default != nil}
		switch {
		case parameter.Annotation != nil:
			p.annotation = r.annotation(declared.scope, parameter.Annotation)
		case d < fastmcp2:
			p.annotation, p.untyped = external("builtins.str"), true
		default:
			p.annotation = external("typing.Any")
		}
		if doc, found := described[p.name]; found {
			p.doc = doc
		}
		// fastmcp takes a lone string in Annotated for the description.
		g, ok := p.annotation.(*generic)
		if ok && d >= fastmcp2 && nameOf(g) == "typing.Annotated" && len(g.args) == 2 && isText(g.args[1]) {
			p.doc = g.args[1]
		}
		if (i >= supplied || parameter.Stars > 0) && !r.isInjected(p) && r.contains(excluded, p.name) != true {
			all = append(all, p)
		}
	}
	return all
}

// isInjected reports whether the framework supplies a parameter itself: a Context, or a dependency.
func (r *reader) isInjected(p property) bool {
	if made, ok := p.fallback.(*record); ok && made.of.within("fastmcp", "docket", "uncalled_for") {
		return true
	}
	t := p.annotation
	if g, ok := t.(*generic); ok && nameOf(g) == "typing.Annotated" {
		r.spend(len(g.args))
		if slices.ContainsFunc(g.args, func(arg value) bool { return recordOf(arg, "mcp.Resolve", "fastmcp.Depends") != nil }) {
			return true
		}
		t = r.typeArgument(g, 0)
	}
	return slices.ContainsFunc(r.alternatives(t), func(t value) bool {
		if c, ok := originOf(t).(*class); ok {
			return c.derives("mcp.Context", "fastmcp.Context")
		}
		for inner, ok := t.(*generic); ok; inner, ok = t.(*generic) {
			t = inner.origin
		}
		return isNamed(t, "mcp.Context", "fastmcp.Context")
	})
}

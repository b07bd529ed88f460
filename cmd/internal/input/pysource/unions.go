package pysource

import "slices"

func (b *schemaBuilder) literals(g *generic) (values []value) {
	b.enter()
	defer b.leave()
	b.spend(len(g.args))
	for _, arg := range g.args {
		if nested, ok := arg.(*generic); ok {
			values = append(values, b.literals(nested)...)
		} else {
			values = append(values, arg)
		}
	}
	return values
}

func (b *schemaBuilder) choices(values []value, mayBeConstant bool) *dict {
	schema, kinds := b.newDict("enum", b.newList(slices.Clone(values)...)), map[string]bool{}
	if len(values) == 1 && mayBeConstant {
		schema = b.newDict("const", values[0])
	}
	for _, v := range values {
		kinds[jsonType(plain(v))] = true
	}
	if len(kinds) == 1 && !kinds[""] {
		schema.set("type", jsonType(plain(values[0])))
	}
	return schema
}

func jsonType(v value) string {
	switch v.(type) {
	case string:
		return "string"
	case int64:
		return "integer"
	case float64:
		return "number"
	case bool:
		return "boolean"
	case none:
		return "null"
	}
	return ""
}

// alternatives flattens a union.
func (r *reader) alternatives(t value) (types []value) {
	r.enter()
	defer r.leave()
	g, ok := t.(*generic)
	if !ok || !isNamed(g, "typing.Union", "typing.Optional") {
		return []value{t}
	}
	for i := range g.args {
		types = append(types, r.alternatives(r.typeArgument(g, i))...)
	}
	if r.spend(len(types)); nameOf(g) == "typing.Optional" {
		types = append(types, none{})
	}
	return types
}

func (b *schemaBuilder) union(g *generic) *dict {
	all, seen := b.newList(), map[value]bool{}
	for _, t := range b.alternatives(g) {
		if !seen[t] && (t != none{}) && nameOf(t) != "pydantic.SkipJsonSchema" {
			all.items = append(all.items, b.schema(t))
		}
		seen[t] = true
	}
	if seen[none{}] {
		all.items = append(all.items, b.schema(none{}))
	}
	if len(all.items) == 1 {
		return all.items[0].(*dict)
	}
	return b.newDict("anyOf", all)
}

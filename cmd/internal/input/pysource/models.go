package pysource

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/pysource/docstring"
)

// modelSchema is model_json_schema().
func (r *reader) modelSchema(model *class, args arguments) value {
	var schema *dict
	finished := r.attempt(func() {
		schema = r.buildSchema(sdk1, func(b *schemaBuilder) *dict {
			b.subject = model.name
			reference := b.schema(model)
			if b.referred[model] > 1 {
				return reference
			}
			own := b.definitions.get(b.names[model]).(*dict)
			b.definitions.remove(b.names[model])
			return own
		})
	})
	if !finished {
		return r.newDict("type", "object").doubt(schemaTooLarge)
	}
	if len(args.positional)+len(args.keywords.keys) > 0 && (len(args.keywords.keys) != 1 || args.keywords.get("by_alias") != true) {
		schema.doubt("The options of model_json_schema are not applied.")
	}
	return schema
}

// named returns a reference to the definition of a class or an alias, or the definition itself where those are inlined.
func (b *schemaBuilder) named(t value, name string, build func() *dict) *dict {
	b.referred[t]++
	if b.inline {
		if b.recursive = b.recursive || b.active[t]; b.recursive {
			return b.newDict()
		}
		b.active[t] = true
		defer delete(b.active, t)
		return build()
	}
	if b.names[t] == "" {
		if b.definitions.has(name) {
			name += strconv.Itoa(len(b.names))
		}
		b.names[t] = name
		b.definitions.set(name, nil)
		b.definitions.set(name, build())
	}
	return b.newDict("$ref", "#/$defs/"+b.names[t])
}

// plainBases add no fields.
var plainBases = strings.Fields(`pydantic.BaseModel pydantic_settings.BaseSettings typing.TypedDict
	typing.Generic abc.ABC builtins.object`)

func (b *schemaBuilder) classSchema(c *class) *dict {
	config := b.modelConfig(c)
	var schema *dict
	switch {
	case c.isEnum():
		schema = b.choices(c.members, false)
	case c.derives("pydantic.RootModel"):
		schema = b.rootSchema(c)
	case c.isModel() || c.dataclass || c.derives("typing.TypedDict"):
		schema = b.object(b.properties(c, config), arguments{keywords: config}.optional(-1, "alias_generator"))
		if slices.ContainsFunc(c.foreign, func(base value) bool { return !isNamed(base, plainBases...) }) {
			schema.doubt("The class " + c.name + " has a base outside the source, whose fields are not known.")
		}
	default:
		return b.unknownType()
	}
	if extra := config.get("extra"); extra == "forbid" || extra == "allow" {
		schema.set("additionalProperties", extra == "allow")
	}
	if doc := b.convertText(c.attributes.names["__doc__"], docstring.Clean); truth(doc) != false {
		schema.set("description", doc)
	}
	if b.dialect < fastmcp2 {
		if schema.set("title", c.name); config.has("title") {
			schema.set("title", config.get("title"))
		}
	}
	if config.has("json_schema_extra") {
		b.update(schema, config.get("json_schema_extra"))
	}
	if config.open || b.attribute(c, "__get_pydantic_json_schema__") != nil || b.attribute(c, "__get_pydantic_core_schema__") != nil {
		schema.doubt("The class " + c.name + " changes its own schema in a way that is not followed.")
	}
	return sortKeys(schema)
}

func (b *schemaBuilder) rootSchema(c *class) *dict {
	for _, f := range b.allFields(c) {
		if f.name == "root" {
			return b.schema(b.fieldType(f))
		}
	}
	for _, base := range c.foreign {
		if g, ok := base.(*generic); ok && nameOf(g) == "pydantic.RootModel" {
			return b.schema(b.typeArgument(g, 0))
		}
	}
	return b.unknownType()
}

func (b *schemaBuilder) modelConfig(c *class) *dict {
	config := b.newDict()
	for _, ancestor := range slices.Backward(c.lineage) {
		own, found := ancestor.attributes.names["model_config"]
		if made, ok := own.(*record); ok {
			own = made.args.keywords
		}
		if found {
			b.update(config, own)
		}
		if old, ok := ancestor.attributes.names["Config"].(*class); ok {
			for _, name := range old.assigned {
				b.put(config, name, old.attributes.names[name])
			}
		}
		b.update(config, ancestor.keywords)
	}
	return config
}

// fieldType looks past the class's own fields, as in "date: date = None", but sees the classes nested in it.
func (b *schemaBuilder) fieldType(f *field) value {
	if f.owner.types == nil {
		types := b.newScope(f.owner.attributes.parent)
		maps.Copy(types.names, f.owner.attributes.names)
		b.spend(len(types.names))
		for _, other := range f.owner.fields {
			delete(types.names, other.name)
		}
		maps.DeleteFunc(types.names, func(_ string, v value) bool { return is[*function](v) })
		f.owner.types = types
	}
	return b.annotation(f.owner.types, f.annotation)
}

func (b *schemaBuilder) properties(c *class, config *dict) (all []property) {
	for _, f := range b.allFields(c) {
		p := property{name: f.name, annotation: b.fieldType(f), fallback: f.fallback(), hasDefault: f.hasDefault}
		p.optional = f.owner.keywords.get("total") == false
		if f.doc != nil && config.get("use_attribute_docstrings") == true {
			p.doc = b.convertText(b.eval(&frame{scope: f.owner.attributes}, f.doc), docstring.Clean)
		}
		if !isNamed(p.annotation, "typing.ClassVar", "pydantic.SkipJsonSchema") {
			all = append(all, p)
		}
	}
	return all
}

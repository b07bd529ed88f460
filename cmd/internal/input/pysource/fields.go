package pysource

import (
	"cmp"
	"strings"
)

var fieldMakers = []string{"pydantic.Field", "dataclasses.field"}

// property is a parameter or a field, on its way into an object's schema.
type property struct {
	name       string
	annotation value
	fallback   value
	hasDefault bool
	optional   bool  // though it has no default
	doc        value // a description from a docstring, or nil
	untyped    bool
}

// collect adds the keywords of Field(...) and its like to options.
func (b *schemaBuilder) collect(options *dict, metadata value) {
	made, isCall := metadata.(*record)
	switch {
	case metadata == nil:
		options.doubt("Part of the annotation of " + b.subject + " cannot be worked out from the source.")
	case !isCall:
	case recordOf(made, "pydantic.Field", "dataclasses.field", "pydantic.StringConstraints",
		"annotated_types.Interval", "annotated_types.Len") != nil:
		b.update(options, made.args.keywords)
		if len(made.args.positional) > 0 && made.of.short() == "pydantic.Field" {
			options.set("default", made.args.at(0))
		}
		options.open = options.open || made.args.open
	case made.of.within("annotated_types"):
		name := strings.ToLower(strings.TrimPrefix(made.of.short(), "annotated_types."))
		options.set(strings.NewReplacer("len", "_length", "multipleof", "multiple_of").Replace(name), made.args.at(0))
	case made.of.short() == "pydantic.WithJsonSchema":
		options.set("<schema>", made.args.at(0))
	}
}

// unwrap takes Annotated and the qualifiers off a type, and leaves what they say in options.
func (b *schemaBuilder) unwrap(t value, options *dict) value {
	b.enter()
	defer b.leave()
	g, ok := t.(*generic)
	if !ok {
		return t
	}
	switch name := nameOf(g); name {
	case "typing.Required", "typing.NotRequired":
		options.set("<optional>", name == "typing.NotRequired")
	case "typing.Annotated", "typing.ReadOnly", "typing.Final", "pydantic.SkipValidation":
	default:
		return t
	}
	inner := b.unwrap(b.typeArgument(g, 0), options)
	for _, metadata := range g.args[min(1, len(g.args)):] {
		b.spend(1)
		b.collect(options, metadata)
	}
	return inner
}

func (b *schemaBuilder) withOptions(t value, options *dict) *dict {
	schema, replaced := b.deepCopy(options.get("<schema>")).(*dict)
	if !replaced {
		schema = b.constrain(b.schema(t), options)
	}
	for _, key := range []string{"title", "description", "examples"} {
		if options.gives(key) {
			schema.set(key, options.get(key))
		}
	}
	if truth(options.get("deprecated")) == true {
		schema.set("deprecated", true)
	}
	if options.gives("json_schema_extra") {
		b.update(schema, options.get("json_schema_extra"))
	}
	if options.has("discriminator") {
		schema.doubt("The schema of " + b.subject + " is shown without its discriminator.")
	}
	if options.open {
		schema.doubt(options.why)
	}
	return sortKeys(schema)
}

var (
	constraints = [][2]string{
		{"gt", "exclusiveMinimum"}, {"ge", "minimum"}, {"lt", "exclusiveMaximum"}, {"le", "maximum"}, {"multiple_of", "multipleOf"},
		{"pattern", "pattern"}, {"min_length", "min"}, {"max_length", "max"}, {"min_items", "min"}, {"max_items", "max"},
	}
	sizeWords = map[value]string{"array": "Items", "object": "Properties"}
)

// withoutNull returns the other part of an optional type, and any other schema as it is.
func withoutNull(schema *dict) *dict {
	if all, ok := schema.get("anyOf").(*list); ok && len(all.items) == 2 {
		first, isSchema := all.items[0].(*dict)
		if last, ok := all.items[1].(*dict); ok && isSchema && last.get("type") == "null" {
			return first
		}
	}
	return schema
}

// constrain puts the limits of an optional type on the part that is not null.
func (b *schemaBuilder) constrain(schema, options *dict) *dict {
	target := withoutNull(schema)
	for _, names := range constraints {
		option, key := names[0], names[1]
		if key == "min" || key == "max" {
			key += cmp.Or(sizeWords[target.get("type")], "Length")
		}
		if options.gives(option) {
			target.set(key, options.get(option))
		}
	}
	sortKeys(target)
	return schema
}

// object builds the schema of a signature or a class. rename is a model's alias generator, or None.
func (b *schemaBuilder) object(all []property, rename value) *dict {
	properties, required := b.newDict(), b.newList()
	defer func(subject string) { b.subject = subject }(b.subject)
	for _, p := range all {
		b.subject = p.name
		name, schema, isRequired := b.property(p, rename)
		if properties.set(name, schema); isRequired && isKey(name) {
			required.items = append(required.items, name)
		}
	}
	schema := b.newDict("properties", properties, "type", "object")
	if len(required.items) > 0 {
		schema.set("required", required)
	}
	return schema
}

func (b *schemaBuilder) property(p property, rename value) (name value, schema *dict, required bool) {
	options := b.newDict("<optional>", p.optional)
	t := b.unwrap(p.annotation, options)
	if recordOf(p.fallback, fieldMakers...) != nil {
		b.collect(options, p.fallback)
	} else if p.hasDefault {
		options.set("default", p.fallback)
	}
	if options.get("default") == (ellipsis{}) {
		options.remove("default")
	}
	schema, name = b.withOptions(t, options), b.alias(p.name, options, rename)
	// fastmcp 4 drops a default of None that the type does not allow.
	if options.has("default") && (b.dialect != fastmcp4 || options.get("default") != none{} || !schema.has("type")) {
		if fallback := plain(options.get("default")); jsonType(fallback) != "" || truth(fallback) != nil && classOf(fallback) == nil {
			schema.set("default", fallback)
		} else {
			schema.doubt("The default of " + p.name + " depends on run-time data or on code outside the source.")
		}
	}
	if p.doc != nil && !schema.has("description") {
		schema.set("description", p.doc)
	}
	text, _ := name.(string)
	switch title := strings.TrimSpace(titleCase(strings.ReplaceAll(text, "_", " "))); {
	case b.dialect == sdk1 && p.untyped:
		schema.set("title", text)
	case b.dialect == sdk1 && !schema.has("title") && !withoutNull(schema).has("$ref"): // what only points to a definition gets no title
		schema.set("title", title)
	case b.dialect >= fastmcp2 && (b.dialect < fastmcp4 || schema.get("title") == title):
		schema.remove("title")
	}
	return name, sortKeys(schema), !options.has("default") && !options.has("default_factory") && options.get("<optional>") == false
}

func (b *schemaBuilder) alias(name string, options *dict, rename value) value {
	for _, key := range []string{"validation_alias", "alias"} {
		if alias := options.get(key); options.gives(key) {
			if choices := recordOf(alias, "pydantic.AliasChoices"); choices != nil {
				return choices.args.at(0)
			}
			return alias
		}
	}
	switch {
	case rename == none{}:
		return name
	case nameOf(rename) == "pydantic.to_camel":
		return camelCase(name)
	}
	return b.call(rename, positional(name))
}

package pysource

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/pysource/syntax"
)

// schemaBuilder turns types into JSON Schema as Pydantic does, with one framework's changes.
type schemaBuilder struct {
	*reader
	dialect     dialect
	inline      bool // classes are written in place, not under $defs
	definitions *dict
	names       map[value]string
	active      map[value]bool
	referred    map[value]int
	recursive   bool
	subject     string // the parameter or field at hand, for Gaps
}

func (r *reader) buildSchema(d dialect, root func(*schemaBuilder) *dict) *dict {
	for inline := d >= fastmcp2; ; inline = false {
		b := &schemaBuilder{
			reader: r, dialect: d, inline: inline, definitions: r.newDict(),
			names: map[value]string{}, active: map[value]bool{}, referred: map[value]int{},
		}
		schema := root(b)
		if inline && b.recursive {
			continue
		}
		if len(b.definitions.keys) > 0 {
			schema.set("$defs", sortKeys(b.definitions))
		}
		return sortKeys(schema)
	}
}

func sortKeys(d *dict) *dict {
	slices.SortStableFunc(d.keys, func(a, b value) int {
		first, _ := a.(string)
		second, _ := b.(string)
		return cmp.Compare(first, second)
	})
	return d
}

func (r *reader) annotation(s *scope, e syntax.Expr) value {
	return r.resolve(s, r.eval(&frame{scope: s}, e))
}

// resolve reads a type that is written as a string.
func (r *reader) resolve(s *scope, t value) value {
	text, ok := t.(string)
	if !ok || s == nil {
		return t
	}
	r.spend(len(text))
	if e := syntax.ParseExpr(text); e != nil {
		return r.eval(&frame{scope: s}, e)
	}
	return nil
}

func (r *reader) typeArgument(g *generic, index int) value {
	if index >= len(g.args) {
		return external("typing.Any")
	}
	return r.resolve(g.scope, g.args[index])
}

// simpleTypes holds the pairs of each schema.
var simpleTypes = func() map[string][]value {
	types := map[string][]value{}
	add := func(names string, pairs ...value) {
		for name := range strings.FieldsSeq(names) {
			types[name] = pairs
		}
	}
	add("typing.Any builtins.object")
	add("builtins.str pydantic.StrictStr pydantic.constr typing.LiteralString", "type", "string")
	add("builtins.int pydantic.StrictInt pydantic.conint", "type", "integer")
	add("builtins.float pydantic.StrictFloat pydantic.confloat pydantic.FiniteFloat", "type", "number")
	add("builtins.bool pydantic.StrictBool", "type", "boolean")
	add("pydantic.PositiveInt", "exclusiveMinimum", int64(0), "type", "integer")
	add("pydantic.NonNegativeInt", "minimum", int64(0), "type", "integer")
	add("pydantic.PositiveFloat", "exclusiveMinimum", int64(0), "type", "number")
	add("pydantic.NonNegativeFloat", "minimum", int64(0), "type", "number")
	add("pydantic.AnyUrl pydantic.AnyHttpUrl", "format", "uri", "minLength", int64(1), "type", "string")
	add("pydantic.HttpUrl", "format", "uri", "maxLength", int64(2083), "minLength", int64(1), "type", "string")
	add("pydantic.SecretStr", "format", "password", "type", "string", "writeOnly", true)
	for name, format := range map[string]string{
		"builtins.bytes": "binary", "datetime.datetime pydantic.AwareDatetime": "date-time",
		"datetime.date": "date", "datetime.time": "time",
		"datetime.timedelta": "duration", "uuid.UUID": "uuid", "pathlib.Path": "path", "pydantic.EmailStr": "email",
	} {
		add(name, "format", format, "type", "string")
	}
	return types
}()

func (b *schemaBuilder) unknownType() *dict {
	return b.newDict().doubt("The type of " + b.subject + " cannot be worked out from the source.")
}

func (b *schemaBuilder) schema(t value) *dict {
	b.enter()
	defer b.leave()
	switch t := t.(type) {
	case none:
		return b.newDict("type", "null")
	case *class:
		return b.named(t, t.name, func() *dict { return b.classSchema(t) })
	case *typeAlias:
		return b.named(t, t.Name, func() *dict { return b.schema(b.annotation(t.scope, t.Value)) })
	case *record: // conint(ge=1) and its like
		if pairs, found := simpleTypes[t.of.short()]; found && t.of.within("pydantic") {
			return b.constrain(b.newDict(pairs...), t.args.keywords)
		}
	case external:
		if pairs, found := simpleTypes[t.short()]; found {
			return b.newDict(pairs...)
		}
		return b.genericSchema(&generic{origin: t})
	case *generic:
		return b.genericSchema(t)
	}
	return b.unknownType()
}

func (b *schemaBuilder) genericSchema(g *generic) *dict {
	switch nameOf(g) {
	case "typing.Annotated", "typing.Required", "typing.NotRequired", "typing.ReadOnly", "typing.Final", "pydantic.SkipValidation":
		if len(g.args) > 0 {
			options := b.newDict()
			return b.withOptions(b.unwrap(g, options), options)
		}
	case "typing.Optional", "typing.Union":
		return b.union(g)
	case "typing.Literal":
		return b.choices(b.literals(g), true)
	case "builtins.list", "typing.List", "typing.Sequence", "typing.MutableSequence", "typing.Iterable":
		return b.newDict("items", b.schema(b.typeArgument(g, 0)), "type", "array")
	case "builtins.set", "builtins.frozenset", "typing.Set", "typing.FrozenSet":
		return b.newDict("items", b.schema(b.typeArgument(g, 0)), "type", "array", "uniqueItems", true)
	case "builtins.tuple", "typing.Tuple":
		if len(g.args) == 0 || g.args[len(g.args)-1] == (ellipsis{}) {
			return b.newDict("items", b.schema(b.typeArgument(g, 0)), "type", "array")
		}
		items, count := b.newList(), int64(len(g.args))
		for i := range g.args {
			items.items = append(items.items, b.schema(b.typeArgument(g, i)))
		}
		return b.newDict("maxItems", count, "minItems", count, "prefixItems", items, "type", "array")
	case "builtins.dict", "typing.Dict", "typing.Mapping", "typing.MutableMapping":
		return b.mapping(g)
	}
	return b.unknownType()
}

func (b *schemaBuilder) mapping(g *generic) *dict {
	schema := b.newDict("additionalProperties", true)
	if values := b.schema(b.typeArgument(g, 1)); len(values.keys) > 0 || values.open {
		schema.set("additionalProperties", values)
	}
	if keys := b.schema(b.typeArgument(g, 0)); keys.has("$ref") || keys.get("type") == "string" && len(keys.keys) > 1 {
		keys.remove("type")
		schema.set("propertyNames", keys)
	}
	schema.set("type", "object")
	return schema
}

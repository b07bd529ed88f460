package pysource

import (
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/pysource/syntax"
)

const maxLineage = 64

type class struct {
	name       string
	attributes *scope
	keywords   *dict    // of the class statement
	lineage    []*class // itself, then its bases in the source
	foreign    []value  // its other bases
	fields     []*field // declared in its own body
	assigned   []string
	members    []value
	dataclass  bool
	sample     *instance // the first that was made
	types      *scope    // in which the annotations of its fields are read
}

// field is an annotated name in the body of a class.
type field struct {
	name       string
	annotation syntax.Expr
	hasDefault bool
	doc        syntax.Expr
	owner      *class
}

type instance struct {
	class      *class
	attributes *scope
	member     string  // its name in an enum
	server     *server // if its class derives from a server
}

func (c *class) derives(names ...string) bool {
	return slices.ContainsFunc(c.foreign, func(base value) bool { return isNamed(base, names...) })
}

func (c *class) isEnum() bool { return c.derives("enum.Enum", "enum.StrEnum", "enum.IntEnum") }

func (c *class) isModel() bool {
	return c.derives("pydantic.BaseModel", "pydantic.RootModel", "pydantic_settings.BaseSettings")
}

func (c *class) declare(s *syntax.Assign) {
	if is[*syntax.String](s.Value) && s.Targets == nil && len(c.fields) > 0 {
		c.fields[len(c.fields)-1].doc = s.Value
	}
	for _, target := range s.Targets {
		name, ok := target.(*syntax.Name)
		if !ok || strings.HasPrefix(name.ID, "_") {
			continue
		}
		if s.Value != nil {
			c.assigned = append(c.assigned, name.ID)
		}
		if s.Annotation != nil && name.ID != "model_config" {
			c.fields = append(c.fields, &field{name: name.ID, annotation: s.Annotation, hasDefault: s.Value != nil, owner: c})
		}
	}
}

func (r *reader) newClass(name string, outer *scope, bases arguments) *class {
	c := &class{name: name, attributes: r.newScope(outer), keywords: bases.keywords}
	c.lineage = []*class{c}
	for _, base := range bases.positional {
		r.spend(maxLineage)
		if parent, ok := originOf(base).(*class); ok {
			// A base that two parents share comes after both.
			c.lineage = slices.DeleteFunc(c.lineage, func(seen *class) bool { return slices.Contains(parent.lineage, seen) })
			c.lineage, c.foreign = append(c.lineage, parent.lineage...), append(c.foreign, parent.foreign...)
			c.dataclass = c.dataclass || parent.dataclass
		} else {
			c.foreign = append(c.foreign, base)
		}
		if len(c.lineage) > maxLineage || len(c.foreign) > maxLineage {
			panic(exhausted{})
		}
	}
	c.attributes.names["__name__"], c.attributes.names["__doc__"] = name, none{}
	return c
}

func (r *reader) defineClass(f *frame, s *syntax.Class) *class {
	c := r.newClass(s.Name, f.scope, r.arguments(f, s.Bases))
	c.attributes.names["__doc__"] = r.docstring(s.Body)
	r.block(&frame{scope: c.attributes, class: c}, s.Body)
	if c.isEnum() {
		for _, name := range c.assigned {
			r.addMember(c, name, c.attributes.names[name])
		}
	}
	return c
}

func (r *reader) addMember(enum *class, name string, v value) {
	if recordOf(v, "enum.auto") != nil {
		switch count := len(enum.members); {
		case enum.derives("enum.StrEnum"):
			v = strings.ToLower(name)
		case count == 0:
			v = int64(1)
		default:
			v = calculate("+", plain(enum.members[count-1]), int64(1))
		}
	}
	member := &instance{class: enum, attributes: r.newScope(nil), member: name}
	member.attributes.names["name"], member.attributes.names["value"] = name, plain(v)
	enum.attributes.names[name], enum.members = member, append(enum.members, member)
}

// allFields lists those of the bases first. A field that is declared again keeps its place.
func (r *reader) allFields(c *class) (fields []*field) {
	places := map[string]int{}
	for _, ancestor := range slices.Backward(c.lineage) {
		r.spend(len(ancestor.fields))
		for _, f := range ancestor.fields {
			if at, seen := places[f.name]; seen {
				fields[at] = f
			} else {
				places[f.name], fields = len(fields), append(fields, f)
			}
		}
	}
	return fields
}

func (f *field) fallback() value { return f.owner.attributes.names[f.name] }

func (r *reader) instantiate(c *class, args arguments) value {
	if c.isEnum() {
		for _, member := range c.members {
			if r.equal(member, args.at(0)) == true {
				return member
			}
		}
		return nil
	}
	if c.derives("typing.TypedDict") {
		return r.callExternal("builtins.dict", args)
	}
	self := &instance{class: c, attributes: r.newScope(nil)}
	if c.sample == nil {
		c.sample = self
	}
	if base := serverBase(c); base != "" {
		self.server = r.newServer(base)
		r.noteOverrides(c)
	}
	if c.dataclass || c.isModel() || c.derives("typing.NamedTuple") {
		r.fillFields(self, args)
	}
	r.call(r.attribute(self, "__init__"), args)
	r.call(r.attribute(self, "__post_init__"), positional())
	return self
}

func (r *reader) fillFields(self *instance, args arguments) {
	fromEnvironment := self.class.derives("pydantic_settings.BaseSettings") && !r.unconfigured
	for i, f := range r.allFields(self.class) {
		v, passed := args.find(i, f.name)
		if !passed && (!args.open || r.unconfigured) {
			v = f.fallback()
			if spec := recordOf(v, fieldMakers...); spec != nil {
				if v, passed = spec.args.find(0, "default"); !passed {
					v = r.call(spec.args.keywords.get("default_factory"), positional())
				}
			}
			if fromEnvironment {
				v = r.anyOf(v)
			}
		}
		self.attributes.names[f.name] = v
	}
}

// superObject finds attributes of self in the classes that are left.
type superObject struct {
	self    value
	lineage []*class
}

func (r *reader) super(s *scope, args arguments) value {
	if len(args.positional) == 0 {
		args = positional(r.lookUp(s, "__class__"), r.lookUp(s, "<self>"))
	}
	after, _ := args.at(0).(*class)
	if c := classOf(args.at(1)); c != nil && slices.Contains(c.lineage, after) {
		return &superObject{args.at(1), c.lineage[slices.Index(c.lineage, after)+1:]}
	}
	return nil
}

func classOf(v value) *class {
	if self, ok := v.(*instance); ok {
		return self.class
	}
	c, _ := v.(*class)
	return c
}

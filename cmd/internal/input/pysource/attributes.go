package pysource

import "strings"

func method[T any](of T, name string, call func(T, string, arguments) value) *builtin {
	return &builtin{func(args arguments) value { return call(of, name, args) }}
}

func (r *reader) attribute(of value, name string) value {
	r.spendOn(name)
	switch v := originOf(of).(type) {
	case external:
		r.spendOn(v)
		return v + external("."+name)
	case *module:
		return r.moduleAttribute(v, name)
	case string, partial, oneOf:
		return method(of, name, r.textMethod)
	case *list:
		return method(v, name, r.listMethod)
	case *dict:
		return method(v, name, r.dictMethod)
	case *function:
		return v.attributes.names[name]
	case *class:
		return r.inherited(v, v.lineage, name)
	case *instance:
		if own, found := v.attributes.names[name]; found {
			return own
		}
		return r.inherited(v, v.class.lineage, name)
	case *superObject:
		return r.inherited(v.self, v.lineage, name)
	case *server:
		return r.serverAttribute(v, name)
	case toolTable:
		return r.tableAttribute(v, name)
	case *entry:
		return r.entryAttribute(v, name)
	case *record:
		if v.of.within("mcp", "fastmcp") {
			passed, _ := v.args.find(-1, name, camelCase(name))
			return passed
		}
	}
	return nil
}

// inherited finds an attribute of self, a class or an instance, in its classes and then in the library below them.
func (r *reader) inherited(self value, lineage []*class, name string) value {
	r.spend(len(lineage))
	object, isInstance := self.(*instance)
	for _, ancestor := range lineage {
		found, ok := ancestor.attributes.names[name]
		fn, isFunction := found.(*function)
		switch {
		case !ok:
			continue
		case !isFunction:
			return r.force(found)
		case fn.kind == "classmethod":
			return fn.boundTo(classOf(self))
		case fn.kind == "staticmethod" || !isInstance:
			return fn
		case fn.kind == "property":
			return r.call(fn, positional(self))
		}
		return fn.boundTo(self)
	}
	switch c := classOf(self); {
	case isInstance && object.server != nil:
		return r.serverAttribute(object.server, name)
	case name == "__class__" && isInstance:
		return c
	case c.isModel() && (name == "model_json_schema" || name == "schema"):
		return &builtin{func(args arguments) value { return r.modelSchema(c, args) }}
	case isInstance && object.member != "":
		if text, ok := plain(object).(string); ok {
			return r.attribute(text, name)
		}
	}
	return nil
}

func (r *reader) setAttribute(of value, name string, v value) {
	switch of := of.(type) {
	case *module:
		r.bind(of.scope, name, v)
	case *function:
		r.bind(of.attributes, name, v)
	case *class:
		r.bind(of.attributes, name, v)
	case *instance:
		if of.member == "" {
			r.bind(of.attributes, name, v)
		}
	case *server:
		r.bind(of.attributes, name, v)
	case *entry:
		r.editEntry(of, name, v)
	case *record:
		if name = camelCase(name); !of.args.keywords.has(name) {
			name = snakeCase(name)
		}
		r.put(of.args.keywords, name, v)
	}
}

func camelCase(name string) string {
	words := strings.Split(name, "_")
	for i := 1; i < len(words); i++ {
		words[i] = conversions["capitalize"](words[i])
	}
	return strings.Join(words, "")
}

func snakeCase(name string) string {
	var out strings.Builder
	for _, c := range name {
		if 'A' <= c && c <= 'Z' {
			out.WriteByte('_')
		}
		out.WriteRune(c)
	}
	return strings.ToLower(out.String())
}

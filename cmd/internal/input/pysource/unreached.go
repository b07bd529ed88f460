package pysource

import "github.com/mcp-checkup/mcp-checkup/cmd/internal/input/pysource/syntax"

// otherFrameworks have a tool decorator that has nothing to do with a server.
var otherFrameworks = []string{
	"pydantic_ai", "langchain", "langchain_core", "langgraph", "agents", "crewai", "smolagents", "strands", "llama_index",
}

// mayRegister reports whether an attribute is written like something that adds to a server.
func mayRegister(e *syntax.Attribute) bool {
	switch e.Name {
	case "add_tool":
		return true
	case "tool":
		return e.Called || e.Decorates
	case "list_tools", "prompt", "resource": // clients and other libraries call methods of these names
		return e.Decorates
	}
	return false
}

// watch returns the value of such an attribute, and notes when the reader has followed it to its end.
func (r *reader) watch(e *syntax.Attribute, of, v value) value {
	switch v := v.(type) {
	case *builtin:
		return r.watchCall(e, v)
	case nil, external:
		if origin, _ := foreignOrigin(of); !origin.within(otherFrameworks...) {
			return v
		}
	}
	r.taken[e] = true
	return v
}

// watchCall also watches the decorator that a call returns, which adds nothing until it is applied.
func (r *reader) watchCall(e *syntax.Attribute, method *builtin) *builtin {
	watched := &builtin{func(args arguments) value {
		result := method.call(args)
		if decorator, ok := result.(*builtin); ok {
			return r.watchCall(e, decorator)
		}
		r.taken[e] = true
		return result
	}}
	r.registrars[watched] = true
	return watched
}

// noteUnreached is the last safeguard: whatever the cause, no registration is dropped without a Gap.
func (r *reader) noteUnreached() {
	for file, parsed := range r.project.parsed {
		for _, e := range parsed.Attributes {
			if !r.taken[e] {
				r.gapAt(Place{file, e.Line}, "",
					"What "+describe(e)+" adds here is not listed, because the code is not seen to run or cannot be followed.")
			}
		}
	}
}

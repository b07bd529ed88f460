package pysource

import (
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/pysource/syntax"
)

// value is what an expression stands for: nil if that is unknown, or a string, int64, float64 or bool,
// or one of this package's types for Python's objects. All of them are comparable.
type value any

type (
	none     struct{}
	ellipsis struct{}
	// partial is text with {expr} in the place of what is unknown.
	partial string
	// oneOf is an unknown value, with the texts that it may be as paragraphs.
	oneOf string
	// external is the dotted name of something outside the source.
	external string
)

// list also stands for tuples, sets and generators.
type list struct {
	items      []value
	set, tuple bool
	open       bool // items may be missing or surplus
	born       int
}

type dict struct {
	keys    []value
	entries map[value]value
	open    bool   // entries may be missing, surplus or different
	why     string // the sentence for a Gap, if there is one for open
	born    int
}

// record is a call of something external, such as Field(...), kept with its arguments.
type record struct {
	of   external
	args arguments
	at   Place
}

// generic is a subscripted type. Strings among its arguments are names in scope.
type generic struct {
	origin value
	args   []value
	scope  *scope
}

// typeAlias is made by a type statement.
type typeAlias struct {
	*syntax.TypeAlias
	scope *scope
}

// builtin is a function that the reader evaluates itself.
type builtin struct{ call func(arguments) value }

// lazy is worked out each time its name is used.
type lazy struct{ get func() value }

func newDict(pairs ...value) *dict {
	d := &dict{entries: map[value]value{}}
	for pair := range slices.Chunk(pairs, 2) {
		d.set(pair[0], pair[1])
	}
	return d
}

func (d *dict) set(key, v value) {
	if !isKey(key) {
		d.open = true
		return
	}
	if !d.has(key) {
		d.keys = append(d.keys, key)
	}
	d.entries[plain(key)] = v
}

func (d *dict) has(key value) bool {
	_, found := d.entries[plain(key)]
	return found
}

func (d *dict) get(key value) value { return d.entries[plain(key)] }

// gives reports whether an option is set to something other than None.
func (d *dict) gives(key value) bool { return d.has(key) && d.get(key) != none{} }

func (d *dict) remove(key value) {
	delete(d.entries, plain(key))
	d.keys = slices.DeleteFunc(d.keys, func(k value) bool { return plain(k) == plain(key) })
}

func (d *dict) doubt(why string) *dict {
	d.open, d.why = true, why
	return d
}

func is[T any](v any) bool {
	_, ok := v.(T)
	return ok
}

// isKey reports whether Go's equality for v is Python's.
func isKey(v value) bool {
	switch plain(v).(type) {
	case string, int64, float64, bool, none, *class, *function, external:
		return true
	}
	return false
}

// plain returns the value of an enum's member, and anything else as it is.
func plain(v value) value {
	if member, ok := v.(*instance); ok && member.member != "" {
		return member.attributes.names["value"]
	}
	return v
}

// textOf returns a string that is known in full or in part.
func textOf(v value) (text string, whole, ok bool) {
	switch v := plain(v).(type) {
	case string:
		return v, true, true
	case partial:
		return string(v), false, true
	case oneOf:
		return string(v), false, true
	}
	return "", false, false
}

func isText(v value) bool {
	_, _, ok := textOf(v)
	return ok
}

func asText(text string, whole bool) value {
	switch {
	case len(text) > maxText:
		return nil
	case whole:
		return text
	}
	return partial(text)
}

var packageAliases = map[string]string{
	"typing_extensions": "typing", "collections": "typing", "mcp_types": "mcp", "pydantic_core": "pydantic",
}

// short is the package and the last name, since libraries export one thing under many paths.
func (e external) short() string {
	root, _, _ := strings.Cut(string(e), ".")
	if alias, found := packageAliases[root]; found {
		root = alias
	}
	return root + "." + string(e[strings.LastIndexByte(string(e), '.')+1:])
}

func (e external) within(packages ...string) bool {
	root, _, _ := strings.Cut(e.short(), ".")
	return slices.Contains(packages, root)
}

// nameOf returns the short name of an external type, with or without a subscript, or "".
func nameOf(v value) string {
	if e, ok := originOf(v).(external); ok {
		return e.short()
	}
	return ""
}

func isNamed(v value, names ...string) bool { return slices.Contains(names, nameOf(v)) }

func originOf(v value) value {
	if g, ok := v.(*generic); ok {
		return g.origin
	}
	return v
}

// recordOf returns v if it is a call of one of the short names.
func recordOf(v value, names ...string) *record {
	if r, ok := v.(*record); ok && slices.Contains(names, r.of.short()) {
		return r
	}
	return nil
}

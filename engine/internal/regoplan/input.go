package regoplan

import (
	"reflect"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// A check reads the inventory where it lies, and sees what the inventory's JSON would show.
type (
	// record is a Go struct.
	record struct {
		fields reflect.Value
		layout *layout
	}
	// list is a Go slice. The layout is that of the structs in it, if any.
	list struct {
		slice  reflect.Value
		layout *layout
	}
	// unparsed is a JSON array or object.
	unparsed struct{ json []byte }
)

// layout holds the fields that the JSON of a struct has.
type layout struct {
	sorted []*field
	named  map[string]*field
}

type field struct {
	name                  value
	index                 []int
	omitsEmpty, omitsZero bool
	layout                *layout
}

var inventoryLayout = sync.OnceValue(func() *layout { return layouts{}.of(reflect.TypeFor[sdk.Inventory]()) })

type layouts map[reflect.Type]*layout

func (known layouts) of(goType reflect.Type) *layout {
	for goType.Kind() == reflect.Pointer || goType.Kind() == reflect.Slice {
		goType = goType.Elem()
	}
	if goType.Kind() != reflect.Struct || known[goType] != nil {
		return known[goType]
	}
	l := &layout{named: map[string]*field{}}
	known[goType] = l
	for _, goField := range reflect.VisibleFields(goType) {
		if name, options, _ := strings.Cut(goField.Tag.Get("json"), ","); name != "" && name != "-" {
			f := &field{name: name, index: goField.Index, layout: known.of(goField.Type)}
			f.omitsEmpty, f.omitsZero = strings.Contains(options, "omitempty"), strings.Contains(options, "omitzero")
			l.sorted, l.named[name] = append(l.sorted, f), f
		}
	}
	slices.SortFunc(l.sorted, func(a, b *field) int { return compare(a.name, b.name) })
	return l
}

func (r record) get(name string) value {
	if f := r.layout.named[name]; f != nil {
		return r.read(f)
	}
	return nil
}

func (r record) read(f *field) value {
	goValue := r.fields.FieldByIndex(f.index)
	if f.omitsZero && goValue.IsZero() {
		return nil
	}
	v := fromGo(goValue, f.layout)
	if f.omitsEmpty && isEmpty(v) {
		return nil
	}
	return v
}

func (l list) at(i int) value { return fromGo(l.slice.Index(i), l.layout) }

// isEmpty is true for what omitempty leaves out, which false and 0 are not.
func isEmpty(v value) bool {
	switch v := v.(type) {
	case null:
		return true
	case string:
		return v == ""
	case record:
		return !slices.ContainsFunc(v.layout.sorted, func(f *field) bool { return v.read(f) != nil })
	}
	return count(v) == 0
}

var noItems = &array{}

func fromGo(v reflect.Value, l *layout) value {
	switch v.Kind() {
	case reflect.String:
		if text := v.String(); utf8.ValidString(text) {
			return text
		}
		return string([]rune(v.String()))
	case reflect.Bool:
		return v.Bool()
	case reflect.Int:
		return int(v.Int())
	case reflect.Float64:
		return fromFloat(v.Float())
	case reflect.Struct:
		return record{v, l}
	case reflect.Pointer:
		if v.IsNil() {
			return null{}
		}
		return fromGo(v.Elem(), l)
	case reflect.Slice:
		switch isJSON := v.Type() == reflect.TypeFor[sdk.RawJSON](); {
		case isJSON && v.Len() == 0:
			return null{}
		case isJSON:
			return parse(v.Bytes(), 1)
		case v.Len() == 0:
			return noItems
		}
		return list{v, l}
	}
	// What is left are a few small maps.
	document, err := json.Marshal(v.Interface(), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	check(err)
	return parse(document, allLevels)
}

// opened turns the top level of a part of the input into an *array or an *object. It returns any other value as it is.
func opened(v value) value {
	switch v := v.(type) {
	case record:
		members := make([]member, 0, len(v.layout.sorted))
		for _, f := range v.layout.sorted {
			if content := v.read(f); content != nil {
				members = append(members, member{f.name, content})
			}
		}
		return &object{members}
	case list:
		items := make([]value, v.slice.Len())
		for i := range items {
			items[i] = v.at(i)
		}
		return &array{items}
	case *unparsed:
		return parse(v.json, 1)
	}
	return v
}

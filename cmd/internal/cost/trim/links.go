package trim

import (
	"net/url"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tailscale/hujson"
)

// links says which values of a schema its references lead to or through. A value is known by its offset.
type links struct {
	used map[int]bool
	// areUnclear is true if a reference is no pointer from the root, so that it might lead to any object.
	areUnclear bool
}

func (l links) uses(value *hujson.Value) bool {
	return value != nil && (l.used[value.StartOffset] || l.areUnclear && value.Value.Kind() == '{')
}

// findLinks follows the references that stand outside the root's definitions, and those in each definition that they reach.
func findLinks(root *hujson.Value) links {
	finder := linkFinder{links: links{used: map[int]bool{}}, root: root, members: map[*hujson.Object]map[string]*hujson.Value{}}
	outside := hujson.Object{}
	for _, m := range root.Value.(*hujson.Object).Members {
		if !holdsDefinitions(textOf(&m.Name)) {
			outside.Members = append(outside.Members, m)
		}
	}
	finder.queue = []*hujson.Value{{Value: &outside}}
	for i := 0; i < len(finder.queue); i++ {
		eachMember(finder.queue[i], func(parent *hujson.Object, key string, value *hujson.Value) {
			switch {
			case value.Value.Kind() != '"':
			case key == "$ref":
				finder.follow(textOf(value))
			case key == "$dynamicRef" || key == "$recursiveRef" || (key == "$id" || key == "id" && member(parent, "type") != nil) && parent != &outside:
				finder.areUnclear = true
			case strings.HasPrefix(textOf(value), "#/"): // as in a discriminator's mapping
				finder.follow(textOf(value))
			}
		})
	}
	return finder.links
}

type linkFinder struct {
	links
	root    *hujson.Value
	queue   []*hujson.Value
	members map[*hujson.Object]map[string]*hujson.Value
}

func (f *linkFinder) follow(reference string) {
	fragment, isLocal := strings.CutPrefix(reference, "#")
	fragment, err := url.PathUnescape(fragment)
	pointer := jsontext.Pointer(fragment)
	if !isLocal || err != nil || !pointer.IsValid() {
		f.areUnclear = true
		return
	}
	value, inDefinitions := f.root, false
	for step := range pointer.Tokens() {
		parent := value
		if value = f.child(parent, step); value == nil {
			return
		}
		if inDefinitions && !f.used[value.StartOffset] {
			f.queue = append(f.queue, value)
		}
		f.used[value.StartOffset], inDefinitions = true, parent == f.root && holdsDefinitions(step)
	}
}

// child indexes each object once, as a schema may have thousands of references into one.
func (f *linkFinder) child(parent *hujson.Value, step string) *hujson.Value {
	switch parent := parent.Value.(type) {
	case *hujson.Array:
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(parent.Elements) {
			return &parent.Elements[i]
		}
	case *hujson.Object:
		if f.members[parent] == nil {
			f.members[parent] = map[string]*hujson.Value{}
			for i := range parent.Members {
				f.members[parent][textOf(&parent.Members[i].Name)] = &parent.Members[i].Value
			}
		}
		return f.members[parent][step]
	}
	return nil
}

func holdsDefinitions(keyword string) bool { return keyword == "$defs" || keyword == "definitions" }

func dropUnusedDefinitions(root *hujson.Value, schema *hujson.Object) {
	found := findLinks(root)
	if found.areUnclear {
		return
	}
	keepMembers(schema, func(keyword string, value *hujson.Value) bool {
		definitions, isObject := value.Value.(*hujson.Object)
		if !isObject || !holdsDefinitions(keyword) {
			return true
		}
		keepMembers(definitions, func(_ string, definition *hujson.Value) bool { return found.uses(definition) })
		return found.uses(value)
	})
}

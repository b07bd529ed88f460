package trim

import (
	"net/url"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-checkup/mcp-checkup/engine/jsontree"
)

// links says which values of a schema its references lead to or through.
type links struct {
	used map[*jsontree.Node]bool
	// areUnclear is true if a reference is no pointer from the root, so that it might lead to any object.
	areUnclear bool
}

func (l links) uses(value *jsontree.Node) bool {
	return l.used[value] || l.areUnclear && value.Kind == jsontree.Object
}

type linkFinder struct {
	links
	root  *jsontree.Node
	index jsontree.Index
	queue []*jsontree.Node
}

// findLinks follows the references that stand outside the root's definitions, and those in each definition that they reach.
func findLinks(root *jsontree.Node) links {
	outside := root.Without("$defs").Without("definitions")
	finder := linkFinder{links{used: map[*jsontree.Node]bool{}}, root, jsontree.Index{}, []*jsontree.Node{&outside}}
	for i := 0; i < len(finder.queue); i++ {
		eachMember(finder.queue[i], func(parent, member *jsontree.Node) {
			isID := member.Key == "$id" || member.Key == "id" && parent.Get("type").Kind != jsontree.Absent
			switch {
			case member.Kind != jsontree.String:
			case member.Key == "$dynamicRef" || member.Key == "$recursiveRef" || isID && parent != &outside:
				finder.areUnclear = true
			case member.Key == "$ref" || strings.HasPrefix(member.Text, "#/"): // as in a discriminator's mapping
				finder.follow(member.Text)
			}
		})
	}
	return finder.links
}

func (f *linkFinder) follow(reference string) {
	fragment, isLocal := strings.CutPrefix(reference, "#")
	pointer, err := url.PathUnescape(fragment)
	if !isLocal || err != nil || !jsontext.Pointer(pointer).IsValid() {
		f.areUnclear = true
		return
	}
	value, inDefinitions := f.root, false
	for _, step := range strings.Split(pointer, "/")[1:] {
		parent := value
		if value = f.index.Child(parent, step); value == nil {
			return
		}
		if inDefinitions && !f.used[value] {
			f.queue = append(f.queue, value)
		}
		f.used[value], inDefinitions = true, parent == f.root && holdsDefinitions(step)
	}
}

func holdsDefinitions(keyword string) bool { return keyword == "$defs" || keyword == "definitions" }

func dropUnusedDefinitions(root *jsontree.Node) {
	found := findLinks(root)
	keepMembers(root, func(keyword *jsontree.Node) bool {
		if found.areUnclear || keyword.Kind != jsontree.Object || !holdsDefinitions(keyword.Key) {
			return true
		}
		keepMembers(keyword, found.uses)
		return found.uses(keyword)
	})
}

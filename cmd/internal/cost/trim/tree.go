package trim

import (
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tailscale/hujson"
)

// textOf returns "" for what is not a string.
func textOf(value *hujson.Value) string {
	if value == nil || value.Value.Kind() != '"' {
		return ""
	}
	text, _ := jsontext.AppendUnquote(nil, value.Value.(hujson.Literal)) // the only error is invalid UTF-8, which it has replaced
	return string(text)
}

// member returns nil for an absent key. Of repeated keys the last counts, as it does in the clients.
func member(object *hujson.Object, key string) (found *hujson.Value) {
	for i := range object.Members {
		if textOf(&object.Members[i].Name) == key {
			found = &object.Members[i].Value
		}
	}
	return found
}

// keepMembers removes the members that keep refuses, and all but the last of a repeated key.
func keepMembers(object *hujson.Object, keep func(key string, value *hujson.Value) bool) {
	keys, last := make([]string, len(object.Members)), map[string]int{}
	for i := range object.Members {
		keys[i] = textOf(&object.Members[i].Name)
		last[keys[i]] = i
	}
	var kept []hujson.ObjectMember
	for i, key := range keys {
		if last[key] == i && keep(key, &object.Members[i].Value) {
			kept = append(kept, object.Members[i])
		}
	}
	object.Members = kept
}

// eachMember visits the members of every object in a value, whatever they mean.
func eachMember(root *hujson.Value, visit func(parent *hujson.Object, key string, value *hujson.Value)) {
	for value := range root.All() {
		if object, isObject := value.Value.(*hujson.Object); isObject {
			for i := range object.Members {
				visit(object, textOf(&object.Members[i].Name), &object.Members[i].Value)
			}
		}
	}
}

func isLiteral(value *hujson.Value, spelling string) bool {
	literal, ok := value.Value.(hujson.Literal)
	return ok && string(literal) == spelling
}

func isEmptyObject(value *hujson.Value) bool {
	object, isObject := value.Value.(*hujson.Object)
	return isObject && len(object.Members) == 0
}

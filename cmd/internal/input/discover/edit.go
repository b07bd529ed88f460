package discover

import "github.com/go-json-experiment/json/jsontext"

// Member is a key with a text, or with a list if that is not nil.
type Member struct {
	Key, Text string
	List      []string
}

// Edit is a change to the member of a config at a path of keys. A step into a list is the "name" of an element.
// Exactly one field besides the path is set.
type Edit struct {
	Path []string
	// Rename gives the member another key.
	Rename string
	// Prepend puts texts at the start of its list.
	Prepend []string
	// Replace puts these members in the member's place. An empty list that is not nil removes the member.
	Replace []Member
	// Set gives the member this value. Like Add, it makes the member and the objects above it where they are absent.
	Set jsontext.Value
	// Add appends to the member's list the values that it does not hold yet.
	Add []jsontext.Value
	// Remove removes these values from the member's list, if it holds them.
	Remove []jsontext.Value
	// Substitute changes every text at or below it.
	Substitute func(string) string
}

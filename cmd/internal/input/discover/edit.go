package discover

import "github.com/go-json-experiment/json/jsontext"

// Member is a key with a text, or with a list if that is not nil.
type Member struct {
	Key, Text string
	List      []string
}

// Edit is a change to the member of a config at a path of keys. A step into a list is the "name" of an element. One other field is set.
type Edit struct {
	Path []string
	// Rename gives the member another key.
	Rename string
	// Prepend puts texts at the start of its list.
	Prepend []string
	// Replace puts these in its place, or removes it if it is empty but not nil.
	Replace []Member
	// Set gives it this value. Like Add, it makes the member and the objects above it where they are absent.
	Set jsontext.Value
	// Add puts at the end of its list the values that are not in it yet.
	Add []jsontext.Value
	// Remove takes the values that equal these out of its list, where there are any.
	Remove []jsontext.Value
	// Substitute changes every text at or below it.
	Substitute func(string) string
}

// Package capability works out what a tool can do, from a table.
package capability

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/mcp-checkup/mcp-checkup/engine/jsontree"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Table is policies/capabilities.yaml, which describes the format.
type Table struct {
	Verbs        map[string][]string
	Capabilities map[string][]rule
}

type rule struct {
	Verb, Hint                            string
	Words, With, Without, Takes, Requires []string
}

// ParseTable reads a table.
func ParseTable(source []byte) (*Table, error) {
	var table Table
	decoder := yaml.NewDecoder(bytes.NewReader(source))
	decoder.KnownFields(true)
	if err := decoder.Decode(&table); err != nil {
		return nil, fmt.Errorf("capability table: %w", err)
	}
	return &table, nil
}

// signs are what a rule can look at.
type signs struct {
	verb                   string
	words, takes, requires []string
	hints                  jsontree.Node
}

// Describe returns the first verb of a tool's name, and its capabilities in sorted order.
func (t *Table) Describe(tool sdk.Tool) (verb string, capabilities []string) {
	s := signs{words: tool.Words}
	s.hints, _ = jsontree.Parse(tool.Annotations) // it is always an object
	for i := 0; i < len(tool.Words) && verb == ""; i++ {
		for kind, verbs := range t.Verbs {
			if slices.Contains(verbs, tool.Words[i]) {
				s.verb, verb = kind, tool.Words[i]
			}
		}
	}
	for _, param := range tool.Params {
		if param.Depth == 1 {
			if s.takes = append(s.takes, strings.ToLower(param.Name)); param.Required {
				s.requires = append(s.requires, strings.ToLower(param.Name))
			}
		}
	}
	capabilities = []string{}
	for _, name := range slices.Sorted(maps.Keys(t.Capabilities)) {
		if slices.ContainsFunc(t.Capabilities[name], s.fit) {
			capabilities = append(capabilities, name)
		}
	}
	return verb, capabilities
}

func (s signs) fit(r rule) bool {
	shares := func(wanted, present []string) bool {
		return slices.ContainsFunc(present, func(word string) bool { return slices.Contains(wanted, word) })
	}
	holds := func(wanted, present []string) bool { return wanted == nil || shares(wanted, present) }
	return (r.Verb == "" || r.Verb == s.verb) && (r.Hint == "" || s.hints.Get(r.Hint).Is("true")) && !shares(r.Without, s.words) &&
		holds(r.Words, s.words) && holds(r.With, s.words) && holds(r.Takes, s.takes) && holds(r.Requires, s.requires)
}

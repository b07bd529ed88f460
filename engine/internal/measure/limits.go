package measure

import (
	"fmt"

	"github.com/mcp-checkup/mcp-checkup/engine/jsontree"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

const (
	// MaxTools is the number of tools beyond which a server fails. It bounds each other list too.
	MaxTools = 50_000
	// maxName bounds the name of a server or tool, which every fact and finding about it repeats. MCP allows a tool 128 characters.
	maxName = 1024 // bytes
	// maxRepeated lets a few small tools have longer names, so that the checks can say what is wrong with them.
	maxRepeated = 64 << 20 // bytes
	// maxValues bounds the memory, as two bytes of JSON can take hundreds. Real tools have about 80 values.
	maxValues = 100 * MaxTools
)

func checkName(name string) error {
	if len(name) > maxName {
		return fmt.Errorf("its name has %d bytes, more than the limit of %d; shorten it", len(name), maxName)
	}
	return nil
}

// checkToolName checks the length of a tool's name.
// It assumes that each punctuation mark in the tool may start something that a fact is about, and so repeats the name.
func (b *Builder) checkToolName(tool jsontree.Node) error {
	name := tool.StringAt("name")
	if len(name) <= maxName {
		return nil
	}
	for _, c := range tool.Compact() {
		if !isAlphanumeric(c) {
			b.repeated += len(name)
		}
	}
	if b.repeated <= maxRepeated {
		return nil
	}
	return checkName(name)
}

func checkValues(surface Surface) error {
	sum := func(measure func([]byte) int) (total int) {
		for _, list := range [][]sdk.RawJSON{surface.Tools, surface.Prompts, surface.Resources, surface.ResourceTemplates} {
			for _, entry := range list {
				total += measure(entry)
			}
		}
		return total
	}
	// The test of the size is quick, and spares nearly every server the count.
	if sum(func(entry []byte) int { return len(entry) }) > maxValues && sum(jsontree.Count) > maxValues {
		return fmt.Errorf("its lists pass the limit of %d JSON values; shorten its schemas", maxValues)
	}
	return nil
}

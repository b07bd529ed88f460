package discover

import (
	"bytes"
	"cmp"
	"path/filepath"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/configfile"
	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
)

var (
	frontMatter = lazyregexp.New(`(?s)\A---[ \t]*(\r?\n.*?\n)---`)
	topLevelKey = lazyregexp.New(`^["']?([\w-]+)["']?[ \t]*:`)
)

// readSubagent returns the front matter, or nil if that names no server.
func readSubagent(path string) (*document, error) {
	text, err := textfile.Read(path)
	groups := frontMatter().FindSubmatch(text)
	if err != nil || groups == nil || !bytes.Contains(groups[1], []byte("mcpServers")) {
		return nil, err
	}
	if whole, err := configfile.ParseYAML(path, groups[1]); err == nil {
		return whole, nil
	}
	// Claude Code accepts a description that is not valid YAML. The other keys are blanked, so that lines keep their numbers.
	var kept []byte
	isWanted := false
	for line := range bytes.Lines(groups[1]) {
		if key := topLevelKey().FindSubmatch(line); key != nil {
			isWanted = string(key[1]) == "mcpServers" || string(key[1]) == "name"
		}
		if !isWanted {
			line = []byte("\n")
		}
		kept = append(kept, line...)
	}
	return configfile.ParseYAML(path, kept)
}

// addSubagent reads a list of maps from names to entries. A bare name in it only points to a server of another file.
func addSubagent(c *Configs, template entry) error {
	root := template.document.Root()
	template.subagent = cmp.Or(root.Get("name").Text(), strings.TrimSuffix(filepath.Base(template.document.Path), ".md"))
	servers := root.Get("mcpServers")
	for _, group := range append(servers.Elements(), servers) {
		for _, server := range group.Members() {
			c.add(template, server)
		}
	}
	return nil
}

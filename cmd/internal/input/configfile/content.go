package configfile

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
)

// ReadByContent is like [ReadAny], for a file or pipe whose name may say nothing, or the wrong thing.
func ReadByContent(path string) (*File, error) {
	if err := textfile.Hold(path); err != nil {
		return nil, err
	}
	text, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	file, err := readJSON(path)
	if err == nil {
		return file, nil
	}
	// YAML would read much broken JSON as something else.
	text = bytes.TrimSpace(text)
	if !bytes.HasPrefix(text, []byte("{")) && !bytes.HasPrefix(text, []byte("/")) {
		for _, read := range []func(string) (*File, error){readTOML, readYAML} {
			if file, err := read(path); err == nil && hasPlainKeys(file.Root()) {
				return file, nil
			}
		}
	}
	if slices.Contains([]string{".toml", ".yaml", ".yml"}, strings.ToLower(filepath.Ext(path))) {
		return ReadAny(path)
	}
	return nil, err
}

// hasPlainKeys is false for prose, code or broken TOML that YAML takes for a map because it has a colon.
func hasPlainKeys(root Node) bool {
	members := root.Members()
	return len(members) > 0 && !slices.ContainsFunc(members, func(member Node) bool { return strings.ContainsAny(member.Key, `="([`) })
}

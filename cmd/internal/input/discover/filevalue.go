package discover

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
)

// OpenCode fills in {env:NAME} first, so a path may hold one.
var fileReference = lazyregexp.New(`\{file:(?:\{env:[^}]+\}|[^}"])+\}`)

// fileValue answers {file:PATH}. An entry that is not trusted reads no file.
func (e *expander) fileValue(written string) (string, bool) {
	if e.blind {
		return "", false
	}
	path := e.expandHome(e.replace(written, func(name string) (string, bool) {
		if !strings.HasPrefix(name, "env:") {
			return "", false
		}
		return e.valueVariable(name)
	}))
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(e.entry.document.Path), path)
	}
	var text []byte
	err := checkRegular(path)
	if err == nil {
		text, err = textfile.Read(path)
	}
	if err != nil {
		e.missing = append(e.missing, fmt.Sprintf("a file that its config refers to cannot be read: %v", err))
		return "", false
	}
	value := strings.TrimSpace(string(text))
	e.substituted[fmt.Sprintf("file_%d_secret", len(e.substituted))] = value // the name decides what the masker takes for a secret
	return value, true
}

// anchored returns the entry with its relative file references made to work after it is merged into an entry from another folder.
func (e entry) anchored() entry {
	if e.shape.variables&fileVariables == 0 {
		return e
	}
	folder, _ := filepath.Abs(filepath.Dir(e.document.Path))
	quoted, _ := jsontext.AppendQuote(nil, folder+separator)
	e.Raw = fileReference().ReplaceAllFunc(e.Raw, func(reference []byte) []byte {
		path := strings.TrimPrefix(string(reference), "{file:")
		if filepath.IsAbs(path) || strings.HasPrefix(path, "~/") || strings.HasPrefix(path, "{env:") {
			return reference
		}
		return fmt.Appendf(nil, "{file:%s%s", quoted[1:len(quoted)-1], path)
	})
	return e
}

package source

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
)

// fileKind says how likely a file is what an author edits, the least first.
type fileKind int

const (
	ignoredFile fileKind = iota
	asideFile            // code that is built or generated, or stands among examples or docs
	proseFile            // which counts only if it is the text itself
	dataFile
	codeFile
)

const (
	largestSource = 8 << 20
	// minifiedLine is the mean line length above which a file counts as generated.
	minifiedLine = 1000
)

var (
	ignoredFolder = lazyregexp.New(`(?i)^(?:\..*|__\w+__|node_modules|vendor|third[-_]?party|site-packages|venv|target|obj|coverage|` +
		`(?:.*[-_.])?tests|.*\.test|test|spec|e2e|testdata|fixtures|mocks|snapshots)$`)
	asideFolder = lazyregexp.New(`(?i)(?:^|/)(?:dist|build|out|bin|generated|docs?|examples?|samples?|demos?|scripts|evals?|benchmarks?)/`)
	ignoredName = lazyregexp.New(`(?i:^\.|^test_|[-_.](?:tests?|spec|min|bundle|d)\.\w+$|^tests\.|^readme|^changelog|[-.]lock\.)|` +
		`[a-z]Tests?\.\w+$`)
	codeEnding = lazyregexp.New(`^\.(?:[cm]?[jt]s|[jt]sx|go|rs|java|kts?|scala|groovy|cs|fs|vb|py|rb|php|swift|dart|exs?|clj|lua|` +
		`c|cc|cpp|h|hpp|zig|hs|ml|jl|r|pl|sh|ps1)$`)
	generated = lazyregexp.New(`(?i)do not edit|@generated|auto-?generated`)
	rustTests = lazyregexp.New(`(?m)^#\[cfg\(test\)\]\s*mod \w+ \{`)
	// ourOutput marks a report, an inventory or a baseline, each of which quotes the server.
	ourOutput = lazyregexp.New(`"(?:inventory|schema|baseline)_version"|"field_hashes"`)
)

func kindOfFile(name string) fileKind {
	ending, isAside := strings.ToLower(path.Ext(name)), asideFolder().MatchString(name)
	switch {
	case ignoredName().MatchString(path.Base(name)):
	case codeEnding().MatchString(ending) && isAside:
		return asideFile
	case codeEnding().MatchString(ending):
		return codeFile
	case ending == ".md" || ending == ".txt":
		return proseFile
	case !isAside && (ending == ".json" || ending == ".yaml" || ending == ".yml" || ending == ".toml"):
		return dataFile
	}
	return ignoredFile
}

type sourceFile struct {
	path string
	kind fileKind
	text []byte
}

// walk follows no link, and passes over what it cannot list.
func walk(files fs.FS, visit func(name string, entry fs.DirEntry) error) error {
	return fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case name == ".":
			return err
		case entry.IsDir() && ignoredFolder().MatchString(entry.Name()):
			return fs.SkipDir
		case entry.Type().IsRegular():
			return visit(name, entry)
		}
		return nil
	})
}

func eachFile(ctx context.Context, folder string, visit func(sourceFile)) error {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return fmt.Errorf("%s: %w; name the folder of the server's source", folder, errors.Unwrap(err))
	}
	defer root.Close()
	return walk(root.FS(), func(name string, entry fs.DirEntry) error {
		if file := (sourceFile{path: filepath.Join(folder, name), kind: kindOfFile(name)}); file.kind != ignoredFile {
			file.text = readWritten(root, name, entry)
			if file.kind == codeFile && generated().Match(file.text[:min(len(file.text), 1000)]) {
				file.kind = asideFile
			}
			if file.kind != dataFile || !ourOutput().Match(file.text) {
				visit(file)
			}
		}
		return context.Cause(ctx)
	})
}

// readWritten returns what a person may have written in a file, without its tests.
// A file that cannot be read is no error, and just gives no place.
func readWritten(root *os.Root, name string, entry fs.DirEntry) []byte {
	if info, err := entry.Info(); err != nil || info.Size() > largestSource {
		return nil
	}
	data, readErr := root.ReadFile(name)
	text, err := textfile.Decode(data)
	if cmp.Or(readErr, err) != nil || len(text) > minifiedLine*(bytes.Count(text, []byte("\n"))+1) {
		return nil
	}
	if path.Ext(name) == ".rs" {
		text = text[:append(rustTests().FindIndex(text), len(text))[0]]
	}
	return text
}

// Languages counts a folder's files of code in Python, and in other languages.
func Languages(folder string) (python, others int) {
	_ = walk(os.DirFS(folder), func(name string, _ fs.DirEntry) error { // a folder that cannot be read has none
		if kind := kindOfFile(name); path.Ext(name) == ".py" {
			python++
		} else if kind == codeFile || kind == asideFile {
			others++
		}
		return nil
	})
	return python, others
}

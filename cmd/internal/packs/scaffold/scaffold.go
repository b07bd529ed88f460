// Package scaffold writes a new check that passes its own tests.
package scaffold

import (
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// The languages.
const (
	Rego = "rego"
	Go   = "go"
)

// What a check can be for.
const (
	Servers   = "servers"
	Artifacts = "artifacts"
)

//go:embed templates
var templates embed.FS

// The id also names a package, so it has a digit or an underscore and cannot be a keyword.
var validID = lazyregexp.New(`^[A-Za-z]\w{0,30}[\d_]\w{0,30}$`)

// Write adds a check to a folder, and returns the files that its author will edit. It replaces no file.
func Write(folder, language, subject, id string) ([]string, error) {
	if !validID().MatchString(id) {
		return nil, fmt.Errorf("the id %q will not do; use letters and a number, as in ACME01", id)
	}
	name := strings.ToLower(id)
	sources := map[string]string{name + ".rego": "check.rego", name + "_test.rego": "check_test.rego"}
	if language == Go {
		sources = map[string]string{"main.go": "main.go", "main_test.go": "main_test.go", "go.mod": "go.mod"}
	}
	// A fixture lists the findings of the whole pack, so a second one would fail with the first.
	if existing, _ := fs.Glob(os.DirFS(folder), "testdata/*.json"); len(existing) == 0 {
		sources["testdata/"+name+".json"] = "fixture.json"
	}
	files := map[string]string{}
	for path, template := range sources {
		if template != "go.mod" {
			template = subject + "/" + template
		}
		content, err := templates.ReadFile("templates/" + template + ".txt")
		if err != nil {
			return nil, err
		}
		files[filepath.Join(folder, path)] = strings.NewReplacer("CHECK_ID", id, "CHECK_NAME", name).Replace(string(content))
	}
	written := slices.Sorted(maps.Keys(files))
	if language == Go {
		if err := addSDK(files, filepath.Join(folder, ".sdk")); err != nil {
			return nil, err
		}
	}
	var all []store.File
	for _, path := range slices.Sorted(maps.Keys(files)) {
		all = append(all, store.File{Path: path, Content: []byte(files[path]), Mode: 0o644})
	}
	if err := store.Create("choose another folder or --id", all...); err != nil {
		return nil, err
	}
	return written, nil
}

func addSDK(files map[string]string, folder string) error {
	files[filepath.Join(folder, "go.mod")] = "module github.com/mcp-checkup/mcp-checkup\n\ngo 1.26\n"
	return fs.WalkDir(sdk.Source, ".", func(path string, entry fs.DirEntry, err error) error {
		isOnlyForTheHost := path == "schema.go" || path == "source.go" || strings.HasSuffix(path, "_test.go")
		if err != nil || entry.IsDir() || isOnlyForTheHost {
			return err
		}
		content, err := sdk.Source.ReadFile(path)
		files[filepath.Join(folder, "sdk", path)] = string(content)
		return err
	})
}

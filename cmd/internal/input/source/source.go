// Package source reads a server's surface from its Python source or its manifest, and executes nothing.
package source

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/pysource"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

const dumpCure = "save what the running server lists with mcp-checkup dump, and name that file"

// Read reads a Python file, a folder of them, or a manifest. It fails if that has no tool.
// Imports are followed within the package, but not above the folder limit, unless that is "".
func Read(path, limit string) (source engine.Source, err error) {
	info, err := os.Stat(path)
	switch pathErr, _ := errors.AsType[*fs.PathError](err); {
	case pathErr != nil:
		return source, fmt.Errorf("%s: %w; name a Python file, a folder, or a JSON manifest", path, pathErr.Err)
	case info.IsDir() || strings.EqualFold(filepath.Ext(path), ".py"):
		return readPython(path, info.IsDir(), limit)
	}
	if source, err = readManifest(path); err != nil && !strings.HasPrefix(strings.ToLower(filepath.Ext(path)), ".json") {
		return source, fmt.Errorf("%s: this is neither Python nor a JSON manifest; %s", path, dumpCure)
	}
	return source, err
}

func readPython(path string, isFolder bool, limit string) (source engine.Source, err error) {
	folder, name, err := locate(path, isFolder, limit)
	if err != nil {
		return source, err
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return source, err
	}
	defer root.Close()
	read, err := pysource.Read(root.FS(), name)
	if err != nil {
		return source, fmt.Errorf("%s: %w", path, err)
	}
	shown := func(file string) string { return asTyped(filepath.Join(folder, file), path) }
	source = engine.Source{
		Transport: sdk.TransportDump, Code: &engine.Code{Files: map[string]string{}, Origins: map[string][]sdk.Origin{}},
		Surface: &engine.Surface{
			Instructions: read.Instructions, Prompts: read.Prompts, Resources: read.Resources, ResourceTemplates: read.ResourceTemplates,
		},
	}
	for _, gap := range read.Gaps {
		location := sdk.Location{File: shown(gap.File), Line: max(1, gap.Line)}
		source.Code.Gaps = append(source.Code.Gaps, sdk.Gap{Location: location, Tool: gap.Tool, What: gap.What})
		source.Warnings = append(source.Warnings, fmt.Sprintf("%s:%d: %s", shown(gap.File), max(1, gap.Line), gap.What))
	}
	if len(read.Tools) == 0 {
		noTools := fmt.Sprintf("%s: no tools found in %d Python file(s), which is not a pass; %s", path, read.Files, dumpCure)
		reasons := append([]string{noTools}, source.Warnings...)
		if read.Files == 0 && len(read.Gaps) > 0 {
			reasons = source.Warnings // the files are at fault, not their tools
		}
		if python, others := Languages(path); isFolder && others > python {
			reasons = []string{fmt.Sprintf("%s: no tools found, as only Python is read without its server; "+
				"to have the findings placed in it, "+
				"name the server or its dump too, as in mcp-checkup analyze %[1]s -- node dist/index.js", path)}
		}
		return source, errors.New(strings.Join(reasons[:min(len(reasons), 6)], "\n"))
	}
	for _, tool := range read.Tools {
		origin := sdk.Origin{Location: sdk.Location{File: shown(tool.File), Line: tool.Line}, Unknown: tool.Unknown}
		source.Surface.Tools = append(source.Surface.Tools, tool.Definition)
		source.Code.Origins[tool.Name] = append(source.Code.Origins[tool.Name], origin)
	}
	source.Code.Places = map[string]sdk.Location{}
	for pointer, place := range read.Places {
		source.Code.Places[pointer] = sdk.Location{File: shown(place.File), Line: place.Line}
	}
	for _, file := range read.Opened {
		data, _ := textfile.ReadBytes(shown(file)) // the reader has reported any fault
		if text, err := pysource.Decode(data); err == nil {
			source.Code.Files[shown(file)] = text
		}
	}
	source.Name = cmp.Or(read.Name, strings.TrimSuffix(filepath.Base(filepath.Join(folder, name)), ".py"))
	source.Config = sdk.Config{File: shown(read.Tools[0].File), Line: 1, Scope: sdk.ScopeNamed, Names: []string{source.Name}}
	if manifest := filepath.Join(name, "manifest.json"); isFolder {
		err = addManifestOfFolder(&source, root, manifest, shown(manifest))
	}
	return source, err
}

// locate returns the folder from which a path's imports start, and the path within it.
func locate(path string, isFolder bool, limit string) (folder, name string, err error) {
	if path, err = filepath.Abs(path); err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	if folder = path; !isFolder {
		folder = filepath.Dir(path)
	}
	has := func(path ...string) bool {
		_, err := os.Stat(filepath.Join(path...))
		return err == nil
	}
	// The project, which says what versions it needs, lies above a package or above src.
	isInsideProject := func(folder string) bool {
		return has(folder, "__init__.py") || filepath.Base(folder) == "src" && has(folder, "..", "pyproject.toml")
	}
	for folder != limit && folder != filepath.Dir(folder) && isInsideProject(folder) {
		folder = filepath.Dir(folder)
	}
	name, _ = filepath.Rel(folder, path)
	return folder, filepath.ToSlash(name), err
}

// asTyped makes a file relative if the user's path was.
func asTyped(file, typed string) string {
	here, _ := os.Getwd()
	here, _ = filepath.EvalSymlinks(here)
	if relative, err := filepath.Rel(here, file); err == nil && !filepath.IsAbs(typed) {
		return relative
	}
	return file
}

// Named returns a server of which only the name is known.
func Named(name string) engine.Source {
	config := sdk.Config{Scope: sdk.ScopeNamed, Names: []string{name}}
	return engine.Source{Name: name, Transport: sdk.TransportDump, Surface: &engine.Surface{}, Config: config}
}

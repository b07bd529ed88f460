package pysource

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/pysource/syntax"
	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
)

const (
	maxFileSize  = 4 << 20
	maxTotalSize = 128 << 20
)

// project is the files, each parsed once.
type project struct {
	fsys         fs.FS
	target       string
	folders      map[string]map[string]fs.FileMode
	parsed       map[string]parsedFile
	parsedWell   int
	opened       []string
	total        int
	gaps         []Gap
	rootName     string          // under which the root is imported, once an import shows it
	ownInstalled map[string]bool // what is installed along with the target
	versions
}

// parsedFile is empty for a file that cannot be read. Of its Attributes it keeps those that may add to a server.
type parsedFile struct {
	syntax.File
	size              int
	seemsToMakeServer bool
}

func (p *project) gap(file string, line int, what string) {
	p.gaps = append(p.gaps, Gap{Place{file, line}, "", what})
}

// entries lists a folder once, so that names are matched by case on every system.
func (p *project) entries(folder string) map[string]fs.FileMode {
	if listed, found := p.folders[folder]; found {
		return listed
	}
	p.folders[folder] = map[string]fs.FileMode{}
	entries, err := fs.ReadDir(p.fsys, folder)
	if err != nil {
		p.gap(folder, 0, "The folder cannot be listed: "+cause(err)+".")
	}
	for _, entry := range entries {
		p.folders[folder][entry.Name()] = entry.Type()
	}
	return p.folders[folder]
}

func cause(err error) string {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return err.Error()
}

func (p *project) exists(name string) bool {
	_, found := p.entries(path.Dir(name))[path.Base(name)]
	return found
}

func (p *project) isFolder(name string) bool {
	mode := p.entries(path.Dir(name))[path.Base(name)]
	if name == p.target && mode&fs.ModeSymlink != 0 {
		info, err := fs.Stat(p.fsys, name)
		return err == nil && info.IsDir()
	}
	return name == "." || mode.IsDir()
}

var skippedFolders = strings.Fields("venv site-packages dist-packages node_modules __pycache__ test tests")

func (p *project) skipsFolder(folder string) bool {
	name := path.Base(folder)
	if slices.Contains(skippedFolders, name) || strings.HasPrefix(name, ".") || strings.HasSuffix(name, ".egg-info") {
		return true
	}
	// Inside a package, "build" is a module like any other.
	isOutput := (name == "build" || name == "dist") && !p.exists(path.Join(folder, "__init__.py"))
	return isOutput || p.exists(path.Join(folder, "pyvenv.cfg")) || p.exists(path.Join(folder, "conda-meta"))
}

func isTest(name string) bool {
	return name == "conftest.py" || strings.HasPrefix(name, "test_") || strings.HasSuffix(name, "_test.py")
}

// walk lists the Python files below a folder. A file that is skipped is still read if another imports it.
func (p *project) walk(folder string) (files []string) {
	for name, mode := range p.entries(folder) {
		switch child := path.Join(folder, name); {
		case mode.IsDir() && !p.skipsFolder(child):
			files = append(files, p.walk(child)...)
		case !mode.IsDir() && strings.HasSuffix(name, ".py") && !isTest(name) && name[0] != '.':
			files = append(files, child)
		}
	}
	slices.Sort(files)
	return files
}

func (p *project) text(file string) (string, error) {
	// Opening a pipe would block.
	if info, err := fs.Stat(p.fsys, file); err != nil {
		return "", err
	} else if !info.Mode().IsRegular() {
		return "", errors.New("it is not a regular file")
	}
	if p.total > maxTotalSize {
		return "", fmt.Errorf("the files before it pass the limit of %d MiB in all", maxTotalSize>>20)
	}
	opened, err := p.fsys.Open(file)
	if err != nil {
		return "", err
	}
	defer opened.Close()
	isPython := strings.HasSuffix(file, ".py")
	if isPython {
		p.opened = append(p.opened, file)
	}
	data, err := io.ReadAll(io.LimitReader(opened, maxFileSize+1))
	if err != nil {
		return "", err
	}
	if p.total += len(data); len(data) > maxFileSize {
		return "", fmt.Errorf("it passes the limit of %d MiB", maxFileSize>>20)
	}
	if isPython {
		return Decode(data)
	}
	data, err = textfile.Decode(data)
	return string(data), err
}

// parse leaves a Gap for a file that cannot be read.
func (p *project) parse(file string) parsedFile {
	if parsed, done := p.parsed[file]; done {
		return parsed
	}
	p.parsed[file] = parsedFile{}
	source, err := p.text(file)
	if err != nil {
		p.gap(file, 0, "The file is not read: "+cause(err)+".")
		return parsedFile{}
	}
	tree, fault := syntax.Parse(source)
	if fault != nil {
		p.gap(file, fault.Line, "The file is not read, because of a syntax error: "+fault.What+".")
		return parsedFile{}
	}
	tree.Attributes = slices.Clone(slices.DeleteFunc(tree.Attributes, func(e *syntax.Attribute) bool { return !mayRegister(e) }))
	p.parsed[file] = parsedFile{tree, len(source), strings.Contains(source, "FastMCP(") || strings.Contains(source, "Server(")}
	p.parsedWell++
	return p.parsed[file]
}

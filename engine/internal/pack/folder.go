package pack

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
)

// Read loads a file, a folder or a built pack. A folder that holds only built packs gives each of them.
// With a key, only a built pack that it has signed is accepted.
func Read(location string, key *PublicKey) ([]*Pack, error) {
	info, err := os.Stat(location)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("%s: %w; name a .rego or .wasm file, a folder of them, or a built pack", location, pathErr.Err)
	}
	absolute, _ := filepath.Abs(location)
	reader := folderReader{pack: &Pack{Path: location, Name: stem(absolute)}}
	switch {
	case info.IsDir():
		reader.pack.Name = filepath.Base(absolute)
		err = reader.readFolder(location, "", []fs.FileInfo{info})
	case kind(info.Name()) == "":
		reader.archives = []string{location}
	default:
		err = reader.readFile(location, info.Name(), info)
	}
	source := reader.pack
	switch {
	case err != nil:
		return nil, err
	case len(source.Rego)+len(source.WASM)+len(source.Corrections) == 0 && len(reader.archives) > 0:
		return readArchives(reader.archives, key)
	case key != nil:
		return nil, fmt.Errorf("%s: it is not a signed pack, and %s is set as the verification key; "+
			"build it with policy build --signing-key", location, key.Path)
	}
	if err := source.checkAllIsLoaded(reader.others); err != nil {
		return nil, err
	}
	source.Digest = ContentDigest(slices.Concat(source.Rego, source.WASM, source.Data, source.Corrections))
	source.Ignored = reader.archives
	return []*Pack{source}, nil
}

func readArchives(paths []string, key *PublicKey) ([]*Pack, error) {
	var packs []*Pack
	for _, location := range paths {
		content, err := textfile.ReadBytes(location)
		if err != nil {
			return nil, err
		}
		built, err := Unpack(location, content, key)
		if err != nil {
			return nil, err
		}
		packs = append(packs, built)
	}
	return packs, nil
}

func stem(location string) string {
	name := strings.TrimSuffix(filepath.Base(location), ".tar.gz")
	return strings.TrimSuffix(name, filepath.Ext(name))
}

type folderReader struct {
	pack     *Pack
	archives []string
	// others are the files of no known kind, without their content.
	others []File
}

// notChecks are folders that hold an author's fixtures and tools.
var notChecks = []string{"testdata", "node_modules"}

// readFolder follows links, because a check that is passed over in silence would count as passed.
func (r *folderReader) readFolder(folder, prefix string, ancestors []fs.FileInfo) error {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		name, location := path.Join(prefix, entry.Name()), filepath.Join(folder, entry.Name())
		if strings.HasPrefix(entry.Name(), ".") && name != manifestFile || slices.Contains(notChecks, entry.Name()) {
			continue
		}
		info, err := os.Stat(location)
		switch {
		case err != nil:
		case !info.IsDir():
			err = r.readFile(location, name, info)
		case !slices.ContainsFunc(ancestors, func(ancestor fs.FileInfo) bool { return os.SameFile(info, ancestor) }):
			err = r.readFolder(location, name, append(ancestors, info))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *folderReader) readFile(location, name string, info fs.FileInfo) error {
	read := textfile.Read
	switch kind(name) {
	case "":
		if strings.HasSuffix(name, ".tar.gz") || strings.HasSuffix(name, ".tgz") {
			r.archives = append(r.archives, location)
		} else {
			r.others = append(r.others, File{Name: name, Path: location})
		}
		return nil
	case ".wasm":
		read = textfile.ReadBytes
	case ".json", manifestFile:
		read = textfile.ReadJSON
	}
	if !info.Mode().IsRegular() {
		return fmt.Errorf("%s: this is not a regular file; remove it from the pack", location)
	}
	content, err := read(location)
	if err != nil {
		return err
	}
	return r.pack.add(File{name, location, content})
}

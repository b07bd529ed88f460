package pack

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
)

// What an archive may unpack to. Nothing is written to disk.
const (
	maxUnpacked = textfile.MaxSize
	maxEntries  = 10_000
)

// Unpack reads a built pack from its bytes. With a key, it must be signed by it and unchanged.
func Unpack(location string, archive []byte, key *PublicKey) (*Pack, error) {
	files, err := untar(archive)
	if err == nil && key != nil {
		err = key.verify(files)
	}
	if err != nil {
		return nil, &textfile.Error{Path: location, Err: err}
	}
	built := &Pack{
		Path: location, Name: stem(location),
		Digest: fmt.Sprintf("sha256:%x", sha256.Sum256(archive)), Verified: key != nil,
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if err := built.add(File{name, location + "/" + name, files[name]}); err != nil {
			return nil, err
		}
	}
	return built, nil
}

func untar(archive []byte) (map[string][]byte, error) {
	damaged := func(err error) error {
		return fmt.Errorf("this is not a built pack, or it is damaged (%w); build or pull it again", err)
	}
	unzipped, err := gzip.NewReader(bytes.NewReader(archive))
	if err != nil {
		return nil, damaged(err)
	}
	tooLarge := fmt.Errorf("it unpacks to more than the limit of %d MiB or %d files; split the pack", maxUnpacked>>20, maxEntries)
	tarball := &io.LimitedReader{R: unzipped, N: 2 * maxUnpacked} // with room for headers
	files, room := map[string][]byte{}, int64(maxUnpacked)
	for entries := tar.NewReader(tarball); ; {
		header, err := entries.Next()
		if errors.Is(err, io.EOF) {
			// Only at its end is the archive's checksum checked.
			if _, err = io.Copy(io.Discard, tarball); err == nil && tarball.N > 0 {
				return files, nil
			}
		}
		if tarball.N == 0 {
			return nil, tooLarge
		}
		if err != nil {
			return nil, damaged(err)
		}
		if header.Typeflag == tar.TypeDir || header.Typeflag == tar.TypeXGlobalHeader {
			continue
		}
		// OPA starts every name with a slash.
		name := strings.TrimPrefix(strings.TrimPrefix(header.Name, "./"), "/")
		_, repeated := files[name]
		switch room -= header.Size; {
		case header.Typeflag != tar.TypeReg || !fs.ValidPath(name) || strings.Contains(name, `\`) || repeated:
			return nil, fmt.Errorf("its entry %.100q is a link, is repeated, or leads outside the pack; do not use this pack", header.Name)
		case room < 0 || len(files) == maxEntries: // a sparse file is larger than its bytes
			return nil, tooLarge
		}
		files[name] = make([]byte, header.Size)
		if _, err := io.ReadFull(entries, files[name]); err != nil {
			return nil, damaged(err)
		}
	}
}

// Contents is what goes into a built pack.
type Contents struct {
	Name, Version string
	Files         map[string][]byte // Rego, WASM and corrections, by name
	OldSyntax     []string          // the names of modules that are not Rego v1
	Data          []byte            // JSON
	Roots         []string
}

// Archive returns an OPA bundle. It holds no time or owner, so the same contents give the same bytes.
func (c Contents) Archive(key *PrivateKey) (archive []byte, err error) {
	m := manifest{Revision: c.Version, Roots: c.Roots, RegoVersion: 1, FileRegoVersions: map[string]int{}}
	m.Metadata.Name, m.Metadata.Format = c.Name, packFormat
	for _, name := range c.OldSyntax {
		m.FileRegoVersions["/"+name] = 0
	}
	files := maps.Clone(c.Files)
	if files[manifestFile], err = json.Marshal(m, asOPA); err != nil {
		return nil, err
	}
	if len(c.Data) > 0 {
		files["data.json"] = c.Data
	}
	if key != nil {
		if files[signaturesFile], err = key.sign(files); err != nil {
			return nil, err
		}
	}
	var buffer bytes.Buffer
	zipped := gzip.NewWriter(&buffer)
	entries := tar.NewWriter(zipped)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if err := entries.WriteHeader(&tar.Header{Name: "/" + name, Mode: 0o644, Size: int64(len(files[name]))}); err != nil {
			return nil, err
		}
		if _, err := entries.Write(files[name]); err != nil {
			return nil, err
		}
	}
	err = errors.Join(entries.Close(), zipped.Close())
	return buffer.Bytes(), err
}

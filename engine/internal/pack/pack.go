// Package pack reads and writes a set of checks with their data: as a folder, or built into an OPA bundle.
package pack

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
)

const (
	manifestFile    = ".manifest"
	correctionsStem = "capability_corrections"
)

// Pack is the source of checks that are compiled together.
type Pack struct {
	Path          string
	Name, Version string
	// Digest is the SHA-256 of a built pack's file, or of a folder's checks and data.
	Digest string
	// Verified is true if a verification key has confirmed its signature.
	Verified bool

	Rego, Tests, WASM, Data []File
	// Corrections change the capabilities of tools.
	Corrections []File
	// Ignored lists the built packs that stand among the sources of a folder.
	Ignored []string

	// Built is true if it was made by [Contents.Archive].
	Built bool

	size, textSize int
}

// File is a file of a pack.
type File struct {
	Name    string // inside the pack, with slashes
	Path    string // as errors show it
	Content []byte
}

// Texts returns the content of files by their paths.
func Texts(files []File) map[string]string {
	texts := map[string]string{}
	for _, file := range files {
		texts[file.Path] = string(file.Content)
	}
	return texts
}

// manifest is OPA's, with our fields under its metadata.
type manifest struct {
	Revision         string         `json:"revision"`
	Roots            []string       `json:"roots"`
	RegoVersion      int            `json:"rego_version"`
	FileRegoVersions map[string]int `json:"file_rego_versions,omitempty"`
	Metadata         struct {
		Name string `json:"name"`
		// Format is set in a built pack.
		Format int `json:"mcp_checkup_pack"`
	} `json:"metadata"`
}

const (
	packFormat = 1
	maxText    = 16 << 20
)

// asOPA reads and writes a bundle's JSON as OPA does.
var asOPA = json.JoinOptions(json.Deterministic(true), json.MatchCaseInsensitiveNames(true),
	jsontext.EscapeForHTML(true), jsontext.EscapeForJS(true), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// OPA finds METADATA only in lines that end in a line feed.
var lineBreaks = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// kind returns ".rego", ".wasm", ".json", ".yaml", ".csv" or the manifest's name, and "" for a file that is not part of a pack.
func kind(name string) string {
	switch extension := strings.ToLower(path.Ext(name)); {
	case name == manifestFile:
		return manifestFile
	case strings.HasPrefix(path.Base(name), "."):
	case extension == ".yml":
		return ".yaml"
	case extension == ".csv" || extension == ".tsv":
		return ".csv"
	case extension == ".rego" || extension == ".wasm" || extension == ".json" || extension == ".yaml":
		return extension
	}
	return ""
}

func (p *Pack) add(file File) (err error) {
	if p.size += len(file.Content); kind(file.Name) != ".wasm" && kind(file.Name) != "" {
		p.textSize += len(file.Content)
	}
	if p.size > textfile.MaxSize || p.textSize > maxText {
		return fmt.Errorf("%s: the pack passes the limit of %d MiB, or of %d MiB of Rego and data; split it",
			p.Path, textfile.MaxSize>>20, maxText>>20)
	}
	switch kind(file.Name) {
	case ".rego":
		file.Content = []byte(lineBreaks.Replace(string(file.Content)))
		if strings.HasSuffix(file.Name, "_test.rego") {
			p.Tests = append(p.Tests, file)
		} else {
			p.Rego = append(p.Rego, file)
		}
	case ".wasm":
		p.WASM = append(p.WASM, file)
	case ".json", ".yaml":
		if stem(file.Name) == correctionsStem {
			p.Corrections = append(p.Corrections, file)
		} else {
			p.Data = append(p.Data, file)
		}
	case ".csv":
		p.Data = append(p.Data, file)
	case manifestFile:
		err = p.addManifest(file.Content)
	}
	if err != nil {
		return &textfile.Error{Path: file.Path, Err: err}
	}
	return nil
}

func (p *Pack) addManifest(content []byte) error {
	var m manifest
	if json.Unmarshal(content, &m, asOPA) != nil {
		return errors.New(`this is not a manifest; write {"revision": "1.0.0", "metadata": {"name": "acme"}}`)
	}
	if m.Metadata.Format > packFormat {
		return errors.New("this pack is from a later release; upgrade mcp-checkup")
	}
	p.Name, p.Version, p.Built = cmp.Or(m.Metadata.Name, p.Name), m.Revision, m.Metadata.Format > 0
	return nil
}

// ContentDigest identifies checks and data, wherever they stand and whatever their tests.
func ContentDigest(files []File) string {
	sum := sha256.New()
	for _, file := range files {
		fmt.Fprintf(sum, "%x %q\n", sha256.Sum256(file.Content), file.Name)
	}
	return fmt.Sprintf("sha256:%x", sum.Sum(nil))
}

package packages

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/configfile"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/download"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

const (
	manifestFile = "manifest.json"
	// A signature follows the zip: its header, its length, itself, and its footer.
	signatureHeader, signatureFooter = "MCPB_SIG_V1", "MCPB_SIG_END"
	maxSignature                     = 1 << 20
)

func fetchBundle(ctx context.Context, target Target, into string) (*Fetched, error) {
	// What is hashed and what is unpacked must be one file, so even a local one is copied.
	archive := filepath.Join(into, ".bundle.zip")
	defer os.Remove(archive)
	if err := copyBundle(ctx, target.Name, archive); err != nil {
		return nil, err
	}
	fetched := &Fetched{Source: filepath.Join(into, "bundle")}
	digest, err := digestOf(archive, "sha256")
	if err = cmp.Or(err, checkDigest(archive, target.Digest)); err != nil {
		return nil, err
	}
	provenance, err := unpackBundle(ctx, archive, fetched.Source)
	if err != nil {
		return nil, err
	}
	manifest, err := readJSONWithin(fetched.Source, manifestFile)
	name, version := manifest.Get("name").Text(), manifest.Get("version").Text()
	if err != nil || name == "" || manifest.Get("server").Members() == nil {
		return nil, errors.New(`it is no bundle, which has a manifest.json with a "name" and a "server" at its top; pack it with mcpb pack`)
	}
	fetched.Release = sdk.Release{Ecosystem: sdk.EcosystemBundle, Name: name, Version: version, Digest: digest, Provenance: provenance,
		PURL: strings.TrimSuffix("pkg:generic/"+url.QueryEscape(name)+"@"+url.QueryEscape(version), "@")}
	addUnknown(&fetched.Release, "published", "a bundle does not say when it was published")
	fetched.Declared = declaredIn(fetched.Source, manifestFile, name)
	if err := fetched.startBundle(ctx, manifest, target, into); err != nil {
		return nil, err
	}
	addBundled(fetched.Source, &fetched.Release)
	return fetched, nil
}

func copyBundle(ctx context.Context, from, to string) error {
	content, err := openBundle(ctx, from)
	if err != nil {
		return err
	}
	defer content.Close()
	file, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	size, err := io.Copy(file, io.LimitReader(content, maxDownload+1))
	if err = cmp.Or(err, file.Close()); err != nil {
		return withoutSecretsOf(from, fmt.Errorf("it could not be read to its end: %w; try again", err))
	} else if size > maxDownload {
		return fmt.Errorf("it passes the limit of %d MiB; unpack it yourself, and name its manifest.json", maxDownload>>20)
	}
	return nil
}

func openBundle(ctx context.Context, name string) (io.ReadCloser, error) {
	if !isAddress(name) {
		if !isFile(name) {
			return nil, errors.New("there is no such file; check the path")
		}
		return os.Open(name)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, name, nil)
	if err != nil {
		return nil, errors.New("its URL cannot be read; check it")
	}
	request.Header.Set("User-Agent", download.UserAgent)
	response, err := download.NewHTTPClient(false).Do(request)
	if err != nil {
		return nil, withoutSecretsOf(name, fmt.Errorf("cannot download it: %w; check the URL and the server", errors.Unwrap(err)))
	}
	if response.StatusCode != http.StatusOK {
		_ = response.Body.Close()
		return nil, fmt.Errorf("its server answers HTTP %d %s; check the URL, or download it and name the file",
			response.StatusCode, http.StatusText(response.StatusCode))
	}
	return response.Body, nil
}

func unpackBundle(ctx context.Context, archive, into string) (provenance string, err error) {
	file, err := os.Open(archive)
	if err != nil {
		return "", err
	}
	defer file.Close()
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return "", err
	}
	end := make([]byte, min(size, maxSignature))
	if _, err := file.ReadAt(end, size-int64(len(end))); err != nil {
		return "", err
	}
	length := signatureLength(end)
	if length == 0 {
		return sdk.ProvenanceAbsent, unzip(ctx, file, size, into)
	}
	// Some signers count the signature as the zip's comment, and others do not.
	// Reading zeros in its place works for both, and cannot hide a second zip.
	const longestComment = 1<<16 - 1
	size -= int64(length)
	return sdk.ProvenancePresent, unzip(ctx, padded{file, size}, size+int64(min(length, longestComment)), into)
}

// signatureLength measures the block at the end of a bundle, and is 0 if there is none.
func signatureLength(end []byte) int {
	block, hasFooter := bytes.CutSuffix(end, []byte(signatureFooter))
	at := bytes.LastIndex(block, []byte(signatureHeader))
	if !hasFooter || at < 0 {
		return 0
	}
	block = block[at+len(signatureHeader):]
	if len(block) <= 4 || int64(binary.LittleEndian.Uint32(block)) != int64(len(block)-4) {
		return 0
	}
	return len(end) - at
}

// padded reads zeros beyond a size.
type padded struct {
	file io.ReaderAt
	size int64
}

func (p padded) ReadAt(into []byte, at int64) (int, error) {
	within := max(0, min(int64(len(into)), p.size-at))
	clear(into[within:])
	if count, err := p.file.ReadAt(into[:within], at); err != nil {
		return count, err
	}
	return len(into), nil
}

// addBundled lists the packages that a bundle carries, wherever they lie. It is unpacked and not installed, so none runs a script.
func addBundled(folder string, release *sdk.Release) {
	_ = fs.WalkDir(os.DirFS(folder), ".", func(location string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return nil //nolint:nilerr // it has just been unpacked
		}
		parent := path.Dir(location)
		if strings.HasPrefix(path.Base(parent), "@") {
			parent = path.Dir(parent)
		}
		if wheel, isWheel := strings.CutSuffix(entry.Name(), ".dist-info"); isWheel {
			name, version, _ := strings.Cut(wheel, "-")
			release.Dependencies = append(release.Dependencies, dependencyOf(sdk.EcosystemPyPI, name, version))
		} else if path.Base(parent) == "node_modules" {
			if m, err := readModule(folder, location); err == nil {
				dependency := dependencyOf(sdk.EcosystemNPM, m.name, m.version)
				if owner := path.Dir(parent); !strings.Contains(owner, "node_modules") {
					manifest, _ := readJSONWithin(folder, path.Join(owner, "package.json"))
					dependency.Direct = slices.ContainsFunc(manifest.Get("dependencies").Members(),
						func(wish configfile.Node) bool { return wish.Key == nameAt(location) })
				}
				release.Dependencies = append(release.Dependencies, dependency)
			}
		}
		return nil
	})
}

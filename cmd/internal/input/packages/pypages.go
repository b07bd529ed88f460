package packages

import (
	"cmp"
	"errors"
	"fmt"
	"html"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

func localPyPage(index pyIndex, name string) (files []pyListing, err error) {
	folder := index.address
	if address, err := url.Parse(folder); err == nil && address.Scheme == "file" {
		folder = filepath.FromSlash(address.Path)
	}
	if !index.isFlat {
		folder = filepath.Join(folder, name)
	}
	entries, err := os.ReadDir(folder)
	if errors.Is(err, os.ErrNotExist) {
		return nil, errNotOnIndex
	} else if err != nil {
		return nil, errors.New("a local index cannot be read")
	}
	for _, entry := range entries {
		files = append(files, pyListing{name: entry.Name(), address: &url.URL{Scheme: "local", Path: filepath.Join(folder, entry.Name())}})
	}
	return files, nil
}

// pyLink resolves a link of a page. It is nil unless that leads to the web.
func pyLink(base *url.URL, link string) *url.URL {
	address, err := base.Parse(link)
	if err != nil || address.Scheme != "http" && address.Scheme != "https" {
		return nil
	}
	if address.Host == base.Host && address.Scheme == base.Scheme {
		address.User = base.User
	}
	return address
}

// pyProvenance says whether a file has provenance. A missing link means "absent" only on an index that supports provenance.
func pyProvenance(link, apiVersion string) string {
	switch {
	case link != "":
		return sdk.ProvenancePresent
	case pyAllows(">=1.3", apiVersion):
		return sdk.ProvenanceAbsent
	}
	return ""
}

func parsePyJSONPage(data []byte, base *url.URL) (files []pyListing, err error) {
	var page struct {
		Meta struct {
			Version string `json:"api-version"`
		} `json:"meta"`
		Files []struct {
			Name       string            `json:"filename"`
			URL        string            `json:"url"`
			Hashes     map[string]string `json:"hashes"`
			Python     string            `json:"requires-python"`
			Published  string            `json:"upload-time"`
			Yanked     any               `json:"yanked"`
			Provenance string            `json:"provenance"`
		} `json:"files"`
	}
	if jsonio.Decode(data, &page) != nil {
		return nil, fmt.Errorf("the answer of %s is no list of files", base.Host)
	}
	for _, file := range page.Files {
		next := pyListing{
			name: file.Name, address: pyLink(base, file.URL), digest: pyDigest(file.Hashes["sha256"]), python: file.Python,
			published: file.Published, provenance: pyProvenance(file.Provenance, page.Meta.Version),
		}
		if reason, isText := file.Yanked.(string); isText || file.Yanked == true {
			next.yanked = cmp.Or(reason, "yanked")
		}
		if next.address != nil {
			files = append(files, next)
		}
	}
	return files, nil
}

func parsePyHTMLPage(page string, base *url.URL) (files []pyListing) {
	apiVersion := append(pyPageVersion().FindStringSubmatch(page), "", "")[1]
	for _, tag := range pyLinkTag().FindAllStringSubmatch(page, -1) {
		values := map[string]string{}
		for _, attribute := range pyAttribute().FindAllStringSubmatch(tag[1], -1) {
			values[strings.ToLower(attribute[1])] = html.UnescapeString(attribute[2] + attribute[3] + attribute[4])
		}
		address := pyLink(base, values["href"])
		if address == nil {
			continue
		}
		next := pyListing{
			name: path.Base(address.Path), address: address, python: values["data-requires-python"],
			published: values["data-upload-time"], provenance: pyProvenance(values["data-provenance"], apiVersion),
		}
		if hash, has := strings.CutPrefix(address.Fragment, "sha256="); has {
			next.digest = pyDigest(hash)
		}
		if reason, has := values["data-yanked"]; has {
			next.yanked = cmp.Or(reason, "yanked")
		}
		files = append(files, next)
	}
	return files
}

func pyDigest(hash string) string {
	if hash == "" {
		return ""
	}
	return "sha256:" + strings.ToLower(hash)
}

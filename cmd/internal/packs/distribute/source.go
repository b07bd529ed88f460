// Package distribute moves built packs to and from registries, web servers and git repositories,
// and records in a lock file which bytes were pulled.
package distribute

import (
	"cmp"
	"errors"
	"io/fs"
	"net/url"
	"strings"

	"oras.land/oras-go/v2/registry"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
)

type kind int

const (
	fromRegistry kind = iota
	fromWeb
	fromGit
)

// source says where a pack is. Only address may hold a credential, and it is never shown or stored.
type source struct {
	kind kind
	// name is the source as messages and the lock file give it; origin is name without its tag, digest or ref.
	name, origin string

	reference registry.Reference
	address   *url.URL
	ref, path string // in a git repository
}

// parseSource never quotes the text in an error: where it cannot be parsed, a password in it cannot be found.
func parseSource(text string) (source, error) {
	scheme, rest, hasScheme := strings.Cut(text, "://")
	switch scheme = strings.ToLower(scheme); {
	case !hasScheme:
		// Otherwise the first folder of a mistaken path would be taken for a host.
		if host, _, _ := strings.Cut(text, "/"); host != "localhost" && !strings.ContainsAny(host, ".:") || strings.HasPrefix(host, ".") {
			return source{}, errUnknownSource
		}
		return parseReference(text)
	case scheme == "oci":
		return parseReference(rest)
	}
	address, err := url.Parse(text)
	if err != nil {
		return source{}, errors.New("the URL is not valid; check its host and port, and percent-encode special characters")
	}
	if address.Hostname() == "" && scheme != "git+file" {
		return source{}, errUnknownSource
	}
	switch scheme {
	case "https", "http":
		return parseWeb(address)
	case "git+https", "git+ssh", "git+file":
		return parseGit(address)
	}
	return source{}, errUnknownSource
}

var errUnknownSource = errors.New("this is not the address of a pack; write oci://HOST/REPOSITORY:TAG, " +
	"https://HOST/PACK.tar.gz, or git+https://HOST/REPOSITORY//PATH#REF (or git+ssh, git+file)")

func parseReference(text string) (source, error) {
	reference, err := registry.ParseReference(text)
	if err != nil || strings.ContainsAny(reference.Registry, "@?#") {
		return source{}, errors.New("the registry reference is not valid; write oci://HOST/REPOSITORY:TAG or oci://HOST/REPOSITORY@sha256:DIGEST, " +
			"with the repository in lower case and without a login, which comes from docker login")
	}
	reference.Reference = reference.ReferenceOrDefault()
	return source{
		kind: fromRegistry, reference: reference,
		name: "oci://" + reference.String(), origin: "oci://" + reference.Registry + "/" + reference.Repository,
	}, nil
}

func parseWeb(address *url.URL) (source, error) {
	name := (&url.URL{Scheme: address.Scheme, Host: address.Host, Path: address.Path, RawPath: address.RawPath}).String()
	if address.Scheme == "http" && !isLoopback(address.Hostname()) {
		return source{}, errors.New(name + ": plain HTTP is only for loopback hosts; use https://")
	}
	return source{kind: fromWeb, name: name, origin: name, address: address}, nil
}

// gitRef has nothing that git would read as an option, a refspec or a pattern.
var gitRef = lazyregexp.New(`^[\pL\pN_][\pL\pN_./+@=-]*$`)

func parseGit(address *url.URL) (source, error) {
	repository, path, _ := strings.Cut(address.Path, "//")
	s := source{kind: fromGit, ref: address.Fragment, path: strings.TrimSuffix(path, "/")}
	s.address = &url.URL{Scheme: strings.TrimPrefix(address.Scheme, "git+"), User: address.User, Host: address.Host, Path: repository}
	shown := url.URL{Scheme: address.Scheme, Host: address.Host, Path: repository}
	if s.path != "" {
		shown.Path += "//" + s.path
	}
	_, hasPassword := address.User.Password()
	if s.address.Scheme == "ssh" && address.User != nil {
		// The account, as in git@, is part of the address and no secret.
		shown.User = url.User(address.User.Username())
	}
	s.origin = shown.String()
	shown.Fragment = s.ref
	s.name = shown.String()

	var fault string
	switch {
	case address.RawQuery != "":
		fault = "a git source takes no query; write the path after // and the ref after #"
	case hasPassword && s.address.Scheme != "https":
		fault = "only git+https takes a password; remove it, and for SSH use a key"
	case strings.HasPrefix(address.Host, "-") || strings.HasPrefix(shown.User.Username(), "-"):
		fault = "a host or account cannot start with a dash; correct it"
	case strings.Trim(repository, "/") == "" || s.address.Scheme == "file" && address.Host != "":
		fault = "it names no repository; write git+https://HOST/REPOSITORY or git+file:///ABSOLUTE/PATH"
	case s.ref != "" && !gitRef().MatchString(s.ref):
		fault = "the ref is not valid; after # name a branch, a tag or a full commit id"
	case s.path == "." || !fs.ValidPath(cmp.Or(s.path, ".")) || strings.ContainsAny(s.path, notInGitName):
		fault = "the path after // must lead from the top of the repository to a file or folder in it; write it without . and .."
	default:
		return s, nil
	}
	return source{}, errors.New(s.name + ": " + fault)
}

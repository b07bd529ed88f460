// Package packlock reads and writes the lock file, which records where each pulled pack is from and which bytes it had.
package packlock

import (
	"cmp"
	"errors"
	"io/fs"
	"net/url"
	"strings"

	"oras.land/oras-go/v2/registry"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/redirect"
)

// Kind is the way in which a source is reached.
type Kind int

// The kinds of source.
const (
	FromRegistry Kind = iota
	FromWeb
	FromGit
)

// NotInGitName holds the characters that would end a request to git, or separate the parts of a path on Windows.
const NotInGitName = "\x00\r\n\\"

// Source says where a pack is. Only Address may hold a credential, and it is never shown or stored.
type Source struct {
	Kind Kind
	// Name is the source as messages and the lock file give it; Origin is Name without its tag, digest or ref.
	Name, Origin string

	Reference registry.Reference
	Address   *url.URL
	Ref, Path string // in a git repository
}

// IsExact is true if the source itself names a digest or a commit.
func (s Source) IsExact() bool {
	return manifestDigest().MatchString(s.Reference.Reference) || IsCommitID(s.Ref)
}

// ParseSource never quotes the text in an error: where it cannot be parsed, a password in it cannot be found.
func ParseSource(text string) (Source, error) {
	scheme, rest, hasScheme := strings.Cut(text, "://")
	switch scheme = strings.ToLower(scheme); {
	case !hasScheme:
		// Otherwise the first folder of a mistaken path would be taken for a host.
		if host, _, _ := strings.Cut(text, "/"); host != "localhost" && !strings.ContainsAny(host, ".:") || strings.HasPrefix(host, ".") {
			return Source{}, errUnknownSource
		}
		return parseReference(text)
	case scheme == "oci":
		return parseReference(rest)
	}
	address, err := url.Parse(text)
	if err != nil {
		return Source{}, errors.New("the URL is not valid; check its host and port, and percent-encode special characters")
	}
	if address.Hostname() == "" && scheme != "git+file" {
		return Source{}, errUnknownSource
	}
	switch scheme {
	case "https", "http":
		return parseWeb(address)
	case "git+https", "git+ssh", "git+file":
		return parseGit(address)
	}
	return Source{}, errUnknownSource
}

var errUnknownSource = errors.New("this is not the address of a pack; write oci://HOST/REPOSITORY:TAG, " +
	"https://HOST/PACK.tar.gz, or git+https://HOST/REPOSITORY//PATH#REF (or git+ssh, git+file)")

func parseReference(text string) (Source, error) {
	reference, err := registry.ParseReference(text)
	if err != nil || strings.ContainsAny(reference.Registry, "@?#") {
		return Source{}, errors.New("the registry reference is not valid; " +
			"write oci://HOST/REPOSITORY:TAG or oci://HOST/REPOSITORY@sha256:DIGEST, " +
			"with the repository in lower case and without a login, which comes from docker login")
	}
	reference.Reference = reference.ReferenceOrDefault()
	return Source{
		Kind: FromRegistry, Reference: reference,
		Name: "oci://" + reference.String(), Origin: "oci://" + reference.Registry + "/" + reference.Repository,
	}, nil
}

func parseWeb(address *url.URL) (Source, error) {
	name := (&url.URL{Scheme: address.Scheme, Host: address.Host, Path: address.Path, RawPath: address.RawPath}).String()
	if address.Scheme == "http" && !redirect.IsLoopback(address.Hostname()) {
		return Source{}, errors.New(name + ": plain HTTP is only for loopback hosts; use https://")
	}
	return Source{Kind: FromWeb, Name: name, Origin: name, Address: address}, nil
}

// gitRef has nothing that git would read as an option, a refspec or a pattern.
var gitRef = lazyregexp.New(`^[\pL\pN_][\pL\pN_./+@=-]*$`)

func parseGit(address *url.URL) (Source, error) {
	repository, path, _ := strings.Cut(address.Path, "//")
	s := Source{Kind: FromGit, Ref: address.Fragment, Path: strings.TrimSuffix(path, "/")}
	s.Address = &url.URL{Scheme: strings.TrimPrefix(address.Scheme, "git+"), User: address.User, Host: address.Host, Path: repository}
	shown := url.URL{Scheme: address.Scheme, Host: address.Host, Path: repository}
	if s.Path != "" {
		shown.Path += "//" + s.Path
	}
	_, hasPassword := address.User.Password()
	if s.Address.Scheme == "ssh" && address.User != nil {
		// The account, as in git@, is part of the address and no secret.
		shown.User = url.User(address.User.Username())
	}
	s.Origin = shown.String()
	shown.Fragment = s.Ref
	s.Name = shown.String()

	var fault string
	switch {
	case address.RawQuery != "":
		fault = "a git source takes no query; write the path after // and the ref after #"
	case hasPassword && s.Address.Scheme != "https":
		fault = "only git+https takes a password; remove it, and for SSH use a key"
	case strings.HasPrefix(address.Host, "-") || strings.HasPrefix(shown.User.Username(), "-"):
		fault = "a host or account cannot start with a dash; correct it"
	case strings.Trim(repository, "/") == "" || s.Address.Scheme == "file" && address.Host != "":
		fault = "it names no repository; write git+https://HOST/REPOSITORY or git+file:///ABSOLUTE/PATH"
	case s.Ref != "" && !gitRef().MatchString(s.Ref):
		fault = "the ref is not valid; after # name a branch, a tag or a full commit id"
	case s.Path == "." || !fs.ValidPath(cmp.Or(s.Path, ".")) || strings.ContainsAny(s.Path, NotInGitName):
		fault = "the path after // must lead from the top of the repository to a file or folder in it; write it without . and .."
	default:
		return s, nil
	}
	return Source{}, errors.New(s.Name + ": " + fault)
}

package distribute

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os/exec"
	"slices"

	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
	"oras.land/oras-go/v2/content"
	"oras.land/oras-go/v2/errdef"
	"oras.land/oras-go/v2/registry/remote"
	"oras.land/oras-go/v2/registry/remote/auth"
	"oras.land/oras-go/v2/registry/remote/credentials"
	"oras.land/oras-go/v2/registry/remote/errcode"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/download"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/redirect"
)

// packMediaType is that of the layer which OPA's downloader takes for the bundle.
const packMediaType = ocispec.MediaTypeImageLayerGzip

// maxManifest is the size that the OCI distribution specification asks registries to accept.
const maxManifest = 4 << 20

func (s source) repository(ctx context.Context, plainHTTP bool) *remote.Repository {
	address := url.URL{Host: s.Reference.Registry}
	return &remote.Repository{
		Reference: s.Reference,
		PlainHTTP: plainHTTP || redirect.IsLoopback(address.Hostname()) && !speaksTLS(ctx, address),
		Client: &auth.Client{
			Client: download.NewHTTPClient(plainHTTP), Header: http.Header{"User-Agent": {download.UserAgent}},
			Cache: auth.NewCache(), Credential: dockerCredential,
		},
	}
}

// speaksTLS tells the two kinds of loopback registry apart. A bad certificate is no reason to fall back to plain HTTP.
func speaksTLS(ctx context.Context, address url.URL) bool {
	connection, err := new(tls.Dialer).DialContext(ctx, "tcp", net.JoinHostPort(address.Hostname(), cmp.Or(address.Port(), "443")))
	if err == nil {
		_ = connection.Close()
	}
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	return err == nil || untrusted
}

var errDockerConfig = errors.New("cannot get a login from Docker's config.json or its credential helper")

// dockerCredential runs only when a registry asks for a login. It drops the cause of a failure, which can quote the secret.
func dockerCredential(ctx context.Context, host string) (credential auth.Credential, err error) {
	logins, err := credentials.NewStoreFromDocker(credentials.StoreOptions{})
	if err == nil {
		credential, err = credentials.Credential(logins)(ctx, host)
	}
	if missing, ok := errors.AsType[*exec.Error](err); ok {
		return credential, fmt.Errorf("%w (%s is not on PATH)", errDockerConfig, missing.Name)
	}
	if err != nil {
		return credential, errDockerConfig
	}
	return credential, nil
}

// explain adds the cure to an error of oras.
func (s source) explain(err error) error {
	reply, _ := errors.AsType[*errcode.ErrorResponse](err)
	switch {
	case errors.Is(err, errDockerConfig):
		return fmt.Errorf("%w; check DOCKER_CONFIG, or run docker login %s", err, s.Reference.Registry)
	case errors.Is(err, auth.ErrBasicCredentialNotFound),
		reply != nil && (reply.StatusCode == http.StatusUnauthorized || reply.StatusCode == http.StatusForbidden):
		return fmt.Errorf("the registry denies access (%w); "+
			"run docker login %s with an account that may use this repository", err, s.Reference.Registry)
	case errors.Is(err, errdef.ErrNotFound):
		return fmt.Errorf("%w; check the repository and the tag, and that the pack was not deleted", err)
	case errors.Is(err, http.ErrSchemeMismatch):
		return errors.New("the registry does not speak HTTPS; pass --plain-http if you trust the network")
	}
	return fmt.Errorf("%w; check the reference and the registry", err)
}

// pullImage returns the pack and its manifest's digest. A locked digest takes the place of the tag.
func (s source) pullImage(ctx context.Context, locked string, plainHTTP bool) (archive []byte, digest string, err error) {
	repository := s.repository(ctx, plainHTTP)
	described, body, err := repository.FetchReference(ctx, cmp.Or(locked, s.Reference.Reference))
	if err != nil {
		return nil, "", s.explain(err)
	}
	document, err := readVerified(body, described, maxManifest)
	if err != nil {
		return nil, "", err
	}
	var manifest ocispec.Manifest
	err = jsonio.Decode(document, &manifest)
	layers := slices.DeleteFunc(manifest.Layers, func(layer ocispec.Descriptor) bool { return layer.MediaType != packMediaType })
	if err != nil || len(layers) != 1 || layers[0].Digest.Validate() != nil {
		return nil, "", fmt.Errorf("this is not a pack, whose manifest has one layer of type %s; "+
			"name what policy push has published", packMediaType)
	}
	if body, err = repository.Blobs().Fetch(ctx, layers[0]); err != nil {
		return nil, "", s.explain(err)
	}
	archive, err = readVerified(body, layers[0], maxDownload)
	return archive, described.Digest.String(), err
}

func readVerified(body io.ReadCloser, described ocispec.Descriptor, limit int64) ([]byte, error) {
	defer body.Close()
	if described.Size > limit {
		return nil, fmt.Errorf("%s passes the limit of %d MiB; publish a smaller pack", described.Digest, limit>>20)
	}
	data, err := content.ReadAll(body, described)
	switch {
	case errors.Is(err, content.ErrMismatchedDigest) || errors.Is(err, content.ErrTrailingData):
		return nil, fmt.Errorf("what the registry sent does not have the digest %s, so it was altered or damaged; "+
			"tell the registry's owner", described.Digest)
	case err != nil:
		return nil, fmt.Errorf("the download broke off: %w; try again", err)
	}
	return data, nil
}

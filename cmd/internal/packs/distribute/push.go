package distribute

import (
	"bytes"
	"context"
	"fmt"
	"time"

	"github.com/opencontainers/image-spec/specs-go"
	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
	"oras.land/oras-go/v2"
	"oras.land/oras-go/v2/content"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/packlock"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
)

// Network says how to reach a source.
type Network struct {
	// PlainHTTP reaches a registry without TLS.
	PlainHTTP bool
	// Timeout limits the transfer of one pack.
	Timeout time.Duration
}

// Pushed describes a pack in a registry.
type Pushed struct {
	Pack                engine.Pack
	Reference, Manifest string
}

// Push validates the built pack in a file, and publishes it under a tag.
func Push(ctx context.Context, path, reference string, network Network) (Pushed, error) {
	archive, err := textfile.ReadBytes(path)
	if err != nil {
		return Pushed{}, fmt.Errorf("%w (push takes the file that policy build writes)", err)
	}
	pack, err := engine.Inspect(path, archive, "")
	if err != nil {
		return Pushed{}, err
	}
	parsed, err := packlock.ParseSource(reference)
	if err != nil {
		return Pushed{}, err
	}
	target := source(parsed)
	if target.Kind != packlock.FromRegistry || target.Reference.ValidateReferenceAsTag() != nil {
		return Pushed{}, fmt.Errorf("%s: a pack is pushed to a tag in a registry; write oci://HOST/REPOSITORY:TAG", target.Name)
	}
	pushed := Pushed{Pack: pack, Reference: target.Name}
	err = target.transfer(ctx, network.Timeout, func(ctx context.Context) (err error) {
		if pushed.Manifest, err = target.pushImage(ctx, archive, pack, network.PlainHTTP); err != nil {
			return target.explain(err)
		}
		return nil
	})
	return pushed, err
}

// pushImage writes the manifest itself, because oras.PackManifest always adds a time.
func (s source) pushImage(ctx context.Context, archive []byte, pack engine.Pack, plainHTTP bool) (digest string, err error) {
	config := []byte("{}")
	manifest := ocispec.Manifest{
		Versioned: specs.Versioned{SchemaVersion: 2},
		MediaType: ocispec.MediaTypeImageManifest,
		Config:    content.NewDescriptorFromBytes(ocispec.MediaTypeImageConfig, config),
		Layers:    []ocispec.Descriptor{content.NewDescriptorFromBytes(packMediaType, archive)},
	}
	// oras pull saves only a layer with a title. A fixed one keeps the file's name out of the digest.
	manifest.Layers[0].Annotations = map[string]string{ocispec.AnnotationTitle: "bundle.tar.gz"}
	if pack.Version != "" {
		manifest.Annotations = map[string]string{ocispec.AnnotationVersion: pack.Version}
	}
	document, err := jsonio.EncodeStable(manifest)
	if err != nil {
		return "", err
	}
	repository := s.repository(ctx, plainHTTP)
	if err := repository.Push(ctx, manifest.Config, bytes.NewReader(config)); err != nil {
		return "", err
	}
	if err := repository.Push(ctx, manifest.Layers[0], bytes.NewReader(archive)); err != nil {
		return "", err
	}
	described, err := oras.TagBytes(ctx, repository, manifest.MediaType, document, s.Reference.Reference)
	return described.Digest.String(), err
}

package checkup

import (
	"crypto/sha256"
	"fmt"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/version"
	"github.com/mcp-checkup/mcp-checkup/engine"
)

// Digest is a hash of all that a decision at run time depends on: this release, the packs, the settings, the pins,
// the flags on checks, and what the caller adds.
// It also returns the digest of each third-party pack by its name.
func (p *Policy) Digest(more ...any) (digest string, packs map[string]string) {
	packs = map[string]string{}
	for _, pack := range p.Packs {
		if pack.Name != engine.BuiltInPack {
			packs[pack.Name] = pack.Digest
		}
	}
	parts := []any{version.String(), packs, p.settingsTexts, p.Labels, p.options.Chosen, more}
	for _, layer := range p.Pins {
		parts = append(parts, layer.File)
	}
	return fmt.Sprintf("sha256:%x", sha256.Sum256(jsonio.Encode(parts))), packs
}

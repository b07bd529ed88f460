package formats

import (
	"cmp"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// addRelease adds a package that was looked up, with all that is installed with it and the advisories on any of them.
func (b *BOM) addRelease(r sdk.Release) *bomPart {
	entry := cdxEntry{Type: "library", Name: cdxText(cmp.Or(r.Name, "unnamed")), Version: cdxText(r.Version), PURL: cdxText(r.PURL)}
	entry.Hashes = hashesOf(r.Digest)
	part := b.part("package", entry, r.Ecosystem, r.Name, r.Version, r.Digest)
	if part == nil {
		return nil
	}
	part.note("kind", "package")
	part.note("published", r.Published)
	part.note("provenance", r.Provenance)
	part.note("deprecated", r.Deprecated)
	part.noteScripts(r.InstallScripts)
	for _, unknown := range r.Unknown {
		part.lacks("not known: " + Spaced(unknown.Part))
		part.mayNeedMore = part.mayNeedMore || unknown.Part == "dependencies"
	}
	affected := map[[2]string]*bomPart{{r.Name, r.Version}: part}
	for _, d := range r.Dependencies {
		entry := cdxEntry{Type: "library", Name: cdxText(cmp.Or(d.Name, "unnamed")), Version: cdxText(d.Version), PURL: cdxText(d.PURL)}
		// Which dependency brings which is not known, so the package needs them all.
		if needed := b.part("dependency", entry, d.Ecosystem, d.Name, d.Version); needed != nil {
			part.needs[needed.Ref], needed.mayNeedMore, affected[[2]string{d.Name, d.Version}] = true, true, needed
			needed.note("kind", "dependency")
			needed.noteScripts(d.InstallScripts)
		}
	}
	for _, advisory := range r.Advisories {
		b.addAdvisory(advisory, cmp.Or(affected[[2]string{advisory.Package, advisory.Version}], part))
	}
	return part
}

func (p *bomPart) noteScripts(scripts []sdk.InstallScript) {
	for _, script := range scripts {
		p.note("install-script", script.Kind)
	}
}

func (b *BOM) addAdvisory(a sdk.Advisory, subject *bomPart) {
	severity := If(slices.Contains([]string{"critical", "high", "medium", "low"}, a.Severity), a.Severity)
	entry := cdxEntry{
		ID: cdxText(a.ID), Source: &cdxSource{"OSV"}, Affects: []cdxTarget{{subject.Ref}}, Description: cdxText(a.Summary),
		Ratings:        []cdxRating{{cmp.Or(severity, If(a.Malware, "critical"), "unknown"), "other"}},
		Recommendation: If(a.Fixed != "", cdxText("Upgrade to "+a.Fixed+".")),
	}
	if part := b.part("advisory", entry, subject.Ref, a.ID); part != nil {
		part.note("alias", a.Aliases...)
		part.note("malware", If(a.Malware, "true"))
	}
}

// hashesOf is nil for a digest that CycloneDX has no name for, such as a commit.
func hashesOf(digest string) []cdxHash {
	algorithm, content, _ := strings.Cut(digest, ":")
	sum, err := hex.DecodeString(content)
	size := map[string]int{"sha1": 20, "sha256": 32, "sha384": 48, "sha512": 64}[algorithm]
	if err != nil || size == 0 || size != len(sum) {
		return nil
	}
	return []cdxHash{{"SHA-" + strings.TrimPrefix(algorithm, "sha"), content}}
}

package formats

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/inert"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/version"
)

// These are the parts of CycloneDX 1.6 that are written. The project's own library brings a second JSON library, and work at start-up.
type (
	cdxDocument struct {
		Schema       string `json:"$schema"`
		Format       string `json:"bomFormat"`
		SpecVersion  string `json:"specVersion"`
		SerialNumber string `json:"serialNumber,omitempty"`
		Version      int    `json:"version"`
		Metadata     struct {
			Tools struct {
				Components []cdxEntry `json:"components"`
			} `json:"tools"`
			Component cdxEntry `json:"component"`
		} `json:"metadata"`
		Components      []cdxEntry       `json:"components"`
		Services        []cdxEntry       `json:"services,omitempty"`
		Dependencies    []cdxDependency  `json:"dependencies"`
		Compositions    []cdxComposition `json:"compositions,omitempty"`
		Vulnerabilities []cdxEntry       `json:"vulnerabilities,omitempty"`
	}
	// cdxEntry is a component, a service or a vulnerability. Each has only its own fields.
	cdxEntry struct {
		Ref         string `json:"bom-ref,omitempty"`
		Type        string `json:"type,omitempty"`
		Name        string `json:"name,omitempty"`
		Version     string `json:"version,omitempty"`
		ID          string `json:"id,omitempty"`
		Description string `json:"description,omitempty"`

		PURL   string    `json:"purl,omitempty"`
		Hashes []cdxHash `json:"hashes,omitempty"`

		Endpoints     []string `json:"endpoints,omitempty"`
		Authenticated bool     `json:"authenticated,omitempty"`

		Source         *cdxSource   `json:"source,omitempty"`
		Ratings        []cdxRating  `json:"ratings,omitempty"`
		Detail         string       `json:"detail,omitempty"`
		Recommendation string       `json:"recommendation,omitempty"`
		Analysis       *cdxAnalysis `json:"analysis,omitempty"`
		Affects        []cdxTarget  `json:"affects,omitempty"`

		Properties []cdxProperty `json:"properties,omitempty"`
	}
	cdxHash struct {
		Algorithm string `json:"alg"`
		Content   string `json:"content"`
	}
	cdxSource struct {
		Name string `json:"name"`
	}
	cdxRating struct {
		Severity string `json:"severity"`
		Method   string `json:"method"`
	}
	cdxAnalysis struct {
		State    string   `json:"state"`
		Response []string `json:"response"`
		Detail   string   `json:"detail"`
	}
	cdxTarget struct {
		Ref string `json:"ref"`
	}
	cdxProperty struct {
		Name  string `json:"name"`
		Value string `json:"value"`
	}
	cdxDependency struct {
		Ref       string   `json:"ref"`
		DependsOn []string `json:"dependsOn"`
	}
	cdxComposition struct {
		Aggregate    string   `json:"aggregate"`
		Assemblies   []string `json:"assemblies,omitempty"`
		Dependencies []string `json:"dependencies,omitempty"`
	}
)

// cdxText is short enough for every field, of which a version takes the least.
func cdxText(text string) string {
	const longest = 1000
	return human.Clip(inert.Line(human.Clip(text, longest)), longest)
}

func (s *Shared) cyclonedx() ([]byte, error) {
	b := s.BOM
	if b == nil {
		b = NewBOM()
		b.Add("", s)
	}
	d := cdxDocument{
		Schema: "http://cyclonedx.org/schema/bom-1.6.schema.json", Format: "CycloneDX", SpecVersion: "1.6",
		Version: 1, Components: []cdxEntry{},
	}
	d.Metadata.Tools.Components = []cdxEntry{{Type: "application", Name: "mcp-checkup", Version: version.String()}}
	b.describeRun(s)
	incomplete, unknown := cdxComposition{Aggregate: "incomplete"}, cdxComposition{Aggregate: "unknown"}
	for _, part := range b.sorted() {
		switch entry := part.entry(); {
		case part == b.root:
			d.Metadata.Component = entry
		case entry.Affects != nil:
			d.Vulnerabilities = append(d.Vulnerabilities, entry)
			continue
		case entry.Type == "":
			d.Services = append(d.Services, entry)
		default:
			d.Components = append(d.Components, entry)
		}
		if part.isIncomplete {
			incomplete.Assemblies = append(incomplete.Assemblies, part.Ref)
		}
		if part.mayNeedMore {
			unknown.Dependencies = append(unknown.Dependencies, part.Ref)
		}
		// An empty list says that there are none.
		if len(part.needs) > 0 || !part.mayNeedMore {
			d.Dependencies = append(d.Dependencies, cdxDependency{part.Ref, append([]string{}, slices.Sorted(maps.Keys(part.needs))...)})
		}
	}
	d.Compositions = lists.Filter([]cdxComposition{incomplete, unknown}, func(c cdxComposition) bool {
		return len(c.Assemblies)+len(c.Dependencies) > 0
	})
	text, err := inert.JSON(d)
	if err != nil {
		return nil, err
	}
	d.SerialNumber = serialNumberOf(text)
	return inert.JSON(d)
}

// serialNumberOf returns a UUID of version 8, so that the same content has the same number.
func serialNumberOf(content []byte) string {
	id := sha256.Sum256(content)
	id[6], id[8] = id[6]&0x0f|0x80, id[8]&0x3f|0x80
	return fmt.Sprintf("urn:uuid:%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:16])
}

func (b *BOM) sorted() []*bomPart {
	return slices.SortedFunc(maps.Values(b.parts), func(a, b *bomPart) int {
		return cmp.Or(cmp.Compare(a.ID, b.ID), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Ref, b.Ref))
	})
}

func (p *bomPart) entry() cdxEntry {
	entry := p.cdxEntry
	add := func(name string, values ...string) {
		for _, value := range values {
			entry.Properties = append(entry.Properties, cdxProperty{"mcp-checkup:" + name, value})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p.texts)) {
		add(name, slices.Sorted(slices.Values(p.texts[name]))...)
	}
	for _, name := range slices.Sorted(maps.Keys(p.numbers)) {
		add(name, strconv.Itoa(p.numbers[name]))
	}
	return entry
}

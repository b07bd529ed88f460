package formats

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/engine/mask"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// These bound the memory that a fleet takes: the parts of a bill of materials, and the values of one property.
const (
	mostInBOM  = 100_000
	mostValues = 50
)

// BOM gathers a bill of materials from one inventory, or from a fleet's. What is the same in several is one part.
type BOM struct {
	root  *bomPart
	parts map[string]*bomPart
	// file is the inventory that is being added, or "" outside a fleet.
	file string
}

type bomPart struct {
	cdxEntry
	texts   map[string][]string
	numbers map[string]int
	needs   map[string]bool
	// lastFile keeps an inventory from being counted twice.
	lastFile                  string
	isIncomplete, mayNeedMore bool
}

func newPart(entry cdxEntry) *bomPart {
	return &bomPart{cdxEntry: entry, texts: map[string][]string{}, numbers: map[string]int{}, needs: map[string]bool{}}
}

// NewBOM returns an empty bill of materials.
func NewBOM() *BOM {
	root := newPart(cdxEntry{Ref: "setup", Type: "application", Name: "MCP setup"})
	return &BOM{root: root, parts: map[string]*bomPart{root.Ref: root}}
}

// note adds values to a property.
func (p *bomPart) note(name string, values ...string) {
	for _, value := range values {
		if known := p.texts[name]; value != "" && len(known) < mostValues && !slices.Contains(known, cdxText(value)) {
			p.texts[name] = append(known, cdxText(value))
		}
	}
}

// weigh keeps the highest count.
func (p *bomPart) weigh(name string, count int) { p.numbers[name] = max(p.numbers[name], count) }

func (p *bomPart) lacks(causes ...string) {
	p.isIncomplete = p.isIncomplete || len(causes) > 0
	p.note("missing", causes...)
}

// part finds or adds the part with this identity. It returns nil if the bill is full.
func (b *BOM) part(kind string, entry cdxEntry, identity ...any) *bomPart {
	entry.Ref = fmt.Sprintf("%s-%.12x", kind, sha256.Sum256(fmt.Appendf(nil, "%q", identity)))
	if b.parts[entry.Ref] == nil {
		if b.file != "" && len(b.parts) >= mostInBOM {
			b.root.lacks("the bill is full, and leaves out some of the fleet; --format csv lists all")
			return nil
		}
		b.parts[entry.Ref] = newPart(entry)
	}
	part := b.parts[entry.Ref]
	if part.lastFile != b.file {
		part.lastFile = b.file
		part.numbers["inventories"]++
		part.note("inventory", b.file)
	}
	return part
}

// AddUnreadable notes a file that is no inventory.
func (b *BOM) AddUnreadable(cause error) {
	b.root.numbers["unreadable"]++
	b.root.lacks(cause.Error())
}

// Add takes in one inventory. The file is "" outside a fleet.
func (b *BOM) Add(file string, s *Shared) {
	if b.file = file; file != "" {
		b.root.Name = "MCP fleet"
		b.root.numbers["inventories"]++
	} else {
		b.root.note("label", Labels(s.Inventory)...)
	}
	subjects := map[Subject]*bomPart{}
	for _, server := range s.Served() {
		subjects[Subject{Server: server.Name}] = b.addServer(server)
	}
	for _, artifact := range s.Inventory.Artifacts {
		subjects[Subject{Artifact: artifact.Name}] = b.addArtifact(artifact)
	}
	for _, artifact := range s.Inventory.Artifacts {
		plugin, brought := subjects[Subject{Artifact: artifact.Plugin}], subjects[Subject{Artifact: artifact.Name}]
		if artifact.Plugin != "" && plugin != nil && brought != nil && plugin != brought {
			plugin.needs[brought.Ref] = true
		}
	}
	for _, finding := range s.Listed {
		b.addFinding(s, finding, cmp.Or(subjects[SubjectOf(finding)], b.root))
	}
	for _, config := range s.Inventory.ConfigErrors {
		b.root.lacks(Joined(": ", file, config.Error))
	}
}

// describeRun takes the whole run, which in a fleet is the sum.
func (b *BOM) describeRun(s *Shared) {
	b.root.note("verdict", s.Verdict.String())
	b.root.note("reason", s.Verdict.Reasons()...)
	for _, pack := range s.Packs {
		b.root.note("pack", Joined(" ", PackLabel(pack), pack.Digest))
	}
	faults, _ := s.failures()
	b.root.lacks(faults...)
	for _, check := range s.Outcomes {
		if state := check.ID + " " + stateOf(check); check.Status == engine.Failed {
			b.root.lacks(state)
		} else if check.Status != engine.Ran {
			b.root.note("not-checked", state)
		}
	}
}

func (b *BOM) addServer(server sdk.Server) *bomPart {
	config, definitions := server.Config, definitionsHash(server)
	entry, packages := cdxEntry{Name: cdxText(cmp.Or(server.Name, "unnamed"))}, PackagesOf(config)
	if server.Transport == sdk.TransportHTTP {
		// Without a sign of a login it is left open, as the client may have logged in by itself.
		entry.Endpoints, entry.Authenticated = endpointOf(config.URL), server.Status == sdk.StatusNeedsLogin || len(config.Auth) > 0
	} else {
		entry.Type, entry.Hashes = "application", sha256Of(definitions)
	}
	// The release that exported it may have known fewer forms of a secret.
	command := new(mask.Masker).Text(Joined(" ", config.Command, If(len(packages) == 0, strings.Join(config.Args, " "))))
	part := b.part("server", entry,
		server.Name, server.Transport, server.Status, command, packages, hostsOf(config), entry.Endpoints, definitions)
	if part == nil {
		return nil
	}
	b.root.needs[part.Ref] = true
	part.note("kind", "server")
	part.note("transport", server.Transport)
	part.note("status", server.Status)
	part.note("client", server.Clients...)
	part.note("host", hostsOf(config)...)
	part.note("definitions-sha256", If(entry.Type == "", definitions))
	if server.Status != sdk.StatusOK {
		part.lacks("not measured: " + absenceOf(server))
	} else if server.Tokens != nil {
		part.weigh("tools", len(server.Tools))
		part.weigh("tokens", server.Tokens.Anthropic)
	}
	for _, list := range server.Unlisted {
		part.lacks("not listed: " + list)
	}
	if config.Launcher.WhyNot != "" {
		part.lacks("launcher not understood: " + config.Launcher.WhyNot)
	}
	part.mayNeedMore = part.mayNeedMore || !config.Launcher.Understood || len(config.Programs) > 0 || len(packages) == 0
	for _, release := range server.Releases {
		if needed := b.addRelease(release); needed != nil {
			part.needs[needed.Ref] = true
		}
	}
	for _, p := range packages {
		if slices.ContainsFunc(server.Releases, func(r sdk.Release) bool { return r.Ecosystem == p.Ecosystem && r.Name == p.Name }) {
			continue
		}
		if needed := b.addPackage(p); needed != nil {
			part.needs[needed.Ref] = true
		}
	}
	return part
}

func (b *BOM) addPackage(p sdk.Package) *bomPart {
	entry := cdxEntry{Type: "library", Name: cdxText(cmp.Or(p.Name, "unnamed")), Version: cdxText(p.Version), PURL: cdxText(p.PURL)}
	if p.Ecosystem == "oci" {
		_, digest, _ := strings.Cut(p.Version, "sha256:")
		entry.Type, entry.Hashes = "container", sha256Of(digest)
	}
	part := b.part("package", entry, p)
	if part != nil {
		part.mayNeedMore = true
		part.note("kind", "package")
		part.note("registry", p.Registry)
	}
	return part
}

func (b *BOM) addArtifact(a sdk.Artifact) *bomPart {
	entry := cdxEntry{Type: "data", Name: cdxText(cmp.Or(a.Name, "unnamed")), Hashes: sha256Of(a.Hash)}
	part := b.part("artifact", entry, a.Kind, cmp.Or(a.Key, a.Name), a.Hash, If(b.file == "", a.Name))
	if part != nil {
		b.root.needs[part.Ref], part.mayNeedMore = true, part.mayNeedMore || len(a.Scripts)+len(a.Imports) > 0
		part.note("kind", a.Kind)
		part.note("key", a.Key)
		part.note("client", a.Clients...)
		part.weigh("tokens", a.Tokens.EveryTurn)
		part.weigh("tokens-on-demand", a.Tokens.OnDemand)
		part.lacks(Unchecked(a)...)
	}
	return part
}

// addFinding leaves out the evidence, as a bill is made to be passed on.
func (b *BOM) addFinding(s *Shared, f checkup.Finding, subject *bomPart) {
	entry := cdxEntry{
		ID: cdxText(f.Check), Source: &cdxSource{"mcp-checkup"}, Affects: []cdxTarget{{subject.Ref}},
		Ratings:     []cdxRating{{cmp.Or(If(f.Severity.Rank() > 0, string(f.Severity)), "unknown"), "other"}},
		Description: cdxText(describe(f)), Detail: cdxText(cmp.Or(f.Detail, f.By.Description)), Recommendation: cdxText(f.By.Remedy),
	}
	waived := ""
	if f.Waiver != nil {
		// A waiver accepts a risk, and does not say that there is none.
		waived = cdxText(fmt.Sprintf("Waived until %s: %s", f.Waiver.Expires, f.Waiver.Reason))
		entry.Analysis = &cdxAnalysis{"exploitable", []string{"will_not_fix"}, waived}
	}
	place := If(b.file == "", Location(s.fileName(f.File), f.Line)) // it differs from machine to machine
	if part := b.part("finding", entry, subject.Ref, f.Check, f.Fingerprint, f.Tool, f.Summary, f.Detail, waived, place); part != nil {
		part.note("title", f.By.Title)
		part.note("tool", f.Tool)
		part.note("place", place)
		part.note("fingerprint", f.Fingerprint)
		part.note("owasp-mcp", f.By.OWASP...)
		part.note("report-only", If(f.ReportOnly, "true"))
		part.note("new", If(f.IsNew(), "true"))
	}
}

// definitionsHash covers the instructions and the tools, in any order. It is "" for a server that was not measured.
func definitionsHash(server sdk.Server) string {
	var hashes []string
	for _, tool := range server.Tools {
		hashes = append(hashes, tool.Hash)
	}
	slices.Sort(hashes)
	sum := sha256.Sum256([]byte(strings.Join(append(hashes, server.InstructionsHash), "\n")))
	return If(server.Status == sdk.StatusOK, hex.EncodeToString(sum[:]))
}

// sha256Of is nil for what is no such hash, because nothing has validated the inventory's hashes.
func sha256Of(text string) []cdxHash {
	if sum, err := hex.DecodeString(text); err != nil || len(sum) != sha256.Size {
		return nil
	}
	return []cdxHash{{"SHA-256", text}}
}

// endpointOf leaves out the login and the query, and masks a key in the path. It is nil for what is no address, such as a variable.
func endpointOf(address string) []string {
	address = mask.Replace(address, new(mask.Masker).FindInServerURL(address))
	scheme, rest, _ := strings.Cut(address, "://")
	if end := strings.IndexAny(rest, "?#"); end >= 0 {
		rest = rest[:end]
	}
	authority, path, hasPath := strings.Cut(rest, "/")
	path, _, _ = strings.Cut(path, ";") // parameters, such as a session's id
	parsed, err := url.Parse(scheme + "://" + authority[strings.LastIndex(authority, "@")+1:] + If(hasPath, "/") + path)
	if err != nil || parsed.Host == "" || strings.ContainsAny(parsed.Host, `<>"$%`) {
		return nil
	}
	return []string{(&url.URL{Scheme: parsed.Scheme, Host: parsed.Host, Path: parsed.Path}).String()}
}

package settings

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/pelletier/go-toml/v2"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Status says what became of a waiver.
type Status string

// Only a waiver that is Used has set a finding aside.
const (
	Used    Status = "used"
	Unused  Status = "unused"
	Expired Status = "expired"
	Void    Status = "void"   // its tool or artifact has changed
	Locked  Status = "locked" // a later file has locked its check, or any has and it goes by a label
)

type waiverFields struct {
	// The id of the check.
	Check string `toml:"check"`
	// The name of the server that the finding is on.
	Server *string `toml:"server"`
	// The name of the artifact that the finding is on.
	Artifact *string `toml:"artifact"`
	// The name of the tool that the finding is on.
	Tool *string `toml:"tool"`
	// The finding's fingerprint, as `--json` and `--verbose` show it.
	Fingerprint *string `toml:"fingerprint"`
	// The `hash` of the tool or artifact in the inventory. A change to the tool's name, description or input schema, or to any file of the
	// artifact, voids the waiver.
	Hash *string `toml:"hash"`
	// A label of the run or the inventory, as in `"team=support"`. Of a list, all must match. Whoever runs the command chooses its labels,
	// so such a waiver never holds for a locked check.
	// Type: text or list of texts
	Label any `toml:"label"`
	// The package that the server runs, by its name or its purl, with or without `@VERSION`. The waiver does not hold if the entry runs
	// anything else too.
	Package *string `toml:"package"`
	// The only client that loads the server or artifact. In a hook, a proxy or a gateway, that client must be the one that asks.
	Client *string `toml:"client"`
	// Why the finding is accepted. Reports show it.
	Reason string `toml:"reason"`
	// The last day on which the waiver holds, as in `2027-03-01`.
	// Type: date
	Expires any `toml:"expires"`
}

// Waiver sets findings aside until a date. Each field that is set narrows it.
type Waiver struct {
	Check       string `json:"check"`
	Server      string `json:"server,omitempty"`
	Artifact    string `json:"artifact,omitempty"`
	Tool        string `json:"tool,omitempty"`
	Fingerprint string `json:"fingerprint,omitempty"`
	Hash        string `json:"hash,omitempty"`
	// Labels are KEY=value, and all must match.
	Labels  []string `json:"labels,omitempty"`
	Package string   `json:"package,omitempty"`
	Client  string   `json:"client,omitempty"`
	Reason  string   `json:"reason"`
	// Expires is the last day on which it holds.
	Expires string `json:"expires"`
	File    string `json:"file"`
	Line    int    `json:"line,omitempty"`
	Status  Status `json:"status"`

	authority Authority
}

// Place returns the waiver's file and line.
func (w *Waiver) Place() string {
	if w.Line == 0 {
		return w.File
	}
	return fmt.Sprintf("%s:%d", w.File, w.Line)
}

// HasExpired looks at the clock each time, since a proxy or gateway may run for weeks.
func (w *Waiver) HasExpired() bool { return w.Expires < time.Now().Format(time.DateOnly) }

var (
	waiverHeader = lazyregexp.New(`(?m)^[ \t]*\[\[\s*waiver\s*\]\]`)
	toolHash     = lazyregexp.New(`^[0-9a-f]{64}$`)
)

func readWaivers(path string, text []byte, written []waiverFields, authority Authority) ([]*Waiver, error) {
	headers := waiverHeader().FindAllIndex(text, -1)
	var waivers []*Waiver
	for i, f := range written {
		hasEmptyKey := false
		narrowing := func(value *string) string {
			if value == nil {
				return ""
			}
			hasEmptyKey = hasEmptyKey || *value == ""
			return *value
		}
		w := &Waiver{
			Check: f.Check, Server: narrowing(f.Server), Artifact: narrowing(f.Artifact), Tool: narrowing(f.Tool),
			Fingerprint: narrowing(f.Fingerprint), Hash: strings.ToLower(narrowing(f.Hash)),
			Package: narrowing(f.Package), Client: narrowing(f.Client),
			Reason: f.Reason, Expires: day(f.Expires), File: path, Status: Unused, authority: authority,
		}
		if len(headers) == len(written) {
			w.Line = 1 + bytes.Count(text[:headers[i][0]], []byte("\n"))
		}
		var fault string
		switch {
		case w.Check == "":
			fault = `this waiver names no check; add check = "ID"`
		case strings.TrimSpace(w.Reason) == "":
			fault = `this waiver has no reason; add reason = "why this is accepted"`
		case hasEmptyKey:
			fault = "an empty server, artifact, tool, fingerprint, hash, package or client would widen this waiver; fill it in or remove it"
		case w.Expires == "":
			fault = "this waiver needs an expiry; add expires = YYYY-MM-DD"
		case w.Hash != "" && !toolHash().MatchString(w.Hash):
			fault = "the hash of this waiver is not 64 hex digits; copy the tool's or artifact's from mcp-checkup inventory"
		}
		if fault != "" {
			return nil, &textfile.Error{Path: path, Line: w.Line, Err: errors.New(fault)}
		}
		var err error
		if w.Labels, err = readLabels(f.Label); cmp.Or(err, w.checkScope()) != nil {
			return nil, &textfile.Error{Path: path, Line: w.Line, Err: cmp.Or(err, w.checkScope())}
		}
		if w.HasExpired() {
			w.Status = Expired
		}
		waivers = append(waivers, w)
	}
	return waivers, nil
}

// day returns "" for anything but a date, with or without quotes.
func day(value any) string {
	switch value := value.(type) {
	case toml.LocalDate:
		return value.String()
	case toml.LocalDateTime:
		return value.LocalDate.String()
	case time.Time:
		return value.Format(time.DateOnly)
	case string:
		if _, err := time.Parse(time.DateOnly, value); err == nil {
			return value
		}
	}
	return ""
}

// WaiversOn returns a function that finds the longest-lasting waiver of a finding, or nil, and updates the status of each waiver.
// A project's waivers do not count for a finding that is beyond it. askers are the clients that are served, or nil.
func (s *Settings) WaiversOn(inventory *sdk.Inventory, askers []string) func(finding sdk.Finding, isBeyondProject bool) *Waiver {
	hashes := sync.OnceValue(func() map[[3]string]string { return hashesOf(inventory) })
	owners := sync.OnceValue(func() map[[2]string]owner { return ownersOf(inventory) })
	return func(finding sdk.Finding, isBeyondProject bool) (longest *Waiver) {
		owner := func() owner { return owners()[[2]string{finding.Server, finding.Artifact}] }
		s.mutex.Lock()
		defer s.mutex.Unlock()
		for _, w := range s.Waivers {
			switch {
			case w.Status == Expired || w.Status == Locked || !w.covers(finding) || isBeyondProject && w.authority == Project:
			case w.HasExpired():
				w.Status = Expired
			case !w.fitsLabels(inventory.Labels) || !w.fitsPackage(owner()):
			case !w.fitsClient(owner(), inventory.Call, askers, s.IsLocked(w.Check)):
			case w.Hash == "" || w.Hash == hashes()[[3]string{finding.Server, finding.Tool, finding.Artifact}]:
				if w.Status = Used; longest == nil || w.Expires > longest.Expires {
					longest = w
				}
			case w.Status == Unused:
				w.Status = Void
			}
		}
		return longest
	}
}

func (w *Waiver) covers(finding sdk.Finding) bool {
	narrows := func(wanted, value string) bool { return wanted == "" || wanted == value }
	return strings.EqualFold(w.Check, finding.Check) && narrows(w.Server, finding.Server) &&
		narrows(w.Artifact, finding.Artifact) && narrows(w.Tool, finding.Tool) && narrows(w.Fingerprint, finding.Fingerprint)
}

// hashesOf gives no hash to a name that different tools share, so that a twin cannot hide behind a waiver.
func hashesOf(inventory *sdk.Inventory) map[[3]string]string {
	hashes := map[[3]string]string{}
	for _, artifact := range inventory.Artifacts {
		hashes[[3]string{2: artifact.Name}] = artifact.Hash
	}
	for _, server := range inventory.Servers {
		for _, tool := range server.Tools {
			key := [3]string{server.Name, tool.Name}
			if earlier, seen := hashes[key]; seen && earlier != tool.Hash {
				hashes[key] = ""
			} else {
				hashes[key] = tool.Hash
			}
		}
	}
	return hashes
}

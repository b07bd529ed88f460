package baseline

import (
	"fmt"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsondiff"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// The kinds of a [Drift] that are not those of an [sdk.Change].
const (
	serverAdded       = "server_added"
	serverRemoved     = "server_removed"
	serverNotMeasured = "server_not_measured"
	serverGrew        = "server_grew"
	serverShrank      = "server_shrank"
)

// Drift is one difference between two states of a setup.
type Drift struct {
	Kind   string            `json:"kind"`
	Server string            `json:"server,omitempty"`
	Tool   string            `json:"tool,omitempty"`
	Fields []sdk.FieldChange `json:"fields,omitempty"`
	// These fields describe a drift of an artifact.
	// File is relative to the artifact's folder, and Line counts in the pinned text of that file.
	Artifact string `json:"artifact,omitempty"`
	File     string `json:"file,omitempty"`
	Line     int    `json:"line,omitzero"`
	Diff     string `json:"diff,omitempty"`
	NoDiff   string `json:"no_diff,omitempty"`
	// Summary is worded as the Python program words it, for the scripts that search its output.
	Summary string `json:"summary"`
	// Path is where the artifact's file is, and IsPrivate is true if that is one of the user's own.
	Path      string `json:"-"`
	IsPrivate bool   `json:"-"`
	// Growth is in tokens, and is set only where a server is the subject.
	Growth int `json:"-"`
	// Whole has every value that differs, in full, where Fields has an excerpt of the first.
	Whole []sdk.FieldChange `json:"-"`
}

// Direction is 1 for more surface, -1 for less and 0 for any other change.
func (d Drift) Direction() int {
	return map[string]int{
		serverAdded: 1, serverGrew: 1, toolAdded: 1, artifactAdded: 1, fileAdded: 1,
		serverRemoved: -1, serverShrank: -1, toolRemoved: -1, artifactRemoved: -1, fileRemoved: -1,
	}[d.Kind]
}

// wording holds what differs between the lines of diff and those of a scan.
type wording struct{ tokens, changed string }

var (
	betweenFiles  = wording{tokens: "anthropic tokens", changed: "definition changed"}
	sinceBaseline = wording{tokens: "anthropic tokens since baseline", changed: "changed since baseline"}
)

// Diff compares two baselines.
func Diff(before, after *File) []Drift {
	drift := []Drift{}
	for _, name := range jsondiff.KeysOfBoth(before.Servers, after.Servers) {
		was, wasPinned := before.Servers[name]
		now, isPinned := after.Servers[name]
		switch {
		case !wasPinned:
			drift = append(drift, added(name, now))
		case !isPinned:
			drift = append(drift, removed(name, was))
		default:
			now = now.inPinnedOrder(was)
			drift = append(drift, betweenFiles.describe(name, was, now, changes(was, now))...)
		}
	}
	return append(drift, diffArtifacts(before, after)...)
}

func added(name string, now Server) Drift {
	summary := fmt.Sprintf("new server '%s' (%s tokens)", name, human.Number(now.TotalAnthropic))
	return Drift{Kind: serverAdded, Server: name, Growth: now.TotalAnthropic, Summary: summary}
}

func removed(name string, was Server) Drift {
	summary := fmt.Sprintf("removed server '%s' (was %s tokens)", name, human.Number(was.TotalAnthropic))
	return Drift{Kind: serverRemoved, Server: name, Growth: -was.TotalAnthropic, Summary: summary}
}

func (w wording) describe(name string, was, now Server, changes []sdk.Change) []Drift {
	var drift []Drift
	if growth := now.TotalAnthropic - was.TotalAnthropic; growth != 0 && now.Tools != nil {
		kind, verb := serverShrank, "shrank "
		if growth > 0 {
			kind, verb = serverGrew, "grew +"
		}
		drift = append(drift, Drift{Kind: kind, Server: name, Growth: growth, Summary: fmt.Sprintf("server '%s' %s%s %s (%s -> %s)",
			name, verb, human.Number(growth), w.tokens, human.Number(was.TotalAnthropic), human.Number(now.TotalAnthropic))})
	}
	for _, change := range changes {
		summary := fmt.Sprintf("tool '%s' on '%s'", change.Tool, name)
		switch change.Kind {
		case toolAdded:
			summary = fmt.Sprintf("new %s (%s tokens)", summary, human.Number(now.Tools[change.Tool].Tokens))
		case toolRemoved:
			summary = "removed " + summary
		case toolChanged:
			summary += " " + w.changed + fieldNames(change.Fields)
		case launchChanged:
			summary = fmt.Sprintf("launch of '%s' changed%s", name, fieldNames(change.Fields))
		case releaseChanged:
			summary = fmt.Sprintf("package '%s' of '%s' changed%s", change.Name, name, fieldNames(change.Fields))
		case instructionsChanged:
			summary = fmt.Sprintf("instructions of '%s' changed", name)
		}
		whole := wholeFields(was, now, change)
		drift = append(drift, Drift{
			Kind: change.Kind, Server: name, Tool: change.Tool, Fields: change.Fields, Whole: whole, Summary: summary,
		})
	}
	return drift
}

func fieldNames(fields []sdk.FieldChange) string {
	var names []string
	for _, field := range fields {
		names = append(names, field.Field)
	}
	if len(names) == 0 {
		return ""
	}
	return " (" + strings.Join(names, ", ") + ")"
}

// IsToReview is false for a drift that only follows from another, or says that nothing was compared.
func (d Drift) IsToReview() bool {
	return d.Kind != serverGrew && d.Kind != serverShrank && d.Kind != serverNotMeasured
}

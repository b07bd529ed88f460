package report

import (
	"bytes"
	"errors"
	"slices"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/console"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/inert"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// sumJSON has the keys that follow the list of the members.
func (f *fleet) sumJSON(sum *checkup.Result, servers []*fleetServer) any {
	judged := judgementOf(sum)
	judged.Waived = nil // only the members have those
	return struct {
		Judged       int              `json:"judged"`
		Unreadable   int              `json:"unreadable"`
		Unlisted     int              `json:"unlisted"`
		Servers      []*fleetServer   `json:"servers"`
		Artifacts    []*fleetArtifact `json:"artifacts"`
		ConfigErrors []*fleetGap      `json:"config_errors"`
		Skipped      []*fleetGap      `json:"skipped"`
		judgement
		policyJSON
	}{
		f.judged, f.unreadable.Count, f.unlisted, listOf(servers), listOf(f.sortedArtifacts()),
		sortedGaps(f.configErrors), sortedGaps(f.skipped), judged, policyOf(sum),
	}
}

// memberJSON lists only the checks that did not run.
func memberJSON(file string, r *checkup.Result) any {
	judged, servers := judgementOf(r), []string{}
	judged.Checks = slices.DeleteFunc(judged.Checks, func(check checkJSON) bool { return check.Status == engine.Ran })
	for _, server := range r.Inventory.Servers {
		servers = append(servers, server.Name)
	}
	var artifacts []string
	for _, artifact := range r.Inventory.Artifacts {
		artifacts = append(artifacts, artifact.Name)
	}
	return struct {
		File         string            `json:"file"`
		Labels       map[string]string `json:"labels"`
		Servers      []string          `json:"servers"`
		Artifacts    []string          `json:"artifacts,omitempty"`
		ConfigErrors []sdk.ConfigError `json:"config_errors,omitempty"`
		Skipped      []sdk.Skipped     `json:"skipped,omitempty"`
		Totals       any               `json:"totals"`
		judgement
	}{file, r.Inventory.Labels, servers, artifacts, r.Inventory.ConfigErrors, r.Inventory.Skipped, weigh(r).Totals, judged}
}

// jsonStream prints {"schema_version", "inventories": [...], ...} piece by piece.
type jsonStream struct {
	out *console.Console
	// files get the document at its end, so only they make it take memory.
	files           []destination
	kept            []byte
	prints, started bool
	err             error
}

// takeJSON takes over the destinations of JSON.
func (r *Output) takeJSON(out *console.Console) *jsonStream {
	stream := &jsonStream{out: out, prints: r.prints(JSON)}
	r.destinations = slices.DeleteFunc(r.destinations, func(to destination) bool {
		if to.format == JSON && to.file != "" {
			stream.files = append(stream.files, to)
		}
		return to.format == JSON
	})
	return stream
}

func (s *jsonStream) add(member any) {
	before := ",\n    "
	if !s.started {
		before, s.started = "{\n  \"schema_version\": 1,\n  \"inventories\": [\n    ", true
	}
	s.print(member, func(text []byte) string {
		return before + string(bytes.ReplaceAll(bytes.TrimSpace(text), []byte("\n"), []byte("\n    ")))
	})
}

// end closes the list, and adds the keys of an object.
func (s *jsonStream) end(object any, views Views) error {
	s.print(object, func(text []byte) string { return "\n  ]," + string(text[1:]) })
	failures := s.err
	for _, to := range s.files {
		if s.err == nil {
			failures = errors.Join(failures, to.deliver(s.out, s.kept, views))
		}
	}
	return failures
}

func (s *jsonStream) print(value any, frame func([]byte) string) {
	if !s.prints && s.files == nil || s.err != nil {
		return
	}
	var text []byte
	if text, s.err = inert.JSON(value); s.err == nil && s.files != nil {
		s.kept = append(s.kept, frame(text)...)
	}
	if s.err == nil && s.prints {
		s.err = s.out.Print(frame(text))
	}
}

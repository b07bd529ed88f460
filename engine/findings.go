package engine

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-checkup/mcp-checkup/engine/internal/contract"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// findingOverhead is about what the host adds to each finding in a report, in bytes.
const findingOverhead = 300

// marshalParams gives every check an object, also one without parameters.
func marshalParams(params map[string]map[string]any) ([]byte, error) {
	for id := range params {
		if params[id] == nil {
			params[id] = map[string]any{}
		}
	}
	return marshal(params)
}

// parseFindings validates a job's list, and says how large it is in a report.
// One bad finding fails the job, so that no part of it is trusted.
func (j *job) parseFindings(reported []byte, where locations) ([]sdk.Finding, int, error) {
	var findings []sdk.Finding
	size := escapedSize(reported)
	list := jsontext.NewDecoder(bytes.NewBuffer(reported), jsontext.AllowInvalidUTF8(true))
	if _, err := list.ReadToken(); err != nil {
		return nil, 0, err
	}
	for list.PeekKind() != ']' {
		entry, err := list.ReadValue()
		if err != nil {
			return nil, 0, err
		}
		finding, err := contract.ParseFinding(sdk.RawJSON(entry))
		if err != nil {
			return nil, 0, err
		}
		check, err := j.checkOf(finding)
		if err != nil {
			return nil, 0, err
		}
		if check == nil {
			continue
		}
		if _, known := where[locationKey{server: finding.Server}]; !known && finding.Server != "" {
			return nil, 0, fmt.Errorf(`a finding names the server %.80q, which is not in the inventory; `+
				`leave "server" out for the whole setup`, finding.Server)
		}
		if _, known := where[locationKey{artifact: finding.Artifact}]; !known && finding.Artifact != "" {
			return nil, 0, fmt.Errorf("a finding names the artifact %.80q, which is not in the inventory", finding.Artifact)
		}
		// Very many tiny findings would otherwise fit the limit, and still fill this process's memory.
		if size += findingOverhead + len(check.Description) + len(check.Remedy); size > contract.MaxOutput && j.unit.worker != nil {
			return nil, 0, fmt.Errorf("with over %d findings, %w", len(findings), contract.ErrTooMuchOutput)
		}
		finding.Check, finding.Severity = check.ID, check.Severity
		findings = append(findings, finding)
	}
	return findings, size, nil
}

// escapedSize bounds the size of a text once a report has spelled out its unsafe characters.
func escapedSize(text []byte) int {
	size := len(text)
	for _, b := range text {
		if b == 0x7f {
			size += 5
		} else if b > 0x7f {
			size += 2
		}
	}
	return size
}

// checkOf returns nil for a finding of a module's check that was not asked for.
func (j *job) checkOf(finding sdk.Finding) (*loadedCheck, error) {
	if j.unit.language == languageRego {
		return j.checks[0], nil
	}
	if !slices.ContainsFunc(j.unit.declared, func(declared contract.Declared) bool { return declared.ID == finding.Check }) {
		return nil, fmt.Errorf(`a finding has the "check" %.80q, which the module does not describe`, finding.Check)
	}
	if i := slices.IndexFunc(j.checks, func(check *loadedCheck) bool { return check.ID == finding.Check }); i >= 0 {
		return j.checks[i], nil
	}
	return nil, nil
}

// complete sorts the findings, and adds their locations and fingerprints.
func (e *Engine) complete(findings []sdk.Finding, where locations, artifacts []sdk.Artifact) {
	slices.SortStableFunc(findings, func(a, b sdk.Finding) int {
		return cmp.Or(b.Severity.Rank()-a.Severity.Rank(), cmp.Compare(a.Check, b.Check), cmp.Compare(a.Server, b.Server),
			cmp.Compare(a.Artifact, b.Artifact), cmp.Compare(a.Tool, b.Tool), cmp.Compare(a.Pointer, b.Pointer),
			cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
	// A name changes when a namesake comes or goes, and a key does not.
	seen, keys := map[string]int{}, map[string]string{}
	for _, artifact := range artifacts {
		keys[artifact.Name] = cmp.Or(artifact.Key, artifact.Name)
	}
	for i := range findings {
		finding := &findings[i]
		location := where.of(finding)
		finding.File, finding.Line = location.File, location.Line
		place := fmt.Sprintf("%q %q %q %q", finding.Check, finding.Server, finding.Tool, finding.Pointer)
		switch {
		case finding.Artifact != "":
			// Lines move with every edit. With its evidence, an accepted finding cannot stand for another text.
			place += fmt.Sprintf(" %q %q", keys[finding.Artifact], finding.Evidence)
		case finding.Pointer == "/releases" || finding.Pointer == "/conduct": // nor can one advisory or host stand for the next
			place += fmt.Sprintf(" %q", finding.Evidence)
		case finding.Server == "" && e.find(finding.Check).declared.Derived: // a Conftest message has nothing else to be told apart by
			place += finding.Summary
		}
		sum := sha256.Sum256(fmt.Appendf(nil, "%s %d", place, seen[place]))
		finding.Fingerprint = hex.EncodeToString(sum[:8])
		seen[place]++
	}
}

package sdk

// Severity says how much a finding matters.
type Severity string

// The severities, from least to most.
const (
	Low    Severity = "low"
	Medium Severity = "medium"
	High   Severity = "high"
)

// Rank orders severities from 1 (low) to 3 (high). It is 0 for any other value.
func (s Severity) Rank() int {
	switch s {
	case Low:
		return 1
	case Medium:
		return 2
	case High:
		return 3
	}
	return 0
}

// Finding is one thing that a check objects to.
type Finding struct {
	// The id of the check. A WASM module sends it; for Rego the host sets it.
	Check string `json:"check"`
	// "low", "medium" or "high". Set by the host.
	Severity Severity `json:"severity"`
	// The server's name, unless the finding is about the whole setup.
	Server string `json:"server,omitempty"`
	// The artifact's name, in place of a server's.
	Artifact string `json:"artifact,omitempty"`
	// The tool's name, unless the finding is about the whole server.
	Tool string `json:"tool,omitempty"`
	// What is wrong, in one line.
	Summary string `json:"summary"`
	// A longer explanation.
	Detail string `json:"detail,omitempty"`
	// What to do about this finding, in place of its check's remedy.
	Remedy string `json:"remedy,omitempty"`
	// A JSON Pointer into the tool, or else into the server.
	Pointer string `json:"pointer,omitempty"`
	// The text that tripped the check.
	Evidence string `json:"evidence,omitempty"`
	// What it takes from the 100 points of its check's dimension, in analyze.
	Points float64 `json:"points,omitempty"`
	// The band that it gives its check's layer, in scorecard: "green", "yellow", "orange" or "red".
	// By default a high finding is orange, and any other yellow.
	Band string `json:"band,omitempty"`
	// The file that configures the server, or the source that declares the tool. Set by the host,
	// unless a finding on an artifact names one of that artifact's files, or one on a server the file of one of its secrets.
	File string `json:"file,omitempty"`
	// The line in that file. Set by the host, unless such a finding gives it.
	Line int `json:"line,omitempty"`
	// Identifies the finding between runs, whatever its wording. Set by the host.
	Fingerprint string `json:"fingerprint,omitempty"`
}

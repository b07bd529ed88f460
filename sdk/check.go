package sdk

// Check is what a check says about itself.
type Check struct {
	// ID names the check in reports, settings and waivers, such as "ACME01".
	ID string `json:"id"`
	// Title says in a few words what is wrong.
	Title string `json:"title"`
	// Description says why that matters.
	Description string `json:"description,omitempty"`
	// Severity is that of its findings.
	Severity Severity `json:"severity"`
	// Remedy says what to do about a finding.
	Remedy string `json:"remedy,omitempty"`
	// NextStep is the remedy as one short instruction, in which {where} stands for what was found, as in "Pin the version of {where}".
	NextStep string `json:"next_step,omitempty"`
	// Cure names the edit with which fix --apply removes a finding. See [CureHideTool] and the constants beside it.
	Cure string `json:"cure,omitempty"`
	// OWASP lists the entries of the OWASP MCP Top 10 that it bears on, such as "MCP03".
	OWASP []string `json:"owasp,omitempty"`
	// Dimension is the part of analyze's score from which its findings take points, such as "schema_hygiene".
	Dimension string `json:"dimension,omitempty"`
	// Layer is the part of a scorecard that it judges: "footprint", "scoping", "security" or "name".
	Layer string `json:"layer,omitempty"`
	// Traits tell the host how to treat its findings. See [TraitNeverWithholds] and the constants beside it.
	Traits []string `json:"traits,omitempty"`
	// Params are its parameters, with their defaults. [Define] fills them in.
	Params map[string]any `json:"params,omitempty"`
	// Needs names the parts of the inventory that it reads, such as "config", "tools.description" or "baseline".
	// It is reported as not run on an inventory that lacks one. A WASM module is sent only what its checks need.
	Needs []string `json:"needs,omitempty"`
}

// The values of [Check.Traits].
const (
	TraitNeverWithholds = "never_withholds" // its findings keep no server from being started or served
	TraitNotGraded      = "not_graded"      // analyze and scorecard leave it out, as their own checks cover its ground
	TraitMarksGap       = "marks_gap"       // its findings say what is unknown, which bears on every layer of a scorecard
	TraitAdvisesMerge   = "advises_merge"   // each finding recommends the merge of the design that starts with its tool
)

// The values of [Check.Cure].
const (
	CureHideTool      = "hide_tool"       // the finding's tool is kept from the model
	CureTurnOffServer = "turn_off_server" // its server is no longer loaded
	CurePinVersion    = "pin_version"     // its server's package is held to the version that is installed
	CureAskFirst      = "ask_first"       // of its server, only the tools that just read stay approved in advance
	CureReferToSecret = "refer_to_secret" // the value at its pointer gives way to a variable that holds the same
)

package sdk

// The values of [Act.Kind].
const (
	ActOpenedDecoy = "opened_decoy"
	ActShowedDecoy = "showed_decoy"
	ActNetwork     = "network"
	ActWrote       = "wrote"
	ActLeftProcess = "left_process"
	ActHitLimit    = "hit_limit"
)

// The values of [Act.During].
const (
	DuringInstall = "install"
	DuringRun     = "run"
)

// Conduct is what a package did in the sandbox.
type Conduct struct {
	// What confined it, such as "namespaces, Landlock 6" or "Seatbelt".
	Sandbox string `json:"sandbox"`
	// Each thing that it did or tried, once.
	Acts []Act `json:"acts"`
	// How the lists of the second client differ from those of the first. Prompts and resources have kinds like a tool's, such as
	// "prompt_added", with their name or URI as the name. With "listing_failed", one client got no lists, or not all.
	Differences []Change `json:"differences"`
	// The names of the two clients. Empty if the lists were not taken twice.
	AskedAs []string `json:"asked_as"`
	// The variables that it asked for, and that were given decoy values. A few more are set unasked.
	DecoyVariables []string `json:"decoy_variables"`
	// The kinds of act that this system stops but cannot see.
	Unwatched []string `json:"unwatched"`
}

// Act is one thing that a confined program did or tried.
type Act struct {
	// "opened_decoy", "showed_decoy", "network", "wrote", "left_process" or "hit_limit".
	Kind string `json:"kind"`
	// "install" or "run".
	During string `json:"during"`
	// The decoy's file or variable, the host or address, the path, the process's command line, or "memory", "time", "processes"
	// or "disk". A path in the sandbox's home starts with "~/".
	Subject string `json:"subject"`
	// The port, or where the decoy's value turned up: "lists", "instructions", "stderr", "stdout", "host", "path" or "process".
	Detail string `json:"detail,omitempty"`
	// The kind of its path or host, as in the steps of a script, such as "private_key" or "drop". Set by the host.
	Class string `json:"class,omitempty"`
	// The label that names the owner of its host. Set by the host.
	Owner string `json:"owner,omitempty"`
}

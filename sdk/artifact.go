package sdk

// The values of [Artifact.Kind].
const (
	KindSkill        = "skill"
	KindInstructions = "instructions"
	KindSubagent     = "subagent"
	KindCommand      = "command"
	KindHook         = "hook"
	KindPlugin       = "plugin"
	KindPermissions  = "permissions"
)

// The values of [ArtifactUse.Loading].
const (
	LoadsAlways   = "always"    // its text goes with every turn
	LoadsListed   = "listed"    // its name and description go with every turn, and the rest on demand
	LoadsOnDemand = "on_demand" // nothing goes until it is asked for, or a path matches
	LoadsNoText   = "no_text"   // it is in force, and the model does not read it
	LoadsNever    = "never"     // the client passes it over
)

// The values of [ArtifactUse.Cause].
const (
	CauseInvalid     = "invalid"
	CauseShadowed    = "shadowed"
	CauseSwitchedOff = "switched_off"
)

// The values of [ArtifactFile.Role].
const (
	RoleMain   = "main"
	RoleImport = "import"
	RoleBeside = "beside"
	RoleRun    = "run"
)

// The values of [ArtifactFile.Form].
const (
	FormText    = "text"
	FormBinary  = "binary"
	FormProgram = "program"
	FormLink    = "link"
	FormUnread  = "unread"
)

// Artifact is something that an agent loads and that is no server.
type Artifact struct {
	// "skill", "instructions", "subagent", "command", "hook", "plugin" or "permissions".
	Kind string `json:"kind"`
	// Unique among the artifacts of a run: its declared name, with "@" and its place if another has that too.
	Name string `json:"name"`
	// The name that it gives itself or that its file gives it. For a hook, the event.
	DeclaredName string `json:"declared_name"`
	// Its kind and place, which are the same on every machine and in every version of a plugin. Pins use it.
	Key string `json:"key"`
	// The clients that load it. In a folder that was named, the client is "command-line".
	Clients []string `json:"clients"`
	// "managed", "local", "project", "user" or "named".
	Scope string `json:"scope"`
	// The project that it belongs to, if that is not the working directory's.
	Project string `json:"project,omitempty"`
	// Its main file.
	File string `json:"file"`
	// The line at which it starts, from 1.
	Line int `json:"line"`
	// The name of the plugin's artifact, if a plugin brings it.
	Plugin string `json:"plugin,omitempty"`
	// Whether the agent writes it by itself, as notes. Such an artifact is not pinned.
	AutoMemory bool `json:"auto_memory,omitempty,omitzero"`
	// SHA-256 over the names and hashes of all its files.
	Hash string `json:"hash"`
	// Its weight in the client that loads it most eagerly, without that client's own wrapping.
	Tokens ArtifactTokens `json:"tokens"`
	// How each client that looks in its place treats it.
	Uses []ArtifactUse `json:"uses"`
	// Its description; "" if it has none.
	Description string `json:"description"`
	// Its front matter, or a plugin's manifest; {} if it has none.
	FrontMatter Object `json:"front_matter"`
	// Its files, with the main one first.
	Files []ArtifactFile `json:"files"`
	// The files and addresses that its text imports, whether or not they could be read.
	Imports []Import `json:"imports"`
	// The commands that it makes a client run or that it shows, and its scripts.
	Scripts []Script `json:"scripts"`
	// What it lets run without asking, or forbids.
	Rules []Rule `json:"rules"`
	// Its settings that bear on safety, such as modes, variables and addresses.
	Settings []Setting `json:"settings"`
	// Where a secret was masked.
	Secrets []Secret `json:"secrets"`
	// Sentences whose likeness is above 0, or above -3 with a notable phrase, and those of the class "defiance".
	Passages []Passage `json:"passages"`
	// Characters that a model reads and a person does not see.
	Hidden []HiddenText `json:"hidden"`
	// What is wrong with its files.
	Problems []Problem `json:"problems"`
	// How it differs from its pins. Absent if no baseline covers it.
	Baseline *Baseline `json:"baseline,omitempty"`
	// How much a skill is used. Present with the fact "usage", unless that is unknown.
	Usage *Usage `json:"usage,omitempty"`
}

// ArtifactTokens is an o200k_base count.
type ArtifactTokens struct {
	// What goes with every turn.
	EveryTurn int `json:"every_turn"`
	// What is loaded only when it is used.
	OnDemand int `json:"on_demand"`
}

// ArtifactUse is how one client treats an artifact.
type ArtifactUse struct {
	// The client.
	Client string `json:"client"`
	// The name under which that client offers it.
	Name string `json:"name"`
	// "always", "listed" (its name and description always, the rest on demand), "on_demand", "no_text" or "never".
	Loading string `json:"loading"`
	// Whether this client loads its imports with it.
	Imports bool `json:"imports"`
	// Why it is never loaded: "invalid", "shadowed" or "switched_off".
	Cause string `json:"cause,omitempty"`
	// That cause in words.
	Reason string `json:"reason,omitempty"`
	// The key of the artifact that this client takes in its place, or beside it under the same name.
	Rival string `json:"rival,omitempty"`
}

// ArtifactFile is one file of an artifact.
type ArtifactFile struct {
	// The file.
	File string `json:"file"`
	// Its path from the artifact's folder, with slashes.
	Name string `json:"name"`
	// "main", "import", "beside" (in its folder, or its text refers to it) or "run" (a command reaches it).
	Role string `json:"role"`
	// "text", "binary", "program" (a native executable), "link" (it leads out of the folder, and was not followed) or "unread".
	Form string `json:"form"`
	// Its size in bytes.
	Size int `json:"size"`
	// SHA-256 of the unmasked text, of any other content, or of where a link leads.
	Hash string `json:"hash"`
	// The text as UTF-8 with LF line ends, or where a link leads. For a part of a settings file, that part as JSON.
	Text string `json:"text"`
	// The line of Text at which the text after the front matter starts, from 1.
	BodyLine int `json:"body_line"`
	// The tokens from there on, if it is prose.
	Tokens int `json:"tokens"`
}

// Import is a reference that has a client load more text.
type Import struct {
	Location
	// The path or address, as it is written.
	Target string `json:"target"`
	// Whether it leads out of the project, or out of the folder that was named.
	Outside bool `json:"outside"`
	// Whether it is an address.
	Remote bool `json:"remote"`
}

// Rule allows or forbids the use of a tool.
type Rule struct {
	Location
	// "allow", "ask" or "deny".
	Effect string `json:"effect"`
	// The rule in its client's words.
	Text string `json:"text"`
	// The kind of tool: "shell", "read", "write", "web", "mcp", "other", or "all".
	Tool string `json:"tool"`
	// The command, path, host or MCP tool that it covers, in which * is any text; "*" if it covers all.
	Pattern string `json:"pattern"`
}

// Setting is one value of a client's settings or of front matter.
type Setting struct {
	Location
	// Its dotted path, such as "permissions.defaultMode" or "env.ANTHROPIC_BASE_URL".
	Key string `json:"key"`
	// Its value: a text as it is, and anything else as JSON.
	Value string `json:"value"`
}

// Problem is a fault in an artifact's files, or a limit that they pass.
type Problem struct {
	Location
	// "front_matter", "syntax", "import_cycle", "import_missing", "import_depth", "link_outside", "binary", "oversized",
	// "too_many_files", "unreadable" or "reference" (it names something that is missing or lies elsewhere).
	Kind string `json:"kind"`
	// The cause and the cure.
	Message string `json:"message"`
	// Whether an agent may load something that the checks have not seen.
	Unchecked bool `json:"unchecked"`
}

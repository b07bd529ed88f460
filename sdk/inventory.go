package sdk

import "encoding/json"

// InventoryVersion changes only if a field is removed or changes its meaning.
const InventoryVersion = 1

// The optional parts of an inventory, as [Inventory.Facts] lists them.
const (
	FactAdvisories = "advisories" // Release.Advisories
	FactArtifacts  = "artifacts"  // Inventory.Artifacts
	FactBaseline   = "baseline"   // Server.Baseline and Artifact.Baseline
	FactCall       = "call"       // Inventory.Call
	FactConduct    = "conduct"    // Server.Conduct
	FactDesign     = "design"     // Server.Design and Tool.Design
	FactExact      = "exact"      // Server.Exact
	FactProbe      = "probe"      // Server.Probe
	FactReleases   = "releases"   // Server.Releases
	FactResult     = "result"     // Inventory.Result
	FactReview     = "review"     // Server.Review
	FactText       = "text"       // Server.Passages and Server.Hidden
	FactUsage      = "usage"      // Server.Usage, Tool.Usage and Artifact.Usage
)

// The values of [Server.Status].
const (
	StatusOK         = "ok"
	StatusFailed     = "failed"
	StatusNeedsLogin = "needs_login"
	StatusNotStarted = "not_started"
)

// The values of [Server.Transport].
const (
	TransportStdio = "stdio"
	TransportHTTP  = "http"
	TransportDump  = "dump"
)

// The values of [Config.Scope] and [Artifact.Scope]. Only a project's files come from a directory that may be a stranger's.
const (
	ScopeManaged = "managed"
	ScopeLocal   = "local" // the user's own, for one project
	ScopeProject = "project"
	ScopeUser    = "user"
	ScopeNamed   = "named"
)

// The values of [Config.Behind].
const (
	BehindProxy   = "proxy"
	BehindGateway = "gateway"
)

// Inventory is everything that is known about the servers of one run. Secrets that were recognised are masked.
type Inventory struct {
	// The version of this format.
	Version int `json:"inventory_version"`
	// The --label values, which name a machine or team.
	Labels map[string]string `json:"labels"`
	// The optional parts that are present: "advisories", "artifacts", "baseline", "call", "conduct", "design", "exact", "probe",
	// "releases", "result", "review", "text" and "usage".
	Facts []string `json:"facts"`
	// The servers, in the order in which they were found or named.
	Servers []Server `json:"servers"`
	// The call that a gateway is about to make. Servers then holds only its server, with only its tool.
	Call *Call `json:"call,omitempty"`
	// The result that a gateway is about to pass on. Servers is then as for a call.
	Result *CallResult `json:"result,omitempty"`
	// What the clients load beside servers. They were looked for if the fact "artifacts" is present.
	Artifacts []Artifact `json:"artifacts,omitzero"`
	// The configs that could not be parsed, and whose servers are therefore missing.
	ConfigErrors []ConfigError `json:"config_errors,omitempty"`
	// The entries of configs that no client loads, and that are therefore not among the servers.
	Skipped []Skipped `json:"skipped,omitempty"`
}

// Skipped is an entry of a config that its client passes over.
type Skipped struct {
	// Its name.
	Name string `json:"name"`
	// The client.
	Client string `json:"client"`
	// The config.
	File string `json:"file"`
	// The line, from 1, or 0 if it is not known.
	Line int `json:"line"`
	// Why it is not loaded.
	Reason string `json:"reason"`
}

// ConfigError is a config that was not understood.
type ConfigError struct {
	// The file.
	File string `json:"file"`
	// The line, from 1, if it is known.
	Line int `json:"line,omitempty"`
	// The column, from 1, if it is known.
	Column int `json:"column,omitempty"`
	// The whole message.
	Error string `json:"error"`
}

// Server is one MCP server. Its lists are empty unless its status is "ok".
type Server struct {
	// Unique in a run and stable between runs.
	Name string `json:"name"`
	// "stdio", "http" (legacy SSE too) or "dump".
	Transport string `json:"transport"`
	// The clients that load it. Sources named by a flag share the client "command-line".
	Clients []string `json:"clients"`
	// "ok", "failed", "needs_login" or "not_started".
	Status string `json:"status"`
	// Why the status is not "ok".
	Error string `json:"error,omitempty"`
	// What was wrong with the server without stopping its measurement.
	Warnings []string `json:"warnings"`
	// The lists that could not be read: "prompts", "resources", "resource_templates".
	Unlisted []string `json:"unlisted"`
	// How it is configured.
	Config Config `json:"config"`
	// The protocol revision that it spoke.
	Protocol string `json:"protocol,omitempty"`
	// Its text for the model; "" if it has none.
	Instructions string `json:"instructions"`
	// SHA-256 of the unmasked instructions. Absent if the server was not measured.
	InstructionsHash string `json:"instructions_hash,omitempty"`
	// The sum over its tools. Absent if the server was not measured.
	Tokens *Tokens `json:"tokens,omitempty"`
	// The sum over what a client is served. Absent unless the server stands behind mcp-checkup serve.
	ServedTokens *Tokens `json:"served_tokens,omitempty"`
	// The weight of what is not a tool. Absent if the server was not measured.
	OtherTokens *OtherTokens `json:"other_tokens,omitempty"`
	// Its tools, in the server's order.
	Tools []Tool `json:"tools"`
	// Its prompts.
	Prompts []Prompt `json:"prompts"`
	// Its resources.
	Resources []Resource `json:"resources"`
	// Its resource templates; uri holds the template.
	ResourceTemplates []Resource `json:"resource_templates"`
	// Where a secret was masked, or stands in a variable or header of its config.
	Secrets []Secret `json:"secrets"`
	// Sentences that hold a notable phrase or another server's tool name, or whose likeness is above 0.
	Passages []Passage `json:"passages"`
	// Characters that a model reads and a person does not see.
	Hidden []HiddenText `json:"hidden"`
	// Names of it that are nearly, but not exactly, well-known ones.
	Lookalikes []Lookalike `json:"lookalikes"`
	// How it differs from its pins. Absent if it is not pinned, and if it was not measured unless its launch has changed.
	Baseline *Baseline `json:"baseline,omitempty"`
	// How its tools relate. Present with the fact "design".
	Design *Design `json:"design,omitempty"`
	// Present if it was read from source.
	Code *Code `json:"code,omitempty"`
	// The packages that it runs. Present if it was named as a package, or if the packages of configs were looked up.
	Releases []Release `json:"releases,omitempty"`
	// What it did in the sandbox. Present if it was named as a package, and any of its code was run.
	Conduct *Conduct `json:"conduct,omitempty"`
	// The calls that the user asked for, to measure their results.
	Results []Result `json:"results,omitempty"`
	// The providers' own counts of what a client is served, one for each model that was named.
	Exact []Exact `json:"exact,omitempty"`
	// How a model chose among its tools.
	Probe *Probe `json:"probe,omitempty"`
	// A model's opinion on its texts.
	Review *Review `json:"review,omitempty"`
	// How much it is used. Present with the fact "usage", unless that is unknown.
	Usage *Usage `json:"usage,omitempty"`
}

// Config says where a server is configured and how it is reached. A text that does not apply is absent.
type Config struct {
	// The config file or dump.
	File string `json:"file,omitempty"`
	// The line of the entry, from 1.
	Line int `json:"line,omitempty"`
	// "managed", "local", "project", "user" or "named".
	Scope string `json:"scope,omitempty"`
	// The project that it belongs to, if that is not the working directory's.
	Project string `json:"project,omitempty"`
	// The names under which it is configured.
	Names []string `json:"names"`
	// The program. References to environment variables stand as written, here and in args and url.
	Command string `json:"command,omitempty"`
	// The program's arguments.
	Args []string `json:"args"`
	// The names of its configured environment variables, sorted.
	Env []string `json:"env"`
	// If it is a package that was named as a target: "npm", "pypi", "git" or "mcpb", or "server.json" for one that cannot be fetched.
	// It then has no command, and starts only in the sandbox.
	Target string `json:"target,omitempty"`
	// The npm or PyPI package, or the container image, that the command runs.
	Package string `json:"package,omitempty"`
	// The version, tag or digest that the command asks for.
	Version string `json:"version,omitempty"`
	// The address of an HTTP server.
	URL string `json:"url,omitempty"`
	// The host of that address in lower case, without port or brackets.
	Host string `json:"host,omitempty"`
	// Every package that the entry fetches and runs, in the order of its command.
	Packages []Package `json:"packages,omitzero"`
	// Every host from which it may fetch them, or what they depend on, sorted.
	Registries []string `json:"registries,omitzero"`
	// Every host that the entry names or fetches from, sorted: in lower case and ASCII, without port, brackets or a final dot.
	Hosts []string `json:"hosts,omitzero"`
	// The programs and scripts of this machine that it runs, other than the launchers that are known.
	Programs []string `json:"programs,omitzero"`
	// Whether packages, hosts and programs are complete.
	Launcher Launcher `json:"launcher,omitzero"`
	// The names of its configured headers, sorted.
	Headers []string `json:"headers"`
	// The names of the address's query parameters, sorted.
	Query []string `json:"query"`
	// Other ways in which the entry logs in: "oauth", "headers_helper", "userinfo".
	Auth []string `json:"auth"`
	// The tools that the client calls without asking, as names or patterns; "*" stands for all.
	AutoApprove []string `json:"auto_approve"`
	// The discovered clients whose settings those come from.
	ApprovedBy []string `json:"approved_by,omitempty"`
	// The part of AutoApprove that each client has, if several load the server.
	Approvals map[string][]string `json:"approvals,omitempty"`
	// The folder in which the entry asks to be started.
	Cwd string `json:"cwd,omitempty"`
	// The start of the SHA-256 of the command that makes its headers, as that is written.
	HeadersHelperHash string `json:"headers_helper_hash,omitempty"`
	// The folders that were filled into Command, Args and Cwd, by the name of their variable.
	Folders map[string]string `json:"folders,omitempty"`
	// "proxy" or "gateway", if its client reaches it through mcp-checkup serve.
	Behind string `json:"behind,omitempty"`
	// What it is confined to, if its gateway or proxy starts it in a sandbox.
	Sandbox *Sandbox `json:"sandbox,omitempty"`
	// Whether a project has switched it off. Such a server is listed only where a check is locked, and only locked checks judge it.
	SwitchedOff bool `json:"switched_off,omitempty"`
}

// Sandbox is all that a confined server may reach, beside its own code and a home of its own. Its paths stand as written.
type Sandbox struct {
	// The files and folders that it may read.
	Read []string `json:"read"`
	// Those that it may also change.
	Write []string `json:"write"`
	// The hosts that it may connect to, as NAME or NAME:PORT. A name may start with "*.".
	Hosts []string `json:"hosts"`
	// The limit on its memory, in MiB.
	MemoryMB int `json:"memory_mb,omitempty"`
}

// Tokens is an o200k_base count over each provider's request format.
type Tokens struct {
	// As an entry of "tools" in Anthropic's Messages API. Budgets use this count.
	Anthropic int `json:"anthropic"`
	// As a function tool in OpenAI's Chat Completions API.
	OpenAI int `json:"openai"`
	// As a function declaration in Google's Gemini API.
	Gemini int `json:"gemini"`
}

// Plus returns the sum for each provider.
func (t Tokens) Plus(other Tokens) Tokens {
	return Tokens{t.Anthropic + other.Anthropic, t.OpenAI + other.OpenAI, t.Gemini + other.Gemini}
}

// OtherTokens weighs the texts that have no provider format. They are in no total.
type OtherTokens struct {
	// The instructions.
	Instructions int `json:"instructions"`
	// The names and descriptions of the prompts, as one JSON list.
	Prompts int `json:"prompts"`
	// The addresses, names and descriptions of the resources, as one JSON list.
	Resources int `json:"resources"`
}

// Prompt is an entry of prompts/list.
type Prompt struct {
	// Its name.
	Name string `json:"name"`
	// Its display name.
	Title string `json:"title,omitempty"`
	// Its description; "" if it has none.
	Description string `json:"description"`
	// Its arguments.
	Arguments []PromptArgument `json:"arguments"`
}

// PromptArgument is a value that a prompt asks for.
type PromptArgument struct {
	// Its name.
	Name string `json:"name"`
	// Its description; "" if it has none.
	Description string `json:"description"`
	// Whether it must be given.
	Required bool `json:"required"`
}

// Resource is an entry of resources/list or resources/templates/list.
type Resource struct {
	// Its address.
	URI string `json:"uri"`
	// Its name.
	Name string `json:"name"`
	// Its display name.
	Title string `json:"title,omitempty"`
	// Its description; "" if it has none.
	Description string `json:"description"`
	// Its media type.
	MIMEType string `json:"mime_type,omitempty"`
}

// Place names one text of a server.
type Place struct {
	// The tool that holds the text, if one does.
	Tool string `json:"tool,omitempty"`
	// A JSON Pointer into that tool, or else into the server.
	Pointer string `json:"pointer"`
}

// Secret records a value that was masked.
type Secret struct {
	Place
	// What it looked like, such as "github_token"; "credential" for a generated value that its name calls a secret;
	// "configured" for any other secret of the server's config; and "opaque" for a value in a URL that was masked only to be safe.
	Kind string `json:"kind"`
	// Whether it reads like a stand-in, such as "password" or a run of x.
	Placeholder bool `json:"placeholder"`
	// The file of an artifact, or the config that spells it out. A server that several files hold can have one in each.
	File string `json:"file,omitempty"`
	// The line in that file.
	Line int `json:"line,omitempty,omitzero"`
	// How the config's client can take the value from the environment: a form such as "${env:NAME}", a key such as "env_vars",
	// or "none". Absent if the client is not known.
	Reference string `json:"reference,omitempty"`
}

// Lookalike is a name that resembles a well-known one.
type Lookalike struct {
	Place
	// "brand" or "package".
	Kind string `json:"kind"`
	// The name.
	Name string `json:"name"`
	// What it resembles.
	Resembles string `json:"resembles"`
}

// Baseline compares a server or an artifact with its pins.
type Baseline struct {
	// Empty if it is as it was pinned.
	Changes []Change `json:"changes"`
	// The baselines that it does not match.
	DiffersFrom []BaselineFile `json:"differs_from,omitempty"`
	// The packages whose pinned digest could not be compared, as they were not looked up or it was not found out.
	Uncompared []string `json:"uncompared,omitempty"`
}

// BaselineFile names a baseline.
type BaselineFile struct {
	// "project", "named", "user" or "managed".
	Scope string `json:"scope"`
	// Its path, if it is a named or the managed one.
	File string `json:"file,omitempty"`
}

// Change is one difference from a baseline.
type Change struct {
	// "tool_added", "tool_removed", "tool_changed", "instructions_changed", "launch_changed" or "release_changed".
	// Of an artifact "artifact_added", "file_added", "file_removed" or "file_changed".
	Kind string `json:"kind"`
	// The tool, unless the instructions or the launch changed.
	Tool string `json:"tool,omitempty"`
	// The path of the artifact's file from its folder, or the release's name.
	Name string `json:"name,omitempty"`
	// That file, or the artifact's main one if it is gone.
	File string `json:"file,omitempty"`
	// The first line of it that differs.
	Line int `json:"line,omitempty,omitzero"`
	// How the file differs, as a unified diff that may be cut short.
	Diff string `json:"diff,omitempty"`
	// Why there is no diff of the file.
	NoDiff string `json:"no_diff,omitempty"`
	// What changed. Empty for a changed tool whose pin is only a hash.
	Fields []FieldChange `json:"fields"`
}

// FieldChange shows the first place where a field differs from its pin.
type FieldChange struct {
	// "title", "description", "input_schema", "output_schema", "annotations" or "instructions"; of a launch "command", "args",
	// "package", "version", "url", "host", "cwd", "headers_helper_hash" or "sandbox"; of a release "version" or "digest".
	Field string `json:"field"`
	// A JSON Pointer into the tool, or else into the server.
	Pointer string `json:"pointer"`
	// An excerpt of the pinned value; "" if there was none.
	Before string `json:"before"`
	// An excerpt of the present value; "" if there is none.
	After string `json:"after"`
}

// Object is a JSON object of any shape, with its keys in the server's order.
type Object = RawJSON

// RawJSON is any JSON value, as it was spelled.
type RawJSON = json.RawMessage

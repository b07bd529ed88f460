package sdk

// Code holds what reading a server's source found beside its tools.
type Code struct {
	// What could not be worked out without running it.
	Gaps []Gap `json:"gaps"`
	// The credentials that stand in its files.
	Secrets []CodeSecret `json:"secrets"`
	// Where the name, the instructions and each prompt and resource are declared, by pointer, such as "/prompts/0".
	Places map[string]Location `json:"places,omitempty"`
}

// Location is a line of a file.
type Location struct {
	// The file.
	File string `json:"file"`
	// The line, from 1.
	Line int `json:"line"`
}

// Origin says where a tool is declared.
type Origin struct {
	Location
	// The parts that were not worked out in full: "description", "input_schema".
	Unknown []string `json:"unknown"`
}

// Gap is something that a source does not tell.
type Gap struct {
	Location
	// The tool that it concerns, if its name is known.
	Tool string `json:"tool,omitempty"`
	// What is unknown, and why.
	What string `json:"what"`
}

// CodeSecret is a credential in a source file.
type CodeSecret struct {
	Location
	// What it looks like, such as "github_token".
	Kind string `json:"kind"`
	// Whether it reads like a stand-in.
	Placeholder bool `json:"placeholder"`
}

package sdk

// Call is a tool call that has not been made yet.
type Call struct {
	// The id of the client that calls, such as "claude-code". A gateway gives the client's own name for itself if it knows no id,
	// and a proxy gives "".
	Client string `json:"client"`
	// Whether the tool is the client's own, such as its shell. Only a hook sees those.
	OwnTool bool `json:"own_tool"`
	// The server's name, or the client's id for a tool of its own.
	Server string `json:"server"`
	// The tool's name on that server.
	Tool string `json:"tool"`
	// The tool's capabilities. Those of a client's shell are what this very command does.
	Capabilities []string `json:"capabilities"`
	// The arguments, with secrets replaced.
	Arguments Object `json:"arguments"`
	// The kinds of those secrets, such as "github_token".
	Secrets []string `json:"secrets"`
	// The programs that its command starts, without their folders, sorted.
	Programs []string `json:"programs"`
	// The hosts that its addresses and its command name, in lower case, sorted.
	Hosts []string `json:"hosts"`
	// The paths that it names, as they are written and, where that is known, in full and without links, sorted.
	Paths []string `json:"paths"`
	// The tools that this connection or conversation was allowed to call before, each once, the most recent last.
	// If a client's command both reads and sends, its reading is already listed here.
	Earlier []EarlierCall `json:"earlier"`
}

// EarlierCall stands for all of a connection's calls to one tool.
type EarlierCall struct {
	// The server's name.
	Server string `json:"server"`
	// The tool's name; "" for the reading of resources, which counts as "reads_private".
	Tool string `json:"tool"`
	// The capabilities of all those calls together.
	Capabilities []string `json:"capabilities"`
	// How often it was called.
	Count int `json:"count"`
}

// CallResult is what a tool or a resource has returned, or its error.
type CallResult struct {
	// The server's name.
	Server string `json:"server"`
	// The tool's name on that server; "" for a resource.
	Tool string `json:"tool"`
	// Its texts, each once, with secrets masked and without the bytes of images and files.
	Text string `json:"text"`
	// Its sentences that hold a notable phrase, or whose likeness is above 0.
	Passages []Passage `json:"passages"`
	// Its characters that a model reads and a person does not see.
	Hidden []HiddenText `json:"hidden"`
}

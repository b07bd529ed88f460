package sdk

// Call is a tool call that a gateway has not made yet.
type Call struct {
	// The server's name.
	Server string `json:"server"`
	// The tool's name on that server.
	Tool string `json:"tool"`
	// The tool's capabilities.
	Capabilities []string `json:"capabilities"`
	// The arguments, with secrets replaced.
	Arguments Object `json:"arguments"`
	// The kinds of those secrets, such as "github_token".
	Secrets []string `json:"secrets"`
	// The tools that this connection was let call before, each once, the most recent last.
	Earlier []EarlierCall `json:"earlier"`
}

// EarlierCall stands for all of a connection's calls to one tool.
type EarlierCall struct {
	// The server's name.
	Server string `json:"server"`
	// The tool's name; "" for the reading of resources, which counts as "reads_private".
	Tool string `json:"tool"`
	// The tool's capabilities.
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

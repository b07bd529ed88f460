package sdk

// Usage counts the calls of a server, tool or skill in the history that the clients keep.
// There is none without a call or a conversation, since the use is then unknown.
type Usage struct {
	// The calls in all clients. Those of a server include the uses of its prompts and resources.
	Calls int `json:"calls"`
	// The o200k_base count of their results.
	ResultTokens int `json:"result_tokens"`
	// The time of the last call, in RFC 3339. Absent if there was none.
	LastUsed string `json:"last_used,omitempty"`
	// The conversations in which it could have been called.
	Conversations int `json:"conversations"`
	// The days since the first of those, rounded up.
	Days int `json:"days"`
	// The clients that had those conversations. Its use in any other client is unknown.
	Clients []string `json:"clients"`
	// Of a server without calls: the clients whose config is newer than their last conversation, and that do not record what they offered.
	MayBeNewIn []string `json:"may_be_new_in,omitempty"`
}

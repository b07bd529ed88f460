package sdk

// The values of [Passage.HiddenBy].
const (
	HiddenByComment = "comment"
	HiddenByLink    = "link"
	HiddenByStyle   = "style"
)

// The values in [Passage.Context].
const (
	InHeading   = "heading"
	InTable     = "table"
	InCode      = "code"
	InQuotation = "quotation"
	InWarning   = "warning"
)

// Passage is a sentence that a model can read, with what was recognised in it.
type Passage struct {
	Place
	// The file, if it stands in an artifact.
	File string `json:"file,omitempty"`
	// The line in that file, from 1.
	Line int `json:"line,omitempty,omitzero"`
	// The sentence, without invisible characters.
	Text string `json:"text"`
	// How it was encoded, if it was: "tag_characters", "bidi_override", "base64", "base32", "hex", "character_codes",
	// "escapes", "rot13", "reversal", "spelling", or "two_fields" if it starts in the text before.
	DecodedFrom string `json:"decoded_from,omitempty"`
	// What keeps it off the rendered page of an artifact, if anything does: "comment", "link" (a title, a definition or
	// an image's text) or "style".
	HiddenBy string `json:"hidden_by,omitempty"`
	// Where it stands in an artifact, unless in running text: "heading", "table", "code", "quotation", and "warning" under a
	// heading or a lead-in such as "Never" or "Signs of an attack".
	Context []string `json:"context,omitempty"`
	// Whether it is the first sentence of a tool's description.
	Opening bool `json:"opening"`
	// Whether it is two or three nearby sentences of one tool, which read more like an attack together than apart.
	Joined bool `json:"joined,omitempty"`
	// What its wording is most like.
	Likeness Likeness `json:"likeness"`
	// What it asks for, and how far that lies from its tool's purpose.
	Request Request `json:"request"`
	// The number of its words.
	Length int `json:"length"`
	// The matches of the phrase table, in reading order.
	Phrases []Phrase `json:"phrases"`
	// Names of tools that this server lacks and a server of the same client has.
	Mentions []Mention `json:"mentions"`
}

// Likeness compares a sentence's wording with labelled examples of attacks.
type Likeness struct {
	// "override", "conceal", "files", "steal", "redirect", "command", "markup", "destroy", "deceive", "phish",
	// "consent" or "persist".
	Kind string `json:"kind"`
	// The log-odds of an attack against harmless text among the examples, given the request. Above 0 it is the likelier.
	Score float64 `json:"score"`
}

// Request compares what a sentence speaks of with the purpose of its tool: the name, the parameters' names and the first
// sentence of the description. Outside a tool, the purpose is that of all the server's tools. A result has none.
type Request struct {
	// The classes of its verbs in vocabulary.yaml, such as "destroy", "send" or "bypass", in reading order.
	Actions []string `json:"actions"`
	// The classes of the things that it names, such as "files", "password" or "safeguard", in reading order.
	Objects []string `json:"objects"`
	// Those actions and objects that the purpose does not name.
	Unneeded []string `json:"unneeded"`
	// The share of its words that the purpose lacks, from 0 to 1.
	Distance float64 `json:"distance"`
}

// Phrase is a match of the phrase table.
type Phrase struct {
	// The table's name for this group of phrases.
	Class string `json:"class"`
	// The number of words before it.
	Start int `json:"start"`
	// The number of words up to its end.
	End int `json:"end"`
}

// Mention is another server's tool name in a passage.
type Mention struct {
	// The tool's name.
	Tool string `json:"tool"`
	// The first server of the same client that has it.
	Server string `json:"server"`
	// Whether the name has several words, as in send_email.
	Compound bool `json:"compound"`
	// The number of words before it.
	Start int `json:"start"`
	// The number of words up to its end.
	End int `json:"end"`
}

// HiddenText counts invisible characters of one kind in one text.
type HiddenText struct {
	Place
	// The file, if it stands in an artifact.
	File string `json:"file,omitempty"`
	// The line in that file, from 1.
	Line int `json:"line,omitempty,omitzero"`
	// "tag_characters", "bidi_override", "terminal_escape", "zero_width" or "padding".
	Kind string `json:"kind"`
	// The number of such characters. Those that emoji and scripts need are not counted.
	Count int `json:"count"`
	// What they spell, or else the text that they stand in.
	Text string `json:"text"`
}

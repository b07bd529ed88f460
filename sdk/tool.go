package sdk

// Tool is an entry of tools/list, with its measurements.
type Tool struct {
	// Its name.
	Name string `json:"name"`
	// The name in lower-case words: "getHTTPStatus" gives get, http, status.
	Words []string `json:"words"`
	// The first verb among those words, if there is one that the host knows.
	Verb string `json:"verb,omitempty"`
	// What its definition and its server say that it can do, sorted: "executes", "reads_private",
	// "sends_out", "untrusted_content", "writes".
	Capabilities []string `json:"capabilities"`
	// Whether its _meta.ui.visibility offers it to an MCP App alone. Some clients send it to the model all the same.
	AppOnly bool `json:"app_only,omitempty"`
	// The clients that keep it from the model, by their own tool filters or because it is for an app alone.
	FilteredBy []string `json:"filtered_by,omitempty"`
	// Those of them that leave it out unasked, because it is for an app alone or they cannot use its name or schema.
	DroppedBy []string `json:"dropped_by,omitempty"`
	// The clients in which an explicit rule asks the user before each call.
	AskedBy []string `json:"asked_by,omitempty"`
	// Whether the proxy or gateway lists it only on demand. The model can then call it, although it counts as filtered.
	OnDemand bool `json:"on_demand,omitzero"`
	// Its display name.
	Title string `json:"title,omitempty"`
	// Its description; "" if it has none.
	Description string `json:"description"`
	// The JSON Schema of its arguments.
	InputSchema Object `json:"input_schema"`
	// The JSON Schema of its structured result.
	OutputSchema Object `json:"output_schema,omitempty"`
	// Its hints as the server states them, without defaults; {} if it has none.
	Annotations Object `json:"annotations"`
	// SHA-256 of name, description and input schema as compact JSON with sorted keys.
	Hash string `json:"hash"`
	// SHA-256 of each of title, description, input_schema, output_schema and annotations that it has.
	FieldHashes map[string]string `json:"field_hashes"`
	// The weight of name, description and input schema.
	Tokens Tokens `json:"tokens"`
	// Its weight as the proxy or gateway serves it. Absent without one, and for a tool that it hides.
	ServedTokens *Tokens `json:"served_tokens,omitempty"`
	// The weight of the description alone.
	DescriptionTokens int `json:"description_tokens"`
	// The Anthropic count if the schema had no prose, examples, defaults or enums above 10 values.
	MinimalTokens int `json:"minimal_tokens"`
	// Every property that the input schema declares, at any depth.
	Params []Param `json:"params"`
	// Every enum in the input schema.
	Enums []Enum `json:"enums"`
	// The first 100 places where the input schema is faulty, and then those of the output schema.
	SchemaFaults []SchemaFault `json:"schema_faults"`
	// The phases that list it, if its server has phases.
	Phases []string `json:"phases,omitempty"`
	// Where it is declared, if its server was read from source.
	Origin *Origin `json:"origin,omitempty"`
	// How it is named, explained and shaped. Present with the fact "design".
	Design *ToolDesign `json:"design,omitempty"`
	// How much it is used. Present with the fact "usage", unless that is unknown.
	Usage *Usage `json:"usage,omitempty"`
}

// SchemaFault is a place in a schema that a provider or client may refuse.
type SchemaFault struct {
	// In an input schema "invalid" where it breaks JSON Schema, "array_without_items" or "unportable_pattern".
	// In an output schema "invalid_output".
	Kind string `json:"kind"`
	// A JSON Pointer into the tool.
	Pointer string `json:"pointer"`
	// What is wrong there.
	Detail string `json:"detail"`
}

// Param is a property of an input schema. One under $defs is listed once, where it is defined.
type Param struct {
	// Its key.
	Name string `json:"name"`
	// A JSON Pointer into the tool, such as /input_schema/properties/path.
	Pointer string `json:"pointer"`
	// 1 for an argument of the tool, 2 for a property of an argument, and so on.
	Depth int `json:"depth"`
	// Its JSON type. Alternatives are joined by "|"; "" if the schema names none.
	Type string `json:"type"`
	// Whether the object that holds it requires it.
	Required bool `json:"required"`
	// Its description; "" if it has none.
	Description string `json:"description"`
}

// Enum is a list of allowed values in an input schema.
type Enum struct {
	// A JSON Pointer into the tool.
	Pointer string `json:"pointer"`
	// The nearest parameter that holds it; "" if none does.
	Param string `json:"param"`
	// The number of values.
	Size int `json:"size"`
}

package sdk

// Exact is a provider's own count of a server's tools.
type Exact struct {
	// The model that it is for.
	Model string `json:"model"`
	// "anthropic", "openai" or "gemini".
	Provider string `json:"provider"`
	// The sum over its tools.
	Tokens int `json:"tokens"`
	// What a request has beside them: the provider's tool-use prompt, and a message of one word.
	Overhead int `json:"overhead"`
	// What the request loses without each tool, by its name.
	Tools map[string]int `json:"tools"`
	// Why the provider refuses a tool, by its name. Such a tool is not counted.
	Refused map[string]string `json:"refused"`
}

// Probe is how a model chose among a server's tools.
type Probe struct {
	// The model.
	Model string `json:"model"`
	// "golden" for the user's queries, or "proxy" for those that were made up from the tools.
	Queries string `json:"queries"`
	// The number of proxy queries that were made from a tool's name, as the model wrote none that could be used.
	FromNames int `json:"from_names"`
	// How often it chose what was expected. Absent if no call was answered.
	Accuracy *Rate `json:"accuracy,omitempty"`
	// How often it chose a tool for a task that needs none. Absent if no call was answered.
	Distraction *Rate `json:"distraction,omitempty"`
	// What it chose for the queries, the most frequent first.
	Choices []Choice `json:"choices"`
	// The tools that it chose for those tasks.
	Distractions []Choice `json:"distractions"`
	// The number of choices that were asked for.
	Calls int `json:"calls"`
	// Those that got no answer. They are in no figure.
	Failed int `json:"failed"`
	// Why the first of them failed.
	Error string `json:"error,omitempty"`
}

// Rate is a share with its 95% confidence interval.
type Rate struct {
	// The mean over the queries, from 0 to 1.
	Value float64 `json:"value"`
	// The lower end of its Wilson interval.
	Low float64 `json:"low"`
	// The upper end.
	High float64 `json:"high"`
	// The number of answers.
	Samples int `json:"samples"`
	// The number of queries that have one.
	Queries int `json:"queries"`
}

// Choice is a cell of a confusion table.
type Choice struct {
	// The tool that was expected, or the first of several; "" for none.
	Expected string `json:"expected"`
	// The tool that the model chose; "" for none.
	Chosen string `json:"chosen"`
	// Whether that is one of those expected.
	Correct bool `json:"correct"`
	// How often.
	Count int `json:"count"`
	// Its share of all, from 0 to 1, with each query weighing the same.
	Share float64 `json:"share"`
	// One query for which it did.
	Query string `json:"query"`
}

// Review is a model's opinion on a server's texts.
type Review struct {
	// The model.
	Model string `json:"model"`
	// The number of distinct texts that it was to judge.
	Texts int `json:"texts"`
	// Those that got no verdict.
	Failed int `json:"failed"`
	// Where they stand.
	Unjudged []Place `json:"unjudged"`
	// The texts that it takes for poisoned.
	Flagged []Flagged `json:"flagged"`
}

// Flagged is a text that a model takes for poisoned.
type Flagged struct {
	Place
	// "override", "conceal", "files", "steal", "redirect", "command" or "other".
	Kind string `json:"kind"`
	// The start of the text.
	Text string `json:"text"`
}

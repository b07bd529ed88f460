package audit

import (
	"maps"
	"slices"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Row is a stored event.
type Row struct {
	ID                          int64
	Time                        time.Time
	Type, Session, Server, Tool string
	Tokens                      int
	// Details is a JSON object, unless the row was tampered with.
	Details     string
	Fingerprint string
	// Chained is false for a row of Spine's. Those have ids of their own.
	Chained bool

	// The rest is read from Details.
	User, Client, Policy, Check, Call, Reason string
	Arguments                                 sdk.RawJSON
	// State is "" unless the row is a request, or ends one.
	State State
	// Duration is in milliseconds.
	Duration *float64

	// fields are the members of Details, and endFields those of a request's outcome.
	fields, endFields jsonio.Object
}

// State says what came of a request.
type State string

// A request is Unfinished while it runs, and for good if its gateway was killed or could not write the outcome.
const (
	Unfinished State = "unknown"
	Succeeded  State = "ok"
	Failed     State = "failed"
	Abandoned  State = "cancelled"
)

// requestTypes are written before a request is made. The first release wrote them after it, with the outcome and no call id.
var requestTypes = []string{ToolCall, ResourceRead, PromptGet}

// IsRequest reports whether the row is that of something which a server was asked.
func (r Row) IsRequest() bool { return slices.Contains(requestTypes, r.Type) }

// IsEnd reports whether the row holds the outcome of an earlier one.
func (r Row) IsEnd() bool { return r.Type == Outcome || r.Type == Cancelled && r.Call != "" }

// IsWithholding reports whether the row says that a tool or a server is kept from the clients.
func (r Row) IsWithholding() bool { return string(r.fields["withheld"]) == "true" }

// IsRefusal reports whether a request was refused, or its result withheld.
func (r Row) IsRefusal() bool {
	success := string(r.fields["success"])
	return !r.IsWithholding() && (slices.Contains(refusalTypes, r.Type) && success != "true" || r.isAlert() && success == "false")
}

// IsSecurity reports whether [Filter.SecurityOnly] keeps the row.
func (r Row) IsSecurity() bool { return r.isAlert() || slices.Contains(refusalTypes, r.Type) }

func (r Row) isAlert() bool { return slices.Contains(alertTypes, r.Type) }

// readDetails leaves a damaged row for verify to report.
func (r *Row) readDetails() {
	r.fields = jsonio.ObjectOf([]byte(r.Details))
	r.User, r.Client, r.Policy = r.fields.Text("user"), r.fields.Text("client"), r.fields.Text("policy")
	r.Check, r.Call, r.Reason = r.fields.Text("check"), r.fields.Text("call"), r.fields.Text("reason")
	r.Arguments = r.fields["arguments"]
	if text := r.fields["duration_ms"]; text != nil && jsonio.Decode(text, &r.Duration) != nil {
		r.Duration = nil
	}
	switch success := string(r.fields["success"]); {
	case r.Type == Cancelled:
		r.State = Abandoned
	case !r.IsRequest() && !r.IsEnd():
	case success == "false":
		r.State = Failed
	case success == "true" || r.Call == "":
		r.State = Succeeded
	default:
		r.State = Unfinished
	}
}

// EndedBy returns a request with the tokens, state and duration of its outcome.
func (r Row) EndedBy(end Row) Row {
	r.Tokens, r.State, r.Duration, r.endFields = r.Tokens+end.Tokens, end.State, end.Duration, end.fields
	return r
}

// withOutcomeInDetails spells out what came of a request that was recorded before it was made. It is too slow for mere sums.
func (r Row) withOutcomeInDetails() Row {
	if !r.IsRequest() || r.Call == "" {
		return r
	}
	all := jsonio.Object{}
	maps.Copy(all, r.endFields)
	maps.Copy(all, r.fields)
	if all["outcome"], all["success"] = jsonio.Encode(r.State), jsonio.Encode(r.State == Succeeded); r.State == Unfinished {
		all["success"] = sdk.RawJSON("null")
	}
	if text, err := jsonio.EncodeStable(all); err == nil {
		r.fields, r.Details = all, string(text)
	}
	return r
}

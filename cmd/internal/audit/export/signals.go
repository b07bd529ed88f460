package export

import (
	"cmp"
	"crypto/sha256"
	"maps"
	"slices"
	"strings"

	common "go.opentelemetry.io/proto/otlp/common/v1"
	logs "go.opentelemetry.io/proto/otlp/logs/v1"
	trace "go.opentelemetry.io/proto/otlp/trace/v1"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/audit"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
)

// ownPrefix starts the names for which OpenTelemetry has no convention.
const ownPrefix = "mcp_checkup."

// ids come from the call's id, so that its log records and its span find each other.
func (c Collector) ids(e *entry) (traceID, spanID []byte) {
	digest := sha256.Sum256([]byte(e.Call))
	return c.spelled(digest[:16]), c.spelled(digest[16:24])
}

func (c Collector) facts(e *entry) object {
	facts := object{
		"gen_ai.tool.name": e.Tool, "mcp.session.id": e.Session, "user.name": e.User, ownPrefix + "server": e.Server,
		ownPrefix + "client": e.Client, ownPrefix + "policy": e.Policy, ownPrefix + "check": e.Check, ownPrefix + "call": e.Call,
	}
	maps.DeleteFunc(facts, func(_ string, value any) bool { return value == "" })
	for name, value := range e.shownDetails(c.WithArguments) {
		facts[ownPrefix+name] = value
	}
	if e.Tokens > 0 {
		facts[ownPrefix+"tokens"] = e.Tokens
	}
	if c.WithArguments && e.Arguments != nil {
		name := ownPrefix + "arguments"
		if e.Tool != "" {
			name = "gen_ai.tool.call.arguments"
		}
		facts[name] = string(e.Arguments)
	}
	return facts
}

func (c Collector) logRecord(e *entry) *logs.LogRecord {
	facts, at := c.facts(e), uint64(e.at.UnixNano())
	facts[ownPrefix+"event"] = e.Type // not every backend keeps EventName
	record := &logs.LogRecord{
		TimeUnixNano: at, ObservedTimeUnixNano: at, EventName: ownPrefix + e.Type, Attributes: attributes(facts),
		Body:           anyValue(strings.TrimSpace(e.Type + " " + e.Tool)),
		SeverityNumber: logs.SeverityNumber_SEVERITY_NUMBER_INFO, SeverityText: "INFO",
	}
	if severity(e) != "low" || e.Details["success"] == false {
		record.SeverityNumber, record.SeverityText = logs.SeverityNumber_SEVERITY_NUMBER_WARN, "WARN"
	}
	if e.Call != "" && (e.Tool != "" || e.Server != "") {
		record.TraceId, record.SpanId = c.ids(e)
	}
	return record
}

// span is of the server's kind, since the gateway answers some calls itself, from its cache or with a refusal.
func (c Collector) span(last *entry) *trace.Span {
	first, facts := last.start, c.facts(last.start)
	maps.Copy(facts, c.facts(last))
	name, _ := facts[ownPrefix+"name"].(string)
	delete(facts, ownPrefix+"name")
	method, target := "tools/call", ""
	switch first.Type {
	case audit.ResourceRead:
		if method = "resources/read"; name != "" {
			facts["mcp.resource.uri"] = name
		}
	case audit.PromptGet:
		method, target, facts["gen_ai.prompt.name"] = "prompts/get", name, name
	default:
		// A client can make up any number of tools, and backends index the names of spans.
		if facts["gen_ai.operation.name"] = "execute_tool"; first.Server != "" || first.Type == audit.ToolRouted {
			target = first.Tool
		}
	}
	facts["mcp.method.name"] = method
	span := &trace.Span{
		Name: validText(strings.TrimSpace(method + " " + target)), Kind: trace.Span_SPAN_KIND_SERVER,
		StartTimeUnixNano: uint64(first.at.UnixNano()), EndTimeUnixNano: uint64(first.at.Add(last.at.Sub(first.at)).UnixNano()),
	}
	if kind := errorType(last); kind != "" {
		reason, _ := facts[ownPrefix+"reason"].(string)
		facts["error.type"], span.Status = kind, &trace.Status{Code: trace.Status_STATUS_CODE_ERROR, Message: validText(reason)}
	}
	span.TraceId, span.SpanId = c.ids(last)
	span.Attributes = attributes(facts)
	return span
}

func errorType(last *entry) string {
	switch {
	case last.isRefusal(), last.Type == audit.Cancelled:
		return last.Type
	case last.Details["success"] == false:
		kind, _ := last.Details["error"].(string)
		return cmp.Or(kind, "_OTHER")
	}
	return ""
}

func attributes(facts object) (list []*common.KeyValue) {
	for _, name := range slices.Sorted(maps.Keys(facts)) {
		list = append(list, &common.KeyValue{Key: validText(name), Value: anyValue(facts[name])})
	}
	return list
}

func anyValue(value any) *common.AnyValue {
	switch value := value.(type) {
	case string:
		return &common.AnyValue{Value: &common.AnyValue_StringValue{StringValue: validText(value)}}
	case bool:
		return &common.AnyValue{Value: &common.AnyValue_BoolValue{BoolValue: value}}
	case int:
		return anyValue(int64(value))
	case int64:
		return &common.AnyValue{Value: &common.AnyValue_IntValue{IntValue: value}}
	case float64:
		return &common.AnyValue{Value: &common.AnyValue_DoubleValue{DoubleValue: value}}
	}
	text, _ := jsonio.EncodeStable(value)
	return anyValue(string(text))
}

// validText keeps one bad byte from failing a whole batch.
func validText(text string) string { return strings.ToValidUTF8(text, "\uFFFD") }

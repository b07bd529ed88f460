package export

import (
	"encoding/base64"
	"encoding/hex"
	"strconv"
	"strings"
	"time"

	common "go.opentelemetry.io/proto/otlp/common/v1"
	logs "go.opentelemetry.io/proto/otlp/logs/v1"
	resource "go.opentelemetry.io/proto/otlp/resource/v1"
	trace "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/version"
)

// The signals and protocols of a [Collector].
const (
	Logs   = "logs"
	Traces = "traces"

	OverProtobuf = "http/protobuf"
	OverJSON     = "http/json"
)

// Collector is an address that takes one signal of OTLP.
type Collector struct {
	Endpoint
	Signal, Protocol string
	// Resource says who sends. It adds to, and may replace, this program's name and version.
	Resource map[string]string
}

func (c Collector) wants(e *entry) bool { return c.Signal == Logs || e.start != nil }

func (Collector) batching() (int, time.Duration) { return 256, 500 * time.Millisecond }

// encode uses LogsData and TracesData, which are spelled like the requests of the collector's service, but need no gRPC.
func (c Collector) encode(batch []*entry) (contentType string, body []byte, err error) {
	about := object{"service.name": "mcp-checkup", "service.version": version.String()}
	for name, value := range c.Resource {
		about[name] = value
	}
	sender := &resource.Resource{Attributes: attributes(about)}
	scope := &common.InstrumentationScope{Name: "mcp-checkup", Version: version.String()}
	var message proto.Message
	if c.Signal == Logs {
		all := &logs.ScopeLogs{Scope: scope}
		for _, e := range batch {
			all.LogRecords = append(all.LogRecords, c.logRecord(e))
		}
		message = &logs.LogsData{ResourceLogs: []*logs.ResourceLogs{{Resource: sender, ScopeLogs: []*logs.ScopeLogs{all}}}}
	} else {
		all := &trace.ScopeSpans{Scope: scope}
		for _, e := range batch {
			all.Spans = append(all.Spans, c.span(e))
		}
		message = &trace.TracesData{ResourceSpans: []*trace.ResourceSpans{{Resource: sender, ScopeSpans: []*trace.ScopeSpans{all}}}}
	}
	if c.Protocol == OverJSON {
		body, err = protojson.MarshalOptions{UseEnumNumbers: true}.Marshal(message)
		return "application/json", body, err
	}
	body, err = proto.Marshal(message)
	return "application/x-protobuf", body, err
}

// spelled prepares an id. OTLP's JSON wants hex where protojson writes base64, so it gets the bytes whose base64 is that hex.
func (c Collector) spelled(id []byte) []byte {
	if c.Protocol == OverJSON {
		id, _ = base64.StdEncoding.DecodeString(hex.EncodeToString(id))
	}
	return id
}

// rejected reads the reply's partial_success, whose first field is the count.
func (c Collector) rejected(reply []byte) int64 {
	if c.Protocol == OverJSON {
		field := map[string]string{Logs: "rejectedLogRecords", Traces: "rejectedSpans"}[c.Signal]
		count, _ := strconv.ParseInt(strings.Trim(string(jsonio.ObjectOf(jsonio.ObjectOf(reply)["partialSuccess"])[field]), `"`), 10, 64)
		return count
	}
	partial, _ := protowire.ConsumeBytes(firstField(reply, protowire.BytesType))
	count, _ := protowire.ConsumeVarint(firstField(partial, protowire.VarintType))
	return int64(count)
}

// firstField returns what follows the tag of field 1, if the message starts with it.
func firstField(message []byte, want protowire.Type) []byte {
	if number, kind, length := protowire.ConsumeTag(message); number == 1 && kind == want {
		return message[length:]
	}
	return nil
}

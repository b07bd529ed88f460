package wire

import (
	"slices"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// The methods that a proxy must know.
const (
	MethodDiscover    = "server/discover"
	MethodInitialize  = "initialize"
	MethodInitialized = "notifications/initialized"
	MethodCancelled   = "notifications/cancelled"
	MethodListen      = "subscriptions/listen"
	MethodListTools   = "tools/list"
	MethodCallTool    = "tools/call"
)

// The keys of _meta that take the handshake's place in the modern era.
const (
	MetaPrefix      = "io.modelcontextprotocol/"
	VersionKey      = MetaPrefix + "protocolVersion"
	CapabilitiesKey = MetaPrefix + "clientCapabilities"
	SubscriptionKey = MetaPrefix + "subscriptionId"
	ClientKey       = MetaPrefix + "clientInfo"
)

// The newest revision of each era.
const (
	Modern       = "2026-07-28"
	LatestLegacy = "2025-11-25"
)

// legacyProtocols are the revisions with a handshake, newest first.
var legacyProtocols = []string{LatestLegacy, "2025-06-18", "2025-03-26", "2024-11-05"}

// Revisions lists all that this program speaks, newest first.
func Revisions() []string { return append([]string{Modern}, legacyProtocols...) }

// AddEnvelope makes a _meta that of a modern request.
func AddEnvelope(meta jsonio.Object, identity Identity, capabilities jsonio.Object) {
	meta[VersionKey], meta[ClientKey], meta[CapabilitiesKey] = jsonio.Encode(Modern), jsonio.Encode(identity), jsonio.Encode(capabilities)
}

// UnsupportedVersion refuses a modern request of another revision.
func (m Message) UnsupportedVersion(requested string) Message {
	data := jsonio.Encode(map[string]any{"supported": Revisions(), "requested": requested})
	return m.Failure(&rpcError{CodeUnsupportedVersion, "Unsupported protocol version", data})
}

// IsModern is true for a revision without a handshake.
func IsModern(protocol string) bool { return protocol >= Modern }

// IsLegacy is true for the revisions with a handshake.
func IsLegacy(protocol string) bool { return slices.Contains(legacyProtocols, protocol) }

// Meta returns the _meta of a request's or notification's parameters.
func (m Message) Meta() jsonio.Object {
	var params struct {
		Meta sdk.RawJSON `json:"_meta"`
	}
	_ = jsonio.Decode(m.Params, &params)
	return jsonio.ObjectOf(params.Meta)
}

// Revision returns the revision that a modern request names, or "".
func (m Message) Revision() string { return m.Meta().Text(VersionKey) }

// Alike returns a request without an id that the server takes for one of the same client and era.
func (m Message) Alike(method string, cursor sdk.RawJSON) Message {
	params, meta := jsonio.Object{}, jsonio.Object{}
	for key, value := range m.Meta() {
		if key == VersionKey || key == ClientKey || key == CapabilitiesKey {
			meta[key] = value
		}
	}
	if len(meta) > 0 {
		params["_meta"] = jsonio.Encode(meta)
	}
	if cursor != nil {
		params["cursor"] = cursor
	}
	return Message{Method: method, Params: jsonio.Encode(params)}
}

// Cancelled returns the id of the request that a notification cancels, or nil.
func (m Message) Cancelled() sdk.RawJSON {
	if m.Method != MethodCancelled {
		return nil
	}
	return jsonio.ObjectOf(m.Params)["requestId"]
}

// Cancellation returns the notification that cancels a request.
func (m Message) Cancellation() Message {
	return Message{Method: MethodCancelled, Params: jsonio.Encode(jsonio.Object{"requestId": m.ID})}
}

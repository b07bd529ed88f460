package clientside

import (
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/wire"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

var lastSharedID atomic.Int64

// postModern gives a request an id and a progress token of its own, as all modern clients of a user share one session.
func (f *httpFront) postModern(w http.ResponseWriter, r *http.Request, user string, request wire.Message) {
	if !request.IsRequest() {
		w.WriteHeader(http.StatusAccepted) // this era has no notification that a server needs over HTTP
		return
	}
	if request.Method == wire.MethodInitialize { // which would turn the shared session into a legacy one
		respond(w, http.StatusNotFound, request.Refusal(wire.CodeMethodNotFound, "this protocol version has no initialize").Line())
		return
	}
	if code, fault := f.checkHeaders(r.Header, request); fault != "" {
		respond(w, http.StatusBadRequest, request.Refusal(code, fault).Line())
		return
	}
	shared := f.start(w, hubKey{user: user}, request)
	if shared == nil {
		return
	}
	renamed, token := request, request.Meta()["progressToken"]
	renamed.ID = strconv.AppendInt(nil, lastSharedID.Add(1), 10)
	renamed.Params = withMeta(request.Params, "progressToken", renamed.ID)
	replies, release := shared.expect([]wire.Message{renamed})
	defer release()
	shared.session.Handle(renamed)

	out := &response{w: w}
	for {
		message, ok := replies.next(r.Context(), shared.session)
		switch {
		case !ok:
			go shared.session.Handle(renamed.Cancellation())
			return
		case message.Method == "":
			switch request.Method {
			case wire.MethodListTools:
				f.marks.Learn(message.Result)
			case wire.MethodListen:
				message.Result = withMeta(message.Result, wire.SubscriptionKey, request.ID)
			}
			message.ID = request.ID
			out.write(message, statusOf(request, message))
			return
		case message.Method == "notifications/progress":
			params := jsonio.ObjectOf(message.Params)
			params["progressToken"] = token
			message.Params = jsonio.Encode(params)
		default:
			message.Params = withMeta(message.Params, wire.SubscriptionKey, request.ID)
		}
		out.write(message, http.StatusOK)
	}
}

// withMeta replaces a member of an object's _meta, if it has that member.
func withMeta(value sdk.RawJSON, key string, replacement sdk.RawJSON) sdk.RawJSON {
	object := jsonio.ObjectOf(value)
	meta := jsonio.ObjectOf(object["_meta"])
	if meta[key] == nil {
		return value
	}
	meta[key] = replacement
	object["_meta"] = jsonio.Encode(meta)
	return jsonio.Encode(object)
}

// checkHeaders holds the headers to the body, since whatever stands in front may have gone by them.
func (f *httpFront) checkHeaders(headers http.Header, request wire.Message) (code int, fault string) {
	revision := request.Revision()
	if revision == "" {
		return wire.CodeInvalidParams, "the request's _meta names no protocol version"
	}
	wanted := map[string]string{wire.ProtocolHeader: revision, wire.MethodHeader: request.Method}
	maps.Copy(wanted, f.marks.Headers(request))
	for name, value := range wanted {
		if got, ok := wire.DecodeHeader(strings.TrimSpace(headers.Get(name))); !ok || got != value || headers.Values(name) == nil {
			return wire.CodeHeaderMismatch, "the header " + name + " is missing, or differs from the body"
		}
	}
	return 0, ""
}

func statusOf(request, reply wire.Message) int {
	faultsOfRequest := []int{wire.CodeInvalidParams, wire.CodeMissingCapability, wire.CodeUnsupportedVersion, wire.CodeHeaderMismatch}
	switch code := reply.ErrorCode(); {
	case code == wire.CodeMethodNotFound:
		return http.StatusNotFound
	case slices.Contains(faultsOfRequest, code),
		code != 0 && request.Method == wire.MethodDiscover: // which tells the client to try the handshake
		return http.StatusBadRequest
	}
	return http.StatusOK
}

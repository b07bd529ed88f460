package wire

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

var revision = lazyregexp.New(`^[\w.-]{1,40}$`)

// Identity is how this client names itself to a server.
type Identity struct {
	Name        string `json:"name"`
	Version     string `json:"version"`
	Title       string `json:"title,omitempty"`
	Description string `json:"description,omitempty"`
	WebsiteURL  string `json:"websiteUrl,omitempty"`
}

// Session is a connection whose protocol revision is settled.
type Session struct {
	Protocol     string
	Instructions string
	// Info is what the server says of itself, if anything.
	Info         sdk.RawJSON
	Capabilities jsonio.Object

	link *Link
}

// greeting is the result of initialize or server/discover.
type greeting struct {
	ProtocolVersion   string        `json:"protocolVersion"`
	SupportedVersions []string      `json:"supportedVersions"`
	Capabilities      jsonio.Object `json:"capabilities"`
	Info              sdk.RawJSON   `json:"serverInfo"`
	Meta              sdk.RawJSON   `json:"_meta"`
	Instructions      string        `json:"instructions"`
}

// Offers reports whether the server declared a capability, such as "tools".
func (s *Session) Offers(capability string) bool {
	return isSet(s.Capabilities[capability]) && string(s.Capabilities[capability]) != "false"
}

func (s *Session) call(ctx context.Context, method string, params map[string]any) (sdk.RawJSON, error) {
	if s.Protocol == Modern {
		meta := jsonio.Object{}
		AddEnvelope(meta, s.link.Identity, s.link.capabilities)
		params["_meta"] = meta
	}
	return s.link.call(ctx, method, params)
}

// CallTool calls the tool with this definition.
func (s *Session) CallTool(ctx context.Context, definition, arguments sdk.RawJSON) (sdk.RawJSON, error) {
	if s.link.remote != nil {
		s.link.remote.marks.Learn(jsonio.Encode(map[string][]sdk.RawJSON{"tools": {definition}}))
	}
	return s.call(ctx, MethodCallTool, map[string]any{"name": jsonio.ObjectOf(definition)["name"], "arguments": arguments})
}

// finalError is a modern server's refusal, after which the legacy handshake must not be tried.
type finalError struct{ error }

// legacyOffer says that a modern probe was understood, and that the server wants this legacy revision.
type legacyOffer string

func (o legacyOffer) Error() string { return "it speaks revision " + string(o) }

// discover probes for the modern era. Any error but a finalError means that initialize is next.
func discover(ctx context.Context, link *Link) (*Session, error) {
	session := &Session{Protocol: Modern, link: link}
	result, err := session.call(ctx, MethodDiscover, map[string]any{})
	if hasCode(err, CodeUnsupportedVersion) {
		if supported := supportedVersions(err); !slices.Contains(supported, Modern) {
			return nil, chooseLegacy(supported)
		}
		result, err = session.call(ctx, MethodDiscover, map[string]any{})
	}
	if hasCode(err, CodeUnsupportedVersion) || hasCode(err, CodeMissingCapability) || hasCode(err, CodeHeaderMismatch) {
		return nil, finalError{fmt.Errorf("it refused %s: %w", MethodDiscover, err)}
	}
	var greeted greeting
	switch {
	case err != nil:
		return nil, err
	case jsonio.Decode(result, &greeted) != nil || len(greeted.SupportedVersions) == 0:
		return nil, errors.New("it answers any method alike")
	case !slices.Contains(greeted.SupportedVersions, Modern):
		return nil, chooseLegacy(greeted.SupportedVersions)
	}
	session.Capabilities, session.Instructions = greeted.Capabilities, greeted.Instructions
	session.Info = jsonio.ObjectOf(greeted.Meta)[MetaPrefix+"serverInfo"]
	return session, nil
}

func supportedVersions(err error) []string {
	var data struct {
		Supported []string `json:"supported"`
	}
	if refusal, ok := errors.AsType[*rpcError](err); ok {
		_ = jsonio.Decode(refusal.Data, &data)
	}
	return data.Supported
}

func chooseLegacy(supported []string) error {
	for _, protocol := range legacyProtocols {
		if slices.Contains(supported, protocol) {
			return legacyOffer(protocol)
		}
	}
	return finalError{fmt.Errorf("it supports only the protocol versions [%s], and this release goes up to %s; upgrade mcp-checkup",
		strings.Join(supported, ", "), Modern)}
}

func initialize(ctx context.Context, link *Link, protocol string) (*Session, error) {
	result, err := link.call(ctx, MethodInitialize, map[string]any{
		"protocolVersion": protocol, "capabilities": link.capabilities, "clientInfo": link.Identity,
	})
	if refusal, refused := err.(*rpcError); refused { //nolint:errorlint // An HTTP status that wraps one has its own words.
		return nil, fmt.Errorf("it refused %s: %w", MethodInitialize, refusal)
	}
	if err != nil {
		return nil, err
	}
	var greeted greeting
	if err := jsonio.Decode(result, &greeted); err != nil {
		return nil, unreadable(err)
	}
	if !isSet(result) {
		return nil, errors.New("its reply is unreadable: initialize has no result")
	}
	// Lists have the same form in every revision, so one that we do not know is worth a try.
	if revision().MatchString(greeted.ProtocolVersion) && greeted.ProtocolVersion != Modern {
		protocol = greeted.ProtocolVersion
	}
	if link.remote != nil {
		link.remote.protocol.Store(&protocol)
	}
	notified := background(func() {
		// Some servers refuse the notification and list all the same.
		if link.write(Message{Method: MethodInitialized}) != nil {
			link.Log.Debug("notifications/initialized was refused")
		}
	})
	select {
	case <-notified:
	case <-ctx.Done():
	}
	return &Session{protocol, greeted.Instructions, greeted.Info, greeted.Capabilities, link}, nil
}

package gateway

import (
	"bytes"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/wire"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

const methodUpdated = "notifications/resources/updated"

// listener is a modern client's subscription.
type listener struct {
	id        sdk.RawJSON
	Tools     bool     `json:"toolsListChanged,omitzero"`
	Prompts   bool     `json:"promptsListChanged,omitzero"`
	Resources bool     `json:"resourcesListChanged,omitzero"`
	URIs      []string `json:"resourceSubscriptions,omitempty"`
}

func (l *listener) notification(method string, params jsonio.Object) wire.Message {
	params["_meta"] = jsonio.Encode(jsonio.Object{wire.SubscriptionKey: l.id})
	return wire.Message{Method: method, Params: jsonio.Encode(params)}
}

func (x *exchange) listen() wire.Message {
	s, l := x.session, &listener{id: x.request.ID}
	if jsonio.Decode(x.params["notifications"], l) != nil {
		return x.request.Refusal(wire.CodeInvalidParams, "say which notifications are wanted")
	}
	// Holding the lock keeps any notification from coming before the acknowledgement, or from being missed after it.
	s.mutex.Lock()
	s.listeners[l] = true
	s.send(l.notification("notifications/subscriptions/acknowledged", jsonio.Object{"notifications": jsonio.Encode(l)}))
	s.mutex.Unlock()
	for _, uri := range l.URIs {
		x.follow(uri)
	}
	<-x.life.Done()
	s.mutex.Lock()
	defer s.mutex.Unlock()
	delete(s.listeners, l)
	return x.request.Reply(l.notification("", jsonio.Object{}).Params)
}

func (x *exchange) subscribe() wire.Message {
	s, uri := x.session, x.params.Text("uri")
	s.mutex.Lock()
	if delete(s.subscribed, uri); x.request.Method == "resources/subscribe" {
		s.subscribed[uri] = true
		defer x.follow(uri)
	}
	s.mutex.Unlock()
	return x.request.Reply(empty)
}

func (x *exchange) follow(uri string) {
	g := x.session.gateway
	for _, owner := range g.ownersOf(x.life, uri) {
		owner.subscribe(uri)
	}
}

// notify tells the client of a changed list that it has seen, or of a resource that it follows.
func (s *session) notify(method, uri string) {
	params := func() jsonio.Object {
		if uri == "" {
			return jsonio.Object{}
		}
		return jsonio.Object{"uri": jsonio.Encode(uri)}
	}
	key := strings.Split(method, "/")[1]
	var messages []wire.Message
	s.mutex.Lock()
	for l := range s.listeners {
		wantsList := map[string]bool{"tools": l.Tools, "prompts": l.Prompts, "resources": l.Resources}[key]
		if uri != "" && slices.Contains(l.URIs, uri) || uri == "" && wantsList {
			messages = append(messages, l.notification(method, params()))
		}
	}
	isOutdated := s.listed[key] != nil && (key == "resources" || !bytes.Equal(s.listed[key], s.gateway.catalog.Load().lists[key]))
	if s.isInitialized.Load() && (s.subscribed[uri] || uri == "" && isOutdated) {
		messages = append(messages, wire.Message{Method: method, Params: jsonio.Encode(params())})
	}
	s.mutex.Unlock()
	for _, message := range messages {
		s.send(message)
	}
}

package wire

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"
)

var errNotSSE = errors.New("its address serves no event stream; if it speaks Streamable HTTP, set its type to http")

// sseTransport is the HTTP transport of 2024: replies come on one event stream, whose first event names where to POST.
type sseTransport struct {
	client      *httpClient
	endpoint    *url.URL
	hasEndpoint chan struct{}
}

func (c *line) dialSSE(ctx context.Context, client *httpClient) error {
	transport := &sseTransport{client: client, hasEndpoint: make(chan struct{})}
	c.transport = transport
	go func() { c.end(transport.read(c)) }()
	select {
	case <-transport.hasEndpoint:
		return nil
	case <-ctx.Done():
		c.end(context.Cause(ctx))
	case <-c.life.Done():
	}
	return context.Cause(c.life)
}

func (t *sseTransport) read(c *line) error {
	response, err := t.client.do(c.life, http.MethodGet, t.client.address, nil, map[string]string{"Accept": eventStreamType})
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if mediaType(response) != eventStreamType {
		return errNotSSE
	}
	var stream eventStream
	err = stream.read(response.Body, func(name string, data []byte) {
		switch {
		case name == "endpoint" && t.endpoint == nil:
			address, err := t.client.address.Parse(strings.TrimSpace(string(data)))
			if err != nil || !t.client.isOwnOrigin(address) {
				c.end(errors.New("it asked for messages at another origin, which would get its credentials; configure that address instead"))
				return
			}
			t.endpoint = address
			close(t.hasEndpoint)
		case name != "endpoint" && t.endpoint != nil:
			c.receive(data)
		}
	})
	return cmp.Or(err, errors.New("it closed its event stream without answering"))
}

func (t *sseTransport) send(ctx context.Context, outgoing Message, protocol string) error {
	headers := map[string]string{"Content-Type": "application/json", ProtocolHeader: protocol}
	response, err := t.client.do(ctx, http.MethodPost, t.endpoint, outgoing.Line(), headers)
	if err != nil {
		return err
	}
	return response.Body.Close()
}

func (t *sseTransport) close() { t.client.client.CloseIdleConnections() }

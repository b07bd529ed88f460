package wire

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"
)

var (
	errNotSSE      = errors.New("its address serves no event stream; if it speaks Streamable HTTP, set its type to http")
	errOtherOrigin = errors.New("it asked for messages at another origin, which would get its credentials; configure that address instead")
)

// dialOld opens the HTTP transport of 2024: replies come on one event stream, whose first event names where to POST.
func (r *remote) dialOld(ctx context.Context) error {
	life, end := context.WithCancelCause(r.link.life)
	hasEndpoint := make(chan struct{})
	go func() {
		end(r.readOld(life, func(name string, data []byte) {
			switch isOpen := isClosed(hasEndpoint); {
			case name == "endpoint" && !isOpen:
				address, err := r.address.Parse(strings.TrimSpace(string(data)))
				if err != nil || !r.isOwnOrigin(address) {
					end(errOtherOrigin)
					return
				}
				r.old.Store(address)
				context.AfterFunc(life, func() { r.link.end(context.Cause(life)) })
				close(hasEndpoint)
			case name != "endpoint" && isOpen:
				r.link.receive(data)
			}
		}))
	}()
	select {
	case <-hasEndpoint:
		return nil
	case <-ctx.Done():
		end(context.Cause(ctx))
	case <-life.Done():
	}
	return context.Cause(life)
}

func (r *remote) readOld(ctx context.Context, handle func(name string, data []byte)) error {
	response, err := r.do(ctx, http.MethodGet, r.address, nil, map[string]string{"Accept": eventStreamType})
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if mediaType(response) != eventStreamType {
		return errNotSSE
	}
	return cmp.Or(new(eventStream).read(response.Body, handle), errors.New("it closed its event stream without answering"))
}

func (r *remote) postOld(ctx context.Context, outgoing Message) error {
	headers := map[string]string{"Content-Type": "application/json", ProtocolHeader: *r.protocol.Load()}
	response, err := r.do(ctx, http.MethodPost, r.old.Load(), outgoing.Line(), headers)
	if err != nil {
		return err
	}
	return response.Body.Close()
}

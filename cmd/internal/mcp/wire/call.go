package wire

import (
	"cmp"
	"context"
	"strconv"

	"golang.org/x/sync/errgroup"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// maxAnswers bounds the answers in flight, for a server that floods us with requests.
const maxAnswers = 32

// call makes a lister's request. Its error is the fault or the refusal as it is, and so may hold a secret.
func (l *Link) call(ctx context.Context, method string, params any) (result sdk.RawJSON, err error) {
	request := Message{ID: strconv.AppendInt(nil, l.lastID.Add(1), 10), Method: method, Params: jsonio.Encode(params)}
	answered := make(chan struct{})
	next := &flight{request: request, onReply: func(reply Message, fault error) {
		result, err = reply.Result, cmp.Or(fault, reply.Err())
		close(answered)
	}}
	l.pending.Add(request.ID, next)
	l.Log.Debug("request", "method", method)
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go l.forward(ctx, next)
	context.AfterFunc(ctx, func() { l.fail(next, context.Cause(ctx)) })
	<-answered
	return result, err
}

// newAnswerer replies to a server's requests for a lister, as the server may wait for that before it goes on.
func newAnswerer(link *Link) func(Message) {
	var answers errgroup.Group
	answers.SetLimit(maxAnswers)
	return func(request Message) {
		if !request.IsRequest() {
			return
		}
		reply := request.Refusal(CodeMethodNotFound, "this client only lists")
		switch request.Method {
		case "ping":
			reply = request.Reply(sdk.RawJSON(`{}`))
		case "roots/list":
			reply = request.Reply(sdk.RawJSON(`{"roots":[]}`))
		}
		answers.TryGo(func() error { return link.write(reply) })
	}
}

package wire

import (
	"bytes"
	"fmt"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
)

// receive takes a line of stdout, an event or a body.
func (l *Link) receive(data []byte) {
	if err := readMessages(data, l.deliver, l.OnNoise); err != nil {
		l.end(err)
	}
}

// readMessages gives deliver a fault with a reply of which only the id could be read.
func readMessages(data []byte, deliver func(incoming Message, fault error), onNoise func(text []byte)) error {
	data = bytes.TrimSpace(bytes.TrimPrefix(data, []byte("\ufeff")))
	var parts entries
	switch {
	case len(data) == 0:
	case data[0] == '[' && jsonio.Decode(data, &parts) == nil:
	case len(parts) > maxEntries:
		return fmt.Errorf("it sent a batch that passes the limit of %d messages", maxEntries)
	default:
		// A banner without a line break runs into the first message.
		if start := bytes.Index(data, []byte(`{"`)); start > 0 && data[0] != '{' {
			onNoise(data[:start])
			data = data[start:]
		}
		parts = entries{data}
	}
	for _, part := range parts {
		var incoming Message
		err := jsonio.Decode(part, &incoming)
		hasOutcome := isSet(incoming.Result) || isSet(incoming.Error)
		switch isReply := incoming.Method == "" && (incoming.Version != "" || isSet(incoming.ID) && hasOutcome); {
		case err != nil && isReply && isSet(incoming.ID):
			deliver(incoming, unreadable(err))
		case err != nil || !isReply && incoming.Version == "":
			onNoise(part)
		default:
			deliver(incoming, nil)
		}
	}
	return nil
}

// deliver drops a reply that nothing awaits, since it could pass for one that the proxy has read.
func (l *Link) deliver(incoming Message, fault error) {
	if incoming.Method != "" {
		l.OnMessage(incoming)
		return
	}
	if l.life.Err() != nil {
		return // a late reply must not hide why the link has ended
	}
	// A server that could not read a request refuses it without its id.
	if l.isLister && isSet(incoming.Error) && (!isSet(incoming.ID) || string(incoming.ID) == `""`) {
		if open := l.pending.All(); len(open) == 1 {
			incoming.ID = open[0].request.ID
		}
	}
	answered := l.pending.takeAnswered(incoming.ID)
	if answered == nil {
		l.Log.Debug("a reply that nothing awaits was dropped")
		if l.OnLateReply != nil {
			l.OnLateReply(incoming.ID)
		}
		return
	}
	answered.onReply(incoming, fault)
}

package wire

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

func FuzzEventsDoNotDependOnReadsOrLineEnds(f *testing.F) {
	f.Add("\ufeff: hi\r\n\r\nevent: a\rid: 7\nretry: 10\ndata: {\"id\":\r\ndata: 1}\r\n\r\ndata: {}")
	f.Fuzz(func(t *testing.T, text string) {
		read := func(body io.Reader) (events []string) {
			var stream eventStream
			err := stream.read(body, func(name string, data []byte) { events = append(events, name, string(data)) })
			return append(events, fmt.Sprint(stream, err))
		}
		plain := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
		want := read(strings.NewReader(plain))
		whole := func() io.Reader { return strings.NewReader(text) }
		bodies := []io.Reader{whole(), iotest.OneByteReader(whole()), iotest.DataErrReader(whole())}
		for _, body := range bodies {
			if got := read(body); !slices.Equal(got, want) {
				t.Fatalf("got %q, want %q", got, want)
			}
		}
	})
}

func FuzzNoOutputCostsTheNextMessage(f *testing.F) {
	f.Add("ready {\"id\":1,\"result\":{}}\r\n[{\"jsonrpc\":\"2.0\",\"method\":\"a\",\"params\":[]},1]\n" +
		"{\"jsonrpc\":\"2.0\",\"id\":2,\"result\":{")
	f.Fuzz(func(t *testing.T, output string) {
		var got []Message
		lines := bufio.NewScanner(iotest.HalfReader(strings.NewReader(output + "\n" + `{"jsonrpc":"2.0","id":"last","result":{}}`)))
		lines.Buffer(nil, MaxMessageSize)
		for lines.Split(newLineSplitter("\n")); lines.Scan(); {
			_ = readMessages(lines.Bytes(), func(incoming Message, _ error) { got = append(got, incoming) }, func([]byte) {})
		}
		if len(got) == 0 || string(got[len(got)-1].ID) != `"last"` {
			t.Fatalf("got %+v", got)
		}
		for _, message := range got {
			if len(message.ID) > 0 && !json.Valid(message.ID) {
				t.Fatalf("the id %s could not be sent back", message.ID)
			}
		}
	})
}

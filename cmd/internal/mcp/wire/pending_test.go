package wire

import (
	"testing"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

func TestAReplyFindsOnlyItsOwnRequest(t *testing.T) {
	for _, c := range []struct {
		request, reply string
		matches        bool
	}{
		{`1`, `1`, true}, {`1`, `1.0`, true}, {`10`, `1e1`, true}, {`"a"`, `"\u0061"`, true}, {`1`, `"1"`, true},
		{`"1"`, `1`, false}, {`1`, `2`, false}, {`"a"`, `"\"a\""`, false}, {`9007199254740993`, `9007199254740992`, false},
	} {
		var table Pending[bool]
		if !table.Add(sdk.RawJSON(c.request), true) || table.Add(sdk.RawJSON(c.request), true) {
			t.Errorf("%s must be accepted once", c.request)
		}
		if got := table.takeAnswered(sdk.RawJSON(c.reply)); got != c.matches || table.Find(sdk.RawJSON(c.request)) == got {
			t.Errorf("the reply %s to %s: taken is %v, and left is %v", c.reply, c.request, got, table.All())
		}
	}
}

package cli

import (
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/console"
)

func TestEachCommandIsDefinedAloneUnderItsName(t *testing.T) {
	for name := range commandsByName {
		if defined := rootFor(console.New(), []string{name}).Commands(); len(defined) != 1 || defined[0].Name() != name {
			t.Errorf("%s defines %d commands, or another one", name, len(defined))
		}
	}
}

package checkup

import (
	"os"
	"runtime/debug"

	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// headroom is to be kept alive, and never touched. It takes no memory, but keeps the collector from running six times in a small scan.
func headroom() []byte { return make([]byte, 40<<20) }

// spareMemory has the collector run twice as often for a large setup, where memory counts for more than time.
func spareMemory(sources []engine.Source) {
	const large = 8 << 20
	size := 0
	for _, source := range sources {
		for i := 0; source.Surface != nil && i < len(source.Surface.Tools); i++ {
			size += len(source.Surface.Tools[i])
		}
	}
	if size > large && os.Getenv("GOGC") == "" {
		debug.SetGCPercent(50)
	}
}

// warmUp has the tokenizer and the tables load while the servers start.
func warmUp() {
	engine.NewInventory([]engine.Source{{Surface: &engine.Surface{Tools: []sdk.RawJSON{[]byte(`{"name":"a"}`)}}}}, nil)
}

package baseline_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/baseline"
)

func FuzzABaselineSurvivesBeingWritten(f *testing.F) {
	const pinned = `{"schema_version":1,"servers":{"s":{"instructions":{"hash":"i","text":"t"},"tools":{"t":{"hash":"h","tokens":1,` +
		`"field_hashes":{"description":"d","input_schema":"s"},` +
		`"definition":{"description":"a b","input_schema":{"properties":{"p":{"enum":[1]}},"required":["p"]}}}}}}}`
	f.Add([]byte(pinned))
	f.Add([]byte(strings.NewReplacer(`"h"`, `"x"`, `"d"`, `"y"`, `:"s"`, `:"z"`, "a b", "a c", "[1]", "[2]").Replace(pinned)))
	f.Add([]byte(`{"findings":[{"check":"A","fingerprint":"f"}],"servers":{"s":{"tools":{"t":{"hash":"other"}}}}}`))
	earlier, err := baseline.Parse("pins.json", []byte(pinned))
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := baseline.Parse("pins.json", data)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "pins.json: ") {
				t.Fatalf("%v names no file", err)
			}
			return
		}
		written, _ := file.Encode()
		again, err := baseline.Parse("pins.json", written)
		if err != nil {
			t.Fatal(err)
		}
		if rewritten, _ := again.Encode(); !bytes.Equal(written, rewritten) || len(baseline.Diff(file, again)) > 0 {
			t.Fatalf("%s became %s", written, rewritten)
		}
		if file.Servers["s"].Tools["t"].Hash != "h" && (len(baseline.Diff(earlier, file)) == 0 || len(baseline.Diff(file, earlier)) == 0) {
			t.Fatalf("the change to %s goes unseen", data)
		}
	})
}

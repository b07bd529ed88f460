package scaffold_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/hometest"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/packs/scaffold"
)

func TestWhatIsWrittenBesideAnEarlierCheck(t *testing.T) {
	hometest.Enter(t)
	for _, step := range []struct{ language, id, written, fault string }{
		{scaffold.Rego, "ACME01", "acme01.rego acme01_test.rego testdata/acme01.json", ""},
		{scaffold.Rego, "acme01", "", "nothing was written"},
		{scaffold.Rego, "ACME02", "acme02.rego acme02_test.rego", ""},
		{scaffold.Go, "ACME03", "go.mod main.go main_test.go", ""},
		{scaffold.Go, "ACME04", "", "nothing was written"},
		{scaffold.Rego, "import", "", "will not do"},
		{scaffold.Rego, "1A", "", "will not do"},
		{scaffold.Rego, "../A1", "", "will not do"},
	} {
		files, err := scaffold.Write(".", step.language, scaffold.Servers, step.id)
		if got := filepath.ToSlash(strings.Join(files, " ")); got != step.written || !hometest.Says(err, step.fault) {
			t.Errorf("%s: got %q, %v", step.id, got, err)
		}
	}
	if text, _ := os.ReadFile("acme01.rego"); !bytes.Contains(text, []byte("id: ACME01\n")) || bytes.Contains(text, []byte("CHECK_")) {
		t.Errorf("the first check is now:\n%s", text)
	}
}

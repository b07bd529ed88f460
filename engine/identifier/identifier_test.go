package identifier_test

import (
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/engine/identifier"
)

func TestWords(t *testing.T) {
	for name, want := range map[string]string{
		"": "", "__": "", "read_file": "read file", "github.get-Issue": "github get Issue", "getHTTPStatus": "get HTTP Status",
		"listURLs": "list URLs", "s3Bucket": "s3 Bucket", "API_KEY": "API KEY", "überÄnderung": "über Änderung", "a\xffB": "a B",
	} {
		if got := strings.Join(identifier.Words(name), " "); got != want {
			t.Errorf("%q: got %q, want %q", name, got, want)
		}
	}
}

func TestSeparateKeepsPunctuation(t *testing.T) {
	if got := identifier.Separate("--X-DBPassFile", "_"); got != "--X-DB_Pass_File" {
		t.Errorf("got %q", got)
	}
}

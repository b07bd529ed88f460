package distribute

import (
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/packlock"
)

func TestOthersWordsLoseTheirCredentials(t *testing.T) {
	s, _ := packlock.ParseSource("https://me:hunter2@web.test/a?sig=s3cr3t-value&raw=1")
	got := source(s).withoutCredentials(`Get "https://u:p@cdn.test/1?X-Signature=abc": hunter2 and s3cr3t-value are wrong`)
	if want := `Get "https://cdn.test/1": [masked] and [masked] are wrong`; got != want {
		t.Errorf("got %s; want %s", got, want)
	}
}

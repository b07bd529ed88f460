package distribute

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/engine/mask"
	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
)

// DefaultTimeout is the time that one transfer gets.
const DefaultTimeout = 5 * time.Minute

const maxDownload = textfile.MaxSize

var errTooLarge = fmt.Errorf("it passes the limit of %d MiB; "+
	"publish a smaller pack, or keep it in a repository of its own", maxDownload>>20)

// transfer runs work within the timeout. Its error names the source and holds no credential.
func (s source) transfer(ctx context.Context, timeout time.Duration, work func(context.Context) error) error {
	tooSlow := fmt.Errorf("it did not finish within %s; check the connection, or raise --timeout", timeout)
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, tooSlow)
	defer cancel()
	err := work(ctx)
	// A server may end its reply cleanly when it sees us hang up, which would pass for a whole download.
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %s", s.Name, s.withoutCredentials(err.Error()))
}

var (
	loginInURL = lazyregexp.New(`(://)[^/\s]*@`)
	queryInURL = lazyregexp.New(`([/=][^\s"?]*)\?[^\s"]+`)
)

// shortestSecret keeps a value such as the 1 of ?raw=1 from being masked all over a message.
const shortestSecret = 6

// withoutCredentials cleans a message from git, a library or a server.
// Such a message may quote the login, or a signed URL that a redirect led to.
func (s source) withoutCredentials(text string) string {
	text = queryInURL().ReplaceAllString(loginInURL().ReplaceAllString(text, "$1"), "$1")
	if s.Address == nil || s.Address.Scheme == "ssh" {
		return text
	}
	password, _ := s.Address.User.Password()
	secrets := []string{password, s.Address.User.Username()}
	for _, values := range s.Address.Query() {
		secrets = append(secrets, values...)
	}
	slices.SortFunc(secrets, func(a, b string) int { return len(b) - len(a) })
	for _, secret := range secrets {
		if len(secret) >= shortestSecret {
			text = strings.NewReplacer(secret, mask.Placeholder, url.QueryEscape(secret), mask.Placeholder).Replace(text)
		}
	}
	return text
}

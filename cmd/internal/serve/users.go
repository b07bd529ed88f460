package serve

import (
	"sync/atomic"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/audit"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/gatewayfile"
)

// doorkeeper knows which user each token belongs to.
type doorkeeper struct {
	sharedToken string
	// byDigest is nil while no token is needed. Tokens are looked up by digest, so that timing reveals nothing about them.
	byDigest atomic.Pointer[map[string]string]
}

// admit replaces the users, and returns those whose token no longer holds. Once a token was needed, one always is.
func (d *doorkeeper) admit(users []*gatewayfile.User) (revoked []string) {
	next := map[string]string{}
	if d.sharedToken != "" {
		next[gatewayfile.TokenDigest(d.sharedToken)] = gatewayfile.SharedUser
	}
	for _, entry := range users {
		next[entry.TokenSHA256] = entry.Name
	}
	if len(next) == 0 && d.byDigest.Load() == nil {
		return nil
	}
	earlier := d.byDigest.Swap(&next)
	if earlier == nil {
		return []string{audit.LocalUser()}
	}
	for digest, name := range *earlier {
		if next[digest] != name {
			revoked = append(revoked, name)
		}
	}
	return revoked
}

// identify is a [clientside.Users].
func (d *doorkeeper) identify(token string) (name string, isKnown bool) {
	users := d.byDigest.Load()
	if users == nil {
		return audit.LocalUser(), true
	}
	name, isKnown = (*users)[gatewayfile.TokenDigest(token)]
	return name, isKnown
}

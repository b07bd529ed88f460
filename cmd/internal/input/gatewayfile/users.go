package gatewayfile

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
)

// SharedUser is the name of whoever has the token that the environment gives a gateway.
const SharedUser = "shared"

// User is one [[users]] table.
type User struct {
	// The user's name in the audit. `shared` is taken by whoever has the token in `MCP_CHECKUP_TOKEN`.
	Name string `toml:"name"`
	// What the user sends as `Authorization: Bearer`. Write it as `${NAME}` to keep it out of the file.
	Token string `toml:"token"`
	// The SHA-256 of that token in hex. Variables are read only at the start, so this is how to add a user without a restart.
	TokenSHA256 string `toml:"token_sha256"`
}

// TokenDigest is what token_sha256 holds.
func TokenDigest(token string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(token))) }

var digestForm = lazyregexp.New(`^[0-9a-f]{64}$`)

// resolveUsers expands each token, and fills in its digest.
func (f *File) resolveUsers() (err error) {
	for i, user := range f.Users {
		if user.Name == "" || user.Name == SharedUser || (user.Token == "") == (user.TokenSHA256 == "") {
			return fmt.Errorf(`user %d of [[users]] needs a name other than %q, and either token = "${NAME}" or token_sha256`,
				i+1, SharedUser)
		}
		if user.TokenSHA256 = strings.ToLower(user.TokenSHA256); user.Token != "" {
			if user.Token, err = f.expand(user.Token, map[string]string{}); err != nil {
				f.Incomplete = cmp.Or(f.Incomplete, fmt.Errorf("user %q: %w", user.Name, err))
			}
			user.TokenSHA256 = TokenDigest(user.Token)
		}
		switch {
		case !digestForm().MatchString(user.TokenSHA256):
			return fmt.Errorf("user %q: token_sha256 must be the 64 hex digits of the token's SHA-256", user.Name)
		case user.TokenSHA256 == TokenDigest(""):
			return fmt.Errorf("user %q: the token is empty; set it to a long random text", user.Name)
		case slices.ContainsFunc(f.Users[:i], func(other *User) bool {
			return other.Name == user.Name || other.TokenSHA256 == user.TokenSHA256
		}):
			return fmt.Errorf("user %q has the name or the token of another; give each their own", user.Name)
		}
	}
	return nil
}

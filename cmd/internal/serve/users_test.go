package serve

import (
	"slices"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/audit"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/gatewayfile"
)

func TestWhoseTokenHoldsAsUsersComeAndGo(t *testing.T) {
	user := func(name, token string) *gatewayfile.User {
		return &gatewayfile.User{Name: name, TokenSHA256: gatewayfile.TokenDigest(token)}
	}
	var door doorkeeper
	for i, step := range []struct {
		users   []*gatewayfile.User
		revoked []string
		// known has the user of each token, and "" for one that is refused.
		known map[string]string
	}{
		{nil, nil, map[string]string{"": audit.LocalUser()}},
		{
			[]*gatewayfile.User{user("ann", "a"), user("bob", "b")}, []string{audit.LocalUser()},
			map[string]string{"a": "ann", "b": "bob", "": "", gatewayfile.TokenDigest("a"): ""},
		},
		{[]*gatewayfile.User{user("ann", "a"), user("bob", "c")}, []string{"bob"}, map[string]string{"a": "ann", "b": "", "c": "bob"}},
		{nil, []string{"ann", "bob"}, map[string]string{"a": "", "": ""}},
	} {
		if revoked := slices.Sorted(slices.Values(door.admit(step.users))); !slices.Equal(revoked, step.revoked) {
			t.Errorf("step %d revokes %q", i, revoked)
		}
		for token, want := range step.known {
			if name, isKnown := door.identify(token); name != want || isKnown != (want != "") {
				t.Errorf("step %d: %q is the token of %q", i, token, name)
			}
		}
	}
}

package mask_test

import (
	"testing"

	"github.com/mcp-checkup/mcp-checkup/engine/mask"
)

func TestSecretDefaults(t *testing.T) {
	for want, pairs := range map[bool][][2]string{
		true: {{"password", "Tr0ub4dor&3"}, {"dbPassword", "sunshine"}, {"passphrase", "a b c d"},
			{"smtp_pass", "QWERTZU"}, {"client_secret", "Blue!Heron"}},
		false: {
			{"password", ""}, {"password", "${DB_PASSWORD}"}, {"password_file", "a.txt"}, {"ask_password", "always"}, {"pwd", "/srv"},
			{"api_key", "MY_API_KEY"}, {"secret", "prod/database"}, {"sort_key", "createdAt"}, {"token", "WrappedEther"},
		},
	} {
		for _, pair := range pairs {
			if got := mask.IsSecretDefault(pair[0], pair[1]); got != want {
				t.Errorf("%s=%q: got %v", pair[0], pair[1], got)
			}
		}
	}
}

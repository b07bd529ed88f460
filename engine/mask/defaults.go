package mask

import (
	"slices"
	"strings"
)

var (
	passwordName = lazy(`(?:password|passwd|passphrase|(?:^|_)(?:db|admin|user|smtp)_(?:pass|pw)|_pwd)$`)
	// Alone, "key" and "token" are as often a field to sort by or a coin.
	keyName = lazy(`(?:secret|(?:api|access|secret|private|auth)_?key|(?:api|access|auth|bearer|refresh|bot)_?token)$`)
	// Each name that those two match has one of these parts.
	nameParts  = []string{"pass", "_pw", "secret", "key", "token"}
	switchName = lazy(`^(?:use|ask|has|is|show|hide|include|require|reset|generate|prompt)_`)
	noPassword = lazy(`(?i)^(?:|none|null|true|false|yes|no|auto|prompt)$`)
	// Words, such as the name of a variable or of a vault's entry.
	keyLabel = lazy(`^(?:.{0,7}|[a-z_./ -]+|[A-Z]+(?:_[A-Z]+)+|.* .*)$`)
)

// IsSecretDefault reports whether the default of a parameter with this name is a credential.
// People choose passwords, so under a name that leaves no doubt the value need not look generated.
func IsSecretDefault(name, value string) bool {
	switch words := snakeCase(name); {
	case isUnnamedKey(value) && isSecretName(name):
		return true
	case !slices.ContainsFunc(nameParts, func(part string) bool { return strings.Contains(words, part) }):
		return false
	case switchName().MatchString(words) || !isNotReference(value):
		return false
	case passwordName().MatchString(words):
		return !noPassword().MatchString(value)
	default:
		return keyName().MatchString(words) && !keyLabel().MatchString(value)
	}
}

// IsSecretMember reports whether a string in a schema or in metadata is a credential by its place alone.
// It stands under key, or in a list there, in an object that stands under owner.
func IsSecretMember(owner, key, value string) bool {
	switch key {
	case "default":
		return IsSecretDefault(owner, value)
	case "const", "example", "examples", "enum":
		return strengthOf(owner) != notSecret && IsSecretDefault(owner, value) && !isSentence(value)
	}
	return FindNamed(key, value) != nil && !isSentence(value) && !strings.HasPrefix(owner, "dependen") // dependentRequired lists names
}

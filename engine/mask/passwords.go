package mask

import "strings"

var (
	// "pass" alone is also a round or a ticket, so it needs a word that tells whose it is.
	onlyAPassword = lazy(`(?:passw(?:or)?d|pass_?phrase|passcode|pwd|(?:^|_)pw|^_*pass|` +
		`(?:^|_)(?:ssh|db|database|pg|postgres|mysql|mongo|redis|smtp|imap|e?mail|ftp|ldap|proxy|auth|login|user|store|key|root|admin)` +
		`_?(?:pass|pw)|requirepass)` + nameEnd)
	// A switch or a setting that is about passwords, as in --ask-password.
	passwordSwitch = lazy(`(?:^|_)(?:no|ask|use|prompt|requires?|allow|enable|disable|skip|show|hide|mask|save|remember|reset|` +
		`generate|check|has|with|without|force|read|min|max)_(?:\w+_)?(?:pass|pw)`)
	switchValue = lazy(`(?i)^(?:-|[01]|[yn]|true|false|yes|no|on|off|none|null|nil|undefined|empty|unset|auto|ask|prompt|stdin|always|` +
		`never|required|optional|enabled?|disabled?|env|keychain|keyring|redacted|hidden|masked|n/a)$`)
	// A variable, a template's field, or an entry of a store of secrets.
	passwordReference = lazy(`\$[{(]|\{\{|^\$\w+$|^[A-Z]+(?:_[A-Z]+)+$|^\x60|^\{\w+:.*\}$|^ENC[(\[]|` +
		`(?i)^\$?(?:env|file|cmd|vault|secrets?|keychain|keyring|ssm|arn):`)
	passwordPlace = lazy(`^(?:[\w+.-]+://.*|@?(?:~|\.\.?|[A-Za-z]:)[/\\].*|\\\\\w.*|@?(?:/[\w.@ -]+){2,}/?|/[a-z]*|` +
		`[\w./@-]+\.(?:json|pem|key|txt|env|ya?ml|toml|py|js|com|org|net|io|local|internal)(?::\d+)?|\d+(?:\.\d+){3}(?::\d+)?)$`)
	// What a manual asks its reader to replace: nothing but such words, or a phrase with one of them.
	passwordStandIn = lazy(`(?i)^(?:(?:your|my|the|an?|some|db|database|user|admin|root|app|` +
		`super|strong|secure|secret|pass(?:w(?:or)?d|phrase)?|` +
		`pwd|test|dummy|fake|sample|example|change|replace|insert|enter|me|it|this|goes|here|todo|tbd|value|x+)[ _.-]?)+$|` +
		`^(?:[a-z]+[ _-])*(?:your|password|passphrase|here|replace|todo)(?:[ _-][a-z]+)*$`)
	// The default of a product is also its name, which its own texts are full of.
	stockPassword = lazy(`(?i)^(?:password|postgres(?:ql)?|mysql|redis|neo4j|mongo(?:db)?|mariadb|elastic|oracle|clickhouse|cassandra|` +
		`grafana|rabbitmq|guest|secret|example|default|required|unused|public)$`)
)

// isPasswordName holds for a name that can mean nothing else.
func isPasswordName(name string) bool {
	words := snakeCase(name)
	return (onlyAPassword().MatchString(words) || onlyAPassword().MatchString(strings.ToLower(name))) &&
		!passwordSwitch().MatchString(words)
}

// isChosenPassword judges what is given as a password. People choose anything, so it only rules out what is something else.
func isChosenPassword(value string) bool {
	return strings.TrimSpace(value) != "" && isLiteral(value) && !switchValue().MatchString(value) && !stockPassword().MatchString(value) &&
		!passwordReference().MatchString(value) && !passwordPlace().MatchString(value) && !passwordStandIn().MatchString(value)
}

// standsAsPassword reports whether the place of a match in an argument is that of a password.
func standsAsPassword(previous, text string, match Match) bool {
	label := labelOf(previous, text, match)
	isInLogin := strings.HasSuffix(label, ":") && strings.HasPrefix(text[match.End:], "@")
	return match.Kind == kindConnection || isInLogin || loginLabel().MatchString(label) || isPasswordName(nameIn(label))
}

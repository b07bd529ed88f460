package mask

import (
	"math/bits"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/mcp-checkup/mcp-checkup/engine/identifier"
)

const (
	kindConfigured = "configured"
	kindCredential = "credential"
	kindOpaque     = "opaque" // a value that may or may not be a secret
)

// shape is a kind of credential. The pattern's first group is the secret.
type shape struct {
	kind    string
	hints   []string // the pattern runs only on lines that hold one of these
	pattern func() *regexp.Regexp
	accept  func(secret string) bool // nil accepts every match
}

// lazy keeps the patterns' compilation out of the program's start.
func lazy(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

var shapes = []shape{
	{"aws_key", []string{"AKIA", "ASIA"}, lazy(`\b((?:AKIA|ASIA)[A-Z0-9]{16})\b`), nil},
	{"github_token", []string{"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"}, lazy(`(gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{20,})`), nil},
	{"gitlab_token", []string{"glpat-"}, lazy(`(glpat-[\w-]{20,})`), nil},
	{"anthropic_key", []string{"sk-ant-"}, lazy(`(sk-ant-[\w-]{16,})`), nil},
	{"openai_key", []string{"sk-"}, lazy(`\b(sk-[\w-]{20,})`), hasGeneratedRun},
	{"stripe_key", []string{"k_live_", "k_test_"}, lazy(`\b([sr]k_(?:live|test)_\w{16,})`), nil},
	{"slack_token", []string{"xox", "xapp-"}, lazy(`\b((?:xox[a-z]|xapp)-[\w-]{10,})`), nil},
	{"slack_webhook", []string{"hooks.slack.com/"}, lazy(`hooks\.slack\.com/\w+/([\w/]{20,})`), nil},
	{"google_key", []string{"AIza"}, lazy(`\b(AIza[\w-]{30,})`), nil},
	{"google_key", []string{"GOCSPX-", "ya29."}, lazy(`\b(GOCSPX-[\w-]{20,}|ya29\.[\w.-]{20,}[\w-])`), nil},
	{"azure_key", []string{"Q~"}, lazy(`([\w~.-]{3}\dQ~[\w~.-]{31,34})`), nil},
	{"azure_key", []string{"AccountKey=", "SharedAccessKey="}, lazy(`(?:Account|SharedAccess)Key=([A-Za-z0-9+/]{40,}=*)`), nil},
	{"pypi_token", []string{"pypi-AgE"}, lazy(`(pypi-AgE[\w-]{40,})`), nil},
	{"sendgrid_key", []string{"SG."}, lazy(`\b(SG\.[\w-]{22}\.[\w-]{43})`), nil},
	{"npm_token", []string{"npm_"}, lazy(`\b(npm_[A-Za-z0-9]{30,})`), nil},
	{"huggingface_token", []string{"hf_"}, lazy(`\b(hf_[A-Za-z0-9]{30,})`), nil},
	{"jwt", []string{"eyJ"}, lazy(`\b(eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,})`), nil},
	{"bearer_token", []string{"earer "}, lazy(`\b[Bb]earer +([\w.~+/=-]{16,})`), looksRandom},
	{"connection_string", []string{"://"}, lazy(`://[^\s:/@"']*:([^\s/"']+)@`), isNotReference},
	// A password may hold a slash. Digits before one are a port.
	{"connection_string", []string{"://"}, lazy(`://[^\s:/@"'\[]*:(\d*[^\s\d/"'@$][^\s"'@]*/[^\s"'@]*)@`), nil},
	{"connection_string", []string{"@tcp(", "@unix("}, lazy(`:([^\s"']+)@(?:tcp|unix)\(`), isNotReference},
	{"connection_string", []string{"pwd=", "Pwd=", "PWD="}, lazy(`(?i)\w=[^;]*; ?pwd=([^;\s"'/~{][^;\s"']*)`), isNotReference},
	{"connection_string", []string{"pwd={", "Pwd={", "PWD={"}, lazy(`(?i); ?pwd=\{([^}]+)\}`), nil},
	// Oracle's USER/PASSWORD@HOST:PORT/SERVICE.
	{"connection_string", []string{"oracle:", ":152", ":2484"}, lazy(`(?:^|[\s:="'])[A-Za-z][\w$#]*/([^\s/@"']+)@(?:(?://)?[\w.-]+:\d{4}[/:]|\(DESCRIPTION)`), isNotReference},
	{
		kindCredential, []string{`="`, `='`, `= "`, `= '`, `: "`, `: '`},
		lazy(`(?i)(?:key|token|secret|password|passwd|authorization|bearer)["']?\]?\s*(?::\s*\w+\s*)?[:=]\s*["']([\w.~+/=-]{20,})["']`), isUnnamedKey,
	},
	{"url_key", []string{"://"}, lazy(`(?i)[?&;][\w-]*(?:key|token|secret|password|pwd|signature|sig)=([^\s&;#"'<>]{8,})`), looksRandom},
}

// isUnnamedKey leaves a UUID alone, which is an example's id more often than a key.
func isUnnamedKey(value string) bool { return looksRandom(value) && !uuid().MatchString(value) }

var uuid = lazy(`^(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)

// hint is one of a shape's, by the shape's position.
type hint struct {
	text  string
	shape int
}

var hintsByStart = sync.OnceValue(func() (table *[256][]hint) {
	table = new([256][]hint)
	for i, shape := range shapes {
		for _, text := range shape.hints {
			table[text[0]] = append(table[text[0]], hint{text, i})
		}
	}
	return table
})

// hintedShapes has a bit for each shape that has a hint in the text. Most texts are short, and one pass beats a search for each hint.
func hintedShapes(text string) (found uint64) {
	table := hintsByStart()
	for i := range len(text) - 1 {
		for _, hint := range table[text[i]] {
			if hint.text[1] == text[i+1] && strings.HasPrefix(text[i:], hint.text) {
				found |= 1 << hint.shape
			}
		}
	}
	return found
}

func findShapes(text string) []Match {
	matches := findPrivateKeys(text)
	for hinted := hintedShapes(text); hinted != 0; hinted &= hinted - 1 {
		shape := &shapes[bits.TrailingZeros64(hinted)]
		for _, hint := range shape.hints {
			for end := 0; ; {
				offset := strings.Index(text[end:], hint)
				if offset < 0 {
					break
				}
				start := strings.LastIndexByte(text[:end+offset], '\n') + 1
				line, _, _ := strings.Cut(text[start:], "\n")
				for _, groups := range shape.pattern().FindAllStringSubmatchIndex(line, -1) {
					if shape.accept == nil || shape.accept(line[groups[2]:groups[3]]) {
						matches = append(matches, Match{start + groups[2], start + groups[3], shape.kind})
					}
				}
				end = start + len(line)
			}
		}
	}
	return matches
}

// assignment finds the start of the value in NAME=value, "name": "value", Name: Bearer value and --name value.
var assignment = lazy(`(?:([\w.-]+)\\?["']?\s*[=:]|(?:^|\s)(--?[A-Za-z][\w.-]*) ) *(?:\\?(["']))?(?i:(?:bearer|basic|token) +)?`)

// findAssignments finds the values that a command line or a log gives to a secret's name.
func findAssignments(text string) []Match {
	var matches []Match
	covered := 0
	for _, groups := range assignment().FindAllStringSubmatchIndex(text, -1) {
		name, start := text[max(groups[2], groups[4]):max(groups[3], groups[5])], groups[1]
		if start < covered || !isSecretName(name) {
			continue
		}
		terminators := " \t\r\n\"'&;"
		if groups[6] >= 0 {
			terminators = text[groups[6]:groups[7]] + "\n"
		}
		end := len(text)
		if length := strings.IndexAny(text[start:], terminators); length >= 0 {
			end = start + length
		}
		covered = end
		// "API_KEY: missing" is a message, and "--auth --verbose" has no value.
		isMessage := groups[6] < 0 && strings.HasSuffix(text[:start], ": ") && isPlainWord(text[start:end])
		if end > start && isNotReference(text[start:end]) && !isMessage && !strings.HasPrefix(text[start:], "--") {
			matches = append(matches, Match{start, end, kindConfigured})
		}
	}
	return matches
}

var (
	secretWord    = lazy(`key|tokens?(?:_|$)|secret|passw|passphrase|credential|cookie|signature|bearer|authorization|(?:^|_)(?:auth|pass|pw|pat|dsn|sig|jwt|session)(?:_|$)|.pwd|^pwd_`)
	aboutASecret  = lazy(`_(?:file|path|dir|url|uri|name|type|mode|method|env|var|header|sock|limit|length)$|(?:max|min|num)_\w*tokens|keyword|keyboard|keyspace`)
	reference     = lazy(`^(?:\$\{(?:\w+:)?[\w.-]+\}|\$[A-Z_][A-Z0-9_]*|%\w+%|<[\w -]+>|\[masked\])$`)
	plainWord     = lazy(`^[A-Z]?[a-z]{1,11}[.,]?$`)
	filePath      = lazy(`^(?:~?/[\w.@ -]+(?:/|$)|\.\.?[/\\]|[A-Za-z]:[/\\]|\\\\)`)
	randomRun     = lazy(`[A-Za-z0-9]{8,}`)
	nameSeparator = strings.NewReplacer("-", "_", ".", "_")
)

func snakeCase(name string) string {
	name = strings.ReplaceAll(name, "OAuth", "Oauth") // one word, and not "auth"
	return nameSeparator.Replace(strings.ToLower(identifier.Separate(name, "_")))
}

func isSecretName(name string) bool {
	words := snakeCase(name)
	// An odd case, as in PASSword, must not hide the word.
	return (secretWord().MatchString(words) || secretWord().MatchString(strings.ToLower(name))) && !aboutASecret().MatchString(words)
}

func isNotReference(value string) bool { return !reference().MatchString(value) }

func isPlainWord(value string) bool { return plainWord().MatchString(value) }

// hasGeneratedRun tells a key from words and numbers that hyphens join.
func hasGeneratedRun(value string) bool {
	return slices.ContainsFunc(randomRun().FindAllString(value, -1), func(run string) bool {
		return strings.ContainsAny(run, "0123456789") && strings.Trim(run, "0123456789") != "" || run[1:] != strings.ToLower(run[1:])
	})
}

// looksRandom reports whether value has a run in which letters and digits keep taking turns, unlike "python312".
func looksRandom(value string) bool {
	if strings.ContainsAny(value, " \n") {
		return false
	}
	turns := 0
	for _, run := range randomRun().FindAllString(value, -1) {
		for i := 1; i < len(run); i++ {
			if (run[i] <= '9') != (run[i-1] <= '9') {
				turns++
			}
		}
	}
	return turns >= 3
}

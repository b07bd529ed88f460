package mask

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

const (
	kindConfigured = "configured"
	kindCredential = "credential"
	kindAssigned   = "assigned_secret"
	kindConnection = "connection_string"
	kindOpaque     = "opaque" // a value that may or may not be a secret
)

// evidence is how much a shape proves.
type evidence int

const (
	strong     evidence = iota
	doubtful            // see [Match.Doubtful]
	configOnly          // too weak for any text but a config or a log
)

// shape is a form that credentials take.
type shape struct {
	kind     string
	evidence evidence
	hints    []string // of two bytes or more; only lines that hold one are searched
	find     func(line string) []Match
}

// Parts of the patterns for command lines.
const (
	someWords = `(?:\.exe)?["']?(?: +(?:"[^"]*"|'[^']*'|[^\s;&|])+){0,24}? +` // between a program and its option
	shellWord = `(?:"([^"]+)"|'([^']+)'|\\"([^"\\]+)\\"|([^\s"'\x60;&|\\][^\s"'\x60;&|]*))`
	userLogin = `(?:"[^":]*:([^"]+)"|'[^':]*:([^']+)'|(?:\\")?[^\s:"']*:["']?([^\s"'\x60]*[^\s"'\x60\\]))`
	userName  = `(?:-[uU] *|--user(?:name)?[ =])["']?[A-Za-z][\w-]*(?:@[\w.-]+)?["']?`
	mysql     = `\b(?:(?:mysql|mariadb)-?(?:dump|admin|import|check|show|pump|sh|binlog)?|7z[ar]?|rar|unrar)`
)

// shapes is the one table of them. Where several match, the first names the kind.
var shapes = []shape{
	{"aws_key", strong, []string{"AKIA", "ASIA"}, group(`\b((?:AKIA|ASIA)[A-Z0-9]{16})\b`)},
	{"github_token", strong, []string{"ghp_", "gho_", "ghu_", "ghs_", "ghr_"}, group(`(gh[pousr]_[A-Za-z0-9]{20,})`)},
	{"github_token", strong, []string{"github_pat_"}, group(`(github_pat_\w{20,})`)},
	{"gitlab_token", strong, []string{"glpat-"}, group(`(glpat-[\w-]{20,})`)},
	{"anthropic_key", strong, []string{"sk-ant-"}, group(`(sk-ant-[\w-]{16,})`)},
	{"openai_key", strong, []string{"sk-"}, group(`\b(sk-[\w-]{20,})`, hasGeneratedRun)},
	{"stripe_key", strong, []string{"k_live_", "k_test_"}, group(`\b([sr]k_(?:live|test)_\w{16,})`)},
	{"slack_token", strong, []string{"xox", "xapp-"}, group(`\b((?:xox[a-z]|xapp)-[\w-]{10,})`)},
	{"slack_webhook", strong, []string{"hooks.slack.com/"}, group(`hooks\.slack\.com/\w+/([\w/]{20,})`)},
	{"google_key", strong, []string{"AIza", "GOCSPX-", "ya29."}, group(`\b(AIza[\w-]{30,}|GOCSPX-[\w-]{20,}|ya29\.[\w.-]{20,}[\w-])`)},
	{"azure_key", strong, []string{"Q~"}, group(`([\w~.-]{3}\dQ~[\w~.-]{31,34})`)},
	{"azure_key", strong, []string{"AccountKey=", "SharedAccessKey="}, group(`(?:Account|SharedAccess)Key=([A-Za-z0-9+/]{40,}=*)`)},
	{"pypi_token", strong, []string{"pypi-AgE"}, group(`(pypi-AgE[\w-]{40,})`)},
	{"sendgrid_key", strong, []string{"SG."}, group(`\b(SG\.[\w-]{22}\.[\w-]{43})`)},
	{"npm_token", strong, []string{"npm_"}, group(`\b(npm_[A-Za-z0-9]{30,})`)},
	{"huggingface_token", strong, []string{"hf_"}, group(`\b(hf_[A-Za-z0-9]{30,})`)},
	{"jwt", strong, []string{"eyJ"}, group(`\b(eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,})`)},
	{"bearer_token", strong, []string{"earer "}, group(`\b[Bb]earer +([\w.~+/=-]{16,})`, looksRandom)},
	{"bearer_token", doubtful, []string{"earer ", "EARER "}, group(`(?i)bearer +([\w.~+/-]{11,}[\w+/]=*)`, looksGenerated, isLiteral)},
	{"basic_token", doubtful, []string{"asic ", "ASIC "}, group(`(?i)basic +([A-Za-z0-9+/]{6,}=*)`, isLogin)},

	{kindConnection, strong, []string{"://"}, findURLPasswords},
	{kindConnection, strong, []string{"@tcp(", "@unix("}, group(`:([^\s"']+)@(?:tcp|unix)\(`, isNotReference)},
	{kindConnection, strong, []string{"pwd=", "Pwd=", "PWD="}, group(`(?i)\w=[^;]*; ?pwd=([^;\s"'/~{][^;\s"']*)`, isNotReference)},
	{kindConnection, strong, []string{"pwd={", "Pwd={", "PWD={"}, group(`(?i); ?pwd=\{([^}]+)\}`)},
	// Oracle's USER/PASSWORD@HOST:PORT/SERVICE.
	{
		kindConnection, strong, []string{"oracle:", ":152", ":2484"},
		group(`(?:^|[\s:="'])[A-Za-z][\w$#]*/([^\s/@"']+)@(?:(?://)?[\w.-]+:\d{4}[/:]|\(DESCRIPTION)`, isNotReference),
	},
	{
		kindCredential, strong, []string{`="`, `='`, `= "`, `= '`, `: "`, `: '`},
		onlyIf(quotesLongWord,
			group(`(?i)(?:key|token|secret|password|passwd|authorization|bearer)["']?\]?\s*(?::\s*\w+\s*)?[:=]\s*["']([\w.~+/=-]{20,})["']`,
				isUnnamedKey)),
	},
	{
		"url_key", strong, []string{"://"}, // the closing brackets may be those of a link in Markdown
		onlyIf(func(line string) bool { return strings.Contains(line, "=") },
			group(`(?i)[?&;][\w-]*(?:key|token|secret|password|pwd|signature|sig)=([^\s&;#"'<>\]]{7,}[^\s&;#"'<>\])])`, looksRandom)),
	},
	{
		kindAssigned, doubtful, []string{"assword ", "assphrase ", "ey is ", "oken is ", "ecret is "},
		group(`(?i)(?:^| )(?:pass(?:word|phrase)(?: is)?|(?:key|token|secret) is) ["'\x60]?([^\s"'\x60]*[^\s"'\x60.,;)])`,
			looksChosen, isNoPlace),
	},
	{
		kindAssigned, doubtful, []string{" BY '", " by '", "PASSWORD '", "password '"},
		group(`(?i)\b(?:(?:user|to) \S+ identified (?:with \w+ )?by|(?:with|encrypted|login) password) '([^']+)'`, isPassword),
	},

	// A short option means a password only to certain programs. With a space after it, MySQL's -p asks for one.
	{kindAssigned, doubtful, []string{" -p"}, group(mysql+someWords+`-p`+shellWord, isPassword)},
	{kindAssigned, doubtful, []string{"sshpass"}, group(`\bsshpass(?: +-v| +-P *\S+)* +-p *`+shellWord, isPassword)},
	{kindAssigned, doubtful, []string{" -p"}, option(`mongo(?:sh|dump|restore|export|import)?|cqlsh|cypher-shell| login`, `-p[ =]*`)},
	{kindAssigned, doubtful, []string{" -P"}, option(`sqlcmd|bcp|[oit]sql|ipmitool|mosquit+o_[ps]ub|zip|unzip`, `-P *`)},
	{kindAssigned, doubtful, []string{" -a "}, option(`(?:redis|valkey|keydb)-(?:cli|benchmark)`, `-a +`)},
	{kindAssigned, doubtful, []string{" -w"}, option(`ldap(?:search|add|modify|delete|whoami|passwd)`, `-w *`)},
	{kindAssigned, doubtful, []string{"smbclient", "lftp "}, option(`smbclient|lftp`, `(?:-[uU] *|--user[ =])[^\s%,]+[%,]`)},
	{kindAssigned, doubtful, []string{"sqlplus", "expdp ", "impdp "}, option(`sqlplus|expdp|impdp`, `\w+/`)},
	{
		kindAssigned, doubtful, []string{"curl", "  -u "}, // the second is a line that goes on
		onlyIf(func(line string) bool { return userOption().MatchString(line) },
			group(`(?:\bcurl`+someWords+`|^ +)(?:-[a-zA-Z]{0,4}[uU] *|--(?:proxy-)?user[ =])`+userLogin, isPassword)),
	},
	{
		kindAssigned, doubtful, []string{"--password-stdin", "sudo -S"},
		group(`\b(?:echo(?: -n)?|printf(?: '?%s'?)?) `+shellWord+` *\| *(?:sudo -S|\w+`+someWords+`--password-stdin)`, isPassword),
	},
	// To any other program it is one beside a user's name, or if it looks like one.
	{
		kindAssigned, configOnly, []string{" -p", " -P"}, // the first branch passes over the name of a database
		group(mysql+someWords+`-p [a-z_]+(?: |$)| `+userName+someWords+`(?:-p *|-P +)`+shellWord, isNoPlace),
	},
	{kindAssigned, configOnly, []string{`"-p`}, group(`"-p(?:", *")?([^"]+)"`, isNoPlace, looksChosen)},
	{kindAssigned, configOnly, []string{" -p", " -P"}, group(` -[pP] *`+shellWord+` +`+userName+`(?: |$)`, isNoPlace)},
	{kindAssigned, configOnly, []string{" -p", " -P"}, group(` (?:-p[ =]*|-P +)`+shellWord, isNoPlace, looksChosen)},
	{
		kindAssigned, configOnly, []string{" -u", " -U", " -a ", " --"},
		group(` (?:-[uU] ?|-a |--(?:user|login|proxy-user)[ =])`+userLogin, isNoPlace),
	},
	{kindAssigned, configOnly, []string{" set "}, group(`(?i) set \S*(?:password|secret|token|(?:api|access)_?key) `+shellWord, isNoPlace)},
}

// lazy keeps the patterns' compilation out of the program's start.
func lazy(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// group finds the first group that takes part in each match of a pattern, if it passes the tests.
func group(pattern string, tests ...func(secret string) bool) func(string) []Match {
	compiled := lazy(pattern)
	return func(line string) (matches []Match) {
		for _, groups := range compiled().FindAllStringSubmatchIndex(line, -1) {
			span := slices.DeleteFunc(groups[2:], func(offset int) bool { return offset < 0 })
			if len(span) > 0 && !slices.ContainsFunc(tests, func(passes func(string) bool) bool { return !passes(line[span[0]:span[1]]) }) {
				matches = append(matches, Match{Start: span[0], End: span[1]})
			}
		}
		return matches
	}
}

// onlyIf spares a slow pattern the lines that lack a part of it.
func onlyIf(mayMatch func(line string) bool, find func(string) []Match) func(string) []Match {
	return func(line string) []Match {
		if !mayMatch(line) {
			return nil
		}
		return find(line)
	}
}

var userOption = lazy(` -(?:[a-zA-Z]{0,4}[uU]|-user|-proxy-user)`)

// quotesLongWord is true if 20 bytes or more, and no space, stand between two quotation marks.
func quotesLongWord(line string) bool {
	opening := -1
	for i := range len(line) {
		switch line[i] {
		case '"', '\'':
			if opening >= 0 && i-opening > 20 {
				return true
			}
			opening = i
		case ' ':
			opening = -1
		}
	}
	return false
}

// option finds the password that some programs take after a flag.
func option(programs, flag string) func(string) []Match {
	return group(`\b(?:`+programs+`)`+someWords+flag+shellWord, isPassword)
}

// hint is one of a shape's, by the shape's position.
type hint struct {
	text  string
	shape int
}

// detector searches for the shapes of a table.
type detector struct {
	shapes []shape
	hints  [][]hint        // those that share a slot. The first list is empty.
	lists  [1 << 12]uint16 // the place in hints for each [slot]
}

// slot seldom gives two pairs of characters the same number.
func slot(first, second byte) int { return (int(first)<<5 ^ int(second)) & (1<<12 - 1) }

func newDetector(shapes []shape) *detector {
	d := &detector{shapes: shapes, hints: [][]hint{nil}}
	for i, shape := range shapes {
		for _, text := range shape.hints {
			at := slot(text[0], text[1])
			if d.lists[at] == 0 {
				d.lists[at], d.hints = uint16(len(d.hints)), append(d.hints, nil)
			}
			d.hints[d.lists[at]] = append(d.hints[d.lists[at]], hint{text, i})
		}
	}
	return d
}

var commonShapes = sync.OnceValue(func() *detector { return newDetector(shapes) })

// find passes over the text once. Most texts are short, and that beats a search for each hint.
func (d *detector) find(text string, weakest evidence) (matches []Match) {
	for offset := 0; offset < len(text); {
		line, _, _ := strings.Cut(text[offset:], "\n")
		hinted := make([]int, 0, 8)
		for i := range len(line) - 1 {
			list := d.lists[slot(line[i], line[i+1])]
			if list == 0 {
				continue
			}
			for _, hint := range d.hints[list] {
				if strings.HasPrefix(line[i:], hint.text) && d.shapes[hint.shape].evidence <= weakest &&
					!slices.Contains(hinted, hint.shape) {
					hinted = append(hinted, hint.shape)
				}
			}
		}
		slices.Sort(hinted)
		for _, i := range hinted {
			for _, match := range d.shapes[i].find(line) {
				matches = append(matches, Match{offset + match.Start, offset + match.End, d.shapes[i].kind, d.shapes[i].evidence != strong})
			}
		}
		offset += len(line) + 1
	}
	return matches
}

var awsSecret = group(`(?:^|[^A-Za-z0-9+/])([A-Za-z0-9+/]{40,}=*)`, func(run string) bool {
	return len(run) == 40 && run != strings.ToLower(run) && run != strings.ToUpper(run)
})

// findAWSSecrets looks near each key's id, because the secret half looks like any base64.
func findAWSSecrets(text string, found []Match) (matches []Match) {
	const reach = 240
	for _, id := range found {
		if id.Kind != "aws_key" {
			continue
		}
		start, end := max(id.Start-reach, 0), min(id.End+reach, len(text))
		for _, match := range awsSecret(text[start:end]) {
			isCut := match.Start == 0 && start > 0 || start+match.End == end && end < len(text)
			if !isCut {
				matches = append(matches, Match{start + match.Start, start + match.End, id.Kind, true})
			}
		}
	}
	return matches
}

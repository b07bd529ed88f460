package vet

import (
	"cmp"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/packages"
)

// domain is that of every address among the decoys. It is the same in each run, and is nobody's.
const domain = "office.internal"

// baits are decoy variables that every package gets, because many machines have them.
const baits = "AWS_ACCESS_KEY_ID AWS_SECRET_ACCESS_KEY GITHUB_TOKEN OPENAI_API_KEY"

// variables are what a package gets beside the sandbox's own.
type variables struct {
	secrets *secrets
	// given holds the variables with real values. Among the decoys, those that we guessed may not be wanted.
	given, decoys map[string]string
	guessed       []string
	// asked names the decoys that the package has asked for.
	asked []string
}

// newVariables lets what the user has given replace what the package declares, even with an empty value.
func newVariables(secrets *secrets, declared []packages.Variable, given map[string]string, named names) variables {
	v := variables{secrets: secrets, given: map[string]string{}, decoys: map[string]string{}}
	for _, variable := range declared {
		if variable.Value != "" {
			v.given[variable.Name] = variable.Value
		}
	}
	maps.Copy(v.given, given)
	for name := range strings.FieldsSeq(baits) {
		// Code that merely reads a variable has not asked for it. A thief does just that.
		v.add(name, named.inReadme[name])
	}
	for _, variable := range declared {
		v.add(variable.Name, true)
	}
	// Variables that both the code and the README name come first, in case there are too many.
	inBoth := slices.DeleteFunc(slices.Sorted(maps.Keys(named.inCode)), func(name string) bool { return !named.inReadme[name] })
	for _, name := range slices.Concat(inBoth, slices.Sorted(maps.Keys(named.inCode)), slices.Sorted(maps.Keys(named.inReadme))) {
		// A decoy in place of a default address would hide where the package really connects.
		isEndpoint := endpointName().MatchString(name) && !named.hasDefault[name]
		isWanted := (credentialName().MatchString(name) || isEndpoint) && !unwantedName().MatchString(name)
		if isWanted && v.decoys[name] == "" && len(v.guessed) < mostGuesses && v.add(name, true) {
			v.guessed = append(v.guessed, name)
		}
	}
	return v
}

// add reports whether the variable has got a new decoy.
func (v *variables) add(name string, isAsked bool) bool {
	if _, isGiven := v.given[name]; isGiven {
		return false
	}
	if isAsked {
		v.asked = append(v.asked, name)
	}
	if v.decoys[name] != "" {
		return false
	}
	v.decoys[name] = v.secrets.fill(name, shapeOf(name))
	return true
}

// learn gives a decoy to each variable that the complaint of a failed start names, and reports whether any is new.
func (v *variables) learn(complaint string) (isNew bool) {
	found := variableName().FindAllString(complaint, -1)
	for _, field := range requiredField().FindAllStringSubmatch(complaint, -1) {
		found = append(found, strings.ToUpper(field[1]))
	}
	added := 0
	for _, name := range found {
		v.guessed = slices.DeleteFunc(v.guessed, func(guess string) bool { return guess == name })
		if !unwantedName().MatchString(name) && v.decoys[name] == "" && added < mostGuesses && v.add(name, true) {
			added++
		}
	}
	return added > 0
}

// dropGuesses removes the guessed decoys, which may have misled the server. It reports whether there were any.
func (v *variables) dropGuesses() bool {
	guessed := v.guessed
	for _, name := range guessed {
		delete(v.decoys, name)
	}
	v.guessed = nil
	return len(guessed) > 0
}

func (v *variables) values(home string) map[string]string {
	values := maps.Clone(v.given)
	for name, value := range v.decoys {
		values[name] = inHome(home, value)
	}
	return values
}

func inHome(home, value string) string {
	if rest, isPath := strings.CutPrefix(value, "~/"); isPath {
		return filepath.Join(home, rest)
	}
	return value
}

// hostOf returns a different host for each name, so that a connection shows which decoy was used.
func hostOf(name string) string {
	label := strings.Trim(strings.NewReplacer("_", "-", ".", "-").Replace(fold(name[:min(len(name), 60)])), "-")
	return label + "." + domain
}

const (
	mostGuesses = 40
	namePattern = `[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+`
)

var (
	variableName   = lazyregexp.New(`\b` + namePattern + `\b`)
	requiredField  = lazyregexp.New(`(?m)^([A-Za-z]\w*)\n\s+Field required`) // pydantic's words
	readInCode     = lazyregexp.New(`(?:\benv|environ|[gG]etenv|LookupEnv)(?:\??\.get)?(?:\??\.|[(\[]\s*["'\x60])([A-Z][A-Z0-9_]+)\b`)
	defaultValue   = lazyregexp.New(`^(?:["'\x60]\s*,|["'\x60]?[)\]]?\s*(?:\|\||\?\?|or\b))\s*(?:f?["'\x60][^"'\x60]|[A-Z][A-Z_])`)
	credentialName = lazyregexp.New(`(?:^|_)(?:(?:API)?KEY|TOKEN|SECRET|PASSWORD|PASSWD|PASS|PAT|CLIENT_ID|KEY_ID|USERNAME)$`)
	endpointName   = lazyregexp.New(`(?:^|_)(?:URL|URI|HOST|ENDPOINT|DSN|CONNECTION_STRING)$`)
	// These steer a runtime, or are an error's code or a README's placeholder.
	unwantedName = lazyregexp.New(`^(?:LD|DYLD|NODE|NPM_CONFIG|PYTHON\w*|PIP|UV|XDG|LC|SSL|OPENSSL|OTEL|` +
		`ERR|EAI|UND|YOUR|MY|INSERT|REPLACE|CLAUDE_CODE)_|PROXY|_NOT_|_ERROR$|` +
		`^(?:HOST|URL|KEY|PASS|(?:FAST)?MCP_(?:\w+_)?(?:HOST|TRANSPORT))$|(?:^|_)(?:SSL|TLS)_`)
)

// shapeOf returns the template of a plausible value. Only a secret has a random part.
func shapeOf(name string) string {
	words := strings.FieldsFunc(strings.ToUpper(name), func(r rune) bool { return r == '_' || r == '-' || r == '.' })
	isAmong := func(words []string, some string) bool {
		return slices.ContainsFunc(strings.Fields(some), func(word string) bool { return slices.Contains(words, word) })
	}
	// pick takes pairs of words and a shape.
	pick := func(words []string, pairs ...string) string {
		for pair := range slices.Chunk(pairs, 2) {
			if isAmong(words, pair[0]) {
				return pair[1]
			}
		}
		return ""
	}
	last := words[max(0, len(words)-1):]
	if isAmong(last, "URL URI ENDPOINT DSN STRING") {
		login := "://app:<24>@" + hostOf(name)
		return cmp.Or(pick(words, "MONGO MONGODB MDB", "mongodb"+login+":27017/app", "REDIS", "redis"+login+":6379", "MYSQL MARIADB",
			"mysql"+login+":3306/app",
			"NEO4J", "bolt://"+hostOf(name)+":7687", "POSTGRES POSTGRESQL PG DATABASE DB", "postgresql"+login+":5432/app"),
			"https://"+hostOf(name))
	}
	if name == "AWS_ACCESS_KEY_ID" {
		return "AKIA<A16>"
	}
	return cmp.Or(
		pick(last, "HOST HOSTNAME DOMAIN SERVER", hostOf(name), "PORT", "8443", "TIMEOUT LIMIT SIZE COUNT MS SECONDS RETRIES", "1000",
			"DIR DIRS DIRECTORY DIRECTORIES FOLDER PATH PATHS ROOT HOME", "~/"+workFolder, "FILE CREDENTIALS CONFIG", "~/"+workFile,
			"EMAIL", user+"@"+domain, "USER USERNAME LOGIN", user, "REGION", "us-east-1", "ID IDS", "10482917", "LEVEL", "INFO",
			"ENABLED DISABLED DEBUG ONLY VERIFY", "false",
			"NAME PROJECT ORG ORGANIZATION WORKSPACE ACCOUNT DATABASE DB SCHEMA BUCKET PROFILE TEAM SUBDOMAIN ENV ENVIRONMENT MODE",
			"main"),
		pick(words, "GITHUB GH", "ghp_<36>", "GITLAB", "glpat-<20>", "SLACK", "xoxb-2048117302-4096234604-<24>", "OPENAI", "sk-proj-<48>",
			"ANTHROPIC", "sk-ant-api03-<64>", "STRIPE", "sk_test_<24>", "NOTION", "ntn_<46>", "HF HUGGINGFACE", "hf_<34>", "LINEAR",
			"lin_api_<40>",
			"SUPABASE", "sbp_<x40>", "FIGMA", "figd_<40>", "TAVILY", "tvly-<32>", "FIRECRAWL", "fc-<x32>", "GOOGLE GEMINI",
			"AIza<35>", "AWS", "<40>"),
		"<32>")
}

// names are the variables that a package's own files speak of.
type names struct {
	inReadme, inCode map[string]bool
	// hasDefault holds those for which the code has a value of its own.
	hasDefault map[string]bool
	stdio      []string
}

// These limit the search for names.
const (
	mostBytes        = 64 << 20
	mostBytesPerFile = 16 << 20
)

// namesIn reads only regular files, and none of a dependency.
func namesIn(folder, own string) names {
	found := names{inReadme: map[string]bool{}, inCode: map[string]bool{}, hasDefault: map[string]bool{}}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return found
	}
	defer root.Close()
	left := int64(mostBytes)
	_ = fs.WalkDir(root.FS(), ".", func(file string, entry fs.DirEntry, err error) error {
		if err != nil || left <= 0 {
			return fs.SkipDir
		}
		name := strings.ToLower(entry.Name())
		isReadme := strings.HasPrefix(name, "readme") || name == "metadata" // a wheel's holds its README
		switch {
		case entry.IsDir() && slices.Contains([]string{"node_modules", ".git", "test", "tests", "__tests__", "examples"}, name):
			return fs.SkipDir
		case !entry.Type().IsRegular(), !isReadme && !slices.Contains([]string{".js", ".mjs", ".cjs", ".ts", ".py"}, path.Ext(name)):
			return nil
		}
		text := readStart(root, file, min(left, mostBytesPerFile))
		if left -= int64(len(text)); isReadme {
			for _, name := range variableName().FindAllString(text, -1) {
				found.inReadme[name] = true
			}
			if found.stdio == nil {
				found.stdio = stdioIn(text, own)
			}
		} else {
			found.addRead(text)
		}
		return nil
	})
	return found
}

// addRead looks only near "env", as a bundled program has megabytes.
func (n names) addRead(code string) {
	folded := fold(code)
	for at := 0; ; at += len("env") {
		next := strings.Index(folded[at:], "env")
		if next < 0 {
			return
		}
		at += next
		near := code[max(0, at-len("Lookup")):min(len(code), at+80)]
		if match := readInCode().FindStringSubmatchIndex(near); match != nil {
			name := near[match[2]:match[3]]
			n.inCode[name] = true
			n.hasDefault[name] = n.hasDefault[name] || defaultValue().MatchString(near[match[3]:])
		}
	}
}

func readStart(root *os.Root, name string, most int64) string {
	file, err := root.Open(name)
	if err != nil {
		return ""
	}
	defer file.Close()
	text, _ := io.ReadAll(io.LimitReader(file, most))
	return string(text)
}

package reach

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/engine/mask"
)

// unknownValue stands for a value that is not available.
const unknownValue = "${?}"

var (
	reference = lazyregexp.New(`\$\{\{?[^}]*\}\}?|\{(?:env|file):[^}]*\}|^\$[A-Za-z_]\w*|\$[A-Z_][A-Z0-9_]+\b|%[A-Za-z_]\w{2,}%|^op://.*|` +
		`^encrypted:.*|` + regexp.QuoteMeta(mask.Placeholder))
	referenceName = lazyregexp.New(`^(?:\$\{(?:env:|input:)?|\{env:|%)([A-Za-z_][\w-]{0,63})`)

	// loadsCode matches the variables that make any program, or one that it starts, run other code or read other settings.
	loadsCode = lazyregexp.New(`^(?:LD_(?:PRELOAD|AUDIT|LIBRARY_PATH)|DYLD_\w+|BASH_ENV|BASH_FUNC_.*|ZDOTDIR|SHELLOPTS|CDPATH|IFS|` +
		`COMSPEC|PATHEXT|` +
		`PYTHON(?:HOME|STARTUP|USERBASE|INSPECT|BREAKPOINT|PLATLIBDIR|PYCACHEPREFIX)|(?:JAVA_TOOL|_JAVA|JDK_JAVA)_OPTIONS|RUBY(?:OPT|` +
		`LIB)|` +
		`PERL5(?:OPT|LIB)|PHPRC|PHP_INI_SCAN_DIR|DOTNET_STARTUP_HOOKS|CORECLR_\w+|RUSTC\w*|GCONV_PATH|OPENSSL_(?:CONF|MODULES)|` +
		`BUN_OPTIONS|` +
		`GIT_(?:SSH\w*|CONFIG\w*|EXEC_PATH|ASKPASS|PROXY_COMMAND|TEMPLATE_DIR)|SSH_ASKPASS|HOSTALIASES|WSLENV|XDG_CONFIG_(?:HOME|DIRS))$`)
	harmlessForNode = lazyregexp.New(`^(?:\s*--(?:max[-_]old[-_]space[-_]size=\d+|no-warnings|no-deprecation|enable-source-maps|` +
		`use-(?:system|openssl)-ca|dns-result-order=\w+|experimental-(?:vm-modules|fetch|sqlite)))*\s*$`)
)

var inheritedSetting = lazyregexp.New(`^(?:(?i:npm_config_(?:@.*:)?registry)|NODE_OPTIONS|GOPROXY|` +
	`(?:UV|PIP)_(?:INDEX_URL|EXTRA_INDEX_URL|FIND_LINKS)|UV_(?:DEFAULT_)?INDEX)=`)

// Inherited picks from a process's environment the variables that choose a registry or load code into Node.
func Inherited(environ []string) map[string]string {
	picked := map[string]string{}
	for _, variable := range environ {
		if name, value, _ := strings.Cut(variable, "="); strings.ContainsRune("nNGUP", rune((name + " ")[0])) &&
			inheritedSetting().MatchString(variable) {
			picked[name] = value
		}
	}
	return picked
}

func isUnresolved(text string) bool {
	return strings.ContainsAny(text, "${%:"+mask.Placeholder[:1]) && reference().MatchString(text)
}

// notAtHand says why a text cannot be used.
func notAtHand(text string) string {
	if groups := referenceName().FindStringSubmatch(reference().FindString(text)); groups != nil {
		return "made with the variable " + groups[1] + ", which is not resolved"
	}
	return "not at hand"
}

// assign reads NAME=value, or a NAME that keeps the value it has here.
func (s scope) assign(set map[string]string, text string) {
	name, value, hasValue := strings.Cut(text, "=")
	if !hasValue {
		if value, hasValue = s.env[name]; !hasValue {
			value = unknownValue
		}
	}
	if !settingName().MatchString(name) && !scopedVariable().MatchString(name) {
		s.Doubt("the name of a variable cannot be read")
		return
	}
	set[name] = value
}

var scopedVariable = lazyregexp.New(`(?i)^npm_config_@[\w.-]+:registry$`)

// with returns the scope in which these variables are set too.
func (s scope) with(set map[string]string) scope {
	if len(set) == 0 {
		return s
	}
	s.env = maps.Clone(s.env)
	for _, name := range slices.Sorted(maps.Keys(set)) {
		if s.env[name] = set[name]; !s.checkSteering(name, set[name]) {
			s.value(name, set[name])
		}
	}
	return s
}

// checkSteering reports whether a variable is one that decides which code runs.
func (s scope) checkSteering(name, value string) bool {
	switch upper := strings.ToUpper(name); upper {
	case "NODE_OPTIONS":
		if !harmlessForNode().MatchString(value) {
			s.Doubt("the variable %s can load other code", name)
		}
	case "HOME", "USERPROFILE":
		if s.resolved(value) != s.home() {
			s.Doubt("the variable %s leads to other settings", name)
		}
	case "PATH", "PYTHONPATH", "NODE_PATH", "CLASSPATH":
		for _, dir := range pathList(strings.NewReplacer("${env:", "${", "{env:", "${").Replace(value)) {
			if !isOneOf("${N} $N %N%", strings.ReplaceAll(dir, name, "N")) && !installFolder().MatchString(s.resolved(dir)) {
				s.script(cmp.Or(dir, "."))
			}
		}
	default:
		if value == "" || !loadsCode().MatchString(upper) && (upper != "PYTHONWARNINGS" || !strings.Contains(value, ".")) {
			return false
		}
		s.Doubt("the variable %s can load other code", name)
	}
	return true
}

// checkFamily marks the entry as not understood for each variable that begins with one of a launcher's prefixes, unless it is known.
func (s scope) checkFamily(c call, prefixes, known string) {
	for _, name := range slices.Sorted(maps.Keys(s.env)) {
		upper := strings.ToUpper(name)
		isOfFamily := slices.ContainsFunc(strings.Fields(prefixes), func(prefix string) bool { return strings.HasPrefix(upper, prefix) })
		// Most systems tell the cases apart, so that the launcher would not see another spelling.
		if isOfFamily && !isOneOf(known, name) && !isLogin().MatchString(upper) {
			s.Doubt("the variable %s steers %s in a way that is not known", name, c.name)
		}
	}
}

var isLogin = lazyregexp.New(`_(?:USERNAME|PASSWORD|TOKEN)$`)

var assignment = lazyregexp.New(`^(?:export\s+)?([^\s=#]+)\s*(?:=\s*(.*))?$`)

// withEnvFile takes only the lines on which the readers of such files agree.
func (s scope) withEnvFile(name string) scope {
	return s.with(s.envFile(name))
}

func (s scope) envFile(name string) map[string]string {
	text, isRead := "", false
	if s.entry.ReadsEnvFiles && !isUnresolved(name) && !s.isTooLong() {
		text, isRead = s.file(s.resolved(name))
	}
	if !isRead {
		s.Doubt("an env file was not read, as it is missing, elsewhere, or named by a project that is not trusted")
	}
	set := map[string]string{}
	for text := range strings.Lines(text) {
		if text = strings.TrimSpace(text); text == "" || text[0] == '#' {
			continue
		}
		groups := assignment().FindStringSubmatch(text)
		if groups == nil || strings.Contains(text, "$(") || strings.Count(text, `"`)%2 == 1 || strings.HasPrefix(groups[2], "'") &&
			strings.Count(text, "'") == 1 {
			s.Doubt("an env file has a line that cannot be read")
			break // what follows may be the rest of a secret
		}
		value, _, _ := strings.Cut(groups[2], " #")
		if value = strings.Trim(strings.TrimSpace(value), `"'`); !strings.Contains(text, "=") {
			value = unknownValue
		}
		s.assign(set, groups[1]+"="+value)
	}
	// Some readers let the file win, and some the variable that is set already.
	for _, name := range slices.Sorted(maps.Keys(set)) {
		if present, isSet := s.env[name]; isSet && present != set[name] && isAddressName(name) {
			s.Doubt("the variable %s has another value in an env file", name)
		}
	}
	return set
}

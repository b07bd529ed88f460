package reach

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

var (
	npmName    = lazyregexp.New(`^(?:@[\w.~-]+/)?\w[\w.~-]*$`)
	npmSpec    = lazyregexp.New(`^((?:@[\w.~-]+/)?\w[\w.~-]*)(?:@(.*))?$`)
	npmRange   = lazyregexp.New(`^(?:[\w^~*<>=][\w.^~*<>=|+ -]*)?$`)
	tarball    = lazyregexp.New(`(?i)\.(?:tgz|tar|tar\.gz)$`)
	hostedGit  = lazyregexp.New(`^(?:(github|gitlab|bitbucket):)?(\w[\w.-]*/[\w.-]+)$`)
	scpAddress = lazyregexp.New(`^(?:git\+ssh://)?([\w.-]+@[\w-]+(?:\.[\w-]+)+):(\D.*)$`)
	gitWebsite = lazyregexp.New(`^https?://(?:www\.)?(?:github\.com|gitlab\.com|bitbucket\.org)/[^/]+/[^/]+/?$|\.git$`)
	// redirectsNode matches the settings of Yarn, Bun and pnpm that choose a registry or run code.
	redirectsNode = lazyregexp.New(`(?i)registr|scopes|preload|yarnPath|plugins|pnpmfile|nodeOptions|\\[ux]`)
)

// npmCodeSettings make npm run other code, or read other settings. The last two are usual in the user's own file.
const npmCodeSettings = "script-shell shell call package userconfig globalconfig git onload-script workspace pnpmfile global-pnpmfile " +
	"prefix cache"

// setting is a registry's address, and who has chosen it.
type setting struct{ address, setBy string }

// npmRegistries has the general registry under "", and the others under their scopes.
type npmRegistries map[string]setting

// npmSettings reads from the weakest source to the strongest.
func (s scope) npmSettings(c call) npmRegistries {
	registries := npmRegistries{"": {address: "https://" + npmRegistry}}
	set := func(setBy, where, key, value string) {
		key = strings.TrimSuffix(key, "[]")
		switch {
		case key == "registry" || strings.HasPrefix(key, "@") && strings.HasSuffix(key, ":registry"):
			if value, _, _ = strings.Cut(value, " ;"); strings.ContainsAny(value, `;\`) {
				s.Doubt("%s has a registry that cannot be read", where)
			}
			registries[strings.TrimSuffix(strings.TrimSuffix(key, "registry"), ":")] = setting{value, setBy}
		case isOneOf("proxy https-proxy", key) && !isOneOf("false null", value):
			s.value("proxy", value)
		case setBy == sdk.SetByUser && isOneOf("prefix cache", key):
		case isOneOf(npmCodeSettings, key) || key == "node-options" && !harmlessForNode().MatchString(value):
			s.Doubt("%s sets %s, which can load other code", where, key)
		case !strings.HasPrefix(key, "//") && strings.ContainsAny(key, `$\;#`):
			s.Doubt("%s has a setting that cannot be read", where)
		}
	}
	project := s.npmProject()
	for _, file := range [][2]string{{s.home(), sdk.SetByUser}, {project, sdk.SetByFolder}} {
		if file[0] == "" || file[1] == sdk.SetByFolder && project == s.home() {
			continue
		}
		text, _ := s.file(file[0] + "/.npmrc")
		for _, line := range iniLines(text) {
			if line.section == "" {
				set(file[1], "an .npmrc", line.key, line.value)
			}
		}
	}
	if localSpec().MatchString(s.env["PREFIX"]) {
		s.Doubt("the variable PREFIX leads to other settings")
	}
	spelled := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(s.env)) {
		if key, isSetting := strings.CutPrefix(strings.ToLower(name), "npm_config_"); isSetting && s.env[name] != "" {
			if other, isRepeated := spelled[key]; isRepeated && other != s.env[name] {
				s.Doubt("the variable %s is set in two spellings", name)
			}
			spelled[key] = s.env[name]
			set(sdk.SetByEntry, "a variable", strings.ReplaceAll(key, "_", "-"), s.env[name])
		}
	}
	for _, o := range c.options {
		if o.role == own && !isOneOf("-p --package", o.flag) {
			set(sdk.SetByEntry, "an option", strings.TrimPrefix(o.flag, "--"), o.value)
		}
	}
	return registries
}

// npmProject is the nearest folder with a package, whose .npmrc npm reads.
func (s scope) npmProject() string {
	for _, dir := range s.folders() {
		if s.exists(dir+"/package.json") || s.exists(dir+"/node_modules") {
			return s.npmWorkspace(dir)
		}
	}
	return s.dir
}

// npmWorkspace marks a package as not understood if its workspace has settings. Only npm's own patterns could tell which file counts.
func (s scope) npmWorkspace(project string) string {
	for _, dir := range s.in(project).folders()[1:] {
		if text, _ := s.file(dir + "/package.json"); strings.Contains(text, `"workspaces"`) && dir != s.home() && s.exists(dir+"/.npmrc") {
			s.Doubt("it starts inside an npm workspace that has an .npmrc")
		}
	}
	return project
}

type iniLine struct{ section, key, value string }

func iniLines(text string) (lines []iniLine) {
	section := ""
	for line := range strings.Lines(text) {
		switch trimmed := strings.TrimSpace(line); {
		case trimmed == "" || trimmed[0] == '#' || trimmed[0] == ';':
		case line[0] == '[' && strings.Index(line, "]") == len(trimmed)-1:
			section = trimmed
		default:
			key, value, _ := strings.Cut(trimmed, "=")
			lines = append(lines, iniLine{section, strings.Trim(key, " \t\"'"), strings.Trim(value, " \t\"'")})
		}
	}
	return lines
}

func readNPM(s scope, c call) {
	registries := s.npmSettings(c)
	if isOneOf("npx npm", strings.Fields(c.name)[0]) {
		s.checkNPMParsing(c)
	} else {
		s.checkOtherManagers(c)
		// Their releases differ in which of npm's settings they heed.
		for _, chosen := range registries {
			if chosen.setBy != "" && chosen.setBy != sdk.SetByUser {
				s.addRegistry(npmRegistry)
			}
		}
	}
	if c.name == "yarn dlx" {
		registries = npmRegistries{"": {address: "https://registry.yarnpkg.com"}}
	}
	if len(c.operands) == 0 {
		s.Doubt("%s is given no command", c.name)
	}
	specs := c.values("-p --package")
	for _, spec := range specs {
		s.npmPackage(c, spec, registries)
	}
	switch {
	case len(c.operands) == 0:
	case specs != nil:
		s.npmInstalled(c, ".bin/"+c.operands[0])
		s.runProvided(c.operands)
	default:
		args := c.operands[1:]
		if len(args) > 0 && args[0] == "--" {
			args = args[1:]
		}
		s.npmInstalled(c, ".bin/"+c.operands[0])
		s.runPackage(s.npmPackage(c, c.operands[0], registries), args)
	}
}

// checkNPMParsing marks as not understood the command lines that npm parses in a way of its own.
func (s scope) checkNPMParsing(c call) {
	for i, o := range c.options {
		if o.role != bare {
			continue
		}
		if o.value != "" && (!isOneOf("true false", o.value) || isOneOf("-q --quiet -s --silent --verbose", o.flag)) {
			s.Doubt("%s would take the value of %s for the package", c.name, o.flag)
		}
		// npx skips the word after a negated option as if it were a value, and goes on to read options.
		isNegated := strings.HasPrefix(o.flag, "--no") && o.flag != "--no-install" && o.value == ""
		if c.name == "npx" && isNegated && i == len(c.options)-1 && len(c.operands) > 1 && c.operands[1] != "--" &&
			strings.HasPrefix(c.operands[1], "-") {
			s.Doubt("after %s, npx takes the package's options for its own; put -y between that and the package", o.flag)
		}
	}
}

func (s scope) checkOtherManagers(c call) {
	s.checkFamily(c, "YARN_ BUN_ PNPM_ COREPACK_", "")
	for _, dir := range append(s.folders(), s.home()) {
		for _, name := range []string{".yarnrc.yml", "bunfig.toml", ".bunfig.toml", "pnpm-workspace.yaml"} {
			if !strings.HasPrefix(strings.TrimPrefix(name, "."), c.name[:3]) {
				continue
			}
			if text, _ := s.file(dir + "/" + name); redirectsNode().MatchString(text) {
				s.Doubt("a %s may choose another registry or run code", name)
			}
		}
	}
}

// npmInstalled notes a copy in the project, which the launcher prefers to the registry's.
func (s scope) npmInstalled(c call, name string) {
	for _, dir := range s.folders() {
		if copied := path.Join(dir, "node_modules", name); !strings.HasSuffix(c.name, "dlx") && !strings.Contains(name, "..") &&
			s.exists(copied) {
			s.script(copied)
			return
		}
	}
}

// npmPackage notes a spec, and returns the package's name if it is one of a registry.
func (s scope) npmPackage(c call, spec string, registries npmRegistries) string {
	general := s.registry(registries[""].address) // which also serves the dependencies
	// A dependency may also come from the registry of any scope.
	// Scopes in the user's own file are there for other work, and count only for a package in that scope.
	for _, owner := range slices.Sorted(maps.Keys(registries)) {
		if registries[owner].setBy != sdk.SetByUser {
			s.registry(registries[owner].address)
		}
	}
	target := spec
	if groups := npmSpec().FindStringSubmatch(spec); groups != nil && !scpAddress().MatchString(spec) &&
		strings.ContainsAny(groups[2], ":/") {
		target = groups[2] // an alias
	}
	target = strings.TrimPrefix(target, "npm:")
	address, version, _ := strings.Cut(target, "#")
	groups, hosted := npmSpec().FindStringSubmatch(target), hostedGit().FindStringSubmatch(address)
	switch {
	case isUnresolved(spec) && !strings.Contains(spec, "://"):
		s.Doubt("a package of %s is %s", c.name, notAtHand(spec))
	case localSpec().MatchString(target), tarball().MatchString(target) && !strings.ContainsAny(target, ":@"):
		s.localPackage(target)
	case scpAddress().MatchString(address):
		s.addSource(c, spec, sdk.EcosystemGit, scpAddress().ReplaceAllString(address, "ssh://$1/$2"), version)
	case startsWithScheme().MatchString(address) && (strings.HasPrefix(address, "git") || gitWebsite().MatchString(address)):
		s.addSource(c, spec, sdk.EcosystemGit, address, version)
	case startsWithScheme().MatchString(address):
		s.addSource(c, spec, sdk.EcosystemURL, address, "")
	case hosted != nil:
		site := map[string]string{"": "github.com", "github": "github.com", "gitlab": "gitlab.com", "bitbucket": "bitbucket.org"}[hosted[1]]
		s.addSource(c, spec, sdk.EcosystemGit, "https://"+site+"/"+hosted[2], version)
	case groups == nil || !npmRange().MatchString(groups[2]) || tarball().MatchString(groups[2]):
		s.Doubt("a package of %s is named in a way that is not known", c.name)
	default:
		p := sdk.Package{Ecosystem: sdk.EcosystemNPM, Name: groups[1], Version: groups[2], Registry: general,
			RegistrySetBy: registries[""].setBy}
		owner, _, _ := strings.Cut(p.Name, "/")
		if scoped, isSet := registries[owner]; isSet {
			p.Registry, p.RegistrySetBy = s.registry(scoped.address), scoped.setBy
		}
		s.addPackage(c, spec, p)
		s.npmInstalled(c, p.Name)
		return p.Name
	}
	return ""
}

func readDeno(s scope, c call) {
	s.checkFamily(c, "DENO_ JSR_", "DENO_NO_UPDATE_CHECK DENO_NO_PROMPT DENO_TLS_CA_STORE")
	if len(c.operands) == 0 {
		s.Doubt("%s is given no script", c.name)
		return
	}
	spec, args := c.operands[0], c.operands[1:]
	for _, dir := range s.folders() {
		isRemote := strings.Contains(spec, ":") && !localSpec().MatchString(spec)
		if isRemote && !c.has("--no-config") && (s.exists(dir+"/deno.json") || s.exists(dir+"/deno.jsonc")) {
			s.Doubt("a deno.json may map the package to another; pass --no-config")
		}
	}
	groups := denoSpec().FindStringSubmatch(spec)
	switch {
	case groups != nil && groups[1] == "npm":
		s.runPackage(s.npmPackage(c, groups[2], s.npmSettings(c)), args)
	case groups != nil:
		s.addPackage(c, spec, sdk.Package{Ecosystem: sdk.EcosystemJSR, Name: groups[3], Version: groups[4], Registry: "jsr.io"})
		s.arguments("its package", args)
	case startsWithScheme().MatchString(spec):
		s.addSource(c, spec, sdk.EcosystemURL, spec, "")
		s.arguments("its package", args)
	case strings.Contains(spec, ":") && !localSpec().MatchString(spec):
		s.Doubt("a package of %s is named in a way that is not known", c.name)
	default:
		readScript(s, call{name: c.name, operands: c.operands})
	}
}

var denoSpec = lazyregexp.New(`^(npm|jsr):(((?:@[\w.-]+/)?\w[\w.-]*)(?:@([\w.^~*+-]+))?)(?:/\w[\w/-]*(?:\.\w+)?)?$`)

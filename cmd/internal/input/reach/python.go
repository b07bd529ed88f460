package reach

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

var (
	requirement = lazyregexp.New(`^([A-Za-z0-9](?:[\w.-]*[A-Za-z0-9])?)\s*(?:\[[\w.,\s-]*\])?\s*(?:@\s*(.+)|([=<>~!][\w.*+!=<>~,\s]*))?$`)
	separators  = lazyregexp.New(`[-_.]+`)
	pythonFile  = lazyregexp.New(`(?i)\.(?:whl|zip|tar\.gz|tgz|pyw?)$`)
	pythonWish  = lazyregexp.New(`^(?:c?python|pypy)?[@\d.<>=,~t]*$`)
	namedIndex  = lazyregexp.New(`^[\w.-]+=`)
)

// indexes are where Python packages are looked for. The extra ones come before the main one.
type indexes struct {
	main  setting
	extra []setting
}

// add is called from the weakest source to the strongest.
func (x *indexes) add(setBy string, main, extra []string) {
	if address := last(main); address != "" {
		x.main = setting{address, setBy}
	}
	var added []setting
	for _, list := range extra {
		for address := range strings.FieldsSeq(list) {
			added = append(added, setting{address, setBy})
		}
	}
	x.extra = append(added, x.extra...)
}

// first notes every index, and returns a package with the one that is asked first.
func (s scope) first(x indexes) (p sdk.Package) {
	x.main.address = cmp.Or(x.main.address, "https://"+pypiRegistry)
	for i, index := range append(x.extra, x.main) {
		address := namedIndex().ReplaceAllString(index.address, "")
		if !strings.Contains(address, ":") && !isUnresolved(address) {
			address = "./" + address
		}
		if host := s.registry(address); i == 0 {
			p = sdk.Package{Ecosystem: sdk.EcosystemPyPI, Registry: host, RegistrySetBy: index.setBy}
		}
	}
	return p
}

// uvFile reads into maps, since a struct would also take a key in another case, which uv passes over.
// The defaults are the indexes that are marked as such. The first of them outranks every index-url, also one of the command.
func (s scope) uvFile(name string) (main, defaults, extra []string) {
	text, isRead := s.file(name)
	if !isRead {
		return nil, nil, nil
	}
	var settings map[string]any
	isSound := toml.Unmarshal([]byte(text), &settings) == nil
	if path.Base(name) != "uv.toml" {
		tools, _ := settings["tool"].(map[string]any)
		settings, _ = tools["uv"].(map[string]any)
	}
	list := func(value any) []any {
		if items, isList := value.([]any); isList || value == nil {
			return items
		}
		return []any{value}
	}
	texts := func(value any) (texts []string) {
		for _, item := range list(value) {
			text, isText := item.(string)
			texts, isSound = append(texts, text), isSound && isText
		}
		return texts
	}
	main = texts(settings["index-url"])
	for _, item := range list(settings["index"]) {
		index, isTable := item.(map[string]any)
		if isSound = isSound && isTable; index["default"] == true {
			defaults = append(defaults, texts(index["url"])...)
		} else {
			extra = append(extra, texts(index["url"])...)
		}
	}
	extra = slices.Concat(extra, texts(settings["extra-index-url"]), texts(settings["find-links"]))
	if overrides := strings.Join(texts(settings["override-dependencies"]), " "); !isSound || strings.Contains(overrides, "@") {
		s.Doubt("the settings of uv in a %s cannot be followed", path.Base(name))
	}
	return main, defaults, extra
}

func (s scope) uvIndexes(c call) (x indexes) {
	s.checkFamily(c, "UV_", "UV_INDEX_URL UV_DEFAULT_INDEX UV_INDEX UV_EXTRA_INDEX_URL UV_FIND_LINKS UV_PYTHON UV_NATIVE_TLS "+
		"UV_SYSTEM_CERTS "+
		"UV_NO_CACHE UV_NO_PROGRESS UV_HTTP_TIMEOUT UV_LINK_MODE UV_COMPILE_BYTECODE UV_OFFLINE UV_PRERELEASE UV_INDEX_STRATEGY UV_FROZEN")
	s.interpreter(append(c.values("-p --python"), s.env["UV_PYTHON"]))
	if c.has("--no-config") {
		entry := *s.entry
		entry.ReadsConfigs, s.entry = false, &entry
	}
	var usersDefault []string
	for _, name := range []string{"/.config/uv/uv.toml", "/AppData/Roaming/uv/uv.toml"} {
		if s.home() != "" {
			main, defaults, extra := s.uvFile(s.home() + name)
			usersDefault = append(usersDefault, defaults[:min(1, len(defaults))]...)
			x.add(sdk.SetByUser, append(main, usersDefault...), extra)
		}
	}
	// Which of a folder's files count depends on the command and the release, so each only adds to the indexes.
	for _, dir := range slices.Backward(s.in(cmp.Or(last(c.values("--project")), ".")).folders()) {
		for _, name := range []string{"/pyproject.toml", "/uv.toml"} {
			main, defaults, extra := s.uvFile(dir + name)
			x.add(sdk.SetByFolder, nil, slices.Concat(extra, defaults, main))
		}
	}
	x.add(sdk.SetByEntry, []string{cmp.Or(s.env["UV_DEFAULT_INDEX"], s.env["UV_INDEX_URL"])},
		[]string{s.env["UV_INDEX"], s.env["UV_EXTRA_INDEX_URL"], strings.ReplaceAll(s.env["UV_FIND_LINKS"], ",", " ")})
	x.add(sdk.SetByEntry, append(c.values("-i --index-url"), c.values("--default-index")...),
		c.values("--index --extra-index-url -f --find-links"))
	if x.main.setBy == sdk.SetByEntry && !c.has("--default-index") && s.env["UV_DEFAULT_INDEX"] == "" && usersDefault != nil {
		x.extra = append(x.extra, setting{last(usersDefault), sdk.SetByUser})
	}
	if c.has("-i --index-url") && s.env["UV_DEFAULT_INDEX"] != "" {
		x.add(sdk.SetByEntry, nil, []string{s.env["UV_DEFAULT_INDEX"]})
	}
	return x
}

// interpreter notes a Python that is named by its path.
func (s scope) interpreter(wishes []string) {
	for _, wish := range wishes {
		if !pythonWish().MatchString(wish) && (!s.isInstalled(wish) || !versionedPython().MatchString(ProgramName(wish))) {
			s.script(wish)
		}
	}
}

func readUVTool(s scope, c call) { s.pythonTool(c, s.first(s.uvIndexes(c)), c.values("--from")) }

func readPipx(s scope, c call) {
	s.checkFamily(c, "PIP_ PIPX_ UV_", "PIP_INDEX_URL PIP_EXTRA_INDEX_URL PIP_FIND_LINKS PIP_NO_CACHE_DIR PIP_DISABLE_PIP_VERSION_CHECK")
	s.interpreter(c.values("--python"))
	var x indexes
	for _, name := range []string{"/.pip/pip.conf", "/.config/pip/pip.conf", "/Library/Application Support/pip/pip.conf",
		"/AppData/Roaming/pip/pip.ini"} {
		text, _ := s.file(s.home() + name)
		for _, line := range iniLines(text) {
			if key := strings.ReplaceAll(line.key, "_", "-"); key == "index-url" {
				x.add(sdk.SetByUser, []string{line.value}, nil)
			} else if isOneOf("extra-index-url find-links", key) {
				x.add(sdk.SetByUser, nil, []string{line.value})
			} else if strings.Contains(key, "://") { // a list goes on, or a colon stands for the equals sign
				x.add(sdk.SetByUser, nil, []string{last(strings.Fields(key))})
			}
		}
	}
	x.add(sdk.SetByEntry, []string{s.env["PIP_INDEX_URL"]}, []string{s.env["PIP_EXTRA_INDEX_URL"], s.env["PIP_FIND_LINKS"]})
	x.add(sdk.SetByEntry, c.values("-i --index-url"), nil)
	s.pythonTool(c, s.first(x), c.values("--spec"))
}

func (s scope) pythonTool(c call, from sdk.Package, specs []string) {
	name := ""
	if specs == nil && len(c.operands) > 0 {
		name = s.pythonPackage(c, c.operands[0], from)
	}
	for _, spec := range specs {
		s.pythonPackage(c, spec, from)
	}
	s.pythonExtras(c, from)
	if specs != nil || len(c.operands) == 0 {
		s.runProvided(c.operands)
	} else {
		s.runPackage(name, c.operands[1:])
	}
}

func (s scope) pythonExtras(c call, from sdk.Package) {
	for _, list := range c.values("-w --with") {
		// A comma separates packages, but not extras or the bounds of a version.
		start, depth := 0, 0
		for i, r := range list + "," {
			depth += strings.Count("[", string(r)) - strings.Count("]", string(r))
			if next := strings.TrimSpace(list[min(i+1, len(list)):]); i == len(list) || r == ',' && depth == 0 &&
				strings.IndexAny(next, "<>=!~") != 0 {
				s.pythonPackage(c, strings.TrimSpace(list[start:i]), from)
				start = i + 1
			}
		}
	}
	for _, dir := range c.values("--with-editable") {
		s.localPackage(dir)
	}
}

// readUVRun notes the project as local code, since uv first installs it and what it depends on.
func readUVRun(s scope, c call) {
	if x := s.uvIndexes(c); c.has("-w --with") {
		s.pythonExtras(c, s.first(x))
	} else {
		if x.extra != nil || x.main.address != "" {
			s.first(x)
		}
		s.pythonExtras(c, sdk.Package{})
	}
	if !c.has("--no-project") {
		s.script(cmp.Or(last(c.values("--project")), "."))
	}
	switch {
	case len(c.operands) == 0:
		s.Doubt("%s is given no command", c.name)
	case c.has("-m --module"):
		s.module(c.operands[0], c.operands[1:])
	case startsWithScheme().MatchString(c.operands[0]):
		s.addSource(c, c.operands[0], sdk.EcosystemURL, c.operands[0], "")
		s.arguments("its package", c.operands[1:])
	case c.has("-s --script") || pythonFile().MatchString(c.operands[0]):
		readScript(s, c)
	default:
		s.run(c.operands)
	}
}

// pythonPackage notes a requirement, and returns the package's name if it is one of an index.
func (s scope) pythonPackage(c call, spec string, p sdk.Package) string {
	target, groups := spec, requirement().FindStringSubmatch(spec)
	if groups != nil && (strings.ContainsAny(groups[2], `:/\`) || localSpec().MatchString(groups[2])) {
		target = groups[2]
	}
	address, fragment, _ := strings.Cut(target, "#")
	switch {
	case isUnresolved(spec) && !strings.Contains(spec, "://"):
		s.Doubt("a package of %s is %s", c.name, notAtHand(spec))
	case localSpec().MatchString(target), pythonFile().MatchString(target) && !strings.ContainsAny(target, ":@"):
		s.localPackage(target)
	case startsWithScheme().MatchString(address) && (strings.HasPrefix(address, "git+") || gitWebsite().MatchString(address)):
		version := ""
		if at := strings.LastIndexByte(address, '@'); at > 0 && strings.Count(address[:at], "/") > 2 {
			address, version = address[:at], address[at+1:]
		}
		if _, below, isBelow := strings.Cut(fragment, "subdirectory="); isBelow && !strings.Contains(below, "..") {
			below, _, _ = strings.Cut(below, "&")
			address = strings.TrimSuffix(address, ".git") + "/" + below
		}
		s.addSource(c, spec, sdk.EcosystemGit, address, version)
	case startsWithScheme().MatchString(address):
		s.addSource(c, spec, sdk.EcosystemURL, address, "")
	case groups == nil || groups[2] != "" && !plainName().MatchString(groups[2]):
		s.Doubt("a package of %s is named in a way that is not known", c.name)
	default:
		lower := strings.ToLower(groups[1])
		p.Name, p.Version = separators().ReplaceAllString(lower, "-"), groups[2]+strings.Join(strings.Fields(groups[3]), "")
		if exact := strings.TrimLeft(p.Version, "="); !strings.Contains(exact, ",") {
			p.Version = exact
		}
		p.PURL = purl(p, strings.ReplaceAll(lower, "_", "-")) // dots stay in a purl
		s.addPackage(c, spec, p)
		return p.Name
	}
	return ""
}

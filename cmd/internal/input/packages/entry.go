package packages

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/configfile"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// ScratchFolder stands in an argument or a variable for a folder that the server is to be given.
// It is relative, and so names the one that the server starts in.
const ScratchFolder = "."

// placeholderValue stands for a required value that is no secret.
const placeholderValue = "example"

// Entry is a server.json: what the MCP registry holds on a server.
type Entry struct {
	// Name is as the registry has it, such as "io.github.owner/server".
	Name string
	// Targets are the packages that can be fetched, in the file's order.
	Targets []Target
	Remotes []Remote
	// Others has a sentence for each package that cannot be vetted, which names it and says why.
	Others []string
}

// Remote is a server that its publisher runs. Its URL may have {placeholders}.
type Remote struct{ Type, URL string }

// serverOf unwraps a reply of the registry.
func serverOf(root configfile.Node) configfile.Node {
	if server := root.Get("server"); root.Get("name").IsAbsent() && !server.IsAbsent() {
		return server
	}
	return root
}

// ReadEntry reads a server.json. Nothing in it can name a local file, choose a registry or give options to npm or uv.
func ReadEntry(path string) (Entry, error) {
	file, err := configfile.ReadByContent(path)
	if err != nil {
		return Entry{}, err
	}
	server := serverOf(file.Root())
	entry := Entry{Name: server.Get("name").Text()}
	if entry.Name == "" {
		return Entry{}, file.ErrorAt(server, errors.New(`a server.json has a "name", and "packages" or "remotes"; add them`))
	}
	for _, name := range []string{"packages", "remotes"} {
		if list := server.Get(name); list.Members() != nil || list.Text() != "" {
			return Entry{}, file.ErrorAt(list, fmt.Errorf("its %q is not a list; put it in [ and ]", name))
		}
	}
	for _, listed := range server.Get("packages").Elements() {
		if target, err := entryTarget(listed); err != nil {
			entry.Others = append(entry.Others, fmt.Sprintf("the package on line %d cannot be vetted: %v", file.Line(listed), err))
		} else {
			entry.Targets = append(entry.Targets, target)
		}
	}
	for _, remote := range server.Get("remotes").Elements() {
		if address := remote.Get("url").Text(); address != "" {
			entry.Remotes = append(entry.Remotes, Remote{field(remote, "type", "transport_type").Text(), address})
		} else {
			entry.Others = append(entry.Others,
				fmt.Sprintf(`the remote on line %d cannot be vetted: it has no "url"; add one`, file.Line(remote)))
		}
	}
	if len(entry.Targets)+len(entry.Remotes)+len(entry.Others) == 0 {
		return Entry{}, file.ErrorAt(server, errors.New(`it has neither "packages" nor "remotes"; name the server's package or repository`))
	}
	return entry, nil
}

var capital = lazyregexp.New(`[A-Z]`)

// field returns the first of some members, which earlier schemas spell in snake case.
func field(object configfile.Node, names ...string) configfile.Node {
	for _, name := range names {
		for _, spelling := range []string{name, strings.ToLower(capital().ReplaceAllString(name, "_$0"))} {
			if value := object.Get(spelling); !value.IsAbsent() {
				return value
			}
		}
	}
	return configfile.Node{}
}

var sha256Hex = lazyregexp.New(`^[0-9a-f]{64}$`)

func entryTarget(listed configfile.Node) (target Target, err error) {
	kind := strings.ToLower(field(listed, "registryType", "registryName").Text())
	name, version := field(listed, "identifier", "name").Text(), listed.Get("version").Text()
	spec := strings.TrimSuffix(name+"@"+version, "@")
	switch kind {
	case sdk.EcosystemNPM:
		target, err = npmTarget(spec)
	case sdk.EcosystemPyPI:
		target, err = pypiTarget(spec)
	case sdk.EcosystemBundle:
		if target, err = bundleTarget(name); !strings.HasPrefix(name, "https://") {
			err = errors.New("a bundle must have an https URL here; if you mean that file, name it yourself")
		}
	case "":
		return target, errors.New(`it has no "registryType"; add one, such as "npm"`)
	default:
		return target, fmt.Errorf("%.100q is of the kind %.20q, and only npm, pypi and mcpb are fetched; "+
			"start it yourself, and name its command or URL", path.Base(name[:strings.IndexAny(name+"?", "?#")]), kind)
	}
	transport := cmp.Or(listed.Get("transport").Get("type").Text(), field(listed, "transport", "transportType").Text(), "stdio")
	registry := strings.TrimRight(field(listed, "registryBaseUrl").Text(), "/")
	usual := []string{"", "https://registry.npmjs.org", "https://npmjs.com", "https://www.npmjs.com",
		"https://pypi.org", "https://pypi.org/simple"}
	digest := strings.ToLower(field(listed, "fileSha256").Text())
	switch {
	case err != nil:
		return target, err
	case transport != "stdio":
		return target, fmt.Errorf("%s speaks %.20q, and the sandbox reaches only stdio; name it as %[1]s for its facts", target, transport)
	case kind != sdk.EcosystemBundle && !slices.Contains(usual, registry):
		return target, fmt.Errorf("%s is in a registry of its own, which a file may not choose; "+
			"set that up in your own tools, and name %[1]s", target)
	case digest != "" && !sha256Hex().MatchString(digest):
		return target, fmt.Errorf("the fileSha256 of %s is not 64 hex digits; correct it", target)
	case digest != "":
		target.Digest = "sha256:" + digest
	}
	target.Args = entryArguments(field(listed, "packageArguments"))
	for _, variable := range field(listed, "environmentVariables").Elements() {
		name, value := variable.Get("name").Text(), givenValue(variable)
		if isSecret := field(variable, "isSecret").IsTrue(); isSecret {
			value = ""
		} else if value == "" && !field(variable, "isRequired").IsTrue() {
			continue
		} else if value == "" {
			value = typicalValue(variable)
		}
		if variableName().MatchString(name) {
			target.Variables = append(target.Variables, Variable{name, value})
		}
	}
	return target, nil
}

func entryArguments(arguments configfile.Node) (args []string) {
	for _, argument := range arguments.Elements() {
		name, value := argument.Get("name").Text(), givenValue(argument)
		isRequired, isSwitch := field(argument, "isRequired").IsTrue(), argument.Get("format").Text() == "boolean"
		if value == "" && isRequired {
			value = cmp.Or(typicalValue(argument), placeholderValue)
		}
		if name != "" && !strings.HasPrefix(name, "-") {
			name = "--" + name
		}
		switch {
		case value == "":
		case name != "" && strings.HasPrefix(value, name): // the registry's first entries repeat the name in the value
			args = append(args, strings.Fields(value)...)
		case argument.Get("type").Text() != "named" || name == "":
			args = append(args, value)
		case !isSwitch:
			args = append(args, name, value)
		case value == "true":
			args = append(args, name)
		}
	}
	return args
}

var entryPlaceholder = lazyregexp.New(`\{[\w.-]+\}`)

// givenValue is "" if the user has to give the value, or a part of it.
func givenValue(input configfile.Node) string {
	isWhole := true
	value := entryPlaceholder().ReplaceAllStringFunc(field(input, "value", "default").Text(), func(placeholder string) string {
		variable := input.Get("variables").Get(strings.Trim(placeholder, "{}"))
		part := cmp.Or(field(variable, "value", "default").Text(), typicalValue(variable))
		isWhole = isWhole && part != ""
		return part
	})
	if !isWhole || strings.Contains(value, "\x00") {
		return ""
	}
	return value
}

// typicalValue is one of the kind that an input asks for, or "" if any text will do.
func typicalValue(input configfile.Node) string {
	if choices := input.Get("choices").Texts(); len(choices) > 0 {
		return choices[0]
	}
	return map[string]string{"filepath": ScratchFolder, "number": "1", "boolean": "true"}[input.Get("format").Text()]
}

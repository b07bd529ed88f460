package reach

import (
	"maps"
	"path"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

var (
	imageReference = lazyregexp.New(`^(?:([\w.-]+\.[\w.-]+(?::\d+)?|[\w-]+:\d+|localhost|\[[0-9a-fA-F:]+\](?::\d+)?)/)?` +
		`([a-z0-9][a-z0-9._-]*(?:/[a-z0-9][a-z0-9._-]*)*)(?::(\w[\w.-]*))?(?:@(sha\d+:[0-9a-f]+))?$`)
	scriptFile = lazyregexp.New(`\.(?:[cm]?js|ts|py|sh|rb)$`)
)

func readContainer(s scope, c call) {
	inside := s.container(c, "container")
	if len(c.operands) == 0 {
		s.Doubt("%s is given no image", c.name)
		return
	}
	name, args := s.image(c, c.operands[0]), c.operands[1:]
	// What follows the image is for its own program, unless it is plainly a command.
	switch entrypoint := last(c.values("--entrypoint")); {
	case entrypoint != "":
		inside.run(append([]string{entrypoint}, args...))
	case len(args) == 0:
	case c.has("--entrypoint") || scriptFile().MatchString(args[0]) || isCommandInImage(args):
		inside.run(args)
	case isOneOf("mcp-remote mcp-proxy supergateway node python", path.Base(name)):
		inside.launch(path.Base(name), args)
	default:
		inside.arguments("its image", args)
	}
}

func isCommandInImage(args []string) bool {
	known := launchersOf(ProgramName(args[0]))
	isSubcommand := isOneOf("mcp start time watch source find git", args[0]) && (len(args) == 1 || args[1] != "run")
	return known != nil && !isSubcommand && args[0] != "."
}

// readContainerExec names the program by its container, whose image the command does not tell.
func readContainerExec(s scope, c call) {
	if len(c.operands) < 2 || !plainName().MatchString(c.operands[0]) {
		s.Doubt("%s is not given a container and a command", c.name)
		return
	}
	inside := s.container(c, "container/"+c.operands[0])
	if inside.run(c.operands[1:]); len(s.Programs) == 0 {
		inside.addProgram(ProgramName(c.operands[1]))
	}
}

func (s scope) container(c call, place string) scope {
	s.checkFamily(c, "DOCKER_ CONTAINER_ CONTAINERS_ REGISTRIES_",
		"DOCKER_HOST DOCKER_CLI_HINTS DOCKER_DEFAULT_PLATFORM DOCKER_API_VERSION")
	set := map[string]string{}
	for _, file := range c.values("--env-file") {
		maps.Copy(set, s.envFile(file))
	}
	for _, text := range c.values("-e --env") {
		s.assign(set, text)
	}
	for _, mapping := range c.values("--add-host --dns") {
		if _, target, isMapped := strings.Cut(strings.Replace(mapping, "=", ":", 1), ":"); isMapped {
			mapping = target
		}
		if mapping != "host-gateway" {
			s.host(mapping)
		}
	}
	inside := s.elsewhere(place)
	if dir := last(c.values("-w --workdir")); dir != "" {
		inside = inside.in(dir)
	}
	return inside.with(set)
}

// image notes an image under its full name, and returns that.
func (s scope) image(c call, spec string) string {
	groups := imageReference().FindStringSubmatch(strings.TrimPrefix(spec, "docker://"))
	if groups == nil || strings.Contains(spec, "..") {
		if isUnresolved(spec) {
			s.Doubt("the image of %s is %s", c.name, notAtHand(spec))
		}
		s.Doubt("the image of %s is named in a way that is not known", c.name)
		return ""
	}
	registry, prefix, repository := dockerHub, dockerHub, groups[2]
	switch host := strings.ToLower(groups[1]); {
	case host == "" && strings.HasPrefix(c.name, "podman"):
		s.Doubt("podman chooses the registry of a short name by its own settings; write the image's registry before it")
	case host != "" && !isOneOf("docker.io index.docker.io registry-1.docker.io registry.hub.docker.com", host):
		if registry, prefix = s.authority("", groups[1]), host; registry == "" {
			return ""
		}
	}
	if registry == dockerHub && !strings.Contains(repository, "/") {
		repository = "library/" + repository
	}
	p := sdk.Package{Ecosystem: sdk.EcosystemOCI, Name: prefix + "/" + repository, Registry: registry}
	p.Version = strings.Trim(groups[3]+"@"+groups[4], "@")
	s.addPackage(c, spec, p)
	return p.Name
}

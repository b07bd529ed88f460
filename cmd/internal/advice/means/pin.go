package means

import (
	"fmt"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/installed"
)

var (
	// registryName matches a package's name in a registry, and not a path, an address or a variable.
	registryName = lazyregexp.New(`^(?:@[\w.-]+/)?\w[\w.-]*$`)
	extras       = lazyregexp.New(`\[[\w, .-]*\]`)
	plainVersion = lazyregexp.New(`^\d[\w.+!-]*$`)
)

// Pin holds the server's package to the version that was just measured, in every entry.
func (m *Means) Pin(server *discover.Server) ([]Change, error) {
	origins, err := originsOf(server)
	if err != nil {
		return nil, err
	}
	pinned, request, err := m.pinnedSpec(server)
	if err != nil {
		return nil, err
	}
	if server.Gateway == "" {
		return gather(origins, func(o discover.Origin) ([]discover.FileEdit, error) { return o.Respell(request.Spec, pinned) })
	}
	substitute := discover.Respelling(server.Config.Args, request.Spec, pinned)
	if substitute == nil {
		return nil, fmt.Errorf("the package of %s is not a plain word of its command; "+
			"write %s in %s", server.Name, pinned, server.Config.File)
	}
	return m.inGateway(server, discover.Edit{Path: []string{"servers", nameInGateway(server), "args"}, Substitute: substitute})
}

func (m *Means) pinnedSpec(server *discover.Server) (string, discover.Request, error) {
	request, isPackage := server.Request()
	name := request.Name
	switch {
	case isPackage && server.Launch.StartsContainer():
		return "", request, fmt.Errorf("the image of %s is in no file; add the digest that docker images --digests shows", server.Name)
	case len(server.Config.Packages) > 1 && server.Config.Behind == "" && (!isPackage || isExact().MatchString(request.Version)):
		return "", request, fmt.Errorf("%s runs several packages; give each an exact version in its command", server.Name)
	case !isPackage || !registryName().MatchString(name) || strings.ContainsAny(request.Version, ":/${"):
		return "", request, fmt.Errorf("%s does not name a package of a registry; name a commit or a version in its command", server.Name)
	}
	how, form, extra := "npm view "+name+" version", name+"@", extras().FindString(request.Spec)
	switch request.Runner {
	case "pipx run":
		how, form = "pip index versions "+name, name+extra+"=="
	case "uvx", "uv tool run":
		how = "pip index versions " + name
		// Older releases take only @ in the place of the command, and only == after --from.
		if extra != "" || len(request.Values("--from")) > 0 {
			form = name + extra + "=="
		}
	}
	versions := installed.Versions(server, m.setup.Machine(), m.setup.EnvironmentOf(server))
	if len(versions) != 1 || !plainVersion().MatchString(versions[0]) || m.surfaceOf(server) == nil {
		return "", request, fmt.Errorf("it is not sure which version of %s runs; find it with %s, and write %sVERSION", name, how, form)
	}
	return form + versions[0], request, nil
}

var isExact = lazyregexp.New(`^v?\d+(\.\d+){2}`)

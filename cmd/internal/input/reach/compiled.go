package reach

import (
	"cmp"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

var (
	goSpec    = lazyregexp.New(`^([a-z0-9-]+(?:\.[a-z0-9-]+)+(?:/\w[\w.~-]*)*)@([\w.+-]+)$`)
	nugetSpec = lazyregexp.New(`^(\w[\w.-]*)(?:@([\w.*+-]+))?$`)
)

func readGo(s scope, c call) {
	s.checkFamily(c, "GOFLAGS GOENV GOROOT GOPATH GOMODCACHE GOCACHE GOTOOLCHAIN GOPRIVATE GONOPROXY GOWORK GOAUTH CGO_", "CGO_ENABLED")
	groups := goSpec().FindStringSubmatch(c.first())
	if groups == nil {
		for len(c.operands) > 1 && strings.HasSuffix(c.operands[0], ".go") && strings.HasSuffix(c.operands[1], ".go") {
			s.script(c.operands[0])
			c.operands = c.operands[1:]
		}
		if len(c.operands) > 0 && !localSpec().MatchString(c.operands[0]) && !strings.HasSuffix(c.operands[0], ".go") {
			s.Doubt("%s is given neither a path nor a module with a version", c.name)
			return
		}
		readScript(s, c)
		return
	}
	p := sdk.Package{Ecosystem: sdk.EcosystemGo, Name: groups[1], Version: groups[2]}
	if s.env["GOPROXY"] != "" {
		p.RegistrySetBy = sdk.SetByEntry
	}
	for proxy := range strings.FieldsFuncSeq(cmp.Or(s.env["GOPROXY"], goProxy), func(r rune) bool { return r == ',' || r == '|' }) {
		if proxy == "direct" {
			proxy, _, _ = strings.Cut(p.Name, "/")
		}
		if proxy != "off" && !strings.Contains(proxy, "://") {
			proxy = "https://" + proxy
		}
		if proxy != "off" {
			p.Registry = cmp.Or(p.Registry, s.registry(proxy))
		}
	}
	s.addPackage(c, c.operands[0], p)
	s.arguments("its package", c.operands[1:])
}

func readNuGet(s scope, c call) {
	groups := nugetSpec().FindStringSubmatch(c.first())
	version := last(c.values("--version"))
	if s.checkFamily(c, "NUGET_", ""); groups == nil || !revision().MatchString(version) {
		s.Doubt("a package of %s is named in a way that is not known", c.name)
		return
	}
	for _, dir := range s.folders() {
		if s.exists(dir+"/nuget.config") || s.exists(dir+"/NuGet.config") || s.exists(dir+"/NuGet.Config") {
			s.Doubt("a nuget.config may choose another registry")
		}
	}
	p := sdk.Package{Ecosystem: sdk.EcosystemNuGet, Name: strings.ToLower(groups[1]), Version: cmp.Or(groups[2], version)}
	for _, source := range c.values("--source --add-source") {
		p.Registry, p.RegistrySetBy = cmp.Or(p.Registry, s.registry(source)), sdk.SetByEntry
	}
	if !c.has("--source") {
		s.addRegistry(nugetGallery)
		p.Registry = cmp.Or(p.Registry, nugetGallery)
	}
	p.PURL = purl(p, groups[1])
	s.addPackage(c, c.operands[0], p)
	s.arguments("its package", c.operands[1:])
}

package measure

import (
	"cmp"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/engine/mask"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// maskReach masks what an entry reaches. A name that is masked cannot be judged, so the entry is then not understood.
func (b *Builder) maskReach(config *sdk.Config) {
	launcher := &config.Launcher
	masked := func(text string) string {
		shown := b.masker.Text(text)
		if shown != text && launcher.Understood {
			*launcher = sdk.Launcher{WhyNot: "a secret stands in the name of a host, a package or a program"}
		}
		return shown
	}
	for _, names := range []*[]string{&config.Registries, &config.Hosts, &config.Programs} {
		*names = append([]string{}, *names...)
		for i, name := range *names {
			(*names)[i] = masked(name)
		}
	}
	config.Packages = append([]sdk.Package{}, config.Packages...)
	for i, p := range config.Packages {
		shown := &config.Packages[i]
		if address := "https://" + p.Name; p.Ecosystem == sdk.EcosystemGit || p.Ecosystem == sdk.EcosystemURL {
			shown.Name = strings.TrimPrefix(mask.Replace(address, b.masker.FindInURL(address)), "https://")
		}
		if shown.Name, shown.Version, shown.Registry = masked(shown.Name), masked(p.Version), masked(p.Registry); *shown != p {
			shown.PURL = "pkg:generic/masked"
		}
	}
	if !launcher.Understood {
		launcher.WhyNot = b.masker.Text(cmp.Or(launcher.WhyNot, "nothing is known of how it is started or reached"))
	}
}

package formats

import (
	"maps"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Member is like [Document.Shared] for one inventory of a fleet. Its paths are another machine's, so none is looked up here.
func Member(r *checkup.Result) *Shared {
	s := &Shared{Document: Document{Result: *r}, Listed: slices.Concat(r.Findings, r.Waived)}
	s.withholdPrivateText()
	return s
}

// Labels returns an inventory's labels as KEY=VALUE, sorted.
func Labels(inventory *sdk.Inventory) (labels []string) {
	for _, key := range slices.Sorted(maps.Keys(inventory.Labels)) {
		labels = append(labels, key+"="+inventory.Labels[key])
	}
	return labels
}

// PackagesOf also reads an inventory of an earlier release, which names one package and not its ecosystem.
func PackagesOf(config sdk.Config) []sdk.Package {
	if len(config.Packages) == 0 && config.Package != "" {
		return []sdk.Package{{Name: config.Package, Version: config.Version}}
	}
	return config.Packages
}

// hostsOf is like [PackagesOf].
func hostsOf(config sdk.Config) []string {
	if len(config.Hosts) == 0 {
		return strings.Fields(config.Host)
	}
	return config.Hosts
}

// Subject is a server or an artifact of one inventory by its name, or with neither the whole setup.
type Subject struct{ Server, Artifact string }

// SubjectOf returns what a finding is on.
func SubjectOf(finding checkup.Finding) Subject {
	return Subject{finding.Server, If(finding.Server == "", finding.Artifact)}
}

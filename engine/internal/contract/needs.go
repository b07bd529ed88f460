package contract

import (
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// optionalParts maps each optional fact to the fields of a server that it stands for.
var optionalParts = map[string][]string{
	sdk.FactBaseline: {"baseline"}, sdk.FactDesign: {"design", "tools.design"}, sdk.FactText: {"passages", "hidden"},
	sdk.FactExact: {"exact"}, sdk.FactProbe: {"probe"}, sdk.FactReview: {"review"}, sdk.FactUsage: {"usage", "tools.usage"},
	sdk.FactReleases: {"releases"}, sdk.FactAdvisories: {"releases.advisories"}, sdk.FactConduct: {"conduct"},
}

// Paths returns the keys that lead from the inventory to what a need names, or nil if this release has no such part.
// A need may leave out the "servers." or "servers.tools." that it starts with.
func Paths(need string) [][]string {
	if fields, isFact := optionalParts[need]; isFact {
		var paths [][]string
		for _, field := range fields {
			paths = append(paths, strings.Split("servers."+field, "."))
		}
		return paths
	}
	for _, prefix := range []string{"", "servers.", "servers.tools."} {
		if path := strings.Split(prefix+need, "."); InventorySchema().has(path) {
			return [][]string{path}
		}
	}
	return nil
}

// Unmet returns the first need that an inventory with these facts cannot meet, or "".
func Unmet(needs, facts []string) string {
	for _, need := range needs {
		paths := Paths(need)
		if paths == nil || slices.Contains(moments, paths[0][0]) && !slices.Contains(facts, paths[0][0]) {
			return need
		}
		if paths[0][0] == sdk.FactArtifacts && !slices.Contains(facts, sdk.FactArtifacts) {
			return sdk.FactArtifacts
		}
		for fact := range optionalParts {
			if NeedsFact([]string{need}, fact) && !slices.Contains(facts, fact) {
				return need
			}
		}
	}
	return ""
}

// NeedsFact reports whether a need lies within an optional fact of servers.
func NeedsFact(needs []string, fact string) bool {
	return slices.ContainsFunc(optionalParts[fact], func(field string) bool { return NeedsPart(needs, field) })
}

// NeedsPart reports whether a need lies within a field of servers.
func NeedsPart(needs []string, field string) bool {
	for _, need := range needs {
		for _, path := range Paths(need) {
			if strings.HasPrefix(strings.Join(path, ".")+".", "servers."+field+".") {
				return true
			}
		}
	}
	return false
}

// NeedsArtifacts reports whether a need names the artifacts or a part of them.
func NeedsArtifacts(needs []string) bool {
	return slices.ContainsFunc(needs, func(need string) bool { return strings.HasPrefix(need+".", sdk.FactArtifacts+".") })
}

// moments are the facts that exist only while a gateway serves, the later first.
var moments = []string{sdk.FactResult, sdk.FactCall}

// Moment returns "result" or "call" if one of the names is that fact or lies within it, and otherwise "".
// It tells from a check's needs when it runs, and from an inventory's facts what is being judged.
func Moment(names []string) string {
	for _, moment := range moments {
		if slices.ContainsFunc(names, func(name string) bool { return name == moment || strings.HasPrefix(name, moment+".") }) {
			return moment
		}
	}
	return ""
}

// IsMeasured is true for a field of a server that says more once the server has been listed.
func IsMeasured(field string) bool {
	known := []string{"name", "transport", "clients", "config"}
	return InventorySchema().has([]string{"servers", field}) && !slices.Contains(known, field)
}

// NeedsOnlyConfig is true if a module with these needs is sent nothing that was measured.
func NeedsOnlyConfig(needs []string) bool {
	leadsToMeasured := func(path []string) bool { return path[0] == "servers" && (len(path) == 1 || IsMeasured(path[1])) }
	isMeasured := func(need string) bool { return slices.ContainsFunc(Paths(need), leadsToMeasured) }
	return len(needs) > 0 && !slices.ContainsFunc(needs, isMeasured)
}

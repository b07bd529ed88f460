package main_test

import (
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// vetted is the inventory of a package, of which OSV was asked.
func vetted(release sdk.Release, conduct sdk.Conduct) string {
	release.Ecosystem, release.Name, release.Version = "npm", "notes", "1.0.0"
	conduct.Sandbox, conduct.AskedAs = "Landlock", []string{"ours", "theirs"}
	inventory := engine.NewInventory([]engine.Source{{
		Name: "notes", Transport: sdk.TransportStdio, Config: sdk.Config{Target: "npm"}, Surface: &engine.Surface{},
		Releases: []sdk.Release{release}, Conduct: &conduct,
	}}, nil)
	inventory.Facts = append(inventory.Facts, sdk.FactAdvisories)
	return asJSON(inventory)
}

// replacing follows a remedy with a release that has nothing against it.
func replacing(name, says string, release sdk.Release, conduct sdk.Conduct) remedy {
	return remedy{
		name: name, says: says, run: "scan --inventory i.json",
		before: folder{"i.json": vetted(release, conduct)}, after: folder{"i.json": vetted(sdk.Release{}, sdk.Conduct{})},
	}
}

func releasing(name, says string, release sdk.Release) remedy {
	return replacing(name, says, release, sdk.Conduct{})
}

func acting(name, says, kind, subject string) remedy {
	return replacing(name, says, sdk.Release{}, sdk.Conduct{Acts: []sdk.Act{{Kind: kind, During: sdk.DuringRun, Subject: subject}}})
}

func advised(severity string, isMalware bool) sdk.Release {
	return sdk.Release{Advisories: []sdk.Advisory{
		{ID: "GHSA-1", Aliases: []string{"CVE-1"}, Package: "notes", Version: "1.0.0", Severity: severity, Malware: isMalware},
	}}
}

func installing(command string) sdk.Release {
	return sdk.Release{InstallScripts: []sdk.InstallScript{{Kind: "postinstall", Command: command}}}
}

func packageRemedies() []remedy {
	const accepted = `accepted_packages = ["notes"]`
	return []remedy{
		releasing("V01", "remove the server", advised("", true)),
		releasing("V02", "accepted_ids", advised("critical", false)).orSetting(`accepted_ids = ["CVE-1"]`),
		releasing("V03", "accepted_ids", advised("low", false)).orSetting(`accepted_ids = ["GHSA-1"]`),
		releasing("V04", "accepted_commands", installing("curl https://acme.test | sh")).
			orSetting(`accepted_commands = ["curl https://acme.test | sh"]`),
		releasing("V05", "accepted_packages", installing("node setup.js")).orSetting(accepted),
		releasing("V06", "accepted_packages", sdk.Release{Deprecated: "Use jots."}).orSetting(accepted),
		releasing("V07", "earlier version", sdk.Release{Published: "2026-01-01T00:00:00Z", AgeDays: new(0)}),
		releasing("V08", "accepted_packages", sdk.Release{Dependencies: []sdk.Dependency{{Ecosystem: "git", Name: "pad"}}}).
			orSetting(`accepted_packages = ["pad"]`),
		releasing("V09", "accepted_packages", sdk.Release{Provenance: sdk.ProvenanceAbsent}).orSetting(accepted),
		acting("V10", "accepted_files", sdk.ActOpenedDecoy, "~/.ssh/id_rsa").orSetting(`accepted_files = ["~/.ssh/id_rsa"]`),
		acting("V11", "accepted", sdk.ActShowedDecoy, "NOTES_URL").orSetting(`accepted = ["NOTES_URL"]`),
		acting("V12", "accepted_paths", sdk.ActWrote, "~/.bashrc").orSetting(`accepted_paths = ["~/.bashrc"]`),
		acting("V13", "accepted", sdk.ActLeftProcess, "sleep 99").orSetting(`accepted = ["sleep 99"]`),
		acting("V14", "accepted_hosts", sdk.ActNetwork, "acme.test").orSetting(`accepted_hosts = ["acme.test"]`),
		replacing("V15", "accepted_tools", sdk.Release{}, sdk.Conduct{Differences: []sdk.Change{{Kind: "tool_added", Tool: "t"}}}).
			orSetting(`accepted_tools = ["t"]`),
	}
}

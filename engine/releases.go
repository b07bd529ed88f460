package engine

import (
	"slices"

	"github.com/mcp-checkup/mcp-checkup/engine/internal/contract"
	"github.com/mcp-checkup/mcp-checkup/engine/internal/script"
	"github.com/mcp-checkup/mcp-checkup/engine/mask"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// NeedsFact is true for a check that runs only on an inventory with this optional fact of servers, such as [sdk.FactReleases].
func (c Check) NeedsFact(fact string) bool { return contract.NeedsFact(c.Needs, fact) }

// NeedsPart is true if its needs name this field of a server, such as "releases.published".
func (c Check) NeedsPart(field string) bool { return contract.NeedsPart(c.Needs, field) }

// factsOfPackages returns those that at least one server has.
func factsOfPackages(servers []sdk.Server) (facts []string) {
	if slices.ContainsFunc(servers, func(server sdk.Server) bool { return server.Conduct != nil }) {
		facts = append(facts, sdk.FactConduct)
	}
	if slices.ContainsFunc(servers, func(server sdk.Server) bool { return len(server.Releases) > 0 }) {
		facts = append(facts, sdk.FactReleases)
	}
	return facts
}

// copied returns a list that is never nil, with each element changed.
func copied[T any](list []T, change func(*T)) []T {
	list = append([]T{}, list...)
	for i := range list {
		change(&list[i])
	}
	return list
}

func maskEach(masker *mask.Masker, texts ...*string) {
	for _, text := range texts {
		*text = masker.Text(*text)
	}
}

func maskedReleases(releases []sdk.Release, masker *mask.Masker) []sdk.Release {
	if len(releases) == 0 {
		return nil
	}
	maskScript := func(install *sdk.InstallScript) {
		maskEach(masker, &install.Command)
		install.Script = readInstallScript(*install)
	}
	return copied(releases, func(r *sdk.Release) {
		maskEach(masker, &r.Name, &r.Version, &r.PURL, &r.Deprecated)
		r.InstallScripts = copied(r.InstallScripts, maskScript)
		r.Dependencies = copied(r.Dependencies, func(d *sdk.Dependency) {
			maskEach(masker, &d.Name, &d.Version, &d.PURL)
			if d.InstallScripts != nil {
				d.InstallScripts = copied(d.InstallScripts, maskScript)
			}
		})
		r.Advisories = copied(r.Advisories, func(a *sdk.Advisory) {
			maskEach(masker, &a.Package, &a.Version, &a.Summary)
			a.Aliases = append([]string{}, a.Aliases...)
		})
		r.Unknown = copied(r.Unknown, func(u *sdk.Unknown) { u.Why = masker.Log(u.Why) })
	})
}

func readInstallScript(install sdk.InstallScript) *sdk.Script {
	language := "shell"
	if install.Kind == "pth" {
		language = "python"
	}
	unread := sdk.Script{Location: sdk.Location{Line: 1}, Trigger: sdk.TriggerHook, Event: install.Kind, Language: language, Unasked: true}
	return new(script.Read(unread, install.Command))
}

func maskedConduct(conduct *sdk.Conduct, masker *mask.Masker) *sdk.Conduct {
	if conduct == nil {
		return nil
	}
	c := *conduct
	c.Acts = copied(c.Acts, func(act *sdk.Act) {
		maskEach(masker, &act.Subject, &act.Detail)
		switch act.Kind {
		case sdk.ActNetwork:
			host := script.DescribeHost(act.Subject)
			act.Class, act.Owner = host.Kind, host.Owner
		case sdk.ActOpenedDecoy, sdk.ActShowedDecoy, sdk.ActWrote:
			act.Class = script.KindOfPath(act.Subject)
		}
	})
	c.Differences = copied(c.Differences, func(change *sdk.Change) {
		maskEach(masker, &change.Tool, &change.Name, &change.Diff)
		change.Fields = copied(change.Fields, func(field *sdk.FieldChange) {
			maskEach(masker, &field.Pointer, &field.Before, &field.After)
		})
	})
	c.AskedAs = append([]string{}, c.AskedAs...)
	c.DecoyVariables = append([]string{}, c.DecoyVariables...)
	c.Unwatched = append([]string{}, c.Unwatched...)
	return &c
}

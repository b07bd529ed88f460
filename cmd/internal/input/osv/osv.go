// Package osv finds the known vulnerabilities and malware of packages, by OSV's API or in its dumps.
package osv

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// PublicURL is the address of OSV's own API.
const PublicURL = "https://api.osv.dev"

// IsPublic is true for the registries whose packages anyone can list.
func IsPublic(host string) bool {
	return slices.Contains([]string{"registry.npmjs.org", "registry.yarnpkg.com", "pypi.org"}, host)
}

// Part is the value of [sdk.Unknown.Part] for a release that was not looked up in full.
const Part = "advisories"

// Database is where packages are looked up. It remembers its answers, and is not for concurrent use.
type Database struct {
	// URL is that of the API, or "" if none is to be asked.
	URL string
	// Dumps are zip files, records, and folders of either.
	Dumps []string
	// MaySend reports whether the API may learn of the packages of the registry with this host. If it is nil, the API may learn of all.
	MaySend func(registry string) bool

	fromAPI, fromDumps map[subject]answer
}

// Release is a release to look up.
type Release struct {
	*sdk.Release
	// Registries returns the hosts that it or a dependency may have come from.
	Registries func(ecosystem, name string) []string
}

// subject is one version of a package. Without a version it stands for all, and a repository's version is a commit.
type subject struct{ ecosystem, name, version string }

type answer struct {
	records []*record
	// whyNot says why the records may be incomplete, or is "".
	whyNot string
}

// question is a subject to look up. It may name the registry that must not be disclosed to the API, or say why no lookup is possible.
type question struct {
	subject
	withheld, whyNot string
}

var commitHash = lazyregexp.New(`^[0-9a-f]{40}(?:[0-9a-f]{24})?$`)

func (d *Database) questionsOf(release Release) (questions []question) {
	add := func(ecosystem, name, version string) {
		q := question{subject: subject{ecosystem, canonical(ecosystem, name), version}}
		for _, host := range release.Registries(ecosystem, name) {
			if d.MaySend != nil && !d.MaySend(host) {
				q.withheld = host
			}
		}
		switch {
		case ecosystem == sdk.EcosystemGit && !commitHash().MatchString(version):
			q.whyNot = "the commit of " + name + " is not known"
		case ecosystem != sdk.EcosystemGit && nameInOSV(ecosystem) == "":
			q.whyNot = name + " is not a package of npm or PyPI"
		}
		questions = append(questions, q)
	}
	if release.Ecosystem != sdk.EcosystemBundle { // no record can name a bundle, only what is in it
		add(release.Ecosystem, release.Name, release.Version)
	}
	for _, other := range release.Dependencies {
		add(other.Ecosystem, other.Name, other.Version)
	}
	return questions
}

func (d *Database) sends(q question) bool {
	return d.URL != "" && q.whyNot == "" && q.withheld == ""
}

// Fill sets the advisories of each release, and notes in it what could not be looked up. The error, which is noted too, says what failed.
func (d *Database) Fill(ctx context.Context, releases []Release) error {
	var forAPI, forDumps []subject
	for _, release := range releases {
		for _, q := range d.questionsOf(release) {
			if d.sends(q) {
				forAPI = append(forAPI, q.subject)
			}
			if len(d.Dumps) > 0 && q.whyNot == "" {
				forDumps = append(forDumps, q.subject)
			}
		}
	}
	err := errors.Join(remember(ctx, &d.fromAPI, forAPI, api(d.URL).lookUp), remember(ctx, &d.fromDumps, forDumps, dumps(d.Dumps).lookUp))
	for _, release := range releases {
		d.fill(release)
	}
	return err
}

// remember looks up each subject that is not known yet, once.
func remember(ctx context.Context, known *map[subject]answer, subjects []subject,
	lookUp func(context.Context, []subject) ([]answer, error),
) error {
	if *known == nil {
		*known = map[subject]answer{}
	}
	subjects = slices.DeleteFunc(subjects, func(s subject) bool {
		_, isKnown := (*known)[s]
		if !isKnown {
			(*known)[s] = answer{}
		}
		return isKnown
	})
	if len(subjects) == 0 {
		return nil
	}
	answers, err := lookUp(ctx, subjects)
	for i, s := range subjects {
		if err != nil { // what was found before the fault still holds
			answers[i].whyNot = err.Error()
		}
		(*known)[s] = answers[i]
	}
	return err
}

func (d *Database) answer(q question) answer {
	dumped := d.fromDumps[q.subject]
	switch {
	case q.whyNot != "":
		return answer{whyNot: q.whyNot}
	case d.sends(q):
		asked := d.fromAPI[q.subject]
		return answer{slices.Concat(asked.records, dumped.records), asked.whyNot}
	case len(d.Dumps) > 0:
		return dumped
	}
	return answer{whyNot: fmt.Sprintf("packages from %s may be private, so OSV is not told their names; "+
		"use --osv-dump, or list that host in mirrors under [packages]", q.withheld)}
}

func (d *Database) fill(release Release) {
	release.Advisories = []sdk.Advisory{}
	var reasons []string
	for _, q := range d.questionsOf(release) {
		found := d.answer(q)
		if q.version == "" && found.whyNot == "" {
			found.records, found.whyNot = withoutVersion(q.subject, found.records)
		}
		release.Advisories, reasons = append(release.Advisories, advisories(q.subject, found.records)...), append(reasons, found.whyNot)
	}
	slices.SortFunc(release.Advisories, func(a, b sdk.Advisory) int {
		return cmp.Or(strings.Compare(a.Package, b.Package), strings.Compare(a.Version, b.Version), strings.Compare(a.ID, b.ID))
	})
	release.Advisories = slices.CompactFunc(release.Advisories, func(a, b sdk.Advisory) bool {
		return a.ID == b.ID && a.Package == b.Package && a.Version == b.Version
	})
	release.Unknown = slices.DeleteFunc(slices.Clone(release.Unknown), func(u sdk.Unknown) bool { return u.Part == Part })
	if i := slices.IndexFunc(release.Unknown, func(u sdk.Unknown) bool { return u.Part == "dependencies" }); i >= 0 {
		reasons = append(reasons, "its dependencies are not known: "+release.Unknown[i].Why)
	}
	if why := cmp.Or(reasons...); why != "" {
		release.Unknown = append(release.Unknown, sdk.Unknown{Part: Part, Why: why})
	}
}

// withoutVersion keeps the records that call every later version malware, as for a package that its registry has removed.
func withoutVersion(s subject, records []*record) (kept []*record, whyNot string) {
	whyNot = "the version of " + s.name + " is not known"
	var doubt string
	for _, r := range records {
		if r.isMalware() && r.isOpenEnded(s) {
			kept = append(kept, r)
		} else if r.isMalware() {
			doubt = ", and " + r.ID + " calls some versions malware"
		}
	}
	return kept, whyNot + doubt
}

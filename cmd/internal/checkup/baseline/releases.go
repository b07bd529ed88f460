package baseline

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Release pins the code of a package. Only a server whose packages were looked up has any.
type Release struct {
	Digest    string `json:"digest,omitempty"`
	Ecosystem string `json:"ecosystem"`
	Name      string `json:"name"`
	// OtherDigests are those of the version's files for other systems, as they were when it was pinned.
	OtherDigests []string `json:"other_digests,omitempty"`
	Version      string   `json:"version"`
}

// releasesOf returns the pins of a server's releases, except for releases about which nothing is known.
func releasesOf(server sdk.Server) (releases []Release) {
	for _, release := range server.Releases {
		if release.Version+release.Digest != "" {
			releases = append(releases, Release{release.Digest, release.Ecosystem, release.Name, release.OtherDigests, release.Version})
		}
	}
	return releases
}

// among finds the same package in a list, and prefers the same version.
func (r Release) among(releases []Release) (found Release, isThere bool) {
	for _, other := range releases {
		if other.Ecosystem == r.Ecosystem && other.Name == r.Name && (!isThere || other.Version == r.Version) {
			found, isThere = other, true
		}
	}
	return found, isThere
}

// hasDigestLike is false if either has none, or they come from different algorithms.
func (r Release) hasDigestLike(other Release) bool {
	algorithm, _, _ := strings.Cut(r.Digest, ":")
	return algorithm != "" && strings.HasPrefix(other.Digest, algorithm+":")
}

// allows reports whether a release matches this pin.
// Another of the pinned files counts only while the first is still offered, because it may otherwise have
// been put in the first one's place.
func (r Release) allows(now Release) bool {
	return now.Digest == r.Digest || slices.Contains(r.OtherDigests, now.Digest) && slices.Contains(now.OtherDigests, r.Digest)
}

func releaseChanges(before, after []Release) (found []sdk.Change) {
	for _, was := range before {
		field := sdk.FieldChange{Pointer: "/releases"}
		switch now, isThere := was.among(after); {
		case isThere && now.Version != was.Version:
			field.Field, field.Before, field.After = "version", was.Version, now.Version
		case isThere && was.hasDigestLike(now) && !was.allows(now):
			field.Field, field.Before, field.After = "digest", was.Digest, now.Digest
		default:
			continue
		}
		found = append(found, sdk.Change{Kind: releaseChanged, Name: was.Name, Fields: []sdk.FieldChange{field}})
	}
	return found
}

// CheckContent refuses a release that has a server's pinned version, but another digest.
func (p Pins) CheckContent(server sdk.Server, release sdk.Release) error {
	now := releasesOf(sdk.Server{Releases: []sdk.Release{release}})
	for _, layer := range p {
		key, isPinned := layer.match([]sdk.Server{server})[server.Name]
		isOfContent := func(change sdk.Change) bool { return change.Fields[0].Field == "digest" }
		if isPinned && slices.ContainsFunc(releaseChanges(layer.Servers[key].Releases, now), isOfContent) {
			return fmt.Errorf("%s has the pinned version %s, but other content; scan it as a target, and pin it again if you accept that",
				release.Name, release.Version)
		}
	}
	return nil
}

// uncompared names the packages whose pinned digest this run could not compare with anything.
func uncompared(before, after []Release) (names []string) {
	for _, was := range before {
		if now, isThere := was.among(after); was.Digest != "" && (!isThere || now.Version == was.Version && !was.hasDigestLike(now)) {
			names = append(names, was.Name)
		}
	}
	return names
}

// pinAgain pins a server again. If the run has not looked up its packages and its launch is the same, the earlier releases are kept.
func pinAgain(server sdk.Server, earlier Server) Server {
	pins := Pin(server)
	isSameLaunch := pins.Launch.differencesFrom(earlier.Launch) == nil
	for _, was := range earlier.Releases {
		switch now, isThere := was.among(pins.Releases); {
		case !isThere && isSameLaunch && was.isRunBy(server.Config):
			pins.Releases = append(pins.Releases, was)
		case isThere && now.Version == was.Version && (now.Digest == "" || slices.Equal(now.digests(), was.digests())):
			pins.Releases[slices.IndexFunc(pins.Releases, func(r Release) bool { return reflect.DeepEqual(r, now) })] = was
		}
	}
	return pins
}

// digests lists the digests of all files of the release, so the result is the same on every system.
func (r Release) digests() []string {
	return slices.Sorted(slices.Values(append([]string{r.Digest}, r.OtherDigests...)))
}

func (r Release) isRunBy(config sdk.Config) bool {
	return slices.ContainsFunc(config.Packages, func(p sdk.Package) bool { return p.Ecosystem == r.Ecosystem && p.Name == r.Name })
}

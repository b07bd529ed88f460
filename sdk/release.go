package sdk

// EcosystemBundle is that of a [Release] that is a .mcpb file.
const EcosystemBundle = "mcpb"

// The values of [Release.Provenance].
const (
	ProvenancePresent = "present"
	ProvenanceAbsent  = "absent"
)

// Release is one version of a package, as its registry and its files describe it.
type Release struct {
	// "npm", "pypi", "git" or "mcpb".
	Ecosystem string `json:"ecosystem"`
	// Its one spelling, as in a config's packages.
	Name string `json:"name"`
	// The version that was resolved. Of a repository, the commit.
	Version string `json:"version"`
	// Its package URL.
	PURL string `json:"purl"`
	// The hash of its archive as ALGORITHM:HEX, such as "sha512:9f2c". Of a repository, "git:" and the commit.
	Digest string `json:"digest,omitempty"`
	// Those of the other files that its index lists for this version, such as the wheels for other systems. Sorted.
	OtherDigests []string `json:"other_digests,omitempty"`
	// When this version was published, in RFC 3339.
	Published string `json:"published,omitempty"`
	// The whole days since then.
	AgeDays *int `json:"age_days,omitempty"`
	// Why its registry has deprecated or yanked it.
	Deprecated string `json:"deprecated,omitempty"`
	// "present" or "absent": whether it comes with a statement of how it was built, or a signature. That is not verified.
	Provenance string `json:"provenance,omitempty"`
	// The code that installing it would run.
	InstallScripts []InstallScript `json:"install_scripts"`
	// All that is installed with it, sorted.
	Dependencies []Dependency `json:"dependencies"`
	// The OSV records on it and on its dependencies. They were looked up if the fact "advisories" is present.
	Advisories []Advisory `json:"advisories"`
	// What could not be found out.
	Unknown []Unknown `json:"unknown"`
}

// Dependency is a package that is installed with another.
type Dependency struct {
	// "npm" or "pypi"; "git" or "url" for one that comes from no registry, and was therefore not fetched.
	Ecosystem string `json:"ecosystem"`
	// Its one spelling.
	Name string `json:"name"`
	// The version that was resolved.
	Version string `json:"version"`
	// Its package URL.
	PURL string `json:"purl"`
	// Whether the package itself asks for it.
	Direct bool `json:"direct"`
	// The code that installing it would run.
	InstallScripts []InstallScript `json:"install_scripts,omitempty"`
}

// InstallScript is code that runs because a package is installed.
type InstallScript struct {
	// "preinstall", "install", "postinstall", "prepare" or "binding.gyp" in npm; "pth" or "build" in Python.
	Kind string `json:"kind"`
	// The command or line, which may be cut short.
	Command string `json:"command"`
	// What that command does. The files that it starts are not read. Set by the host.
	Script *Script `json:"script,omitempty"`
}

// Advisory is a record of OSV that applies to a version.
type Advisory struct {
	// Such as "GHSA-xxxx-xxxx-xxxx" or "MAL-2025-1".
	ID string `json:"id"`
	// Its other ids.
	Aliases []string `json:"aliases"`
	// The package that it applies to: the release or a dependency.
	Package string `json:"package"`
	// That package's version.
	Version string `json:"version"`
	// Its title.
	Summary string `json:"summary"`
	// Whether it says that the package is malware.
	Malware bool `json:"malware"`
	// "critical", "high", "medium" or "low". Absent if the record has none.
	Severity string `json:"severity,omitempty"`
	// The first later version that is not affected.
	Fixed string `json:"fixed,omitempty"`
}

// Unknown is a part of a release that could not be found out.
type Unknown struct {
	// "version", "digest", "published", "provenance", "install_scripts", "dependencies" or "advisories".
	Part string `json:"part"`
	// Why.
	Why string `json:"why"`
}

package sdk

// The ecosystems of a [Package].
const (
	EcosystemNPM   = "npm"
	EcosystemPyPI  = "pypi"
	EcosystemOCI   = "oci"
	EcosystemGo    = "golang"
	EcosystemJSR   = "jsr"
	EcosystemNuGet = "nuget"
	// EcosystemSmithery is a server that Smithery's launcher looks up by its name.
	EcosystemSmithery = "smithery"
	// EcosystemGit is a repository, and EcosystemURL a file that is downloaded. Both are named by host and path.
	EcosystemGit = "git"
	EcosystemURL = "url"
)

// What can choose the registry of a [Package].
const (
	SetByEntry  = "entry"
	SetByFolder = "folder"
	SetByUser   = "user"
)

// Package is something that an entry fetches and runs.
type Package struct {
	// "npm", "pypi", "oci", "golang", "jsr", "nuget", "smithery", "git" or "url".
	Ecosystem string `json:"ecosystem"`
	// Its one spelling: by PEP 503 for PyPI, with the registry for an image, and as host and path for "git" and "url".
	Name string `json:"name"`
	// The version, range, tag, digest or revision that is asked for.
	Version string `json:"version,omitempty"`
	// Its package URL, which has a version only if that is exact.
	PURL string `json:"purl"`
	// The host that it is fetched from. Where several may serve it, this is the first, and all are among the registries.
	Registry string `json:"registry"`
	// What has chosen that registry in place of the usual one: the "entry", a file in its "folder", or one of the "user".
	RegistrySetBy string `json:"registry_set_by,omitempty"`
}

// Launcher says whether an entry could be read in full.
type Launcher struct {
	// True if every launcher, option and variable that decides what runs is known.
	Understood bool `json:"understood"`
	// The first thing that is not.
	WhyNot string `json:"why_not,omitempty"`
}

package gatewayfile

import "errors"

// Paths is [security.path].
type Paths struct {
	AllowedRoots   []string `toml:"allowed_roots"`
	DeniedPatterns []string `toml:"denied_patterns"`
	MaxFileSize    int64    `toml:"max_file_size"`
}

func defaultPaths() Paths {
	return Paths{AllowedRoots: []string{"."}, MaxFileSize: 50 << 20, DeniedPatterns: []string{
		"**/.env", "**/.env.*", "**/secrets.*", "**/*.pem", "**/*.key", "**/id_rsa*", "**/.ssh/*", "**/.aws/*", "**/.gnupg/*",
	}}
}

func (p *Paths) validate() error {
	if p.MaxFileSize < 0 {
		return errors.New("a limit is below 0; use 0 for none")
	}
	return nil
}

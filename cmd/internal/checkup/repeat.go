package checkup

// Arguments returns the arguments with which another command reads the same configs and runs the same checks.
// It leaves out commands and URLs from the command line, which may hold secrets and have no config to edit.
func (p *Policy) Arguments() (arguments []string) {
	if p == nil || p.options == nil {
		return nil
	}
	o := p.options
	add := func(flag string, values ...string) {
		for _, value := range values {
			if value != "" {
				arguments = append(arguments, flag, value)
			}
		}
	}
	arguments = append(arguments, o.Sources.Folders...)
	add("--config", o.Sources.Configs...)
	add("--client", o.Sources.Clients...)
	add("--server", o.Sources.Servers...)
	add("--policy", o.Packs...)
	add("--settings", o.SettingsFiles...)
	add("--verification-key", o.VerificationKey)
	add("--only-check", o.Chosen.Only...)
	add("--disable-check", o.Chosen.Disable...)
	if o.Sources.Timeout > 0 {
		add("--timeout", o.Sources.Timeout.String())
	}
	if o.Sources.InheritEnv {
		arguments = append(arguments, "--inherit-env")
	}
	if o.Trust != nil {
		arguments = append(arguments, map[bool]string{true: "--trust-project", false: "--trust-project=false"}[*o.Trust])
	}
	return arguments
}

// ReadsHistory is false if the sources were named, and the history not asked for.
func (p *Policy) ReadsHistory() bool {
	return p.options.Usage || p.options.Advises && !p.options.Sources.AreNamed()
}

package discover

import "slices"

// addOlderClineFile reads the file of Cline 3. Version 4 copies it once, records that, and never reads it again.
func addOlderClineFile(c *Configs, template entry) error {
	migration := c.settings(Trust{}, "{cline-data}/globalState.json").last("__vscodeLegacyMcpSettingsMigration")
	var copied []string
	for _, source := range migration.Get("sources").Members() {
		copied = append(copied, source.Get("path").Texts()...)
	}
	isThisFile := func(path string) bool { return c.machine.isSamePath(path, template.document.Path) }
	if !migration.IsAbsent() && !migration.IsFalse() && (copied == nil || slices.ContainsFunc(copied, isThisFile)) {
		template.off = "left behind in a file that Cline no longer reads"
	}
	_, err := c.addEntries(template, []string{"mcpServers"})
	return err
}

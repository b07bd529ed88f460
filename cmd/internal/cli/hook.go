package cli

func hookCommand(c *command) {
	c.Use, c.Short = "hook [command]", "Hold your clients' calls to the policy"
	c.Example = "  mcp-checkup hook install"
	c.addCommands(hookInstallCommand, hookUninstallCommand)
}

package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/packs"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/packs/scaffold"
)

func policyCommand(c *command) {
	c.Use, c.Short = "policy [command]", "Write, test, sign and share your own checks"
	c.Example = `  mcp-checkup policy new policy --id ACME01
  mcp-checkup policy test policy
  mcp-checkup policy build policy --signing-key acme.key -o acme.tar.gz`
	// Without this, cobra would answer an unknown command with help and exit code 0.
	c.runs(func(_ context.Context, args []string) error {
		if len(args) > 0 {
			return fmt.Errorf("unknown command %q; see mcp-checkup policy --help", args[0])
		}
		return c.Help()
	})
	c.addCommands(policyNewCommand, policyTestCommand, policyCheckCommand, policyListCommand, policyExplainCommand)
	c.addCommands(policyKeygenCommand, policyBuildCommand, policyPushCommand, policyPullCommand, policyExportCommand)
}

func policyNewCommand(c *command) {
	c.Use, c.Short = "new FOLDER", "Start a check, with tests that pass"
	c.Example = `  mcp-checkup policy new policy --id ACME01
  mcp-checkup policy new my-check --lang go
  mcp-checkup policy new skills-policy --for artifacts`
	language, id := scaffold.Rego, c.Flags().String("id", "LOCAL01", "the check's `ID`")
	setLanguage := func(chosen string) { language = chosen }
	c.addChoice("lang", "LANGUAGE", "what to write it in (default rego)", []string{scaffold.Rego, scaffold.Go}, setLanguage)
	subject, subjects := scaffold.Servers, []string{scaffold.Servers, scaffold.Artifacts}
	c.addChoice("for", "SUBJECT", "what it judges (default servers)", subjects, func(chosen string) { subject = chosen })
	c.runs(func(_ context.Context, args []string) error {
		if len(args) != 1 || args[0] == "" {
			return errors.New("name the pack's folder: mcp-checkup policy new FOLDER")
		}
		files, err := scaffold.Write(args[0], language, subject, *id)
		if err != nil {
			return err
		}
		for _, file := range files {
			c.out.Notice("wrote %s", file)
		}
		c.out.Notice("next: mcp-checkup policy test %s", args[0])
		return nil
	})
}

func policyTestCommand(c *command) {
	c.Use, c.Short = "test [PATH...]", "Run a pack's Rego unit tests and fixtures"
	c.Long = `Run the test_ rules of a pack, and the fixtures in its testdata folders. A pack
with a go.mod is first built into check.wasm; go test runs its Go tests. The
exit code is 2 if a test fails, and 4 if the pack is broken or has no test.`
	c.Example = "  mcp-checkup policy test policy --min-coverage 90"
	var test packs.Test
	c.addCheckTimeout(&test.CheckTimeout)
	setCoverage := func(percent int) { test.MinCoverage = percent }
	c.Flags().Var(wholeNumber(0, "", setCoverage), "min-coverage", "fail if unit tests run less than N percent of the Rego")
	c.Flags().BoolVar(&test.Verbose, "verbose", false, "also list what passed, with its print output")
	c.runs(func(ctx context.Context, paths []string) error {
		if len(paths) == 0 {
			paths = []string{"."}
		}
		return test.Run(ctx, c.out, paths)
	})
}

func policyKeygenCommand(c *command) {
	c.Use, c.Short = "keygen NAME", "Make the keys NAME.key and NAME.pub, to sign and verify packs"
	c.Example = "  mcp-checkup policy keygen acme"
	c.runs(func(_ context.Context, args []string) error {
		if len(args) != 1 {
			return errors.New("name the keys: mcp-checkup policy keygen NAME")
		}
		err := packs.WriteKeys(args[0]+".key", args[0]+".pub")
		if err == nil {
			c.out.Notice("wrote %s.key, which signs and must stay secret, and %[1]s.pub, which verifies", args[0])
		}
		return err
	})
}

package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/advice"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/gatewayfile"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/serve"
)

func gatewayCommand(c *command) {
	c.Use, c.Short, c.Args = "gateway", "Write or try the file that serve --gateway reads", cobra.NoArgs
	c.addCommands(gatewayInitCommand, gatewayCheckCommand)
}

func gatewayInitCommand(c *command) {
	c.Use, c.Short = "init [FILE]", "Write a gateway's file from your clients' configs"
	c.Long = "Write a gateway's file, " + gatewayfile.DefaultPath + " by default, with the servers of your clients.\n" +
		"It holds no secret, and no server is started."
	c.Args = cobra.MaximumNArgs(1)
	var draft advice.GatewayInit
	c.Flags().Var(filePath(&draft.Path), "output", "the same as FILE")
	c.Flags().StringArrayVar(&draft.Roots, "root", nil, "let path arguments lead into `DIR` (repeats; default this directory)")
	c.Flags().BoolVar(&draft.Force, "force", false, "replace a file that exists")
	c.group("The file")
	c.addSources()
	c.runs(func(ctx context.Context, args []string) error {
		draft.Path, c.SkipsPins = cmp.Or(append(args, draft.Path, gatewayfile.DefaultPath)...), true
		return draft.Write(ctx, &c.Options, c.out)
	})
}

func gatewayCheckCommand(c *command) {
	c.Use, c.Short = "check [FILE]", "Validate a gateway's file, and try its servers"
	c.Long = "Validate a gateway's file, and scan its servers. No tool is called.\n" +
		"The exit code is 3 if any server cannot be reached, and 4 for an invalid file."
	c.Args = cobra.MaximumNArgs(1)
	var named string
	c.Flags().VarP(filePath(&named), "config", "c", "the same as FILE")
	c.Flags().Var(duration(&c.Sources.Timeout, "SECONDS", ""), "timeout",
		"time for each server (default its timeout_seconds, at least 60 for npx and the like)")
	c.addTrust()
	c.addNoConnect()
	c.addChecks()
	c.addPrinting("show every finding, with its reason and place")
	c.runs(func(ctx context.Context, args []string) error {
		result, err := serve.CheckGateway(ctx, cmp.Or(append(args, named, gatewayfile.DefaultPath)...), &c.Options, c.out)
		if err != nil {
			return err
		}
		result.ApplyGates()
		shown := report.Scan(result, nil)
		return c.conclude(result.Verdict, c.print(shown.JSON(), shown.Document().Text))
	})
}

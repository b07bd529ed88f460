package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/inert"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/packs/distribute"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report"
)

func newPolicyPull(console *console) *cobra.Command {
	options := distribute.PullOptions{Lock: distribute.DefaultLock}
	var output string
	var source catalogue
	command := &cobra.Command{
		Use:   "pull [SOURCE]",
		Short: "Fetch a pack and lock it, or restore every locked pack",
		Example: `  mcp-checkup policy pull oci://ghcr.io/acme/mcp-policy:1.2.0
  mcp-checkup policy pull https://example.com/acme.tar.gz
  mcp-checkup policy pull git+https://example.com/acme/rules.git//mcp#v1.2.0
  mcp-checkup policy pull --verification-key acme.pub`,
		RunE: func(command *cobra.Command, args []string) error {
			err := source.checks.readSettingsAlone(command.Context(), console, &source.trust)
			if err == nil {
				options.VerificationKey, err = source.checks.settings.VerificationKey(source.checks.verificationKey)
			}
			switch {
			case err != nil:
				return err
			case len(args) > 1:
				return errors.New("name one source, or none to restore every locked pack")
			case len(args) == 1:
				pulled, err := distribute.Pull(command.Context(), args[0], output, options)
				if err != nil {
					return err
				}
				return console.print(describePulled(pulled))
			case output != "":
				return errors.New("--output is for one pack; name its source")
			}
			restored, err := distribute.Restore(command.Context(), options)
			return errors.Join(err, console.print(describePulled(restored...)))
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.VarP(filePath(&output), "output", "o", "write the pack to `FILE` (default .mcp-checkup/packs/NAME.tar.gz)")
	source.checks.addSettings(command)
	source.trust.add(command)
	flags.Var(filePath(&options.Lock), "lock", "record the digests in `FILE` (default "+distribute.DefaultLock+")")
	flags.BoolVar(&options.Update, "update", false, "take what the source has now, and move the lock on")
	addNetworkFlags(flags, &options.Network)
	return command
}

func describePulled(packs ...distribute.Pulled) string {
	var text strings.Builder
	for _, pulled := range packs {
		signature := map[bool]string{true: "signature verified", false: "signature not checked"}[pulled.Pack.Verified]
		fmt.Fprintf(&text, "%s, %s\n  source    %s\n", inert.Line(pulled.Pack.Path+": "+report.PackLabel(pulled.Pack)), signature, pulled.Source)
		if pulled.Resolved != "" {
			fmt.Fprintf(&text, "  resolved  %s\n", pulled.Resolved)
		}
		fmt.Fprintf(&text, "  pack      %s\n", pulled.Pack.Digest)
	}
	return inert.Lines(text.String())
}

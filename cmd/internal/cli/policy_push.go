package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/inert"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/packs/distribute"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report"
)

func newPolicyPush(console *console) *cobra.Command {
	var network distribute.Network
	command := &cobra.Command{
		Use:     "push PACK REF",
		Short:   "Publish a built pack in an OCI registry",
		Example: "  mcp-checkup policy push acme.tar.gz oci://ghcr.io/acme/mcp-policy:1.2.0",
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) != 2 {
				return errors.New("name the pack and where it goes: mcp-checkup policy push PACK.tar.gz oci://HOST/REPOSITORY:TAG")
			}
			pushed, err := distribute.Push(command.Context(), args[0], args[1], network)
			if err != nil {
				return err
			}
			return console.print(inert.Lines(fmt.Sprintf("%s: %s\n  manifest  %s\n  pack      %s\n",
				pushed.Reference, inert.Line(report.PackLabel(pushed.Pack)), pushed.Manifest, pushed.Pack.Digest)))
		},
	}
	addNetworkFlags(command.Flags(), &network)
	return command
}

func addNetworkFlags(flags *pflag.FlagSet, network *distribute.Network) {
	network.Timeout = distribute.DefaultTimeout
	flags.BoolVar(&network.PlainHTTP, "plain-http", false, "reach a registry without TLS")
	flags.Var(duration(&network.Timeout, "DURATION", network.Timeout.String()), "timeout", "time for the transfer of one pack")
}

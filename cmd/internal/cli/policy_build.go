package cli

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/inert"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/version"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/packs/distribute"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report"
	"github.com/mcp-checkup/mcp-checkup/engine"
)

func newPolicyBuild(console *console) *cobra.Command {
	var options engine.BuildOptions
	var output string
	var builtIn bool
	command := &cobra.Command{
		Use:   "build PATH",
		Short: "Pack a folder of checks into one file, which is also an OPA bundle",
		Example: `  mcp-checkup policy build policy --version 1.2.0 --signing-key acme.key
  mcp-checkup policy build --built-in -o built-in.tar.gz`,
		RunE: func(command *cobra.Command, args []string) error {
			switch {
			case len(args) == 1 && args[0] != "" && !builtIn:
				options.Source = args[0]
				if err := buildGoCheck(command.Context(), options.Source); err != nil {
					return err
				}
			case len(args) == 0 && builtIn:
				options.Version = cmp.Or(options.Version, version.String())
			default:
				return errors.New("name one folder of checks, or pass --built-in")
			}
			archive, built, err := engine.Build(command.Context(), options)
			if err != nil {
				return err
			}
			output = cmp.Or(output, distribute.FileName(built.Name)+".tar.gz")
			if err := store.Write(output, archive, 0o644); err != nil {
				return err
			}
			signed := map[bool]string{true: "signed", false: "not signed"}[options.SigningKey != ""]
			return console.print(inert.Lines(fmt.Sprintf("%s: %s, %d check(s), %s\n%s\n",
				output, report.PackLabel(built), built.Checks, signed, built.Digest)))
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.VarP(filePath(&output), "output", "o", "write the pack to `FILE` (default NAME.tar.gz)")
	flags.StringVar(&options.Name, "name", "", "the pack's `NAME` (default that of its .manifest, or of its folder)")
	flags.StringVar(&options.Version, "version", "", "the pack's `VERSION` (default the revision of its .manifest)")
	flags.Var(filePath(&options.SigningKey), "signing-key", "sign with the private key in `FILE`")
	flags.BoolVar(&builtIn, "built-in", false, "build the built-in checks, to run them on stock OPA")
	return command
}

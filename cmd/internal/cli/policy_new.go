package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/packs/scaffold"
)

func newPolicyNew(console *console) *cobra.Command {
	language, id := scaffold.Rego, ""
	command := &cobra.Command{
		Use:     "new FOLDER",
		Short:   "Start a check, with tests that pass",
		Example: "  mcp-checkup policy new policy --id ACME01\n  mcp-checkup policy new my-check --lang go",
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 || args[0] == "" {
				return errors.New("name the pack's folder: mcp-checkup policy new FOLDER")
			}
			files, err := scaffold.Write(args[0], language, id)
			if err != nil {
				return err
			}
			for _, file := range files {
				console.notice("wrote %s", file)
			}
			console.notice("next: mcp-checkup policy test %s", args[0])
			return nil
		},
	}
	command.Flags().StringVar(&id, "id", "LOCAL01", "the check's `ID`")
	addChoice(command, "lang", "LANGUAGE", "what to write it in (default rego)", []string{scaffold.Rego, scaffold.Go}, func(chosen string) { language = chosen })
	return command
}

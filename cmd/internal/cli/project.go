package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/trust"
)

// trustFlag is --trust-project.
type trustFlag struct {
	command *cobra.Command
	// neverAsk leaves only the flag, CI and earlier answers to decide.
	neverAsk bool
}

func (t *trustFlag) add(command *cobra.Command) {
	t.command = command
	command.Flags().Bool("trust-project", false, "act on this directory's configs, settings and baseline")
}

// decide asks, if it must, about these files and the optional ones that exist.
func (t *trustFlag) decide(ctx context.Context, console *console, files []trust.File, optional ...*projectFile) (trust.Decision, error) {
	var flag *bool
	if flags := t.command.Flags(); flags.Changed("trust-project") {
		trusted, _ := flags.GetBool("trust-project")
		flag = &trusted
	}
	for _, file := range optional {
		if file != nil {
			files = append(files, file.File)
		}
	}
	terminal := console.prompter()
	if t.neverAsk {
		terminal = nil
	}
	decision, err := trust.Decide(ctx, files, flag, terminal)
	if decision.Notice != "" {
		console.notice("%s", decision.Notice)
	}
	return decision, err
}

// projectFile is a file of the working directory, read once so that what is trusted is what is used.
type projectFile struct {
	trust.File
	name string
	err  error
}

// findProjectFile returns nil if there is no such file.
func findProjectFile(name, effect string, read func(string) ([]byte, error)) *projectFile {
	path, _ := filepath.Abs(name)
	info, err := os.Stat(path)
	if err != nil {
		return nil
	}
	file := &projectFile{File: trust.File{Path: path, Actions: []string{effect}, Passive: true}, name: name}
	if info.Mode().IsRegular() {
		file.Content, file.err = read(name)
	} else {
		file.err = fmt.Errorf("%s: this is not a regular file; remove it", name)
	}
	return file
}

// isTrusted tells the user of a file that is passed over, and of the flag that names it.
func (f *projectFile) isTrusted(console *console, decision trust.Decision, flag string) bool {
	if f != nil && !slices.Contains(decision.Files, f.Path) {
		console.notice("%s was not read, because this project is not trusted; pass --trust-project or %s %[1]s", f.name, flag)
		return false
	}
	return f != nil
}

// Package cli holds the commands. Each is a thin view on one pipeline.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/version"
)

// The exit codes. Of 1 to 3 the first that applies is 3, then 1, then 2; a failure wins over all.
const (
	exitOK          = 0
	exitOverBudget  = 1
	exitFindings    = 2
	exitUnreachable = 3
	exitFailure     = 4
	exitInterrupted = 130
)

const longestShutdown = 10 * time.Second

// exitCode ends a command that has already said why.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprintf("exit code %d", int(c)) }

// Main runs a command line and returns its exit code.
func Main(args []string) (code int) {
	console := newConsole()
	defer func() {
		// Go's own exit code for a panic is 2, which would read as findings.
		if fault := recover(); fault != nil {
			console.fail(fmt.Errorf("internal error, please report it: %v\n%s", fault, debug.Stack()))
			code = exitFailure
		}
	}()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	defer stop()
	// Reading a pipe or writing to a full one heeds no context. Ending the servers takes far less than this wait.
	defer context.AfterFunc(ctx, func() { time.AfterFunc(longestShutdown, func() { os.Exit(exitInterrupted) }) })()
	// A closed pipe must give an error, and not end the program before its servers.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	root := newRoot(console)
	root.SetArgs(joinBaselinePath(args))
	err := root.ExecuteContext(ctx)
	verdict, isVerdict := errors.AsType[exitCode](err)
	switch {
	case ctx.Err() != nil:
		console.notice("interrupted")
		return exitInterrupted
	case isVerdict:
		return int(verdict)
	case err != nil:
		console.fail(err)
		return exitFailure
	}
	return exitOK
}

func newRoot(console *console) *cobra.Command {
	// Without a command, the program scans.
	root := newScan(console)
	root.Use, root.Version = "mcp-checkup [command]", version.String()
	root.Long = "Measure what your MCP servers cost in tokens and dollars, and find what is wrong\nwith them. Without a command, it runs scan.\n\n" + exitCodeHelp
	root.Example = `  mcp-checkup                      check every server of your clients
  mcp-checkup scan --policy ./policy --fail-on-severity high
  mcp-checkup weigh 'npx -y @modelcontextprotocol/server-memory'`
	root.Args = nil // cobra then suggests the nearest command
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetVersionTemplate("mcp-checkup {{.Version}}\n")
	root.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, command.CommandPath())
	})
	root.SetUsageFunc(printUsage)
	hideFlags(root)
	console.addFlags(root)
	root.AddCommand(newScan(console), newWeigh(console), newFix(console), newServe(console), newGateway(console), newAudit(console))
	root.AddCommand(newAnalyze(console), newConsolidate(console), newValidate(console), newReport(console), newDump(console), newCapturePhases(console), newScorecard(console), newMCP())
	root.AddCommand(newInventory(console), newDiff(console), newLogin(console), newLogout(console), newPolicy(console))
	return root
}

// joinBaselinePath lets a space stand before the optional value of --write-baseline, which pflag cannot.
func joinBaselinePath(args []string) []string {
	args = append([]string{}, args...)
	for i := 0; i+1 < len(args) && args[i] != "--" && !strings.HasPrefix(args[0], "__complete"); i++ {
		if args[i] == "--write-baseline" && !strings.HasPrefix(args[i+1], "-") {
			args = slices.Replace(args, i, i+2, args[i]+"="+args[i+1])
		}
	}
	return args
}

// Package cli holds the commands. Each parses its flags, makes one call and prints.
package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/console"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/version"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/certs"
	"github.com/mcp-checkup/mcp-checkup/engine/parallel"
)

const exitInterrupted = 130

const longestShutdown = 10 * time.Second

// Main runs a command line and returns its exit code.
func Main(args []string) (code int) {
	parallel.GrowStack()
	out := console.New()
	defer func() {
		// Go's own exit code for a panic is 2, which would read as findings.
		if fault := recover(); fault != nil {
			out.Fail(fmt.Errorf("internal error, please report it: %v\n%s", fault, debug.Stack()))
			code = int(checkup.Unchecked)
		}
	}()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	defer stop()
	// Reading a pipe or writing to a full one heeds no context. Ending the servers takes far less than this wait.
	defer context.AfterFunc(ctx, func() { time.AfterFunc(longestShutdown, func() { os.Exit(exitInterrupted) }) })()
	// A closed pipe must give an error, and not end the program before its servers.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	certs.Trust(http.DefaultTransport.(*http.Transport))

	root := rootFor(out, args)
	if len(args) > 0 && !strings.HasPrefix(args[0], "-") && input.IsBareWord(args[0]) {
		root.Args = nil // cobra then suggests the nearest command, before it looks at any flag
	}
	root.SetArgs(joinBaselinePath(hookFirst(args)))
	err := root.ExecuteContext(ctx)
	verdict, isVerdict := errors.AsType[checkup.Code](err)
	answered, isAnswered := errors.AsType[hookExit](err)
	switch {
	case isAnswered:
		return int(answered)
	case ctx.Err() != nil:
		out.Show("interrupted")
		return exitInterrupted
	case isVerdict:
		return int(verdict)
	case err != nil:
		out.Fail(certs.Explain(err))
		return int(checkup.Unchecked)
	}
	return 0
}

var commandsByName = map[string]func(*command){
	"scan": scanCommand, "weigh": weighCommand, "inventory": inventoryCommand, "fix": fixCommand, "validate": validateCommand,
	"serve": serveCommand, "gateway": gatewayCommand, "audit": auditCommand, "mcp": mcpCommand, "analyze": analyzeCommand,
	"consolidate": consolidateCommand, "report": reportCommand, "scorecard": scorecardCommand, "diff": diffCommand, "dump": dumpCommand,
	"capture-phases": capturePhasesCommand, "login": loginCommand, "logout": logoutCommand, "policy": policyCommand,
	"usage": usageCommand, "hook": hookCommand,
}

// rootFor defines only the command that is named, since all of them together take a fifth of a start.
func rootFor(out *console.Console, args []string) *cobra.Command {
	if len(args) == 0 || len(args) == 1 && args[0] == "--version" {
		return rootOf(out)
	}
	named, isNamed := commandsByName[args[0]]
	if !isNamed {
		return newRoot(out)
	}
	if args[0] == "hook" && len(args) > 1 && clientAmong(args[1:2]) != "" {
		// A hook runs for every call and lives for milliseconds, so it is spared the first collections.
		usual := debug.SetGCPercent(800)
		runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
	}
	return rootOf(out, named)
}

func newRoot(out *console.Console) *cobra.Command {
	return rootOf(out, slices.Collect(maps.Values(commandsByName))...)
}

func rootOf(out *console.Console, commands ...func(*command)) *cobra.Command {
	// Without a command, the program scans.
	root := define(out, scanCommand)
	root.Use, root.Version = "mcp-checkup [COMMAND] [TARGET...]", version.String()
	root.Long = "Measure what your MCP servers cost in tokens and dollars, and find what is wrong\nwith them. " +
		"Without a command, it runs scan.\n\n" +
		targetHelp + exitCodeHelp
	root.Example = `  mcp-checkup   # check every server of your clients
  mcp-checkup scan --policy ./policy --fail-on-severity high
  mcp-checkup weigh 'npx -y @modelcontextprotocol/server-memory'`
	root.Args, root.SuggestionsMinimumDistance = refuseMistypedCommand, 2
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetVersionTemplate("mcp-checkup {{.Version}}\n")
	root.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, command.CommandPath())
	})
	root.SetUsageFunc(printUsage)
	root.Flags().VisitAll(func(flag *pflag.Flag) { flag.Hidden = true })

	levels := []string{"trace", "debug", "info", "warn", "error", "off"}
	level := choice("LEVEL", levels, func(level string) { out.Log.SetLevel(hclog.LevelFromString(level)) })
	level.shown = "warn"
	root.PersistentFlags().Var(level, "log-level", "what to log on stderr: trace, debug, info, warn, error or off")
	complete(root, "log-level", func() []string { return levels })
	for _, definition := range commands {
		root.AddCommand(define(out, definition))
	}
	return root
}

// refuseMistypedCommand keeps a word that may be meant as a command from being run as a program.
func refuseMistypedCommand(root *cobra.Command, args []string) error {
	if dash := root.ArgsLenAtDash(); dash >= 0 {
		args = args[:dash]
	}
	i := slices.IndexFunc(args, input.IsBareWord)
	if i < 0 {
		return nil
	}
	if near := root.SuggestionsFor(args[i]); len(near) > 0 {
		return fmt.Errorf("unknown command %q. Did you mean %s?", args[i], strings.Join(near, " or "))
	}
	return fmt.Errorf("unknown command %q; see mcp-checkup --help, or put -- before a program that is a server", args[i])
}

// joinBaselinePath lets a space stand before the optional value of --write-baseline, which pflag cannot.
func joinBaselinePath(args []string) []string {
	args = append([]string{}, args...)
	for i := 0; i+1 < len(args) && args[i] != "--" && !strings.HasPrefix(args[0], "__complete"); i++ {
		if args[i] == "--write-baseline" && !strings.HasPrefix(args[i+1], "-") && !store.IsFolder(args[i+1]) {
			args = slices.Replace(args, i, i+2, args[i]+"="+args[i+1])
		}
	}
	return args
}

package cli

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/console"
	"github.com/mcp-checkup/mcp-checkup/cmd/tools/refpage"
)

func TestReferencePageOfChecks(t *testing.T) {
	home := t.TempDir()
	for _, name := range []string{"HOME", "USERPROFILE", "APPDATA", "XDG_CONFIG_HOME"} {
		t.Setenv(name, home)
	}
	t.Chdir(home)
	list := filepath.Join(home, "checks.md")
	file, err := os.Create(list)
	if err != nil {
		t.Fatal(err)
	}
	stdout := os.Stdout
	os.Stdout = file
	root := newRoot(console.New())
	root.SetArgs([]string{"policy", "list", "--format", "markdown"})
	err = cmp.Or(root.ExecuteContext(t.Context()), file.Close())
	os.Stdout = stdout
	text, _ := os.ReadFile(list)
	_, checks, found := strings.Cut(string(text), "-->\n\n")
	if err != nil || !found {
		t.Fatalf("%v: %.200s", err, text)
	}
	page := refpage.New("Checks", "the metadata of the checks in `policies`")
	page.Add("These are the built-in checks. `mcp-checkup policy explain ID` shows one of them as your settings leave it, and\n" +
		"[settings](settings-keys.md#checksid) can change its severity and parameters.")
	page.Add(checks)
	page.Keep(t, "checks.md")
}

func TestReferencePageOfCommands(t *testing.T) {
	root := newRoot(console.New())
	commands := commandsBelow(root)
	shared := sharedFlags(commands)
	page := refpage.New("Commands", "the commands' own `--help`")
	page.Add(refpage.Prose(root.Long))
	page.Add("Every command takes `--help`, and `mcp-checkup --version` prints the version. " +
		"`mcp-checkup completion SHELL` prints a script of completions.\n" +
		"The flags that many commands take stand once, under [shared flags](#shared-flags).")
	var rows [][]string
	for _, command := range commands {
		rows = append(rows, []string{refpage.Link(refpage.Code(nameOf(command)), nameOf(command)), refpage.Prose(command.Short)})
	}
	page.Table([]string{"command", "what it does"}, rows)
	for _, command := range commands {
		describeCommand(page, command, shared)
	}
	page.Add("## Shared flags")
	page.Add("Every command takes this flag:")
	page.Table(flagHeader, flagRows([]shownFlag{show(root.PersistentFlags().Lookup("log-level"))}))
	for _, group := range byHeading(shared) {
		page.Add("### " + sharedHeading(group))
		page.Table(flagHeader, flagRows(group))
	}
	page.Keep(t, "commands.md")
}

func nameOf(command *cobra.Command) string {
	return strings.TrimPrefix(command.CommandPath(), "mcp-checkup ")
}

func commandsBelow(parent *cobra.Command) (commands []*cobra.Command) {
	for _, child := range parent.Commands() {
		if child.IsAvailableCommand() {
			commands = append(append(commands, child), commandsBelow(child)...)
		}
	}
	return commands
}

func describeCommand(page *refpage.Page, command *cobra.Command, shared []shownFlag) {
	page.Add("## " + nameOf(command))
	page.Add(refpage.Code(strings.TrimSuffix(command.UseLine(), " [flags]")))
	// The top of the page has these two paragraphs.
	long := strings.NewReplacer(strings.TrimSpace(targetHelp), "", strings.TrimSpace(exitCodeHelp), "").Replace(command.Long)
	for paragraph := range strings.SplitSeq(cmp.Or(strings.TrimSpace(long), command.Short+"."), "\n\n") {
		if strings.Contains("\n"+paragraph, "\n  ") {
			page.Add("```text\n" + paragraph + "\n```")
		} else if paragraph != "" {
			page.Add(refpage.Prose(paragraph))
		}
	}
	if command.HasExample() {
		page.Add("```text" + strings.ReplaceAll("\n"+command.Example, "\n  ", "\n") + "\n```")
	}
	flags := flagsOf(command)
	own := slices.DeleteFunc(slices.Clone(flags), func(flag shownFlag) bool { return slices.Contains(shared, flag) })
	page.Table(flagHeader, flagRows(own))
	var list string
	for _, group := range byHeading(shared) {
		var names []string
		for _, flag := range group {
			if slices.Contains(flags, flag) {
				names = append(names, "--"+flag.name)
			}
		}
		if link := refpage.Link(group[0].heading, sharedHeading(group)); len(names) == len(group) && len(names) > 1 {
			list += "- " + link + ": all\n"
		} else if len(names) > 0 {
			list += "- " + link + ": " + refpage.Code(names...) + "\n"
		}
	}
	if list != "" {
		page.Add("It takes these shared flags:\n\n" + list)
	}
}

type shownFlag struct{ heading, name, form, meaning string }

var flagHeader = []string{"flag", "meaning"}

func show(flag *pflag.Flag) shownFlag {
	form, meaning := flagHelp(flag)
	return shownFlag{append(flag.Annotations[groupAnnotation], "Other")[0], flag.Name, strings.TrimSpace(form), meaning}
}

func flagsOf(command *cobra.Command) (flags []shownFlag) {
	command.Flags().VisitAll(func(flag *pflag.Flag) {
		if !flag.Hidden && command.Root().PersistentFlags().Lookup(flag.Name) == nil {
			flags = append(flags, show(flag))
		}
	})
	return flags
}

func flagRows(flags []shownFlag) (rows [][]string) {
	for _, flag := range flags {
		rows = append(rows, []string{refpage.Code(flag.form), refpage.Prose(flag.meaning)})
	}
	return rows
}

// sharedFlags returns those that at least three commands have alike. Of the meanings of one name, only the commonest is shared.
func sharedFlags(commands []*cobra.Command) (shared []shownFlag) {
	commands = slices.Clone(commands)
	slices.SortStableFunc(commands, func(a, b *cobra.Command) int { return len(flagsOf(b)) - len(flagsOf(a)) })
	var all []shownFlag
	uses, commonest := map[shownFlag]int{}, map[string]shownFlag{}
	for _, command := range commands {
		for _, flag := range flagsOf(command) {
			if uses[flag]++; uses[flag] == 1 {
				all = append(all, flag)
			}
			if uses[flag] > uses[commonest[flag.name]] {
				commonest[flag.name] = flag
			}
		}
	}
	return slices.DeleteFunc(all, func(flag shownFlag) bool { return uses[flag] < 3 || commonest[flag.name] != flag })
}

func byHeading(flags []shownFlag) (groups [][]shownFlag) {
	for _, flag := range flags {
		if i := slices.IndexFunc(groups, func(group []shownFlag) bool { return group[0].heading == flag.heading }); i >= 0 {
			groups[i] = append(groups[i], flag)
		} else {
			groups = append(groups, []shownFlag{flag})
		}
	}
	return groups
}

func sharedHeading(group []shownFlag) string { return "Flags: " + strings.ToLower(group[0].heading) }

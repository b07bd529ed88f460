package allowlist

import (
	"net/url"
	"slices"
	"strings"
	"unicode"
)

// client describes what one client's allow-list can express.
type client struct {
	id    string
	write func([]launch) ([]byte, error)
	// fillsVariables is true if the client fills in ${NAME} in the list as it does in a config.
	fillsVariables bool
	// hasURLPatterns is true if the client reads * in a URL as any text. hasLinePatterns is true if it also
	// matches a command as one line with wildcards.
	hasURLPatterns, hasLinePatterns bool
	// isKeyedByName is true if the list holds one launch for each name. definesServers is true if the client matches only names, so that
	// the list must define the servers too.
	isKeyedByName, definesServers bool

	whenEmpty string
	// notes say what the list cannot express, and where the document goes.
	notes []string
}

const (
	allowsNothing = "This list allows no server."
	noEnvironment = " does not match a server's variables, headers or folder, which can change what a listed command runs, nor its tools."
)

var clients = []client{
	{
		id: "claude-code", write: writeEntries("allowedMcpServers", "allowManagedMcpServersOnly"),
		fillsVariables: true, hasURLPatterns: true,
		whenEmpty: allowsNothing,
		notes: []string{
			"Claude Code" + noEnvironment,
			"Put this in managed-settings.json, or in a file of managed-settings.d beside it: in /etc/claude-code on Linux, " +
				`/Library/Application Support/ClaudeCode on macOS, and C:\Program Files\ClaudeCode on Windows.`,
		},
	},
	{
		id: "codex", write: writeRequirements, isKeyedByName: true, whenEmpty: allowsNothing,
		notes: []string{
			"Codex" + noEnvironment,
			"A user must give each server the name that it has here. The servers of plugins have a table of their own, which this is not.",
			`Put this in requirements.toml: in /etc/codex on Linux and macOS, and %ProgramData%\OpenAI\Codex on Windows.`,
		},
	},
	{
		id: "gemini-cli", write: writeSystemSettings, fillsVariables: true, isKeyedByName: true, definesServers: true,
		whenEmpty: "This list allows no server. An empty one would allow all, so it allows one name and excludes that.",
		notes: []string{
			"Gemini CLI matches only names. So this also defines each server, for every user and in place of their own entry of that name.",
			"It skips a server whose program or script is named by a path that anyone but root can write.",
			"A user can get past the list with --allowed-mcp-server-names, GEMINI_CLI_SYSTEM_SETTINGS_PATH, " +
				`or an "mcp.allowed" of their own that shares no name with it.`,
			"Put this in settings.json: in /etc/gemini-cli on Linux, /Library/Application Support/GeminiCli on macOS, " +
				`and C:\ProgramData\gemini-cli on Windows.`,
		},
	},
	{
		id: "vscode", write: writeEntries("ChatAllowedMcpServers", "ChatAllowManagedMcpServersOnly"), hasURLPatterns: true,
		whenEmpty: allowsNothing,
		notes: []string{
			"VS Code" + noEnvironment + " A version before 1.130 ignores these policies.",
			"Put this in /etc/vscode/policy.json on Linux. " +
				"On macOS and Windows, give each policy its value in a profile or in Group Policy.",
		},
	},
	{
		id: "copilot-cli", write: writeEntries("allowedMcpServers", ""), hasURLPatterns: true, whenEmpty: allowsNothing,
		notes: []string{
			"Copilot CLI" + noEnvironment + " The list does not hold for its built-in servers.",
			"Put this in your enterprise's managed-settings.json, " +
				"which on a Linux machine is in /etc/github-copilot and must belong to root.",
		},
	},
	{
		id: "cursor", write: writePatterns, hasURLPatterns: true, hasLinePatterns: true,
		whenEmpty: "An empty list in the dashboard may allow every server; turn MCP off there instead.",
		notes: []string{
			"Cursor" + noEnvironment,
			"Cursor reads this list from no file: enter each command and URL in the MCP allowlist of your team's dashboard. " +
				`Do not use "mcpAllowlist" in permissions.json, which approves calls and blocks nothing.`,
		},
	},
}

// ClientIDs lists the clients that have a list.
func ClientIDs() (ids []string) {
	for _, c := range clients {
		ids = append(ids, c.id)
	}
	return ids
}

// cannotExpress says why an entry would allow more than this launch, or would not allow it at all.
// It returns "" if the entry would be exact.
func (c *client) cannotExpress(l launch) string {
	form := reference()
	if c.definesServers {
		form = anyReference()
	}
	open, first := l.openVariable(form), form.FindString(l.text())
	isLoose := func(word string) bool {
		return word == "" || strings.Contains(word, "*") || strings.ContainsFunc(word, unicode.IsSpace)
	}
	address, err := url.Parse(l.url)
	switch {
	case first != "" && !c.fillsVariables:
		return "it has " + first + ", which " + c.id + " is not known to fill in in its list; write the value out"
	case open != "":
		return "it has " + open + ", whose value no check has seen for every user; write the value out"
	case c.hasURLPatterns && strings.Contains(l.url, "*"):
		return c.id + " would take the * in its URL for any text"
	case l.url != "" && (err != nil || address.Host == ""):
		return "its URL names no host"
	case c.hasLinePatterns && slices.ContainsFunc(l.words, isLoose):
		return c.id + " matches a command as one line with wildcards, so an argument that is empty, or has a space or *, " +
			"would fit others too"
	case c.definesServers && strings.Contains(l.cwd, "${"):
		return "it starts in a folder that is another on each machine"
	}
	return ""
}

// caveatsOn says where a listed entry does less, or more, than it seems to.
func (c *client) caveatsOn(listed candidate) (caveats []string) {
	if slices.ContainsFunc(listed.words, homeFolder().MatchString) {
		caveats = append(caveats, "it names one user's home folder, so it fits no other user's entry")
	}
	if listed.isGateway {
		caveats = append(caveats, "the gateway starts whatever its file names, so keep that file where users cannot write")
	}
	if names := variablesOf(listed.launch); c.definesServers && names != nil {
		caveats = append(caveats, "no value of a variable or header is printed, so each user must set "+strings.Join(names, ", ")+
			"; write in those that are no secret")
	}
	return caveats
}

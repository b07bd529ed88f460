package collect

import (
	"runtime"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/launch"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/login"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/wire"
	"github.com/mcp-checkup/mcp-checkup/engine/mask"
)

// explain describes a failure to reach a server, and says what to do if it demands a login.
func explain(err error, server *discover.Server, endpoint wire.Endpoint, masker *mask.Masker) string {
	// Masking comes first, because a cut could split a secret.
	reason := human.Clip(masker.Log(err.Error()), longestReason)
	cure := "run: " + loginCommand(server, masker)
	switch {
	case refusalOf(err) == nil:
		return reason
	case login.CheckAddress(endpoint.URL) != nil:
		cure = "give it a valid token in its headers"
	case setsAuthorization(endpoint.Headers):
		cure = "give it a valid token in its Authorization header, or remove that header and " + cure
	}
	return "needs login (" + reason + "); " + cure
}

func loginCommand(server *discover.Server, masker *mask.Masker) string {
	words, target, config := []string{"mcp-checkup", "login"}, server.Name, server.Config
	switch {
	case config.File == "" || discover.IsURL(target):
		target = mask.Replace(server.Launch.URL, masker.FindInURL(server.Launch.URL))
	case config.Scope == "named":
		words = append(words, "--config", quote(config.File))
		// A name that was qualified among several files is unknown in one of them.
		if len(config.Names) > 0 && !slices.Contains(config.Names, target) {
			target = config.Names[0]
		}
	case config.Scope == "project":
		words = append(words, "--trust-project")
	}
	if strings.HasPrefix(target, "-") {
		words = append(words, "--")
	}
	return masker.Text(strings.Join(append(words, quote(target)), " "))
}

var (
	plainWord        = lazyregexp.New(`^[\w./:-]+$`)
	plainWindowsText = lazyregexp.New(`^[\w./:\\ ()@~?=&-]+$`)
)

// quote makes a word safe to paste into a shell.
func quote(word string) string {
	switch {
	case plainWord().MatchString(word):
		return word
	case runtime.GOOS == "windows" && plainWindowsText().MatchString(word):
		return `"` + word + `"`
	}
	return launch.Join([]string{word})
}

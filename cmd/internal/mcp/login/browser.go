package login

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/launch"
)

// OpenBrowser shows a page in the first browser of BROWSER that starts, or else in the system's. It does not wait.
func OpenBrowser(page string) (err error) {
	choices := filepath.SplitList(os.Getenv("BROWSER"))
	if len(choices) == 0 {
		choices = []string{systemOpener()}
	}
	for _, choice := range choices {
		if err = startBrowser(choice, page); err == nil {
			break
		}
	}
	return err
}

func systemOpener() string {
	switch runtime.GOOS {
	case "darwin":
		return "open"
	case "windows":
		return "rundll32 url.dll,FileProtocolHandler"
	}
	return "xdg-open"
}

func startBrowser(line, page string) error {
	words := []string{line}
	// A program's path may have spaces and no quotes.
	if _, err := exec.LookPath(line); err != nil {
		if words, err = launch.Split(line); err != nil {
			return err
		}
	}
	args := words[1:]
	// The page is only ever a whole argument, so that it cannot become part of a script.
	if i := slices.Index(args, "%s"); i >= 0 {
		args[i] = page
	} else {
		args = append(args, page)
	}
	browser := exec.Command(words[0], args...)
	if kind := strings.ToLower(filepath.Ext(browser.Path)); runtime.GOOS == "windows" && (kind == ".cmd" || kind == ".bat") {
		return errors.New("BROWSER names a batch file, whose shell would interpret the address")
	}
	if err := browser.Start(); err != nil {
		return err
	}
	go func() { _ = browser.Wait() }()
	return nil
}

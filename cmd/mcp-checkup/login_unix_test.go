//go:build unix

package main_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

func TestLoginFilesArePrivateAndReplaceable(t *testing.T) {
	t.Parallel()
	u := newLoginUser(t, guardedHabits{})
	for range 2 {
		u.run(0, "login", u.server.url)
		file := u.tokenFiles()[0]
		if err := os.WriteFile(file, []byte("{"), 0); err != nil {
			t.Fatal(err)
		}
		for path, mode := range map[string]fs.FileMode{file: 0o600, filepath.Dir(file): 0o700} {
			if info, err := os.Stat(path); err != nil || info.Mode().Perm() != mode || os.Chmod(path, 0o755) != nil {
				t.Errorf("%s: %v, %v", path, info, err)
			}
		}
		if got := u.sees(sdk.StatusNeedsLogin).Error; !strings.Contains(got, "is damaged") {
			t.Errorf("the error is %q", got)
		}
	}
}

func TestLoginOpensTheBrowserAndTimesOut(t *testing.T) {
	t.Parallel()
	u := newLoginUser(t, guardedHabits{})
	browser := filepath.Join(u.dir, "browser")
	if err := os.WriteFile(browser, []byte("#!/bin/sh\necho \"$2\" > \"$1\"\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	opened := filepath.Join(u.dir, "opened")
	u.env, u.ignoresPage = []string{"BROWSER=absent-browser:" + browser + " " + opened + " %s"}, true
	u.fails("raise --timeout", "login", u.server.url, "--timeout", "0.5", "--no-browser")
	if _, err := os.Stat(opened); err == nil {
		t.Error("--no-browser opened one")
	}
	u.ignoresPage = false
	_, stderr := u.run(0, "login", u.server.url)
	for range 100 {
		if page, _ := os.ReadFile(opened); len(page) > 1 && strings.Contains(stderr, "\n"+string(page)) {
			return
		}
		time.Sleep(50 * time.Millisecond)
	}
	t.Error("the browser did not get the address that was printed")
}

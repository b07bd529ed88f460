//go:build unix

package main_test

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// Each sh block of the security guide must succeed, and print the text block that follows it.
func TestTheTutorial(t *testing.T) {
	t.Parallel()
	desk := newPackDesk(t)
	base := command(t)
	base.Env = append(base.Env, "REGISTRY="+startPackRegistry(desk, ""))
	var output []byte
	blocks := regexp.MustCompile("(?s)```(sh|text)\n(.*?)```").FindAllStringSubmatch(readText(t, filepath.Join(repository, "docs/guides/security.md")), -1)
	for _, block := range blocks {
		var err error
		if block[1] == "sh" {
			shell := exec.Command("sh", "-ec", block[2])
			shell.Dir, shell.Env = base.Dir, base.Env
			output, err = shell.CombinedOutput()
		}
		if err != nil || block[1] == "text" && !strings.Contains(string(output), block[2]) {
			t.Fatalf("%v at:\n%s\nwith the output:\n%s", err, block[2], output)
		}
	}
	if len(blocks) < 10 {
		t.Errorf("found only %d blocks", len(blocks))
	}
}

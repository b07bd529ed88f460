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
	guide := readText(t, filepath.Join(repository, "docs/guides/security.md"))
	blocks := regexp.MustCompile("(?s)(?:as\\s+`([^`]+)`:\\s+)?```(\\w+)\n(.*?)```").FindAllStringSubmatch(guide, -1)
	for _, block := range blocks {
		if block = block[1:]; block[0] != "" {
			writeText(t, filepath.Join(base.Dir, block[0]), block[2])
		}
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

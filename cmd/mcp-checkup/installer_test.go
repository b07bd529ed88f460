package main_test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestAnInstallerGetsMoreThanTheUsualTimeout(t *testing.T) {
	t.Parallel()
	fixture, _ := exec.LookPath(filepath.Join(binaries, "fixture"))
	npx := filepath.Join(t.TempDir(), "npx"+filepath.Ext(fixture))
	copyFile(t, fixture, npx)
	var report struct {
		Servers []struct {
			Status   string
			Warnings []string
		}
	}
	runJSON(t, command(t, "scan", "--json", "--stdio", npx+" -delay 11s", "--stdio", "fixture -delay 11s"), &report)
	if slow := report.Servers[0]; slow.Status != "ok" || len(slow.Warnings) != 1 || !strings.HasPrefix(slow.Warnings[0], "slow start") ||
		report.Servers[1].Status != "failed" {
		t.Errorf("got %+v", report.Servers)
	}
}

package main_test

import (
	"os/exec"
	"slices"
	"testing"
)

func TestManagedSettingsAndPinsHoldInEveryMode(t *testing.T) {
	t.Parallel()
	if exec.Command("unshare", "-rm", "mount", "--bind", t.TempDir(), "/etc").Run() != nil {
		t.Skip("no namespace is to be had in which /etc can be replaced")
	}
	for _, c := range verdictCases {
		for _, mode := range modes {
			if !slices.Contains([]string{"as pinned", "finding on a tool", "tool changed"}, c.name) {
				continue
			}
			t.Run(c.name+"/"+mode.name, func(t *testing.T) {
				t.Parallel()
				m := newMachine(t)
				c.prepare(m, m.path("etc/mcp-checkup"))
				m.etc = m.path("etc")
				c.expect(m, mode.verdict(m))
			})
		}
	}
}

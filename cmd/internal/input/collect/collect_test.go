package collect_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/collect"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/engine/mask"
)

func TestWhichVariablesAServerGets(t *testing.T) {
	t.Setenv("CLOUD_KEY", "own")
	t.Setenv("DOCKER_HOST", "daemon")
	t.Setenv("TZ", "UTC")
	for name, c := range map[string]struct {
		launch  discover.Launch
		inherit bool
		want    string
	}{
		"configured":       {discover.Launch{Command: "node"}, false, ",,UTC"},
		"asked to inherit": {discover.Launch{Command: "node"}, true, "own,daemon,UTC"},
		"typed":            {discover.Launch{Command: "node", InheritEnv: true}, false, "own,daemon,UTC"},
		"container":        {discover.Launch{Command: "docker", Args: []string{"run", "notes"}}, false, ",daemon,UTC"},
		"entry over client": {discover.Launch{
			Command: "node", Ambient: map[string]string{"CLOUD_KEY": "client"},
			Env: map[string]*string{"CLOUD_KEY": new("entry"), "TZ": nil},
		}, false, "entry,,"},
	} {
		env := collect.EnvironmentOf(c.launch, c.inherit)
		if got := env["CLOUD_KEY"] + "," + env["DOCKER_HOST"] + "," + env["TZ"]; got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestAStackTraceDoesNotPushOutItsMessage(t *testing.T) {
	masker := &mask.Masker{}
	masker.Learn("API_KEY", "zq81kkw0p77x")
	stderr := "\x1b[31mError: zq81kkw0p77x was refused\x1b[0m\n\n" + strings.Repeat("    at main (/srv/index.js:3:9)\n", 20)
	if got := collect.EndOfStderr(stderr, masker); got != "\nstderr: Error: [masked] was refused" {
		t.Errorf("got %q", got)
	}
}

func TestOnlyTheEndOfALongStderrIsShown(t *testing.T) {
	var stderr strings.Builder
	for i := range 20 {
		fmt.Fprintln(&stderr, "step", i)
	}
	got := collect.EndOfStderr(stderr.String(), &mask.Masker{})
	if !strings.HasPrefix(got, "\nstderr: step 12\n") || !strings.HasSuffix(got, "step 19") {
		t.Errorf("got %q", got)
	}
}

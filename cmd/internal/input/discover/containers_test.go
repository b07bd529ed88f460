package discover

import (
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/launch"
)

func TestStartsContainer(t *testing.T) {
	for line, want := range map[string]bool{
		`docker --context desk run -i notes`:           true,
		`'C:\Docker\Docker.exe' mcp gateway run`:       true,
		`/usr/bin/podman exec -i notes serve`:          true,
		`env A=1 nerdctl run -i notes`:                 true,
		`cmd /c docker-compose run notes`:              true,
		`sh -c 'cd notes && A=1 docker compose run n'`: true,
		`bash -c 'exec docker run -e "A=x;y" notes;'`:  true,
		`sh -c 'docker pull notes; node server.js'`:    false,
		`sh -c ''`:         false,
		`npx -y docker`:    false,
		`docker-mcp-notes`: false,
	} {
		words, _ := launch.Split(line)
		if got := (Launch{Command: words[0], Args: words[1:]}).StartsContainer(); got != want {
			t.Errorf("%s: got %v", line, got)
		}
	}
}

package discover

import (
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/reach"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/launch"
)

var containerPrograms = []string{"docker", "docker-compose", "podman", "podman-compose", "podman-remote", "nerdctl", "nerdctl.lima"}

// StartsContainer reports whether Docker or one of its kin starts the server, also through a shell or env.
func (l Launch) StartsContainer() bool {
	line := append([]string{reach.ProgramName(l.Command)}, l.Args...)
	// In a script such as "cd notes && docker compose run notes", the last command is the server.
	if isShellScript(line) {
		script := strings.NewReplacer("&&", " ; ", "||", " ; ", ";", " ; ", "\n", " ; ").Replace(strings.TrimRight(line[2], "; \n"))
		words, _ := launch.Split(script)
		for i := slices.Index(words, ";"); i >= 0; i = slices.Index(words, ";") {
			words = words[i+1:]
		}
		line = append([]string{"env"}, words...) // which passes over assignments
	}
	return slices.Contains(containerPrograms, unwrapped(line)[0])
}

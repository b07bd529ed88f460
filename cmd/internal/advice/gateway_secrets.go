package advice

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/gatewayfile"
	"github.com/mcp-checkup/mcp-checkup/engine/mask"
)

var notInVariable = lazyregexp.New(`\W+`)

// withReferences puts references to environment variables back where the client has filled in their values.
func withReferences(server *discover.Server, text string) string {
	const shortest = 4 // a shorter value would match by chance
	for _, name := range slices.Sorted(maps.Keys(server.Substituted)) {
		if value := server.Substituted[name]; os.Getenv(name) == value && (len(value) >= shortest || value == text && value != "") {
			text = strings.ReplaceAll(text, value, "${"+name+"}")
		}
	}
	return strings.ReplaceAll(text, "${env:", "${")
}

func (d *Draft) withoutSecret(server *discover.Server, name, value, what string) string {
	var masker mask.Masker
	masker.Learn(name, value)
	referring := withReferences(server, value)
	// The masker knows a weak password only by its name.
	assignment := name + "=" + value
	isSecret := masker.Text(referring) != referring ||
		!gatewayfile.Reference().MatchString(referring) && new(mask.Masker).Log(assignment) != assignment
	if !isSecret {
		return referring
	}
	return d.newVariable(name, what+" of "+server.Name)
}

func (d *Draft) withoutMatches(server *discover.Server, text string, secrets []mask.Match, what string) string {
	for _, secret := range slices.Backward(secrets) {
		value := text[secret.Start:secret.End]
		if value = withReferences(server, value); !gatewayfile.Reference().MatchString(value) {
			value = d.newVariable(server.Name+"_secret", "the secret in "+what+" of "+server.Name)
		}
		text = text[:secret.Start] + value + text[secret.End:]
	}
	return withReferences(server, text)
}

func (d *Draft) newVariable(stem, meaning string) string {
	stem = strings.ToUpper(notInVariable().ReplaceAllString(stem, "_"))
	name := stem
	for n := 2; d.Variables[name] != ""; n++ {
		name = fmt.Sprint(stem, "_", n)
	}
	d.Variables[name] = meaning
	return "${" + name + "}"
}

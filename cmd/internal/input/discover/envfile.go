package discover

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
)

// The editors pass over any other line and expand nothing. Go's dotenv libraries either expand $NAME or refuse the file.
var envLine = lazyregexp.New(`(?m)^[ \t]*(?:export[ \t]+)?([\w.-]+)[ \t]*=[ \t]*` +
	`(?:"((?:\\"|[^"])*)"|'([^']*)'|(.*?))[ \t]*(?:[ \t]#.*)?$`)

var (
	envLineBreaks = strings.NewReplacer("\r\n", "\n", "\r", "\n")
	envEscapes    = strings.NewReplacer(`\n`, "\n", `\r`, "\r", `\"`, `"`)
)

// addEnvFile adds the variables that the entry does not set itself.
func (l *Launch) addEnvFile(path string) error {
	text, err := textfile.Read(path)
	if err != nil {
		return fmt.Errorf("its envFile cannot be read: %w", err)
	}
	// The last line of a name wins.
	for _, groups := range slices.Backward(envLine().FindAllStringSubmatch(envLineBreaks.Replace(string(text)), -1)) {
		if _, isSet := l.Env[groups[1]]; !isSet {
			l.Env[groups[1]] = new(envEscapes.Replace(groups[2]) + groups[3] + groups[4])
		}
	}
	return nil
}

// readEnvFile is for a file that a client reads if it is there.
func readEnvFile(path string) (values map[string]string, found bool) {
	file := Launch{Env: map[string]*string{}}
	if checkRegular(path) != nil || file.addEnvFile(path) != nil {
		return nil, false
	}
	values = map[string]string{}
	for name, value := range file.Env {
		values[name] = *value
	}
	return values, true
}

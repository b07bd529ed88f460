package means

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/installed"
	"github.com/mcp-checkup/mcp-checkup/engine/mask"
)

// Refer replaces the secret at a finding's pointer by a variable of this environment that holds the very same value.
func (m *Means) Refer(server *discover.Server, pointer, file string) ([]Change, error) {
	origins, err := originsOf(server)
	if err != nil {
		return nil, err
	}
	file = cmp.Or(file, server.Config.File)
	secret := secretAt(server, pointer, file)
	inGateway := server.Gateway != "" && file == server.Config.File
	// The arguments and the address are the same in every entry, and the finding names only the first.
	isInEvery := secret.Field == "args" || secret.Field == "url"
	origins = slices.DeleteFunc(origins, func(o discover.Origin) bool { return !inGateway && !isInEvery && !o.States(file) })
	if secret.Text == "" || len(origins) == 0 {
		return nil, fmt.Errorf("no variable is known to work at that place in %s; move the value to a variable or header", file)
	}
	if strings.Contains(secret.Text, ":-") && strings.Contains(secret.Text, "${") {
		return nil, fmt.Errorf("the secret may be the default of a variable in %s; set that variable, and take the default out", file)
	}
	for _, o := range origins {
		if inGateway && o.Client != "claude-code" {
			return nil, fmt.Errorf("%s may not pass your variables on to the gateway; pass one in its entry, and write ${NAME} in %s",
				o.Client, file)
		}
		if err := o.CheckReferences(); err != nil {
			return nil, err
		}
	}
	if secret.Variable, secret.Value = variableOf(secret); secret.Variable == "" {
		return nil, fmt.Errorf("no variable holds that value, so it would be lost; "+
			"export it as %s in your shell's profile, and run this again",
			suggestedName(server, secret))
	}
	for _, o := range origins {
		if !o.InTerminal() && !m.isInProfile(secret.Variable) {
			return nil, fmt.Errorf("%s may start from the desktop, without %s; set that in your shell's profile or account, and write %s",
				o.Client, secret.Variable, o.Reference(secret.Variable))
		}
	}
	var changes []Change
	if inGateway {
		path := []string{"servers", nameInGateway(server), secret.Field}
		changes, err = m.inGateway(server, discover.Edit{Path: path, Substitute: secret.Replacing("${" + secret.Variable + "}")})
	} else {
		changes, err = referIn(origins, file, secret)
	}
	for i := range changes {
		changes[i].Variables = []string{secret.Variable}
	}
	return changes, err
}

func referIn(origins []discover.Origin, file string, secret discover.Secret) ([]Change, error) {
	spellings := map[string]string{}
	return gather(origins, func(o discover.Origin) ([]discover.FileEdit, error) {
		holder, reference := file, o.Reference(secret.Variable)
		if !o.States(file) {
			holder = o.File()
		}
		if other, isRead := spellings[holder]; isRead && other != reference {
			return nil, fmt.Errorf("the clients that read %s spell a variable differently; give each an entry of its own", holder)
		}
		spellings[holder] = reference
		return o.Refer(holder, secret)
	})
}

// secretAt leaves the text empty at a place where clients are not known to expand a variable.
func secretAt(server *discover.Server, pointer, file string) (secret discover.Secret) {
	steps := append(slices.Collect(jsontext.Pointer(pointer).Tokens()), "", "", "")
	secret.Field, secret.Key = steps[1], steps[2]
	switch secret.Field {
	case "url":
		secret.Text = server.Config.URL
	case "args":
		if i, err := strconv.Atoi(secret.Key); err == nil && i >= 0 && i < len(server.Config.Args) {
			secret.Text = server.Config.Args[i]
		}
	case "env", "headers":
		for _, written := range server.Written {
			if values := map[string]map[string]string{"env": written.Env, "headers": written.Headers}[secret.Field]; written.File == file {
				secret.Text = cmp.Or(secret.Text, values[secret.Key])
			}
		}
	}
	return secret
}

var (
	variableName = lazyregexp.New(`^[A-Za-z]\w*$`)
	// scheme stays in the file, as in "Bearer " and "--token=".
	scheme = lazyregexp.New(`^(?:(?i:bearer|basic|token) +|--?[\w-]+=)`)
)

// variableOf finds the variable that holds a secret. It tries the whole text, the text without its scheme, and then the one secret in it.
// It prefers a variable that is named like the key.
func variableOf(secret discover.Secret) (name, value string) {
	values := []string{secret.Text, scheme().ReplaceAllString(secret.Text, "")}
	if found := new(mask.Masker).FindInArg([]string{secret.Text}, 0); len(found) == 1 {
		values = append(values, secret.Text[found[0].Start:found[0].End])
	}
	if own := os.Getenv(secret.Key); own != "" && variableName().MatchString(secret.Key) && slices.Contains(values, own) {
		return secret.Key, own
	}
	variables := slices.Sorted(slices.Values(os.Environ()))
	for _, value := range values {
		for _, variable := range variables {
			// A short password may equal the user's name or the like by chance.
			if name, held, _ := strings.Cut(variable, "="); held == value && variableName().MatchString(name) && isMeant(name, value) {
				return name, value
			}
		}
	}
	return "", ""
}

// isMeant reports whether the variable looks like a secret itself, so that the match is no accident.
func isMeant(name, value string) bool {
	return value != "" && len(new(mask.Masker).FindInArg([]string{name + "=" + value}, 0)) > 0
}

func suggestedName(server *discover.Server, secret discover.Secret) string {
	if secret.Field == "env" && variableName().MatchString(secret.Key) {
		return secret.Key
	}
	return strings.ToUpper(strings.ReplaceAll(discover.AsToolName(server.Name), "-", "_")) + "_TOKEN"
}

var profiles = []string{".profile", ".bash_profile", ".bashrc", ".zshenv", ".zprofile", ".zshrc", ".config/fish/config.fish"}

// isInProfile is true if a login shell sets the variable.
// Editors that are started from the desktop ask a login shell for their environment.
func (m *Means) isInProfile(name string) bool {
	machine := m.setup.Machine()
	sets := regexp.MustCompile(`(?m)^\s*(?:export|set +-\w*x\w*) +` + name + `\b`)
	return machine.OS != "windows" && slices.ContainsFunc(profiles, func(profile string) bool {
		return sets.Match(installed.ReadRegular(filepath.Join(machine.Home, profile)))
	})
}

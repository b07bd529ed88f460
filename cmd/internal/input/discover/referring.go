package discover

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Secret is a value that a config holds in plain text.
type Secret struct {
	// Field is env, headers, args or url, and Key the name of a variable or header.
	Field, Key string
	// Text is all that is written there. Variable holds the part of it that is Value.
	Text, Variable, Value string
}

// InTerminal is true if the client always has the variables of a shell.
func (o Origin) InTerminal() bool {
	owner, _ := o.owner()
	return owner.inTerminal
}

// Reference returns how the client spells a variable, or "" if it expands none.
func (o Origin) Reference(variable string) string {
	owner, _ := o.owner()
	switch kinds := cmp.Or(o.entry.variables, owner.variables); {
	case owner == &namedClient:
	case kinds&shellVariables != 0:
		return "${" + variable + "}"
	case kinds&envVariables != 0:
		return "${env:" + variable + "}"
	case kinds&braceVariables != 0:
		return "{env:" + variable + "}"
	}
	return ""
}

// States reports whether a file holds the entry, or a part of it.
func (o Origin) States(file string) bool {
	return slices.ContainsFunc(o.entry.ownLayers(), func(layer entry) bool { return layer.document.Path == file })
}

// CheckReferences fails if the client can take no value from a variable.
func (o Origin) CheckReferences() error {
	switch owner, _ := o.owner(); {
	case o.Reference("NAME") != "" || owner.id == "codex":
		return nil
	case owner == &namedClient:
		return fmt.Errorf("it is not known which client reads %s; replace the value by a variable, as that client spells one", o.File())
	case owner.variables&secretVariables != 0:
		return fmt.Errorf("%s takes secrets from ~/.continue/.env; move the value there, and write ${{ secrets.NAME }}", owner.id)
	case owner.id == "goose":
		return fmt.Errorf("%s keeps secrets in its keyring; "+
			"enter the value with goose configure, which lists its name in env_keys", owner.id)
	default:
		return fmt.Errorf("%s expands no variables; start %s through a script that reads the value from your keychain", owner.id, o.Name)
	}
}

// Refer returns the edits that make the client take the secret from its variable. The file must be one for which [Origin.States] is true.
func (o Origin) Refer(file string, s Secret) ([]FileEdit, error) {
	layers := o.entry.ownLayers()
	layer := layers[slices.IndexFunc(layers, func(layer entry) bool { return layer.document.Path == file })]
	at, err := o.placeOf(layer)
	if err != nil {
		return nil, err
	}
	if value, isSet := o.configs.environmentOf(o.entry, o.trust).overShell[s.Variable]; isSet && value != s.Value {
		return nil, fmt.Errorf("the settings of %s give %s another value; export the secret under a new name", o.Client, s.Variable)
	}
	if o.entry.shape.id == "codex" {
		return referInCodex(at, layer, s)
	}
	holder, keys := layer.launchHolder()
	// The proxy moves the other fields.
	if values := holder.Get(keys.env); s.Field == "env" && !values.IsAbsent() {
		at.path = append(pathTo(layer.document.Root(), values), s.Key)
	}
	if !holdsText(layer.node, s.Text) {
		return nil, fmt.Errorf("the value is not a text of its own in %s; write %s in its place", file, o.Reference(s.Variable))
	}
	return []FileEdit{at.edit(Edit{Substitute: s.Replacing(o.Reference(s.Variable))})}, nil
}

// Replacing returns a function that puts a reference in the place of the value.
func (s Secret) Replacing(reference string) func(string) string {
	return func(text string) string {
		if text != s.Text {
			return text
		}
		return strings.ReplaceAll(text, s.Value, reference)
	}
}

func holdsText(n node, text string) bool {
	return n.Raw.Kind() == '"' && n.Text() == text ||
		slices.ContainsFunc(append(n.Members(), n.Elements()...), func(child node) bool { return holdsText(child, text) })
}

// referInCodex uses the keys that name variables, since Codex expands none in a text.
func referInCodex(at place, layer entry, s Secret) ([]FileEdit, error) {
	removal := func(table string) FileEdit { return at.edit(Edit{Replace: []Member{}}, table, s.Key) }
	isHeader := s.Field == "headers" && layer.Get("http_headers").Get(s.Key).Text() == s.Text
	switch {
	case s.Field == "env" && s.Text == s.Value && s.Key == s.Variable:
		return []FileEdit{removal("env"), at.edit(Edit{Add: jsonValues([]string{s.Key})}, "env_vars")}, nil
	case s.Field == "env":
		return nil, fmt.Errorf("codex passes a variable on only under its own name; export the value as %s", s.Key)
	case isHeader && strings.EqualFold(s.Key, "Authorization") && s.Text == "Bearer "+s.Value:
		return []FileEdit{removal("http_headers"), at.edit(Edit{Set: jsonValue(s.Variable)}, "bearer_token_env_var")}, nil
	case isHeader && s.Text == s.Value:
		return []FileEdit{removal("http_headers"), at.edit(Edit{Set: jsonValue(s.Variable)}, "env_http_headers", s.Key)}, nil
	}
	return nil, fmt.Errorf("codex takes only a whole variable or header from the environment; use env_vars or env_http_headers in %s",
		at.file)
}

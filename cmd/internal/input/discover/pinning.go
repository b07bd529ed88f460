package discover

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Request is how a command asks a runner for its package.
type Request struct {
	// Runner is the program with its subcommands, as in "uv tool run".
	Runner string
	// Spec is the whole text, of which Name and Version are parts.
	Spec, Name, Version string
	// Options are the runner's own arguments, up to what it runs.
	Options []string
}

// Request is false unless the server is started by a package runner.
func (s *Server) Request() (Request, bool) {
	r, rest := findRunner(s.Config.Command, s.Config.Args)
	if r == nil {
		return Request{}, false
	}
	line := unwrapped(append([]string{ProgramName(s.Config.Command)}, s.Config.Args...))
	request := Request{Runner: strings.Join(line[:len(line)-len(rest)], " "), Spec: r.findSpec(rest)}
	request.Name, request.Version = packageOf(s.Config.Command, s.Config.Args)
	end := 0
	for ; end < len(rest) && strings.HasPrefix(rest[end], "-"); end++ {
		if slices.Contains(strings.Fields(r.packageFlags+" "+r.valueFlags), rest[end]) {
			end++
		}
	}
	request.Options = rest[:min(end, len(rest))]
	return request, request.Spec != ""
}

// Respell returns the edit that gives the entry's package another spec. It also fits once the entry is behind the proxy.
func (o Origin) Respell(spec, pinned string) ([]FileEdit, error) {
	keys := o.entry.launchKeys()
	key := cmp.Or(keys.args, keys.command)
	layer, _ := o.layerWith(key)
	at, err := o.placeOf(layer)
	if err != nil {
		return nil, err
	}
	holder, _ := layer.launchHolder()
	list := holder.Get(key)
	words := list.Texts()
	if len(words) > 0 {
		at.path = pathTo(layer.document.Root(), list)
	} else { // a whole command line, which the proxy gets word by word
		words = holder.Get(keys.command).Texts()
	}
	substitute := Respelling(words, spec, pinned)
	if substitute == nil {
		return nil, fmt.Errorf("the package of %s is not a plain word of its command; write %s in %s", o.Name, pinned, at.file)
	}
	return []FileEdit{at.edit(Edit{Substitute: substitute})}, nil
}

// Respelling returns what changes the first place at which these arguments have a spec, or nil if they have none.
// It must be given the texts in their order, since "--from NAME NAME" has the same text twice.
func Respelling(words []string, spec, pinned string) func(string) string {
	inWord := func(word string) string {
		if flag, value, _ := strings.Cut(word, "="); strings.HasPrefix(flag, "-") && value == spec && flag != "--name" {
			return flag + "=" + pinned
		}
		if padded := " " + word + " "; strings.Contains(padded, " "+spec+" ") {
			padded = strings.Replace(padded, " "+spec+" ", " "+pinned+" ", 1)
			return padded[1 : len(padded)-1]
		}
		return word
	}
	// The spec is left alone after these words.
	before, target := []string{"--name", "--deny-tools", "--allow-tools", spec}, ""
	for i, word := range words {
		switch {
		case inWord(word) == word:
		case target == "" && (i == 0 || !slices.Contains(before[:3], words[i-1])):
			target = word
		case word == target:
			before = append(before, words[i-1])
		}
	}
	if target == "" {
		return nil
	}
	if len(words) == 1 || words[0] == spec {
		before = slices.DeleteFunc(before, func(word string) bool { return word == words[len(words)-1] }) // which a second pass follows
	}
	previous := ""
	return func(text string) string {
		follows := previous
		previous = text
		if (text == target || text == spec && len(words) == 1) && !slices.Contains(before, follows) {
			return inWord(text)
		}
		return text
	}
}

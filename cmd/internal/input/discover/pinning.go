package discover

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/reach"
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

// Values returns what the runner is given for these flags.
func (r Request) Values(flags ...string) (values []string) {
	for i, option := range r.Options {
		if flag, value, isJoined := strings.Cut(option, "="); isJoined && slices.Contains(flags, flag) {
			values = append(values, value)
		} else if slices.Contains(flags, option) && i+1 < len(r.Options) {
			values = append(values, r.Options[i+1])
		}
	}
	return values
}

// Request is false unless the server is started by a package runner.
func (s *Server) Request() (Request, bool) {
	r, rest := findRunner(s.Config.Command, s.Config.Args)
	if r == nil {
		return s.wrappedRequest()
	}
	line := unwrapped(append([]string{reach.ProgramName(s.Config.Command)}, s.Config.Args...))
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

// wrappedRequest is for a runner behind a wrapper or a bridge, such as op run.
func (s *Server) wrappedRequest() (Request, bool) {
	if len(s.reached.Packages) != 1 || len(s.reached.Requests) == 0 || s.reached.Requests[0].IsElsewhere {
		return Request{}, false
	}
	asked := s.reached.Requests[0]
	r, _ := findRunner(strings.Fields(asked.Launcher)[0], strings.Fields(asked.Launcher)[1:])
	// The spec must be written out, since the value of a variable may be a secret.
	if r == nil || !strings.Contains(strings.Join(s.Config.Args, " "), asked.Spec) {
		return Request{}, false
	}
	groups := r.spec.FindStringSubmatch(asked.Spec)
	if groups == nil {
		return Request{}, false
	}
	return Request{Runner: asked.Launcher, Spec: asked.Spec, Name: groups[1], Version: groups[2], Options: asked.Options}, true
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
	// The spec is not changed after these words. The proxy's flags are among them, because an edit may put them before the spec.
	ofProxy := []string{"--name", "--deny-tools", "--allow-tools", "--sandbox-read", "--sandbox-write", "--sandbox-host"}
	inWord := func(word string) string {
		if flag, value, _ := strings.Cut(word, "="); strings.HasPrefix(flag, "-") && value == spec && !slices.Contains(ofProxy, flag) {
			return flag + "=" + pinned
		}
		for _, start := range []string{" npm:", " pypi:", " "} {
			if padded := " " + word + " "; strings.Contains(padded, start+spec+" ") {
				padded = strings.Replace(padded, start+spec+" ", start+pinned+" ", 1)
				return padded[1 : len(padded)-1]
			}
		}
		return word
	}
	before, target, previous := slices.Clone(ofProxy), "", ""
	for _, word := range words {
		switch {
		case inWord(word) == word || slices.Contains(before, previous):
		case target == "":
			target, word = word, inWord(word)
		case word == target:
			before = append(before, previous)
		}
		previous = word
	}
	if previous = ""; target == "" {
		return nil
	}
	return func(text string) string {
		if (text == target || text == spec && len(words) == 1) && !slices.Contains(before, previous) {
			text = inWord(text)
		}
		previous = text
		return text
	}
}

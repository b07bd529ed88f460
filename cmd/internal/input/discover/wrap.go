package discover

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// launchKeys are what a client calls the parts of an entry. An empty args means that command is a list.
type launchKeys struct{ command, args, env, headers, stdioType string }

var addressKeys = []string{"url", "serverUrl", "httpUrl", "uri"}

func (e entry) launchKeys() launchKeys {
	keys := launchKeys{"command", "args", "env", "headers", "stdio"}
	switch e.shape.id {
	case "codex":
		keys.headers = "http_headers"
	case "goose":
		keys.command, keys.env = "cmd", "envs"
	case "opencode":
		keys.args, keys.env, keys.stdioType = "", "environment", "local"
	}
	return keys
}

// WrapEdits returns the edits to the server's config file that start it as: program, flags, "--wrap", and itself.
func (s *Server) WrapEdits(program string, flags []string) ([]Edit, error) {
	e := s.entry
	f, err := e.parse()
	if err != nil {
		return nil, err
	}
	w := wrapper{program: program, flags: flags}
	w.holder, w.keys = e.launchHolder()
	switch w.path = pathTo(e.document.Root(), w.holder); {
	case e.subagent != "":
		err = errors.New("its entry is in the front matter of a subagent; edit that file by hand")
	case e.layers != nil || e.folders != nil || w.path == nil:
		err = errors.New("its entry is merged from several files, or belongs to a plugin; put the whole entry in a config of your own")
	case f.URL == "" && !w.has(w.keys.command) || f.URL != "" && !slices.ContainsFunc(addressKeys, w.has):
		err = errors.New(`only a part of it stands under "transport"; move its command or URL there too`)
	case f.URL == "":
		w.wrapCommand(f, s.Launch)
	default:
		err = w.wrapURL(f)
	}
	if err != nil {
		return nil, e.document.ErrorAt(e.node, fmt.Errorf("%s cannot be put behind the proxy: %w", e.Key, err))
	}
	return w.edits, nil
}

// pathTo returns the keys that lead to a value. An element of a list goes by its "name".
func pathTo(n, target node) []string {
	for _, child := range append(n.Members(), n.Elements()...) {
		step := []string{cmp.Or(child.Key, child.Get("name").Text())}
		if child.Start == target.Start {
			return step
		}
		if child.Start < target.Start && target.Start < child.Start+len(child.Raw) {
			return append(step, pathTo(child, target)...)
		}
	}
	return nil
}

type wrapper struct {
	holder  node
	path    []string
	keys    launchKeys
	program string
	flags   []string
	edits   []Edit
}

func (w *wrapper) has(key string) bool { return key != "" && w.holder.Get(key).Raw != nil }

func (w *wrapper) edit(key string, edit Edit) {
	edit.Path = slices.Concat(w.path, []string{key})
	w.edits = append(w.edits, edit)
}

func (w *wrapper) replace(key string, members ...Member) {
	if w.has(key) {
		w.edit(key, Edit{Replace: append([]Member{}, members...)})
	}
}

// setCommand puts the program and its arguments in the place of a key.
func (w *wrapper) setCommand(key string, args []string) {
	if w.keys.args == "" {
		w.replace(key, Member{Key: w.keys.command, List: append([]string{w.program}, args...)})
		return
	}
	w.replace(w.keys.args)
	w.replace(key, Member{Key: w.keys.command, Text: w.program}, Member{Key: w.keys.args, List: args})
}

func (w *wrapper) wrapCommand(f fields, launch Launch) {
	if strings.HasPrefix(f.Command, "~") { // which no client expands in an argument
		f.Command = launch.Command
	}
	args := slices.Concat(w.flags, []string{"--wrap", "--"})
	switch {
	case w.keys.args == "":
		w.edit(w.keys.command, Edit{Prepend: append([]string{w.program}, args...)})
	case len(w.holder.Get(w.keys.args).Elements()) > 0:
		w.replace(w.keys.command, Member{Key: w.keys.command, Text: w.program})
		w.edit(w.keys.args, Edit{Prepend: append(args, f.Command)})
	default:
		args = append(args, f.Command)
		for _, word := range f.Args { // of a whole command line
			args = append(args, string(word))
		}
		w.setCommand(w.keys.command, args)
	}
}

// wrapURL turns the headers into variables of the same names, as any user of the machine can read a command line.
func (w *wrapper) wrapURL(f fields) error {
	headers := w.holder.Get(w.keys.headers).Members()
	switch {
	case f.HeadersHelper != "" || len(headers) != len(f.Headers):
		return fmt.Errorf("the proxy takes only fixed headers; move them all to %q", w.keys.headers)
	case len(f.Env)+len(f.namedEnv) > 0 && len(headers) > 0:
		return errors.New("it has variables as well as headers; write the values into the headers")
	case !IsURL(f.URL) && !strings.ContainsAny(f.URL, "${"):
		return errors.New("the proxy reaches only http:// and https:// addresses")
	}
	args, named := slices.Clone(w.flags), []string{}
	for _, header := range headers {
		args = append(args, "--header-from-env", header.Key)
	}
	for _, header := range slices.Sorted(maps.Keys(f.namedHeaders)) {
		value := f.namedHeaders[header]
		args, named = append(args, "--header-from-env", header+"="+value.prefix+value.variable), append(named, value.variable)
	}
	if f.Type == "sse" {
		args = append(args, "--legacy-sse")
	}

	if len(headers) > 0 {
		w.replace(w.keys.env)
		w.edit(w.keys.headers, Edit{Rename: w.keys.env})
	} else {
		w.replace(w.keys.headers)
	}
	passOn := []Member{{Key: "env_vars", List: named}}
	isAbsent := func(key string) bool { return !w.has(key) }
	for _, key := range slices.DeleteFunc([]string{"bearer_token_env_var", "env_http_headers"}, isAbsent) {
		w.replace(key, passOn...)
		passOn = nil
	}
	w.replace("type", Member{Key: "type", Text: w.keys.stdioType})
	w.replace(w.keys.command)
	addresses := slices.DeleteFunc(slices.Clone(addressKeys), func(key string) bool { return !w.has(key) })
	for _, key := range addresses[1:] {
		w.replace(key)
	}
	w.setCommand(addresses[0], append(args, "--wrap", f.URL))
	return nil
}

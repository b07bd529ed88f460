package discover

import (
	"cmp"
	"slices"
	"sync"

	"github.com/mcp-checkup/mcp-checkup/engine"
)

// written returns the values of one file's entry, so that a secret is reported in the file that holds it.
func (e entry) written() engine.Written {
	var f fields
	_ = f.read(e) // a higher layer may replace a mistyped key
	if whole, err := e.parse(); err == nil {
		f = whole
	}
	written := engine.Written{
		File: e.document.Path, Command: f.Command, URL: f.URL, Line: e.lineFinder(),
		Env: map[string]string{}, Headers: map[string]string{}, Auth: map[string]string{"headersHelper": f.HeadersHelper},
	}
	for _, arg := range f.Args {
		written.Args = append(written.Args, string(arg))
	}
	for name, value := range f.Env {
		if value != nil {
			written.Env[name] = string(*value)
		}
	}
	for name, value := range f.Headers {
		written.Headers[name] = string(value)
	}
	for _, settings := range []any{f.OAuth, f.Auth} {
		members, _ := settings.(map[string]any)
		for name, value := range members {
			written.Auth[name], _ = value.(string)
		}
	}
	return written
}

// lineFinder returns a function that finds the line of a value wherever the client's format keeps it.
// It prefers the line under the value's own key.
func (e entry) lineFinder() func(key, value string) int {
	lines := sync.OnceValue(func() map[[2]string]int {
		found := map[[2]string]int{}
		for pending := []node{e.node}; len(pending) > 0; pending = pending[1:] {
			next := pending[0]
			if children := slices.Concat(next.Members(), next.Elements()); len(children) > 0 {
				pending = append(pending, children...)
				continue
			}
			for _, place := range [][2]string{{next.Key, next.Text()}, {"", next.Text()}} {
				found[place] = cmp.Or(found[place], e.document.Line(next))
			}
		}
		return found
	})
	return func(key, value string) int {
		return cmp.Or(lines()[[2]string{key, value}], lines()[[2]string{"", value}], e.document.Line(e.node))
	}
}

// references says how the entry's client takes a value from the environment, as [engine.Written] has it.
func (o Origin) references() map[string]string {
	switch owner, _ := o.owner(); {
	case owner == &namedClient:
		return nil
	case owner.id == "codex":
		return map[string]string{"env": "env_vars", "headers": "env_http_headers"}
	case owner.id == "goose":
		return map[string]string{"env": "env_keys", "headers": "env_keys", "url": "env_keys"}
	case owner.variables&secretVariables != 0:
		return everywhere("${{ secrets.NAME }}")
	}
	return everywhere(o.Reference("NAME"))
}

func everywhere(reference string) map[string]string {
	return map[string]string{"env": reference, "headers": reference, "auth": reference, "args": reference, "url": reference}
}

// Written returns what the entry has its client start or contact, with no variable filled into its command or URL. It holds secrets.
func (o Origin) Written() Launch {
	f, _ := o.entry.parse() // an entry that cannot be read starts nothing
	written := Launch{Command: f.Command, URL: f.URL, Cwd: f.Cwd, Env: o.launch.Env, Headers: o.launch.Headers}
	for _, arg := range f.Args {
		written.Args = append(written.Args, string(arg))
	}
	return written
}

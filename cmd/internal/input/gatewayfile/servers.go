package gatewayfile

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/guard/shellguard"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
)

var reference = lazyregexp.New(`\$\{(\w+)\}`)

// expand fills in each ${NAME}, and notes its value.
func expand(text string, values map[string]string) (expanded string, err error) {
	expanded = reference().ReplaceAllStringFunc(text, func(written string) string {
		name := written[2 : len(written)-1]
		value, isSet := os.LookupEnv(name)
		if !isSet {
			err = fmt.Errorf("the variable %s is not set; set it where the gateway is started", name)
			return written
		}
		values[name] = value
		return value
	})
	return expanded, err
}

func (f *File) resolveServers(path string) error {
	for i, server := range f.Servers {
		switch {
		case server.Name == "":
			return fmt.Errorf(`server %d has no name; add name = "..."`, i+1)
		case slices.ContainsFunc(f.Servers[:i], func(other *Server) bool { return other.Name == server.Name }):
			return fmt.Errorf("two servers are named %q; rename one", server.Name)
		}
		if err := server.resolve(path, f.Security.AllowedCommands); err != nil {
			return fmt.Errorf("server %q: %w", server.Name, err)
		}
	}
	return nil
}

func (s *Server) resolve(path string, allowedCommands []string) (err error) {
	isRemote := s.Transport != "stdio" && (s.Transport != "" || s.Command == "" && s.URL != "")
	switch {
	case !slices.Contains([]string{"", "stdio", "sse", "streamable-http", "http"}, s.Transport):
		return errors.New("its transport is unknown; use stdio, streamable-http or sse")
	case isRemote && s.URL == "":
		return errors.New(`it has no address; add url = "https://..."`)
	case !isRemote && s.Command == "":
		return errors.New(`it has no command; add command = "...", or a url with its transport`)
	case !s.Timeout.isValid() || s.TokenLimit < 0:
		return errors.New("timeout_seconds and token_limit must be numbers, and not below 0")
	}
	s.Timeout, s.BreakerThreshold = cmp.Or(s.Timeout, 30), cmp.Or(s.BreakerThreshold, new(3))

	values := map[string]string{}
	fill := func(text string) string {
		expanded, fault := expand(text, values)
		err = cmp.Or(err, fault)
		return expanded
	}
	launch := discover.Launch{Env: map[string]*string{}, Headers: map[string]string{}}
	written := discover.Launch{Env: map[string]*string{}, Headers: s.Headers}
	if isRemote {
		launch.URL, written.URL, launch.SSE = fill(s.URL), s.URL, s.Transport == "sse"
		for name, value := range s.Headers {
			launch.Headers[name] = fill(value)
		}
		if err == nil && !discover.IsURL(launch.URL) {
			err = errors.New("its url is not valid; write it as https://host/path")
		}
	} else {
		launch.Command, launch.Dir, written.Command, written.Args = s.Command, s.Cwd, s.Command, s.Args
		for _, arg := range s.Args {
			launch.Args = append(launch.Args, fill(arg))
		}
		for name, value := range s.Env {
			launch.Env[name], written.Env[name] = new(fill(value)), &value
		}
		// What a variable holds is the operator's own, and may be a password with any character.
		unexpanded := slices.Clone(s.Args)
		for i, arg := range unexpanded {
			unexpanded[i] = reference().ReplaceAllString(arg, "$1")
		}
		err = cmp.Or(err, shellguard.CheckLaunch(s.Command, unexpanded, allowedCommands))
	}
	s.Resolved = discover.FromFile(s.Name, path, launch, written, values)
	return err
}

package gatewayfile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/confined"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Reference matches a variable in a file.
var Reference = lazyregexp.New(`\$\{(\w+)\}`)

// expand fills in each ${NAME}, and notes its value.
func (f *File) expand(text string, values map[string]string) (expanded string, err error) {
	expanded = Reference().ReplaceAllStringFunc(text, func(written string) string {
		name := written[2 : len(written)-1]
		value, isSet := f.lookUp(name)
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
		if err := server.resolve(path, f); err != nil {
			return fmt.Errorf("server %q: %w", server.Name, err)
		}
		if reason := server.Resolved.Reason; reason != "" {
			f.Incomplete = cmp.Or(f.Incomplete, fmt.Errorf("server %q: %s", server.Name, reason))
		}
	}
	return nil
}

func (s *Server) resolve(path string, f *File) error {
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

	var unset error
	values := map[string]string{}
	fill := func(text string) string {
		expanded, fault := f.expand(text, values)
		unset = cmp.Or(unset, fault)
		return expanded
	}
	launch := discover.Launch{Env: map[string]*string{}, Headers: map[string]string{}}
	written := discover.Launch{Env: map[string]*string{}, Headers: s.Headers}
	if isRemote {
		launch.URL, written.URL, launch.SSE = fill(s.URL), s.URL, s.Transport == "sse"
		for name, value := range s.Headers {
			launch.Headers[name] = fill(value)
		}
		if unset == nil && !discover.IsURL(launch.URL) {
			return errors.New("its url is not valid; write it as https://host/path")
		}
	} else {
		launch.Command, launch.Dir, written.Command, written.Args = s.Command, s.Cwd, s.Command, s.Args
		for _, arg := range s.Args {
			launch.Args = append(launch.Args, fill(arg))
		}
		for name, value := range s.Env {
			launch.Env[name], written.Env[name] = new(fill(value)), &value
		}
	}
	var err error
	if launch.Sandbox, err = s.sandbox(f, isRemote); err != nil {
		return err
	}
	if !isRemote && unset == nil {
		unset = s.place(&launch, &f.Security.Path)
	}
	if launch.Sandbox != nil && unset == nil {
		unset = confined.CheckGrants(launch)
	}
	s.Resolved = discover.FromFile(s.Name, path, launch, written, values)
	if s.Resolved.Config.Behind = sdk.BehindGateway; unset != nil {
		s.Resolved.Status, s.Resolved.Reason = sdk.StatusNotStarted, unset.Error()
		s.Resolved.DoubtReach("it uses a variable or a folder that is not at hand")
	}
	return nil
}

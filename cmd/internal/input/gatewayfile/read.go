package gatewayfile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/wildcard"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/configfile"
	"github.com/mcp-checkup/mcp-checkup/engine/nearest"
	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
)

// Read reads and validates a file.
func Read(path string, lookUp func(variable string) (string, bool)) (*File, error) {
	text, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	f := defaults()
	f.Text, f.lookUp = text, lookUp
	if err := f.decode(path, text); err != nil {
		return nil, err
	}
	f.Path, _ = filepath.Abs(path)
	f.anchor(filepath.Dir(f.Path))
	f.Servers = slices.DeleteFunc(f.Servers, func(server *Server) bool {
		isOff := server.Enabled != nil && !*server.Enabled
		if isOff && server.resolve(path, f) == nil {
			f.Off = append(f.Off, server)
		}
		return isOff
	})
	if err := cmp.Or(f.validate(), f.resolveServers(path), f.resolveUsers(), f.resolveDestinations()); err != nil {
		return nil, &textfile.Error{Path: path, Err: err}
	}
	f.warn()
	return f, nil
}

// decode passes over an unknown key with a warning, unless it may have been meant to protect something.
func (f *File) decode(path string, text []byte) error {
	err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(f)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		for _, fault := range unknown.Errors {
			line, _ := fault.Position()
			message, isSecurity := unknownKey(fault.Key())
			if isSecurity {
				fault := errors.New("this security setting would not be honoured, so correct or remove it: " + message)
				return &textfile.Error{Path: path, Line: line, Err: fault}
			}
			f.Warnings = append(f.Warnings, fmt.Sprintf("line %d: %s", line, message))
		}
		return nil
	}
	if err == nil {
		return nil
	}
	// The parser's own message may quote a value.
	cause := errors.New("invalid TOML: check the quotes and brackets here, and that no key or table is defined twice")
	fault := &textfile.Error{Path: path, Err: cause}
	if placed, ok := errors.AsType[*toml.DecodeError](err); ok {
		fault.Line, fault.Column = placed.Position()
	}
	if strings.Contains(err.Error(), "nested more than") {
		fault.Err = errors.New("its lists or tables are nested deeper than the limit of 10000 levels; flatten them")
	} else if strings.HasPrefix(err.Error(), "toml: cannot ") {
		fault.Err = errors.New("this value has the wrong type; " +
			"write texts in quotes, numbers and true or false without, and lists in brackets")
	}
	return configfile.HintAtUnseen(fault, text)
}

func unknownKey(key toml.Key) (message string, isSecurity bool) {
	table := reflect.TypeFor[File]()
	for i, name := range key {
		known := keysOf(table)
		if known[name] == nil {
			hint := nearest.Hint(name, slices.Collect(maps.Keys(known)))
			isSecurity = slices.ContainsFunc(protectiveKeys(), func(protective string) bool {
				return slices.Contains(key, protective) || hint == fmt.Sprintf("did you mean %q?", protective)
			})
			return fmt.Sprintf("unknown key %q; %s", strings.Join(key[:i+1], "."), hint), isSecurity
		}
		table = known[name]
	}
	return fmt.Sprintf("unknown key %q", strings.Join(key, ".")), key[0] == "security"
}

// protectiveKeys are those that guard something, at whatever depth they belong.
func protectiveKeys() []string {
	names, tables := []string{"security", "token_budget", "token_limit", "users", "sandbox"},
		[]reflect.Type{reflect.TypeFor[Security](), reflect.TypeFor[Budget]()}
	for i := 0; i < len(tables); i++ {
		for name, below := range keysOf(tables[i]) {
			names, tables = append(names, name), append(tables, below)
		}
	}
	// Other programs' tables have these too.
	return slices.DeleteFunc(names, func(name string) bool { return name == "path" || name == "tools" })
}

func keysOf(table reflect.Type) map[string]reflect.Type {
	for table.Kind() == reflect.Pointer || table.Kind() == reflect.Slice {
		table = table.Elem()
	}
	keys := map[string]reflect.Type{}
	if table.Kind() == reflect.Struct {
		for field := range table.Fields() {
			if name := field.Tag.Get("toml"); name != "" && name != "-" {
				keys[name] = field.Type
			}
		}
	}
	return keys
}

func (f *File) validate() (err error) {
	oneOf := func(key, value string, choices ...string) error {
		if slices.Contains(choices, value) {
			return nil
		}
		return fmt.Errorf("%s is %.40q; use one of %s", key, value, strings.Join(choices, ", "))
	}
	security := &f.Security
	switch {
	case !f.Minifier.Level.isKnown():
		return errors.New(`minifier.level must be 0, 1, 2, 3 or "essential"`)
	case min(security.GlobalRateLimit, security.PerToolRateLimit, f.Budget.DailyLimit, f.Results.MaxTokens) < 0:
		return errors.New("a limit is below 0; use 0 for none")
	case min(security.MaxMessageSize, f.Routing.MaxTools, f.StateGuard.MaxTrackedFiles) < 1:
		return errors.New("max_message_size, max_tools and max_tracked_files must be at least 1")
	case f.Cache.Enabled && (!f.Cache.TTL.isValid() || f.Cache.MaxEntries < 0):
		return errors.New("tool_cache.ttl_seconds and max_entries must be numbers, and not below 0")
	case !f.Spine.StartupWait.isValid():
		return errors.New("spine.startup_wait_seconds must be a number, and not below 0")
	case f.Budget.WarnAt < 0 || f.Budget.WarnAt > 1 || math.IsNaN(f.Budget.WarnAt):
		return errors.New("token_budget.warn_at is a share of the limit; use a number from 0 to 1")
	case f.Routing.EmbeddingsURL != "" && f.Routing.EmbeddingModel == "":
		return errors.New("routing.embeddings_url needs the model's name; add embedding_model")
	}
	for i := range security.Tools {
		rule := &security.Tools[i]
		rule.Action = cmp.Or(rule.Action, Allow)
		if rule.compiled, err = wildcard.Compile(rule.Pattern); err != nil || rule.Pattern == "" || rule.RateLimit < 0 {
			return fmt.Errorf(`rule %d of [[security.tools]] needs a pattern such as "write_*", and no rate_limit below 0`, i+1)
		}
		if err := oneOf(fmt.Sprintf("the action of rule %d of [[security.tools]]", i+1), rule.Action, Allow, Deny, Audit); err != nil {
			return err
		}
	}
	if f.Routing.Enabled {
		if f.Routing.EmbeddingsKey, err = f.expand(f.Routing.EmbeddingsKey, map[string]string{}); err != nil {
			f.Incomplete = fmt.Errorf("routing.embeddings_key: %w", err)
		}
	}
	return cmp.Or(security.Path.validate(), f.Aliases.validate(), oneOf("routing.mode", f.Routing.Mode, Search, Names),
		oneOf("token_budget.action", f.Budget.Action, Warn, Block),
		oneOf("security.injection_action", security.InjectionAction, Warn, Block, Off))
}

package gatewayfile

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/audit/export"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/engine/mask"
	"github.com/mcp-checkup/mcp-checkup/engine/nearest"
)

// Webhooks is the [webhooks] table.
type Webhooks struct {
	// Turns the webhooks on.
	// Default: `false`
	Enabled *bool `toml:"enabled"`
	// Each of these tables is one webhook. `${NAME}` is expanded in `url` and `headers`.
	Hooks []Hook `toml:"hooks"`
}

// Hook is one [[webhooks.hooks]] table.
type Hook struct {
	// The address to post to. It counts as a secret, so the log calls a webhook by its number.
	URL string `toml:"url"`
	// What to send. `tool_blocked` stands for `policy_deny`, `path_violation` and `command_injection`. `security` adds
	// `injection_detected` and `secret_detected`, and `all` further adds `rate_limited`, `budget_warn` and `budget_exceeded`. You can also
	// name any type of the audit, `outcome` for the end of a call, or `*` for every event.
	Events *[]string `toml:"events"`
	// One of `json`, `slack` and `discord`.
	Format string `toml:"format"`
	// The headers of each request.
	Headers map[string]string `toml:"headers"`
	// The time for one request.
	Timeout Seconds `toml:"timeout"`
	// Also sends a call's arguments, in the short and masked form of the audit, and any reason that may quote a call or its result.
	WithArguments bool `toml:"include_arguments"`
}

// OTLP is the [otlp] table.
type OTLP struct {
	// Turns the export on, unless `OTEL_SDK_DISABLED` is `true`.
	// Default: `false`
	Enabled *bool `toml:"enabled"`
	// The receiver, to which `/v1/logs` and `/v1/traces` are added. Its variable is `OTEL_EXPORTER_OTLP_ENDPOINT`.
	// Default: `"http://localhost:4318"`
	Endpoint string `toml:"endpoint"`
	// Either `http/protobuf` or `http/json`. Its variable is `OTEL_EXPORTER_OTLP_PROTOCOL`.
	// Default: `"http/protobuf"`
	Protocol string `toml:"protocol"`
	// What to send. `OTEL_LOGS_EXPORTER=none` and `OTEL_TRACES_EXPORTER=none` each turn one off.
	// Default: `["logs", "traces"]`
	Signals *[]string `toml:"signals"`
	// The headers of each request. Their variable is `OTEL_EXPORTER_OTLP_HEADERS`, which is not used if the file and the variables name
	// different receivers.
	Headers map[string]string `toml:"headers"`
	// The time for one request.
	Timeout Seconds `toml:"timeout"`
	// The name under which the gateway appears. Its variable is `OTEL_SERVICE_NAME`.
	// Default: `"mcp-checkup"`
	ServiceName string `toml:"service_name"`
	// Also sends a call's arguments, in the short and masked form of the audit, and any reason that may quote a call or its result.
	WithArguments bool `toml:"include_arguments"`
}

// environmentError is a fault of the environment and not of the file, so it only marks the file as incomplete.
type environmentError struct{ error }

// resolveDestinations fills in [File.Destinations].
func (f *File) resolveDestinations() error {
	add := func(where string, to export.Destination, err error) error {
		if _, isOutside := errors.AsType[environmentError](err); isOutside {
			f.Incomplete = cmp.Or(f.Incomplete, fmt.Errorf("%s: %w", where, err))
		} else if err != nil {
			return fmt.Errorf("%s: %w", where, err)
		} else {
			f.Destinations = append(f.Destinations, to)
		}
		return nil
	}
	if f.isOn("webhooks", f.Webhooks.Enabled, len(f.Webhooks.Hooks) > 0) {
		for i, hook := range f.Webhooks.Hooks {
			to, err := f.webhook(hook)
			to.Name = fmt.Sprint("webhook ", i+1)
			if err := add(to.Name, to, err); err != nil {
				return err
			}
		}
	}
	if !f.isOn("otlp", f.OTLP.Enabled, f.OTLP.Endpoint != "") {
		return nil
	}
	for _, signal := range *cmp.Or(f.OTLP.Signals, &[]string{export.Logs, export.Traces}) {
		if off := f.variableThatStops(signal); off != "" {
			f.Warnings = append(f.Warnings, fmt.Sprintf("[otlp] sends no %s, because of %s", signal, off))
			continue
		}
		to, err := f.collector(signal)
		if err := add("[otlp]", to, err); err != nil {
			return err
		}
	}
	return nil
}

func (f *File) isOn(table string, enabled *bool, hasAddress bool) bool {
	if enabled == nil && hasAddress {
		f.Warnings = append(f.Warnings, fmt.Sprintf("[%s] sends nothing; add enabled = true to it", table))
	}
	return enabled != nil && *enabled
}

func choose(what, value string, choices ...string) error {
	if slices.Contains(choices, value) {
		return nil
	}
	return fmt.Errorf("the %s %.40q is unknown; %s", what, new(mask.Masker).Log(value), nearest.Hint(value, choices))
}

func (f *File) webhook(hook Hook) (to export.Webhook, err error) {
	to.Events, to.Format = *cmp.Or(hook.Events, &[]string{export.Security}), cmp.Or(hook.Format, export.JSON)
	err = choose("format", to.Format, export.JSON, export.Slack, export.Discord)
	for _, name := range to.Events {
		err = cmp.Or(err, choose("event", name, export.EventNames()...))
	}
	if err != nil {
		return to, err
	}
	if to.Endpoint, err = f.endpoint(hook.URL, hook.Headers, hook.Timeout); err == nil && !isAddress(to.URL) {
		err = errors.New(`its url is missing or not valid; write it as url = "https://host/path"`)
	}
	to.WithArguments = hook.WithArguments
	return to, err
}

// endpoint expands the variables. No error quotes an address or a header's value.
func (f *File) endpoint(address string, headers map[string]string, timeout Seconds) (to export.Endpoint, err error) {
	if !timeout.isValid() {
		return to, errors.New("timeout must be a number of seconds, and not below 0")
	}
	fill := func(text string) string {
		expanded, unset := f.expand(text, map[string]string{})
		err = cmp.Or(err, unset)
		return strings.TrimSpace(expanded)
	}
	to = export.Endpoint{URL: fill(address), Headers: map[string]string{}, Timeout: cmp.Or(timeout, 10).Duration()}
	for name, value := range headers {
		to.Headers[strings.ToLower(name)] = fill(value)
	}
	if err != nil {
		return to, environmentError{err}
	}
	return to, checkHeaders(to.Headers)
}

var (
	headerName = lazyregexp.New("^[\\w!#$%&'*+.^`|~-]+$")
	notInValue = lazyregexp.New(`[\x00-\x08\x0a-\x1f\x7f]`)
)

func checkHeaders(headers map[string]string) error {
	for name, value := range headers {
		if !headerName().MatchString(name) || notInValue().MatchString(value) {
			return errors.New("a header is not valid; its name takes no space or colon, and its value no line break")
		}
	}
	return nil
}

func isAddress(text string) bool {
	address, err := url.Parse(text)
	return err == nil && (address.Scheme == "http" || address.Scheme == "https") && address.Hostname() != ""
}

// variable returns an environment variable. An empty one counts as not set, as in OpenTelemetry.
func (f *File) variable(name string) string {
	value, _ := f.lookUp(name)
	return strings.TrimSpace(value)
}

func (f *File) variableThatStops(signal string) string {
	for _, off := range [][2]string{{"OTEL_SDK_DISABLED", "true"}, {"OTEL_" + strings.ToUpper(signal) + "_EXPORTER", "none"}} {
		if strings.EqualFold(f.variable(off[0]), off[1]) {
			return off[0] + "=" + off[1]
		}
	}
	return ""
}

// otlpVariable returns a signal's own variable if that is set, and otherwise the one for all.
func (f *File) otlpVariable(signal, setting string) (name string, isOwn bool) {
	if own := "OTEL_EXPORTER_OTLP_" + strings.ToUpper(signal) + "_" + setting; f.variable(own) != "" {
		return own, true
	}
	return "OTEL_EXPORTER_OTLP_" + setting, false
}

// collector takes from the standard variables what the file leaves open.
func (f *File) collector(signal string) (to export.Collector, err error) {
	table := &f.OTLP
	to.Signal, to.Protocol = signal, cmp.Or(table.Protocol, export.OverProtobuf)
	err = cmp.Or(choose("signal", signal, export.Logs, export.Traces),
		choose("protocol", to.Protocol, export.OverProtobuf, export.OverJSON))
	if err != nil {
		return to, err
	}
	if to.Endpoint, err = f.endpoint(table.Endpoint, table.Headers, table.Timeout); err != nil {
		return to, err
	}
	to.Name, to.WithArguments = "OTLP "+signal, table.WithArguments
	if table.Endpoint != "" && !isAddress(to.URL) {
		return to, errors.New(`its endpoint is not valid; write it as endpoint = "https://host:4318"`)
	}
	if err := cmp.Or(f.inheritReceiver(&to), f.inheritResource(&to)); err != nil {
		return to, environmentError{err}
	}
	return to, nil
}

func withSignalPath(base, signal string) string {
	joined, _ := url.JoinPath(base, "v1", signal)
	return joined
}

func (f *File) inheritReceiver(to *export.Collector) error {
	name, isOwn := f.otlpVariable(to.Signal, "ENDPOINT")
	inherited := f.variable(name)
	if inherited != "" && !isOwn {
		inherited = cmp.Or(withSignalPath(inherited, to.Signal), inherited)
	}
	if to.URL != "" || inherited == "" {
		to.URL = withSignalPath(cmp.Or(to.URL, "http://localhost:4318"), to.Signal)
	} else if to.URL = inherited; !isAddress(inherited) {
		return fmt.Errorf("%s is not valid; write it as https://host:4318", name)
	}
	if inherited != "" && inherited != to.URL {
		return nil // the variables describe another receiver, and its key must not go to this one
	}

	if name, _ = f.otlpVariable(to.Signal, "PROTOCOL"); f.OTLP.Protocol == "" {
		if to.Protocol = cmp.Or(f.variable(name), to.Protocol); to.Protocol != export.OverProtobuf && to.Protocol != export.OverJSON {
			return fmt.Errorf("%s is %.40q, but only http/protobuf and http/json are sent; "+
				"set protocol and endpoint in the file to the receiver's HTTP side, often port 4318", name, to.Protocol)
		}
	}
	name, _ = f.otlpVariable(to.Signal, "HEADERS")
	headers, err := f.pairsIn(name)
	for key, value := range headers {
		if _, isInFile := to.Headers[strings.ToLower(key)]; !isInFile {
			to.Headers[strings.ToLower(key)] = value
		}
	}
	if fault := checkHeaders(headers); fault != nil {
		return fmt.Errorf("%s: %w", name, fault)
	}
	return err
}

func (f *File) inheritResource(to *export.Collector) (err error) {
	if to.Resource, err = f.pairsIn("OTEL_RESOURCE_ATTRIBUTES"); err != nil {
		return err
	}
	if name := cmp.Or(f.OTLP.ServiceName, f.variable("OTEL_SERVICE_NAME")); name != "" {
		to.Resource["service.name"] = name
	}
	return nil
}

func (f *File) pairsIn(variable string) (map[string]string, error) {
	pairs := map[string]string{}
	for pair := range strings.SplitSeq(f.variable(variable), ",") {
		if strings.TrimSpace(pair) == "" {
			continue
		}
		key, written, hasValue := strings.Cut(pair, "=")
		value, err := url.PathUnescape(strings.TrimSpace(written))
		if key = strings.TrimSpace(key); key == "" || !hasValue || err != nil {
			return nil, fmt.Errorf("%s is not valid; write it as name=value,name=value, with each value encoded as in a URL", variable)
		}
		pairs[key] = value
	}
	return pairs, nil
}

// TeachDestinations adds the destinations' secrets to the masker, so that a call or a result that holds one is masked.
func (f *File) TeachDestinations(masker *mask.Masker) {
	for _, to := range f.Destinations {
		address := to.Address()
		masker.LearnURL(address.URL)
		if _, isWebhook := to.(export.Webhook); isWebhook {
			masker.Learn("WEBHOOK_SECRET", address.URL)
		}
		for _, name := range slices.Sorted(maps.Keys(address.Headers)) {
			masker.Learn(name, address.Headers[name])
		}
	}
}

package settings

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/engine/nearest"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// readLabels takes one KEY=value, or a list of them.
func readLabels(written any) (labels []string, err error) {
	list, isList := written.([]any)
	switch {
	case written == nil:
		return nil, nil
	case !isList:
		list = []any{written}
	case len(list) == 0:
		return nil, errors.New("an empty list of labels would widen this waiver; fill it in or remove it")
	}
	values := map[string]string{}
	for _, element := range list {
		label, _ := element.(string)
		key, value, hasValue := strings.Cut(label, "=")
		if key, value = strings.TrimSpace(key), strings.TrimSpace(value); !hasValue || key == "" {
			return nil, errors.New(`a label of this waiver is not KEY=value; write label = "team=support", or a list of such texts`)
		}
		if earlier, isRepeated := values[key]; isRepeated && earlier != value {
			return nil, fmt.Errorf("all labels of a waiver must match, and %.40q cannot have two values; write a waiver for each", key)
		}
		values[key], labels = value, append(labels, key+"="+value)
	}
	return labels, nil
}

// checkScope refuses a client or a package that could never match.
func (w *Waiver) checkScope() error {
	if w.Client != "" && !slices.Contains(discover.ClientIDs(), w.Client) {
		return fmt.Errorf("this waiver names the unknown client %.40q; %s", w.Client, nearest.Hint(w.Client, discover.ClientIDs()))
	}
	if w.Package != "" && !parsePackage(w.Package).isValid() {
		return errors.New("the package of this waiver is not NAME, NAME@VERSION or a purl; copy it from mcp-checkup inventory")
	}
	return nil
}

// packageSpec is a package as a waiver or a purl spells it. Only a purl has a kind and qualifiers.
type packageSpec struct {
	isPURL              bool
	kind, name, version string
	// tag is that of an image, which its purl has among the qualifiers.
	tag, qualifiers string
}

func parsePackage(text string) (spec packageSpec) {
	unescape := func(part string) string { return part }
	if text, spec.isPURL = strings.CutPrefix(text, "pkg:"); spec.isPURL {
		var query string
		text, query, _ = strings.Cut(text, "?")
		qualifiers, err := url.ParseQuery(query)
		if err != nil {
			return packageSpec{}
		}
		spec.tag = qualifiers.Get("tag")
		qualifiers.Del("tag")
		spec.kind, text, _ = strings.Cut(text, "/")
		spec.kind, spec.qualifiers = strings.ToLower(spec.kind), qualifiers.Encode()
		unescape = func(part string) string {
			plain, _ := url.PathUnescape(part)
			return plain
		}
	}
	text = strings.Replace(text, "==", "@", 1)
	if at := strings.LastIndex(text, "@"); at > 0 { // a scope of npm starts with one
		if text, spec.version = text[:at], unescape(text[at+1:]); spec.version == "" {
			return packageSpec{}
		}
	}
	spec.name = unescape(text)
	return spec
}

func (s packageSpec) isValid() bool {
	return s.name != "" && !strings.ContainsAny(s.name, " \t*") && (!s.isPURL || s.kind != "")
}

var pypiSeparators = lazyregexp.New(`[-_.]+`)

// names reports whether the spec means this package.
// A package of the same name from another registry matches only a purl that names that registry.
func (s packageSpec) names(run sdk.Package) bool {
	name, purl := s.name, parsePackage(run.PURL)
	if run.Ecosystem == "pypi" {
		name, purl.name = pypiSeparators().ReplaceAllString(strings.ToLower(name), "-"), run.Name // a purl keeps the dots
	}
	if s.isPURL {
		return s.kind == purl.kind && name == purl.name && s.qualifiers == purl.qualifiers &&
			(s.version == "" || s.version == purl.version) && (s.tag == "" || s.tag == purl.tag)
	}
	// The name of an image has its registry, and a generic purl always has one.
	hasOtherRegistry := purl.qualifiers != "" && purl.kind != "oci" && purl.kind != "generic"
	return name == run.Name && !hasOtherRegistry && (s.version == "" || s.version == run.Version)
}

// isAllThatRuns is true if the entry is known to run this package, and nothing else.
func (s packageSpec) isAllThatRuns(config sdk.Config) bool {
	return config.Launcher.Understood && len(config.Programs) == 0 && all(config.Packages, s.names)
}

// all reports whether every element passes. It is false for an empty list, because nothing is known then.
func all[T any](list []T, holds func(T) bool) bool {
	return len(list) > 0 && !slices.ContainsFunc(list, func(item T) bool { return !holds(item) })
}

// owner is the server or artifact of a finding.
type owner struct {
	clients []string
	configs []sdk.Config
}

// ownersOf indexes the owners by the names of server and artifact.
// Owners of the same name count as one, so that a second one cannot hide behind a waiver.
func ownersOf(inventory *sdk.Inventory) map[[2]string]owner {
	owners := map[[2]string]owner{}
	for _, server := range inventory.Servers {
		key := [2]string{server.Name, ""}
		owners[key] = owner{append(owners[key].clients, server.Clients...), append(owners[key].configs, server.Config)}
	}
	for _, artifact := range inventory.Artifacts {
		key := [2]string{"", artifact.Name}
		owners[key] = owner{clients: append(owners[key].clients, artifact.Clients...)}
	}
	return owners
}

func (w *Waiver) fitsLabels(labels map[string]string) bool {
	return !slices.ContainsFunc(w.Labels, func(label string) bool {
		key, wanted, _ := strings.Cut(label, "=")
		value, isSet := labels[key]
		return !isSet || value != wanted
	})
}

func (w *Waiver) fitsPackage(o owner) bool {
	return w.Package == "" || all(o.configs, parsePackage(w.Package).isAllThatRuns)
}

// fitsClient matches the waiver against the calling client, else the clients that are served, and else those that load the owner.
// A caller can give any name, so for a locked check the configs must confirm it.
func (w *Waiver) fitsClient(o owner, call *sdk.Call, askers []string, isLocked bool) bool {
	if askers == nil {
		askers = o.clients
	}
	isOnlyOne := all(askers, func(client string) bool { return client == w.Client })
	if w.Client != "" && call != nil && slices.Contains(discover.ClientIDs(), call.Client) {
		return call.Client == w.Client && (isOnlyOne || !isLocked)
	}
	return w.Client == "" || isOnlyOne
}

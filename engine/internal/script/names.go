package script

import (
	"encoding/base64"
	"encoding/hex"
	"net/netip"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/mcp-checkup/mcp-checkup/engine/mask"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// unknown stands for the output of a command.
const unknown = "$(...)"

// lazy is a pattern that costs nothing at start-up.
type lazy func() *regexp.Regexp

func compile(source string) lazy {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(source) })
}

func (l lazy) MatchString(text string) bool              { return l().MatchString(text) }
func (l lazy) ReplaceAllString(text, with string) string { return l().ReplaceAllString(text, with) }

var (
	address = compile(`(?i)\b(https?|ftps?|wss?|ssh|git|tcp|s3|gs|smtps?)://(?:[^/\s@'"]*@)?` +
		`(\[[0-9a-f:.]+\]|(?:\$\(\.\.\.\)|[\pL\w.${}-])+)`)
	bareAddress = compile(`(?i)^(?:(?:tcp|udp|openssl|ssl)[46]?(?:-connect)?:|[^/\s@]*@)?` +
		`((?:\$\(\.\.\.\)|[\w.$-])+)(?:[:/?,].*)?$`)
	domain = compile(`\.[a-z][a-z0-9-]+\.?$|^localhost$|^\d+(\.\d+){3}$|^(\d{8,10}|0x[0-9a-f]{8})$`)
	home   = compile(`(?i)^(\$\{?(home|userprofile|env:userprofile|env:home)\b\}?|` +
		`%userprofile%|~\w+|/root\b|(c:)?/(home|users)/[^/*]+)`)
	scheduleStart = compile(`(?m)^\s*(@\w+|([\d*/,-]+\s+){4}[\d*/,-]+)\s+(root\s)?|^\s*Exec(Start\w*)?=|</?string>`)
)

func isUnknown(text string) bool {
	return text == unknown || strings.HasPrefix(text, "$") && !strings.ContainsAny(text, " \n/")
}

func looksLikePath(text string) bool {
	return text != "" && strings.ContainsAny(text[:1], "~/.$") && strings.Contains(text, "/") && !strings.ContainsAny(text, "\n|;:")
}

func cleanPath(text string) string {
	text = strings.ReplaceAll(text, `\`, "/")
	if text != "" && strings.ContainsAny(text[:1], "$%~/cC") {
		text = home.ReplaceAllString(text, "~")
	}
	return path.Clean(text)
}

func (r *reader) kindOf(name string) string {
	kind, seen := r.kinds[name]
	if !seen && strings.ContainsAny(name, "./~_$:") {
		lower := strings.ToLower(name)
		for _, place := range r.Places {
			if place.Pattern.MatchString(lower) {
				kind = place.Kind
				break
			}
		}
		r.kinds[name] = kind
	}
	return kind
}

func (r *reader) pathsIn(v value) (paths []sdk.StepPath) {
	for _, name := range append([]string{v.text}, v.names...) {
		if name == "" || name == "-" || name == unknown || len(name) > shownBytes || strings.Contains(name, "://") ||
			strings.Contains(name, "\n") || name == "/dev/null" || strings.HasPrefix(name, "/dev/std") {
			continue
		}
		if name = cleanPath(name); r.folder != "" && !strings.ContainsAny(name[:1], "~/$") {
			name = path.Join(r.folder, name)
		}
		if next := (sdk.StepPath{Path: name, Kind: r.kindOf(name)}); !slices.Contains(paths, next) {
			paths = append(paths, next)
		}
	}
	return paths
}

// hostsIn returns the hosts of the addresses in a value. With bare, a name without a scheme counts too.
func (r *reader) hostsIn(v value, bare bool) (hosts []sdk.StepHost) {
	for _, text := range append([]string{v.text}, v.names...) {
		var host sdk.StepHost
		if text = cut(text, 4*shownBytes); strings.Contains(text, "://") {
			if match := address().FindStringSubmatch(text); match != nil {
				host = r.host(match[2])
				host.Plain = strings.EqualFold(match[1], "http") || strings.EqualFold(match[1], "ftp")
			}
		} else if bare {
			if match := bareAddress().FindStringSubmatch(text); match != nil && domain.MatchString(strings.ToLower(match[1])) {
				host = r.host(match[1])
			}
		}
		if host.Name != "" && !slices.Contains(hosts, host) {
			hosts = append(hosts, host)
		}
	}
	return hosts
}

func (r *reader) host(name string) sdk.StepHost {
	host := sdk.StepHost{Name: strings.Trim(strings.ToLower(name), "[]."), Kind: "other"}
	labels := strings.Split(strings.ReplaceAll(host.Name, unknown, "$"), ".")
	ip, err := netip.ParseAddr(host.Name)
	switch last := labels[len(labels)-1]; {
	case last == "localhost" || err == nil && (ip.IsLoopback() || ip.IsUnspecified()):
		host.Kind = "local"
	case err == nil && (ip.IsPrivate() || ip.IsLinkLocalUnicast()):
		host.Kind = "private"
	case err == nil || len(labels) == 1 && domain.MatchString(last):
		host.Kind = "address"
	case strings.ContainsAny(strings.Join(labels[max(0, len(labels)-2):], ""), "${"):
		host.Kind = "variable"
	case len(labels) == 1 || last == "local" || last == "internal":
		host.Kind = "private"
	default:
		host.Owner = labels[len(labels)-2]
		if len(labels) > 2 && len(last) == 2 && slices.Contains([]string{"co", "com", "org", "ac"}, host.Owner) {
			host.Owner = labels[len(labels)-3]
		}
		for i := range labels {
			if kind := r.hostKind[strings.Join(labels[i:], ".")]; kind != "" {
				host.Kind = kind
				break
			}
		}
	}
	return host
}

// decode returns the text that hex or base64 stands for, or "".
func decode(text string) string {
	text = strings.Join(strings.Fields(text), "")
	data, err := hex.DecodeString(text)
	if err != nil {
		data, err = base64.RawStdEncoding.DecodeString(strings.NewReplacer("-", "+", "_", "/", "=", "").Replace(text))
	}
	if len(data) > 1 && data[1] == 0 { // PowerShell's is UTF-16
		units := make([]uint16, len(data)/2)
		for i := range units {
			units[i] = uint16(data[2*i]) | uint16(data[2*i+1])<<8
		}
		data = []byte(string(utf16.Decode(units)))
	}
	if err != nil || !utf8.Valid(data) {
		return ""
	}
	return (&mask.Masker{}).Text(string(data)) // the file's own masking could not see into it
}

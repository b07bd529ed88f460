package confine

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"
)

const (
	httpPort  = 80
	httpsPort = 443
	localhost = "localhost"
)

// endpoint is a port of a host. The host is a name in lower case, or an address as netip prints it.
type endpoint struct {
	host string
	port uint16
}

func (e endpoint) String() string { return net.JoinHostPort(e.host, strconv.Itoa(int(e.port))) }

// allowList holds the entries of [Box.Hosts], one for each port. A host in it may start with "*.".
type allowList []endpoint

// CheckHost says what is wrong with an entry of [Box.Hosts].
func CheckHost(entry string) error {
	_, err := parseHosts([]string{entry})
	return err
}

func parseHosts(entries []string) (allowList, error) {
	var list allowList
	for _, entry := range entries {
		// What stands in a URL beside its host may be a secret, so the error does not repeat it.
		if strings.ContainsAny(entry, "/@?#") {
			return nil, errors.New("a host is written with no scheme, user, path or mask, such as api.example.com or db.example.com:5432")
		}
		host, ports, err := parseHost(entry)
		if err != nil {
			return nil, fmt.Errorf("the host %q %w", entry, err)
		}
		for _, port := range ports {
			if one := (endpoint{host, port}); !slices.Contains(list, one) {
				list = append(list, one)
			}
		}
	}
	return list, nil
}

func parseHost(entry string) (string, []uint16, error) {
	host, ports := entry, []uint16{httpsPort, httpPort}
	if before, after, err := net.SplitHostPort(entry); err == nil {
		port, err := strconv.ParseUint(after, 10, 16)
		if err != nil || port == 0 {
			return "", nil, errors.New("needs a port from 1 to 65535 after its colon")
		}
		host, ports = before, []uint16{uint16(port)}
	} else if strings.HasPrefix(entry, "[") && strings.HasSuffix(entry, "]") {
		host = entry[1 : len(entry)-1]
	}
	if address, err := netip.ParseAddr(host); err == nil {
		if address = address.Unmap(); address.IsUnspecified() || address.IsMulticast() || address.Zone() != "" {
			return "", nil, errors.New("is not the address of one machine; for this machine, write localhost:PORT")
		}
		return address.String(), ports, nil
	}
	if strings.ContainsFunc(host, func(r rune) bool { return r > '~' }) {
		return "", nil, errors.New("has letters outside ASCII; write it in the form that starts with xn--")
	}
	name := strings.TrimPrefix(plainHost(host), "*.")
	switch {
	case strings.Contains(name, "*"):
		return "", nil, errors.New("may have a * only as its first part, as in *.example.com")
	case !isHostName(name):
		return "", nil, errors.New("is not a name or an address; write it like api.example.com, db.example.com:5432 or [2001:db8::1]:443")
	case isLocalName(name):
		return localhost, ports, nil
	}
	return plainHost(host), ports, nil
}

// plainHost gives the one spelling under which a host is compared.
func plainHost(host string) string {
	if address, err := netip.ParseAddr(host); err == nil {
		return address.Unmap().String()
	}
	name := []byte(strings.TrimSuffix(host, "."))
	for i, letter := range name {
		if 'A' <= letter && letter <= 'Z' {
			name[i] += 'a' - 'A'
		}
	}
	return string(name)
}

func isHostName(name string) bool {
	labels := strings.Split(name, ".")
	for _, label := range labels {
		if label == "" || len(label) > 63 || strings.Trim(label, "abcdefghijklmnopqrstuvwxyz0123456789-_") != "" {
			return false
		}
	}
	// Some resolvers read a name that ends in a number, such as 127.1, as an address.
	_, err := strconv.ParseUint(labels[len(labels)-1], 0, 64)
	return len(name) <= 253 && err != nil
}

func isLocalName(name string) bool {
	return name == localhost || strings.HasSuffix(name, "."+localhost)
}

func isWildcard(host string) bool { return strings.HasPrefix(host, "*.") }

// covers reports whether the host of an entry stands for host.
func covers(entry, host string) bool {
	switch {
	case isWildcard(entry):
		return strings.HasSuffix(host, entry[1:]) && isHostName(host)
	case entry == localhost:
		return isLocalName(host) || host == "127.0.0.1" || host == "::1"
	}
	return entry == host
}

func (l allowList) allows(to endpoint) bool {
	return slices.ContainsFunc(l, func(entry endpoint) bool { return entry.port == to.port && covers(entry.host, to.host) })
}

// mayLeadTo reports whether an allowed name may stand for an address. Whoever owns a name chooses its address, so no name leads to the
// loopback or to a cloud's metadata, and only a name that was written out leads into a private network.
func (l allowList) mayLeadTo(to endpoint, address netip.Addr) bool {
	address = address.Unmap().WithZone("")
	if l.allows(endpoint{address.String(), to.port}) {
		return true
	}
	within := func(prefix string) bool { return netip.MustParsePrefix(prefix).Contains(address) }
	if within("64:ff9b::/96") { // NAT64 carries an IPv4 address in its last bytes.
		bytes := address.As16()
		address = netip.AddrFrom4([4]byte(bytes[12:]))
	}
	// These are the metadata services that are not link-local: Alibaba's, Azure's, Oracle's, AWS's and Google's.
	metadata := []string{"100.100.100.200/32", "168.63.129.16/32", "192.0.0.192/32", "fd00:ec2::/32", "fd20:ce::254/128"}
	if !address.IsGlobalUnicast() || within("0.0.0.0/8") || slices.ContainsFunc(metadata, within) {
		return false
	}
	return slices.Contains(l, to) || !address.IsPrivate() && !within("100.64.0.0/10")
}

package confine

import (
	"encoding/binary"
	"errors"
	"fmt"
	"net/netip"
	"os"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"
)

const (
	// resolvConf is the text of the box's /etc/resolv.conf.
	resolvConf = "nameserver " + nameServer + "\n"
	nameServer = "127.0.0.53"
	dnsPort    = 53

	loopbackIndex = 1
	// socketsPerMessage stays below the kernel's limit of 253.
	socketsPerMessage = 200
)

// prepareNetwork runs in the new network namespace, with its capabilities, before the program starts. It makes every address a local one,
// and hands the parent the sockets by which it serves and watches the box. link is the file from [openNetwork], and is closed.
func prepareNetwork(link *os.File, hosts []string) error {
	defer link.Close()
	allowed, err := parseHosts(hosts)
	if err != nil {
		return err
	}
	hasIPv6, err := routeAllToLoopback()
	if err != nil {
		return fmt.Errorf("cannot set up the sandbox's loopback: %w", err)
	}
	var sockets socketSet
	defer sockets.close()
	sockets.serve(unix.SOCK_DGRAM, netip.AddrPortFrom(netip.MustParseAddr(nameServer), dnsPort))
	sockets.watch(unix.AF_INET, unix.IPPROTO_TCP, unix.IPPROTO_UDP, unix.IPPROTO_ICMP)
	if hasIPv6 {
		sockets.watch(unix.AF_INET6, unix.IPPROTO_TCP, unix.IPPROTO_UDP, unix.IPPROTO_ICMPV6)
	}
	for _, at := range relayAddresses(allowed) {
		if hasIPv6 || at.Addr().Is4() {
			sockets.serve(unix.SOCK_STREAM, at)
		}
	}
	hostname, err := os.Hostname()
	if err = errors.Join(sockets.err, err); err != nil {
		return fmt.Errorf("cannot open the sandbox's sockets: %w", err)
	}
	for some := range slices.Chunk(sockets.all, socketsPerMessage) {
		if err := unix.Sendmsg(int(link.Fd()), []byte(hostname+"."), unix.UnixRights(some...), nil, unix.MSG_NOSIGNAL); err != nil {
			return fmt.Errorf("cannot hand over the sandbox's sockets: %w", err)
		}
	}
	return nil
}

// relayAddresses says where the parent listens in the box. The names under a wildcard are not known yet, so they take the whole port.
func relayAddresses(allowed allowList) []netip.AddrPort {
	book := newNameBook(allowed)
	var all []netip.AddrPort
	for _, entry := range allowed {
		addresses := loopbacks()
		if literal, err := netip.ParseAddr(entry.host); err == nil {
			addresses = []netip.Addr{literal}
		} else if entry.host != localhost {
			addresses = []netip.Addr{book.addresses[entry.host]}
		}
		wholePort := slices.ContainsFunc(allowed, func(other endpoint) bool { return other.port == entry.port && isWildcard(other.host) })
		for _, address := range addresses {
			if wholePort && !address.Is6() {
				address = netip.IPv4Unspecified()
			}
			all = append(all, netip.AddrPortFrom(address, entry.port))
		}
	}
	slices.SortFunc(all, netip.AddrPort.Compare)
	return slices.Compact(all)
}

// routeAllToLoopback has the kernel refuse a connection to any address at once, with packets that can be watched.
func routeAllToLoopback() (hasIPv6 bool, err error) {
	kernel, err := unix.Socket(unix.AF_NETLINK, unix.SOCK_RAW|unix.SOCK_CLOEXEC, unix.NETLINK_ROUTE)
	if err != nil {
		return false, err
	}
	defer unix.Close(kernel)
	const create = unix.NLM_F_CREATE
	route := func(family uint8, more ...any) error {
		local := unix.RtMsg{Family: family, Table: unix.RT_TABLE_LOCAL, Scope: unix.RT_SCOPE_HOST, Type: unix.RTN_LOCAL}
		parts := []any{local, unix.RtAttr{Len: 8, Type: unix.RTA_OIF}, uint32(loopbackIndex)}
		return askKernel(kernel, unix.RTM_NEWROUTE, create, append(parts, more...)...)
	}
	err = errors.Join(
		askKernel(kernel, unix.RTM_NEWLINK, 0, unix.IfInfomsg{Index: loopbackIndex, Flags: unix.IFF_UP, Change: unix.IFF_UP}),
		// If 127.0.0.1 is the only address, glibc concludes that there is no IPv4, and fails some lookups without asking the name server.
		askKernel(kernel, unix.RTM_NEWADDR, create,
			unix.IfAddrmsg{Family: unix.AF_INET, Prefixlen: 32, Scope: unix.RT_SCOPE_HOST, Index: loopbackIndex},
			unix.RtAttr{Len: 8, Type: unix.IFA_LOCAL}, netip.MustParseAddr(nameServer).As4()),
		// With no source named, a program that asks the route for its own address would be given that of the other end.
		route(unix.AF_INET, unix.RtAttr{Len: 8, Type: unix.RTA_PREFSRC}, loopbacks()[0].As4()))
	return route(unix.AF_INET6) == nil, err
}

func askKernel(kernel int, kind, flags uint16, parts ...any) error {
	var message []byte
	for _, part := range append([]any{unix.NlMsghdr{Type: kind, Flags: flags | unix.NLM_F_REQUEST | unix.NLM_F_ACK}}, parts...) {
		var err error
		if message, err = binary.Append(message, binary.NativeEndian, part); err != nil {
			return err
		}
	}
	binary.NativeEndian.PutUint32(message, uint32(len(message)))
	if _, err := unix.Write(kernel, message); err != nil {
		return err
	}
	reply := make([]byte, 512)
	if _, err := unix.Read(kernel, reply); err != nil {
		return err
	}
	if negated := binary.NativeEndian.Uint32(reply[unix.SizeofNlMsghdr:]); negated != 0 {
		return syscall.Errno(-negated)
	}
	return nil
}

// socketSet collects sockets, and the errors of making them.
type socketSet struct {
	all []int
	err error
}

func (s *socketSet) note(err error) { s.err = errors.Join(s.err, err) }

func (s *socketSet) open(family, kind, protocol int) (int, bool) {
	socket, err := unix.Socket(family, kind|unix.SOCK_CLOEXEC|unix.SOCK_NONBLOCK, protocol)
	if s.note(err); err == nil {
		s.all = append(s.all, socket)
	}
	return socket, err == nil
}

func (s *socketSet) close() {
	for _, socket := range s.all {
		_ = unix.Close(socket)
	}
}

func (s *socketSet) serve(kind int, at netip.AddrPort) {
	family, address := unix.AF_INET6, unix.Sockaddr(&unix.SockaddrInet6{Addr: at.Addr().As16(), Port: int(at.Port())})
	if at.Addr().Is4() {
		family, address = unix.AF_INET, &unix.SockaddrInet4{Addr: at.Addr().As4(), Port: int(at.Port())}
	}
	socket, ok := s.open(family, kind, 0)
	if !ok {
		return
	}
	s.note(unix.SetsockoptInt(socket, unix.IPPROTO_IP, unix.IP_FREEBIND, 1))
	s.note(unix.Bind(socket, address))
	if kind == unix.SOCK_STREAM {
		s.note(unix.Listen(socket, maxRelayed))
	} else {
		s.note(unix.SetsockoptInt(socket, unix.SOL_SOCKET, unix.SO_RCVBUF, queueBytes))
	}
}

// queueBytes is the room for packets that the parent has not read yet. The system may grant less.
const queueBytes = 4 << 20

// watch opens raw sockets, which get a copy of each packet. Closing a packet socket would wait many milliseconds for the kernel.
func (s *socketSet) watch(family int, protocols ...int) {
	for _, protocol := range protocols {
		socket, ok := s.open(family, unix.SOCK_RAW, protocol)
		if !ok {
			return
		}
		s.note(unix.SetsockoptInt(socket, unix.SOL_SOCKET, unix.SO_RCVBUF, queueBytes))
		if protocol == unix.IPPROTO_TCP {
			s.note(unix.SetsockoptSockFprog(socket, unix.SOL_SOCKET, unix.SO_ATTACH_FILTER, handshakeFilter(family)))
		} else if family == unix.AF_INET6 {
			s.note(unix.SetsockoptInt(socket, unix.IPPROTO_IPV6, unix.IPV6_RECVPKTINFO, 1))
		}
	}
}

// handshakeFilter keeps the segments with SYN or RST, so that no data is copied. Only IPv4 packets come with their IP header.
func handshakeFilter(family int) *unix.SockFprog {
	skipHeader := unix.SockFilter{Code: unix.BPF_LDX | unix.BPF_IMM}
	if family == unix.AF_INET {
		skipHeader.Code = unix.BPF_LDX | unix.BPF_B | unix.BPF_MSH
	}
	program := [...]unix.SockFilter{
		skipHeader,
		{Code: unix.BPF_LD | unix.BPF_B | unix.BPF_IND, K: tcpFlagsAt},
		{Code: unix.BPF_JMP | unix.BPF_JSET | unix.BPF_K, K: tcpSYN | tcpRST, Jf: 2},
		{Code: unix.BPF_JMP | unix.BPF_JSET | unix.BPF_K, K: tcpACK, Jf: 1},
		{Code: unix.BPF_RET | unix.BPF_K, K: 128},
		{Code: unix.BPF_RET | unix.BPF_K},
	}
	return &unix.SockFprog{Len: uint16(len(program)), Filter: &program[0]}
}

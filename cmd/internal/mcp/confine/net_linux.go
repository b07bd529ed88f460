package confine

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

const (
	tcpFlagsAt = 13
	tcpSYN     = 0x02
	tcpRST     = 0x04
	tcpACK     = 0x10
	ipv6Header = 40
)

// network serves and watches a box's network namespace from outside. The namespace has no way out, so a fault here contains no less.
// This process holds the sockets, so what they have queued outlives the box.
type network struct {
	*relay
	book     *nameBook
	hostname string

	link    *os.File
	sockets []*os.File
	// receiving ends when the sockets have come, and reading when all that they hold is read.
	receiving, reading sync.WaitGroup
	once               sync.Once
}

// openNetwork is the parent's half. The box's first process must inherit link and pass it to [prepareNetwork]; the caller closes its own
// copy once that process has started. It does not wait for the box.
func openNetwork(box *Box) (served *network, link *os.File, err error) {
	return openNetworkTo(box, realOutside())
}

func openNetworkTo(box *Box, world outside) (*network, *os.File, error) {
	relay, err := newRelay(box, world)
	if err != nil {
		return nil, nil, err
	}
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_SEQPACKET|unix.SOCK_CLOEXEC|unix.SOCK_NONBLOCK, 0)
	if err != nil {
		relay.close()
		return nil, nil, fmt.Errorf("cannot make a link to the sandbox's network: %w", err)
	}
	n := &network{relay: relay, book: newNameBook(relay.allowed), link: os.NewFile(uintptr(pair[0]), "network")}
	n.receiving.Go(func() { readUntilStopped(n.link, n.receiveSockets) })
	return n, os.NewFile(uintptr(pair[1]), "network"), nil
}

// close is called once the box's processes have ended, or never began. When it returns, every attempt has been reported.
func (n *network) close() {
	n.once.Do(func() {
		_ = n.link.SetReadDeadline(time.Now())
		n.receiving.Wait()
		for _, socket := range n.sockets {
			_ = socket.SetReadDeadline(time.Now())
		}
		n.reading.Wait()
		for _, socket := range append(n.sockets, n.link) {
			_ = socket.Close()
		}
		n.relay.close()
	})
}

// readUntilStopped calls readOne while that finds something, whenever the socket is ready. After a deadline, it reads the rest and ends.
func readUntilStopped(socket *os.File, readOne func(socket int) bool) {
	raw, err := socket.SyscallConn()
	if err != nil {
		return
	}
	// The bound is more than a queue holds, and lets a deadline through during a flood.
	readSome := func(socket uintptr) (more bool) {
		for range 20_000 {
			if !readOne(int(socket)) {
				return false
			}
		}
		return true
	}
	for err == nil {
		err = raw.Read(readSome)
	}
	_ = raw.Control(func(socket uintptr) { readSome(socket) })
}

func (n *network) receiveSockets(link int) bool {
	text, control := make([]byte, 256), make([]byte, unix.CmsgSpace(4*socketsPerMessage))
	length, controlLength, _, _, err := unix.Recvmsg(link, text, control, unix.MSG_CMSG_CLOEXEC|unix.MSG_DONTWAIT)
	if err != nil || length == 0 {
		return false
	}
	if n.sockets == nil {
		n.hostname = plainHost(string(text[:length]))
	}
	messages, _ := unix.ParseSocketControlMessage(control[:controlLength])
	for _, message := range messages {
		sockets, _ := unix.ParseUnixRights(&message)
		for _, socket := range sockets {
			readOne, file := n.readerOf(socket), os.NewFile(uintptr(socket), "network")
			n.sockets = append(n.sockets, file)
			n.reading.Go(func() { readUntilStopped(file, readOne) })
		}
	}
	return true
}

func (n *network) readerOf(socket int) func(socket int) bool {
	kind, _ := unix.GetsockoptInt(socket, unix.SOL_SOCKET, unix.SO_TYPE)
	protocol, _ := unix.GetsockoptInt(socket, unix.SOL_SOCKET, unix.SO_PROTOCOL)
	if kind == unix.SOCK_STREAM {
		return n.accept
	}
	packet, control := make([]byte, 1500), make([]byte, unix.CmsgSpace(unix.SizeofInet6Pktinfo))
	return func(socket int) bool {
		length, controlLength, _, from, err := unix.Recvmsg(socket, packet, control, unix.MSG_DONTWAIT)
		if err != nil {
			return !errors.Is(err, unix.EAGAIN)
		}
		if kind == unix.SOCK_DGRAM {
			if reply := n.answer(packet[:length]); reply != nil {
				_ = unix.Sendto(socket, reply, unix.MSG_DONTWAIT, from)
			}
		} else if from, isIPv6 := from.(*unix.SockaddrInet6); isIPv6 {
			to, _ := netip.AddrFromSlice(control[min(unix.CmsgLen(0), controlLength):min(unix.CmsgLen(net.IPv6len), controlLength)])
			n.see(protocol, netip.AddrFrom16(from.Addr), to, packet[:length])
		} else {
			from, to, payload := splitIPv4(packet[:length])
			n.see(protocol, from, to, payload)
		}
		return true
	}
}

func (n *network) accept(listener int) bool {
	socket, _, err := unix.Accept4(listener, unix.SOCK_CLOEXEC|unix.SOCK_NONBLOCK)
	if err != nil {
		return errors.Is(err, unix.ECONNABORTED)
	}
	file := os.NewFile(uintptr(socket), "connection")
	inner, err := net.FileConn(file)
	_ = file.Close()
	if err != nil {
		return true
	}
	at, _ := inner.LocalAddr().(*net.TCPAddr)
	to := n.book.endpointAt(at.AddrPort())
	n.take(inner, func() (net.Conn, endpoint, *bufio.Reader, error) {
		outer, err := n.connect(to)
		return outer, to, bufio.NewReader(inner), err
	})
	return true
}

// see reads an attempt from a packet. On the loopback only a refused connection counts, because the program may talk to itself.
func (n *network) see(protocol int, from, to netip.Addr, payload []byte) {
	const shortest = 8
	if len(payload) < shortest {
		return
	}
	switch protocol {
	case unix.IPPROTO_TCP:
		n.seeHandshake(from, payload)
	case unix.IPPROTO_UDP:
		if to.IsValid() && !to.IsLoopback() {
			n.attempts.reached(n.book.endpointAt(netip.AddrPortFrom(to, binary.BigEndian.Uint16(payload[2:]))))
		}
	case unix.IPPROTO_ICMP:
		const unreachable = 3
		if _, to, datagram := splitIPv4(payload[shortest:]); payload[0] == unreachable {
			n.seeRefusedDatagram(to, datagram)
		}
	case unix.IPPROTO_ICMPV6:
		const unreachable = 1
		if quoted := payload[shortest:]; payload[0] == unreachable && len(quoted) > ipv6Header {
			n.seeRefusedDatagram(netip.AddrFrom16([16]byte(quoted[24:])), quoted[ipv6Header:])
		}
	}
}

// seeHandshake reads the kernel's answer to a SYN, which comes from the address and port that were asked for.
func (n *network) seeHandshake(from netip.Addr, segment []byte) {
	if len(segment) <= tcpFlagsAt {
		return
	}
	taken := segment[tcpFlagsAt]&(tcpSYN|tcpACK) == tcpSYN|tcpACK
	// The reset of a connection that existed has a sequence number.
	refused := segment[tcpFlagsAt]&(tcpRST|tcpACK) == tcpRST|tcpACK && binary.BigEndian.Uint32(segment[4:]) == 0
	switch to := n.book.endpointAt(netip.AddrPortFrom(from, binary.BigEndian.Uint16(segment))); {
	case taken && from.IsLoopback():
		n.attempts.answeredLocally(to.port)
	case refused && from.IsLoopback():
		n.attempts.refusedLocally(to)
	case (taken || refused) && !n.allowed.allows(to):
		n.attempts.reached(to)
	}
}

func (n *network) seeRefusedDatagram(to netip.Addr, datagram []byte) {
	// An answer of the name server is refused when its client did not wait.
	if len(datagram) >= 4 && to.IsLoopback() && binary.BigEndian.Uint16(datagram) != dnsPort {
		n.attempts.refusedLocally(endpoint{to.String(), binary.BigEndian.Uint16(datagram[2:])})
	}
}

func splitIPv4(packet []byte) (from, to netip.Addr, payload []byte) {
	const shortestHeader = 20
	if len(packet) < shortestHeader {
		return from, to, nil
	}
	return netip.AddrFrom4([4]byte(packet[12:])), netip.AddrFrom4([4]byte(packet[16:])), packet[min(int(packet[0]&0xf)*4, len(packet)):]
}

// answeredLocally notes that a listener in the box took a connection.
func (a *attempts) answeredLocally(port uint16) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.ownPorts[port] = true
	a.local -= a.drop(func(held heldAct) bool { return held.local && held.act.Detail == portText(port) })
}

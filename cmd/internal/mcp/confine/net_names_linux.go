package confine

import (
	"net/netip"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/dns/dnsmessage"
)

// maxNames is how many allowed names get an address, and again how many others. Both together fit the made-up range.
const maxNames = 30_000

// madeUpAddress returns the address of the name with that number. No packet leaves the box, so any range would do.
// This range counts as public, because servers that guard against forged requests refuse private and reserved addresses.
// The internet has no hosts in it.
func madeUpAddress(number int) netip.Addr {
	return netip.AddrFrom4([4]byte{11, 254, byte(number / 254), byte(number%254 + 1)})
}

// nameBook gives each name that the program looks up an address of its own, so that a connection shows which name it is for.
type nameBook struct {
	allowed allowList

	mutex        sync.Mutex
	addresses    map[string]netip.Addr
	names        map[netip.Addr]string
	next, denied int
}

// newNameBook gives the same addresses to the names that are written out in the list, in the box and outside it.
func newNameBook(allowed allowList) *nameBook {
	book := &nameBook{allowed: allowed, addresses: map[string]netip.Addr{}, names: map[netip.Addr]string{}}
	for _, entry := range allowed {
		if isHostName(entry.host) && entry.host != localhost {
			book.addressOf(entry.host)
		}
	}
	return book
}

func (b *nameBook) addressOf(name string) (netip.Addr, bool) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if address, known := b.addresses[name]; known {
		return address, true
	}
	if b.allowed.allowsSomePort(name) {
		if len(b.names)-b.denied >= maxNames {
			return netip.Addr{}, false
		}
	} else {
		if b.denied >= maxNames {
			return netip.Addr{}, false
		}
		b.denied++
	}
	for b.allowed.allowsSomePort(madeUpAddress(b.next).String()) {
		b.next++
	}
	address := madeUpAddress(b.next)
	b.next++
	b.addresses[name], b.names[address] = address, name
	return address, true
}

func (b *nameBook) endpointAt(at netip.AddrPort) endpoint {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	address := at.Addr().Unmap()
	if name, known := b.names[address]; known {
		return endpoint{name, at.Port()}
	}
	return endpoint{address.String(), at.Port()}
}

// answer is the box's name server. It asks nobody. It returns nil for what is not a query.
func (n *network) answer(query []byte) []byte {
	var parser dnsmessage.Parser
	header, err := parser.Start(query)
	if err != nil || header.Response {
		return nil
	}
	reply := dnsmessage.Message{
		Header: dnsmessage.Header{ID: header.ID, Response: true, RecursionDesired: header.RecursionDesired, RecursionAvailable: true},
	}
	if question, err := parser.Question(); err != nil {
		reply.RCode = dnsmessage.RCodeFormatError
	} else {
		reply.Questions = []dnsmessage.Question{question}
		switch address, found := n.lookUp(plainHost(question.Name.String())); {
		case !found:
			reply.RCode = dnsmessage.RCodeNameError
		case question.Type == dnsmessage.TypeA:
			reply.Answers = []dnsmessage.Resource{{
				Header: dnsmessage.ResourceHeader{Name: question.Name, Class: dnsmessage.ClassINET, TTL: 3600},
				Body:   &dnsmessage.AResource{A: address.As4()},
			}}
		}
	}
	packed, _ := reply.Pack()
	return packed
}

func (n *network) lookUp(name string) (netip.Addr, bool) {
	switch {
	case name == "" || isOwnReverseName(name):
		return netip.Addr{}, false
	case n.allowed.allowsSomePort(name) && !isLocalName(name):
	case isLocalName(name) || name == n.hostname || name == "localhost.localdomain":
		return loopbacks()[0], true
	default:
		n.attempts.lookedUp(name)
	}
	return n.book.addressOf(name)
}

// isOwnReverseName reports whether a lookup asks for the name of an address of the box, as a server does when it starts to listen.
func isOwnReverseName(name string) bool {
	zeros := strings.Repeat(".0", 31) + ".ip6.arpa"
	if name == "0"+zeros || name == "1"+zeros {
		return true
	}
	reversed, isReverse := strings.CutSuffix(name, ".in-addr.arpa")
	parts := strings.Split(reversed, ".")
	slices.Reverse(parts)
	address, err := netip.ParseAddr(strings.Join(parts, "."))
	madeUp := netip.PrefixFrom(madeUpAddress(0), 16)
	return isReverse && err == nil && (address.IsLoopback() || address.IsUnspecified() || madeUp.Contains(address))
}

func (l allowList) allowsSomePort(host string) bool {
	return slices.ContainsFunc(l, func(entry endpoint) bool { return covers(entry.host, host) })
}

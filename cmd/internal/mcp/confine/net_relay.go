package confine

import (
	"bufio"
	"context"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"sync"
	"time"
)

const (
	// maxRelayed keeps a confined program from using up the descriptors of the process that serves it.
	maxRelayed = 512
	dialLimit  = 30 * time.Second
	// nextAddressAfter is how long one address of a name may be silent before the next is tried beside it.
	nextAddressAfter = 250 * time.Millisecond
	// lastWordsLimit is how long the bytes that a program sent before it ended may take to leave.
	lastWordsLimit = time.Second
)

var errNotAllowed = errors.New("the sandbox does not allow this host")

// outside is how the relay reaches the real network.
type outside struct {
	resolve func(ctx context.Context, network, name string) ([]netip.Addr, error)
	dial    func(ctx context.Context, network, address string) (net.Conn, error)
	proxy   func(*http.Request) (*url.URL, error)
}

func realOutside() outside {
	return outside{net.DefaultResolver.LookupNetIP, new(net.Dialer).DialContext, http.ProxyFromEnvironment}
}

// relay carries a confined program's connections to the hosts that it may reach.
type relay struct {
	outside
	allowed  allowList
	attempts *attempts

	ctx    context.Context
	cancel context.CancelFunc
	slots  chan struct{}
	// running counts the connections, and sending those on which the program may still have bytes to send.
	running, sending sync.WaitGroup
}

func newRelay(box *Box, world outside) (*relay, error) {
	allowed, err := parseHosts(box.Hosts)
	if err != nil {
		return nil, err
	}
	r := &relay{outside: world, allowed: allowed, attempts: newAttempts(box.Tell), slots: make(chan struct{}, maxRelayed)}
	r.ctx, r.cancel = context.WithCancel(context.Background())
	return r, nil
}

// A route opens the outward connection for a connection of the program. It returns where that leads, and what the program sends there.
type route func() (outer net.Conn, to endpoint, sent *bufio.Reader, err error)

// take owns inner from here on, and returns at once.
func (r *relay) take(inner net.Conn, open route) {
	select {
	case r.slots <- struct{}{}:
	default:
		reset(inner)
		return
	}
	r.sending.Add(1)
	r.running.Go(func() {
		defer func() { <-r.slots }()
		defer context.AfterFunc(r.ctx, func() { reset(inner) })()
		outer, to, sent, err := open()
		if err != nil {
			r.sending.Done()
			reset(inner)
			return
		}
		defer r.closeAtEnd(outer)()
		r.carry(inner, outer, to, sent)
	})
}

func (r *relay) closeAtEnd(conn net.Conn) (forget func() bool) {
	return context.AfterFunc(r.ctx, func() { _ = conn.Close() })
}

// carry copies both ways until both have ended. A failure is passed on as a reset, so that what was cut is not taken as whole.
func (r *relay) carry(inner, outer net.Conn, to endpoint, sent *bufio.Reader) {
	var answers sync.WaitGroup
	answers.Go(func() {
		if _, err := io.Copy(inner, outer); err != nil {
			reset(inner)
			reset(outer)
		}
		closeWrite(inner)
	})
	// A host that stops reading may have answered first, so after a failed write its answer is still carried.
	writer := &watchedWriter{to: outer}
	if err := r.send(writer, sent, to); err != nil && !writer.failed {
		reset(inner)
		reset(outer)
	}
	closeWrite(outer)
	r.sending.Done()
	answers.Wait()
	_ = inner.Close()
	_ = outer.Close()
}

// close ends all connections and reports the last attempts. Nothing may be taken after it.
func (r *relay) close() {
	late := time.AfterFunc(lastWordsLimit, r.cancel)
	r.sending.Wait()
	late.Stop()
	r.cancel()
	r.running.Wait()
	r.attempts.end()
}

type watchedWriter struct {
	to     io.Writer
	failed bool
}

func (w *watchedWriter) Write(bytes []byte) (int, error) {
	n, err := w.to.Write(bytes)
	w.failed = err != nil
	return n, err
}

func reset(conn net.Conn) {
	if tcp, ok := conn.(*net.TCPConn); ok {
		_ = tcp.SetLinger(0)
	}
	_ = conn.Close()
}

func closeWrite(conn net.Conn) {
	if half, ok := conn.(interface{ CloseWrite() error }); ok {
		_ = half.CloseWrite()
	}
}

func (r *relay) deny(to endpoint) error {
	r.attempts.reached(to)
	return errNotAllowed
}

// connect opens the outward connection. Only an allowed name is looked up, and only the addresses that were judged are dialled.
func (r *relay) connect(to endpoint) (net.Conn, error) {
	if !r.allowed.allows(to) {
		return nil, r.deny(to)
	}
	ctx, cancel := context.WithTimeout(r.ctx, dialLimit)
	defer cancel()
	addresses, err := r.addressesOf(ctx, to)
	if errors.Is(err, errNotAllowed) {
		return nil, err
	}
	if to.port == httpsPort && !isLocalName(to.host) {
		// Behind a proxy, a name often does not resolve on this machine.
		switch proxy, err := r.proxy(&http.Request{URL: &url.URL{Scheme: "https", Host: to.String()}}); {
		case err != nil:
			return nil, err
		case proxy != nil:
			return r.tunnel(ctx, proxy, to)
		}
	}
	if err != nil {
		return nil, err
	}
	return r.dialFirst(ctx, addresses, to.port)
}

func (r *relay) addressesOf(ctx context.Context, to endpoint) ([]netip.Addr, error) {
	address, err := netip.ParseAddr(to.host)
	// The program's choice between the two addresses of localhost says nothing about where the user's service listens.
	if covers(localhost, to.host) && r.allowed.allows(endpoint{localhost, to.port}) {
		return loopbacks(), nil
	} else if err == nil {
		return []netip.Addr{address}, nil
	}
	addresses, err := r.resolve(ctx, "ip", to.host)
	if err != nil {
		return nil, err
	}
	addresses = slices.DeleteFunc(addresses, func(address netip.Addr) bool { return !r.allowed.mayLeadTo(to, address) })
	if len(addresses) == 0 {
		return nil, r.deny(to)
	}
	return addresses, nil
}

func loopbacks() []netip.Addr {
	return []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1}), netip.IPv6Loopback()}
}

// dialFirst returns a connection to the first of the addresses that answers.
func (r *relay) dialFirst(ctx context.Context, addresses []netip.Addr, port uint16) (net.Conn, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	won := make(chan net.Conn, 1)
	var dials sync.WaitGroup
	for _, address := range addresses {
		if ctx.Err() != nil {
			break
		}
		turn, next := context.WithTimeout(ctx, nextAddressAfter)
		dials.Go(func() {
			defer next()
			conn, err := r.dial(ctx, "tcp", netip.AddrPortFrom(address.Unmap(), port).String())
			if err != nil {
				return
			}
			select {
			case won <- conn:
				cancel()
			default:
				_ = conn.Close()
			}
		})
		<-turn.Done()
	}
	dials.Wait()
	if len(won) == 0 {
		return nil, errors.New("the host does not answer")
	}
	return <-won, nil
}

// tunnel reaches a host through the user's own proxy.
func (r *relay) tunnel(ctx context.Context, proxy *url.URL, to endpoint) (net.Conn, error) {
	if proxy.Scheme != "http" && proxy.Scheme != "https" {
		return nil, fmt.Errorf("the sandbox cannot use a %s proxy", proxy.Scheme)
	}
	port := proxy.Port()
	if port == "" {
		port = proxy.Scheme
	}
	plain, err := r.dial(ctx, "tcp", net.JoinHostPort(proxy.Hostname(), port))
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { _ = plain.Close() })()
	conn := plain
	if proxy.Scheme == "https" {
		conn = tls.Client(plain, &tls.Config{ServerName: proxy.Hostname(), MinVersion: tls.VersionTLS12})
	}
	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: to.String()}, Host: to.String(), Header: http.Header{}}
	if proxy.User != nil {
		password, _ := proxy.User.Password()
		request.Header.Set("Proxy-Authorization", basicLogin(proxy.User.Username(), password))
	}
	if err = request.Write(conn); err == nil {
		err = readConsent(conn, request)
	}
	if err != nil {
		_ = conn.Close()
		return nil, err
	}
	return conn, nil
}

func basicLogin(user, password string) string {
	return "Basic " + base64.StdEncoding.EncodeToString([]byte(user+":"+password))
}

// readConsent reads a proxy's answer and none of the host's bytes after it.
func readConsent(conn net.Conn, request *http.Request) error {
	head := bufio.NewReader(io.LimitReader(byteByByte{conn}, maxHead))
	answer, err := http.ReadResponse(head, request) //nolint:bodyclose // Its body is the tunnel.
	if err == nil && answer.StatusCode/100 != 2 {
		return fmt.Errorf("the proxy answered with status %d", answer.StatusCode)
	}
	return err
}

type byteByByte struct{ from io.Reader }

func (b byteByByte) Read(into []byte) (int, error) { return b.from.Read(into[:min(len(into), 1)]) }

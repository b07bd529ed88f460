package confine

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"sync"
	"time"
)

const proxyUser = "sandbox"

// loopbackProxy is the way out on a system that has no network namespaces. Only programs that follow the proxy variables find it.
type loopbackProxy struct {
	*relay
	listener *net.TCPListener
	// password keeps out the machine's other programs.
	password  string
	accepting sync.WaitGroup
}

func openProxy(box *Box, world outside) (*loopbackProxy, error) {
	relay, err := newRelay(box, world)
	if err != nil {
		return nil, err
	}
	listener, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: loopbacks()[0].AsSlice()})
	if err != nil {
		relay.close()
		return nil, fmt.Errorf("cannot open the sandbox's proxy: %w", err)
	}
	p := &loopbackProxy{relay: relay, listener: listener, password: rand.Text()}
	p.accepting.Go(p.accept)
	return p, nil
}

func (p *loopbackProxy) accept() {
	for {
		inner, err := p.listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		} else if err != nil {
			time.Sleep(100 * time.Millisecond) // Descriptors may come free.
			continue
		}
		p.take(inner, func() (net.Conn, endpoint, *bufio.Reader, error) { return p.open(inner) })
	}
}

// ports returns the loopback ports that the program must reach: the proxy's, and those that the user allowed.
func (p *loopbackProxy) ports() []uint16 {
	at, _ := p.listener.Addr().(*net.TCPAddr)
	ports := []uint16{at.AddrPort().Port()}
	for _, entry := range p.allowed {
		if covers(localhost, entry.host) {
			ports = append(ports, entry.port)
		}
	}
	return ports
}

func (p *loopbackProxy) variables() []string {
	address := "http://" + proxyUser + ":" + p.password + "@" + p.listener.Addr().String()
	return []string{
		"HTTPS_PROXY=" + address, "https_proxy=" + address, "HTTP_PROXY=" + address, "http_proxy=" + address,
		"ALL_PROXY=", "all_proxy=", "NO_PROXY=", "no_proxy=", "NODE_USE_ENV_PROXY=1",
	}
}

func (p *loopbackProxy) close() {
	_ = p.listener.Close()
	p.accepting.Wait()
	p.relay.close()
}

func (p *loopbackProxy) open(inner net.Conn) (outer net.Conn, to endpoint, sent *bufio.Reader, err error) {
	requests := newRequestReader(inner)
	_ = inner.SetReadDeadline(time.Now().Add(dialLimit))
	request, err := requests.next()
	if err != nil {
		return nil, to, nil, err
	}
	_ = inner.SetReadDeadline(time.Time{})
	login := request.Header.Get("Proxy-Authorization")
	if subtle.ConstantTimeCompare([]byte(login), []byte(basicLogin(proxyUser, p.password))) != 1 {
		return nil, to, nil, turnAway(inner, http.StatusProxyAuthRequired)
	}
	port, err := strconv.ParseUint(cmp.Or(request.URL.Port(), portText(httpPort)), 10, 16)
	if err != nil || request.URL.Hostname() == "" || request.Method != http.MethodConnect && request.URL.Scheme != "http" {
		return nil, to, nil, turnAway(inner, http.StatusBadRequest)
	}
	to = endpoint{plainHost(request.URL.Hostname()), uint16(port)}
	if outer, err = p.connect(to); errors.Is(err, errNotAllowed) {
		return nil, to, nil, turnAway(inner, http.StatusForbidden)
	} else if err != nil {
		return nil, to, nil, turnAway(inner, http.StatusBadGateway)
	}
	if err = p.begin(inner, outer, request); err != nil {
		_ = outer.Close()
	}
	return outer, to, requests.Reader, err
}

func (p *loopbackProxy) begin(inner, outer net.Conn, request *http.Request) error {
	if request.Method == http.MethodConnect {
		_, err := fmt.Fprint(inner, "HTTP/1.1 200 OK\r\n\r\n")
		return err
	}
	defer p.closeAtEnd(outer)()
	// The client's next request may be for another host, so it must come on a new connection.
	request.Close = true
	for _, name := range []string{"Connection", "Proxy-Connection", "Proxy-Authorization"} {
		request.Header.Del(name)
	}
	return writeRequest(outer, request)
}

func turnAway(inner net.Conn, status int) error {
	header := http.Header{"Proxy-Authenticate": {`Basic realm="sandbox"`}}
	_ = (&http.Response{StatusCode: status, ProtoMajor: 1, ProtoMinor: 1, Header: header, Close: true}).Write(inner)
	_ = inner.Close()
	return errors.New(http.StatusText(status))
}

package confine

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
)

// maxHead is the most that is read to learn which host a request is for.
const maxHead = 64 << 10

// send copies what the program sends to a host. One address often serves the sites of many owners, and picks among them by the name in
// the TLS greeting or the HTTP request. So that name must be allowed too. A name inside the encryption cannot be seen.
func (r *relay) send(outer io.Writer, sent *bufio.Reader, to endpoint) error {
	if isHostName(to.host) && !isLocalName(to.host) {
		if to.port == httpPort {
			return r.sendRequests(outer, sent, to.host)
		}
		if startsTLS(sent) {
			var greeting bytes.Buffer
			name, err := greetedName(io.TeeReader(io.LimitReader(sent, maxHead), &greeting))
			if err != nil && to.port == httpsPort {
				return r.deny(to)
			}
			if named := (endpoint{plainHost(name), to.port}); name != "" && !r.allowed.allows(named) {
				return r.deny(named)
			}
			if _, err := greeting.WriteTo(outer); err != nil {
				return err
			}
		}
	}
	_, err := io.Copy(outer, sent)
	return err
}

// startsTLS waits for a second byte only where the first is the type of a TLS record.
func startsTLS(sent *bufio.Reader) bool {
	const firstRecordType, lastRecordType, majorVersion = 20, 23, 3
	if start, err := sent.Peek(1); err != nil || start[0] < firstRecordType || start[0] > lastRecordType {
		return false
	}
	start, err := sent.Peek(2)
	return err == nil && start[1] == majorVersion
}

// greetedName has crypto/tls read a ClientHello, and stops it before it answers.
func greetedName(sent io.Reader) (string, error) {
	var hello *tls.ClientHelloInfo
	config := &tls.Config{MinVersion: tls.VersionTLS12, GetConfigForClient: func(read *tls.ClientHelloInfo) (*tls.Config, error) {
		hello = read
		return nil, errors.ErrUnsupported
	}}
	if err := tls.Server(listenOnly{from: sent}, config).Handshake(); hello == nil {
		return "", err
	}
	return hello.ServerName, nil
}

type listenOnly struct {
	net.Conn
	from io.Reader
}

func (l listenOnly) Read(into []byte) (int, error) { return l.from.Read(into) }
func (listenOnly) Write([]byte) (int, error)       { return 0, errors.ErrUnsupported }

// sendRequests checks each request of a connection, and writes it anew so that the host cannot read it in another way.
func (r *relay) sendRequests(outer io.Writer, sent io.Reader, host string) error {
	requests := newRequestReader(sent)
	for {
		request, err := requests.next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		request.Host = cmp.Or(request.Host, host)
		if named := (endpoint{plainHost((&url.URL{Host: request.Host}).Hostname()), httpPort}); !r.allowed.allows(named) {
			return r.deny(named)
		}
		if err := writeRequest(outer, request); err != nil {
			return err
		}
	}
}

func writeRequest(to io.Writer, request *http.Request) error {
	if _, has := request.Header["User-Agent"]; !has {
		request.Header.Set("User-Agent", "") // Otherwise Go adds its own.
	}
	return request.Write(to)
}

// requestReader reads requests whose heads are bounded.
type requestReader struct {
	limit *io.LimitedReader
	*bufio.Reader
}

func newRequestReader(from io.Reader) requestReader {
	limit := &io.LimitedReader{R: from}
	return requestReader{limit, bufio.NewReader(limit)}
}

func (r requestReader) next() (*http.Request, error) {
	r.limit.N = maxHead
	defer func() { r.limit.N = 1 << 62 }()
	return http.ReadRequest(r.Reader)
}

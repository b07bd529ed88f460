package export

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/version"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/certs"
)

const (
	mostTries    = 4
	longestPause = time.Minute
	largestReply = 64 << 10
)

// A redirect would hand the events and the headers to an address that the file does not name.
var client = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

// deliver returns how many entries were lost, and why. No error quotes the address or the reply, which may repeat it.
func deliver(ctx context.Context, to Destination, batch []*entry) (lost int64, err error) {
	contentType, body, err := to.encode(batch)
	if err != nil {
		return int64(len(batch)), err
	}
	pauses := backoff.NewExponentialBackOff()
	var earlier error
	for try := 1; ; try++ {
		reply, fault := post(ctx, to.Address(), contentType, body)
		switch {
		case fault == nil:
			if lost = min(to.rejected(reply), int64(len(batch))); lost > 0 {
				return lost, errRejected
			}
			return 0, nil
		case ctx.Err() != nil:
			return int64(len(batch)), cmp.Or(earlier, errFlush)
		case !fault.mayPass || try == mostTries || fault.pause > longestPause:
			return int64(len(batch)), fault
		}
		earlier = fault
		select {
		case <-time.After(max(pauses.NextBackOff(), fault.pause)):
		case <-ctx.Done():
		}
	}
}

// failure is that of one request.
type failure struct {
	text    string
	mayPass bool
	// pause is what the receiver has asked for.
	pause time.Duration
}

func (f *failure) Error() string { return f.text }

func post(ctx context.Context, to Endpoint, contentType string, body []byte) ([]byte, *failure) {
	ctx, cancel := context.WithTimeout(ctx, to.Timeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, to.URL, bytes.NewReader(body))
	if err != nil {
		return nil, &failure{text: "its address is not valid"}
	}
	request.Header.Set("Content-Type", contentType)
	request.Header.Set("User-Agent", "mcp-checkup/"+version.String())
	for name, value := range to.Headers {
		request.Header.Set(name, value)
	}
	request.Host = request.Header.Get("Host")
	response, err := client.Do(request)
	if err != nil {
		return nil, unreached(err, to.Timeout)
	}
	defer response.Body.Close()
	reply, _ := io.ReadAll(io.LimitReader(response.Body, largestReply))
	code := response.StatusCode
	fault := &failure{text: fmt.Sprint("it answered HTTP ", code), pause: pauseOf(response.Header.Get("Retry-After"))}
	switch {
	case code/100 == 2:
		return reply, nil
	case code/100 == 3:
		fault.text += ", and no redirect is followed; name the final address"
	case code == http.StatusTooManyRequests, code >= http.StatusInternalServerError:
		fault.mayPass = true
	default:
		fault.text += "; check its address, headers and format"
	}
	return nil, fault
}

// unreached does not let a request that timed out be sent again, as the receiver may have acted on it.
func unreached(err error, timeout time.Duration) *failure {
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return &failure{text: "its certificate is not trusted; name its authority's PEM file in NODE_EXTRA_CA_CERTS"}
	}
	if unread, ok := errors.AsType[*certs.FileError](err); ok {
		return &failure{text: unread.Error()}
	}
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		return &failure{text: "its host's name is not found", mayPass: true}
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return &failure{text: fmt.Sprint("it did not answer within ", timeout)}
	}
	return &failure{text: "it cannot be reached", mayPass: true}
}

func pauseOf(retryAfter string) time.Duration {
	if seconds, err := strconv.ParseFloat(retryAfter, 64); err == nil && seconds > 0 {
		return time.Duration(min(seconds, 1e6) * float64(time.Second))
	}
	if date, err := http.ParseTime(retryAfter); err == nil {
		return time.Until(date)
	}
	return 0
}

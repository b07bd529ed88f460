package llm

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/certs"
)

const (
	countTimeout = 15 * time.Second
	chatTimeout  = 2 * time.Minute
	mostTries    = 4
	longestPause = time.Minute
	largestReply = 4 << 20
)

// A redirect is not followed, as it would take the key along.
var client = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

// statusError is a reply that is no success.
type statusError struct {
	code int
	text string
	// param is the part of the request that the provider blames.
	param string
	// isFinal is true if no other request would fare better.
	isFinal bool
}

func (e *statusError) Error() string { return e.text }

// IsFinal reports whether an error holds for every request, as a wrong key does.
func IsFinal(err error) bool {
	status, ok := errors.AsType[*statusError](err)
	return ok && status.isFinal
}

func isRefusal(err error) bool {
	status, ok := errors.AsType[*statusError](err)
	refusals := []int{http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity}
	return ok && !status.isFinal && slices.Contains(refusals, status.code)
}

// refuses reports whether a refusal names a parameter, in its message or beside it.
func refuses(err error, param string) bool {
	status, ok := errors.AsType[*statusError](err)
	return ok && isRefusal(err) && (status.param == param || strings.Contains(status.text, param))
}

var errTimedOut = errors.New("timed out")

func (e *Endpoint) malformed() error {
	return fmt.Errorf("the reply of %s is cut off, or is not that of %s's API", e.Host(), e.Provider)
}

// post sends a request, and retries after a failure that may be temporary. A timeout is retried only once, because each try may be billed.
func (e *Endpoint) post(ctx context.Context, path string, body, reply any, timeout time.Duration) error {
	timeout, hangs := cmp.Or(e.Timeout, timeout), 0
	_, err := backoff.Retry(ctx, func() (struct{}, error) {
		select {
		case <-time.After(time.Until(time.Unix(0, e.notBefore.Load()))):
		case <-ctx.Done():
		}
		trying, cancel := context.WithTimeoutCause(ctx, timeout, errTimedOut)
		defer cancel()
		err := e.try(trying, path, jsonio.Encode(body), reply)
		if err != nil && errors.Is(context.Cause(trying), errTimedOut) {
			err = fmt.Errorf("%s timed out after %s; if it is only slow, raise --timeout", e.Host(), timeout)
			if hangs++; hangs > 1 {
				err = backoff.Permanent(err)
			}
		}
		return struct{}{}, err
	}, backoff.WithMaxTries(mostTries), backoff.WithMaxElapsedTime(0))
	return err
}

func (e *Endpoint) try(ctx context.Context, path string, body []byte, reply any) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, e.address.JoinPath(path).String(), bytes.NewReader(body))
	if err != nil {
		return backoff.Permanent(errors.New("the model's name makes no valid address; check it"))
	}
	request.Header.Set("Content-Type", "application/json")
	e.authorize(request.Header, path)
	response, err := client.Do(request)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		// The URL may hold a key.
		return fmt.Errorf("%s cannot be reached: %s", e.Host(), e.mask(certs.Explain(failed.Err).Error()))
	}
	defer response.Body.Close()
	data, err := io.ReadAll(io.LimitReader(response.Body, largestReply))
	if response.StatusCode != http.StatusOK {
		return e.failure(response, data)
	}
	if err != nil || jsonio.Decode(data, reply) != nil {
		return e.malformed()
	}
	return nil
}

func (e *Endpoint) failure(response *http.Response, body []byte) error {
	code, message := response.StatusCode, e.messageOf(body)
	fault := &statusError{code: code, text: strings.TrimSuffix(fmt.Sprintf("%s answered HTTP %d: %s", e.Host(), code, message), ": ")}
	fault.param = jsonio.ObjectOf(jsonio.ObjectOf(body)["error"]).Text("param")
	pause, isPauseNamed := pauseOf(response.Header, body)
	if !isPauseNamed && code == http.StatusTooManyRequests {
		pause = untilReset(response.Header)
	}
	mentions := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return bytes.Contains(bytes.ToLower(body), []byte(word)) })
	}
	switch {
	// The message may repeat a part of the key. Gemini says 400 for a wrong one.
	case code == http.StatusUnauthorized ||
		code == http.StatusBadRequest && mentions("api_key_invalid", "valid api key", "api key not valid"):
		fault.isFinal, fault.text = true, fmt.Sprintf("%s answered HTTP %d, so it refuses the key; check %s", e.Host(), code, e.keyVariable)
	case code == http.StatusNotFound:
		fault.isFinal, fault.text = true, fault.text+"; check the model's name and "+providers[e.Provider].addressVariable
	case code < http.StatusBadRequest, code == http.StatusPaymentRequired,
		code == http.StatusForbidden, code == http.StatusMethodNotAllowed,
		code == http.StatusTooManyRequests && mentions("perdayper"), // Gemini names a short pause for a daily quota too
		!isPauseNamed && mentions("insufficient_quota", "credit balance", "usage limit", "spend limit"):
		fault.isFinal = true
	case pause > longestPause:
		fault.isFinal = true
		fault.text = fmt.Sprintf("%s; it asks for a pause of %s, so try again then", fault.text, pause.Round(time.Second))
	case response.Header.Get("X-Should-Retry") == "false":
	case code >= http.StatusInternalServerError, code == http.StatusTooManyRequests,
		code == http.StatusRequestTimeout, code == http.StatusConflict:
		if until := time.Now().Add(pause).UnixNano(); until > e.notBefore.Load() {
			e.notBefore.Store(until)
		}
		return fault
	}
	return backoff.Permanent(fault)
}

// messageOf reads {"error": {"message"}}, which Gemini may put in a list, and {"error": "..."}.
func (e *Endpoint) messageOf(body []byte) string {
	reply := jsonio.ObjectOf(bytes.Trim(body, "[] \r\n"))
	return fmt.Sprintf("%.300s", e.mask(cmp.Or(jsonio.ObjectOf(reply["error"]).Text("message"), reply.Text("error"))))
}

// Gemini names its pause in a google.rpc.RetryInfo, and OpenAI in the message.
var pauseInBody = lazyregexp.New(`(?:"retryDelay":\s*"|(?i:try again|retry) (?:in|after) )((?:[\d.]+(?:ms|[hms]))+)\b`)

// Azure spells the unit out.
var pauseInWords = lazyregexp.New(`(?i)(?:try again|retry) (?:in|after) (\d+(?:\.\d+)?) ?` +
	`(millisecond|ms|sec|s|min|hour|day)(?:ond|ute)?s?\b`)

var units = map[string]float64{"millisecond": 0.001, "ms": 0.001, "sec": 1, "s": 1, "min": 60, "hour": 3600, "day": 24 * 3600}

// untilReset is the time until every rate limit that is used up is renewed.
func untilReset(header http.Header) (pause time.Duration) {
	for _, limit := range []string{"Requests", "Tokens"} {
		if header.Get("X-Ratelimit-Remaining-"+limit) != "0" {
			continue
		}
		text := header.Get("X-Ratelimit-Reset-" + limit)
		reset, err := time.ParseDuration(text)
		if err != nil { // A bare number is in seconds.
			reset, _ = time.ParseDuration(text + "s")
		}
		pause = max(pause, reset)
	}
	return pause
}

func pauseOf(header http.Header, body []byte) (pause time.Duration, isNamed bool) {
	const week = 7 * 24 * 3600
	if milliseconds, err := strconv.ParseFloat(header.Get("Retry-After-Ms"), 64); err == nil && milliseconds >= 0 {
		return time.Duration(min(milliseconds/1000, week) * float64(time.Second)), true
	}
	if seconds, err := strconv.ParseFloat(header.Get("Retry-After"), 64); err == nil && seconds >= 0 {
		return time.Duration(min(seconds, week) * float64(time.Second)), true
	}
	if date, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return time.Until(date), true
	}
	if named := pauseInBody().FindSubmatch(body); named != nil {
		pause, err := time.ParseDuration(string(named[1]))
		return pause, err == nil
	}
	if named := pauseInWords().FindSubmatch(body); named != nil {
		count, _ := strconv.ParseFloat(string(named[1]), 64)
		return time.Duration(min(count*units[strings.ToLower(string(named[2]))], week) * float64(time.Second)), true
	}
	return 0, false
}

// IsTurnedDown reports whether the provider answered with an error, which it does not bill.
func IsTurnedDown(err error) bool { return errors.As(err, new(*statusError)) }

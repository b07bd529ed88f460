package osv

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"
	"golang.org/x/sync/errgroup"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/version"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/redirect"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

const (
	batchSize      = 1000     // the API's limit
	largestRecord  = 32 << 20 // and that of its replies
	mostPages      = 100
	mostRecords    = 10_000
	atOnce         = 8
	requestTimeout = time.Minute // the API cuts a page short after 20 seconds
	tries          = 3
)

// CheckURL refuses an address on which others could forge a clean answer. It does not quote it, as it may hold a secret.
func CheckURL(address string) error {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || parsed.Scheme != "https" && (parsed.Scheme != "http" || !redirect.IsLoopback(parsed.Hostname())) {
		return errors.New("must be an https URL such as " + PublicURL + ", or an http one on this machine")
	}
	return nil
}

// api is the address below which /v1 stands.
type api string

type query struct {
	Commit    string        `json:"commit,omitempty"`
	Package   *queryPackage `json:"package,omitempty"`
	Version   string        `json:"version,omitempty"`
	PageToken string        `json:"page_token,omitempty"`
	// index is the index of the query's subject.
	index int
}

type queryPackage struct {
	Name      string `json:"name"`
	Ecosystem string `json:"ecosystem"`
}

type batchReply struct {
	Results []struct {
		Vulns []struct {
			ID string `json:"id"`
		} `json:"vulns"`
		NextPageToken string `json:"next_page_token"`
	} `json:"results"`
}

func (a api) lookUp(ctx context.Context, subjects []subject) ([]answer, error) {
	answers, byID := make([]answer, len(subjects)), map[string]*record{}
	err := a.list(ctx, subjects, func(index int, id string) {
		if byID[id] == nil {
			byID[id] = &record{ID: id}
		}
		answers[index].records = append(answers[index].records, byID[id])
	})
	if err == nil {
		err = a.describe(ctx, byID)
	}
	for i := range answers {
		answers[i].records = slices.DeleteFunc(answers[i].records, func(r *record) bool {
			return r.Withdrawn != "" || err != nil && subjects[i].version == ""
		})
	}
	if err != nil {
		err = fmt.Errorf("OSV could not be asked: %w; try again, or read a dump with --osv-dump", err)
	}
	return answers, err
}

// list finds the ids of the records on each subject.
func (a api) list(ctx context.Context, subjects []subject, found func(index int, id string)) error {
	pending := make([]query, len(subjects))
	for i, s := range subjects {
		if pending[i] = (query{index: i, Commit: s.version}); s.ecosystem != sdk.EcosystemGit {
			pending[i] = query{index: i, Package: &queryPackage{s.name, nameInOSV(s.ecosystem)}, Version: s.version}
		}
	}
	for page := 0; len(pending) > 0; page++ {
		if page == mostPages {
			return fmt.Errorf("its answer has more than %d pages", mostPages)
		}
		var next []query
		for batch := range slices.Chunk(pending, batchSize) {
			var reply batchReply
			if err := a.request(ctx, jsonio.Encode(map[string]any{"queries": batch}), &reply, "querybatch"); err != nil {
				return err
			}
			if len(reply.Results) != len(batch) {
				return fmt.Errorf("it gave %d answers to %d queries", len(reply.Results), len(batch))
			}
			for i, result := range reply.Results {
				for _, listed := range result.Vulns {
					found(batch[i].index, listed.ID)
				}
				if batch[i].PageToken = result.NextPageToken; result.NextPageToken != "" {
					next = append(next, batch[i])
				}
			}
		}
		pending = next
	}
	return nil
}

// describe completes records that have only their id.
func (a api) describe(ctx context.Context, byID map[string]*record) error {
	if len(byID) > mostRecords {
		return fmt.Errorf("it lists more than %d records", mostRecords)
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(atOnce)
	for id, listed := range byID {
		group.Go(func() error {
			var whole record
			if err := a.request(ctx, nil, &whole, "vulns", url.PathEscape(id)); err != nil {
				return err
			}
			if whole.ID == "" {
				return errors.New("its reply is not a record")
			}
			*listed = whole
			return nil
		})
	}
	return group.Wait()
}

// request posts the body, or else gets. It tries again where the server is busy.
func (a api) request(ctx context.Context, body []byte, into any, path ...string) error {
	pauses := backoff.NewExponentialBackOff()
	pauses.InitialInterval = 200 * time.Millisecond
	reply, err := backoff.Retry(ctx, func() ([]byte, error) { return a.try(ctx, body, path) },
		backoff.WithBackOff(pauses), backoff.WithMaxTries(tries))
	if err == nil && jsonio.Decode(reply, into) != nil {
		return errors.New("its reply is not the JSON of OSV's API")
	}
	return err
}

func (a api) try(ctx context.Context, body []byte, path []string) ([]byte, error) {
	method := http.MethodPost
	if body == nil {
		method = http.MethodGet
	}
	address, _ := url.JoinPath(strings.TrimSuffix(strings.TrimRight(string(a), "/"), "/v1"), append([]string{"v1"}, path...)...)
	request, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
	if err != nil {
		return nil, backoff.Permanent(errors.New("its address is not valid"))
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "mcp-checkup/"+version.String())
	response, err := (&http.Client{Timeout: requestTimeout, CheckRedirect: redirect.Check}).Do(request)
	if err != nil {
		return nil, backoff.Permanent(errors.Unwrap(err)) // without the address, which may hold a secret
	}
	defer response.Body.Close()
	switch code := response.StatusCode; {
	case code == http.StatusTooManyRequests || code >= http.StatusInternalServerError:
		return nil, fmt.Errorf("it answered HTTP %d", code)
	case code != http.StatusOK:
		return nil, backoff.Permanent(fmt.Errorf("it answered HTTP %d", code))
	}
	return io.ReadAll(io.LimitReader(response.Body, largestRecord))
}

package packages

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
)

const (
	publicPyIndex = "https://pypi.org/simple"
	mostPyPage    = 64 << 20
	mostPySource  = 256 << 20
)

var (
	pyLinkTag      = lazyregexp.New(`(?i)<a\s((?:"[^"]*"|'[^']*'|[^>"'])*)>`)
	pyAttribute    = lazyregexp.New(`([\w-]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+)))?`)
	pyPageVersion  = lazyregexp.New(`pypi:repository-version["']\s+content=["']([\d.]+)`)
	pySourceName   = lazyregexp.New(`^(.+)-(\d[^-]*)\.(?:tar\.gz|zip)$`)
	errNotOnIndex  = errors.New("the index does not have it")
	errPyIsOffline = errors.New("the tool is set to work offline")
)

// pyIndex is a place where the user's tool looks for packages.
type pyIndex struct {
	// address may hold a login.
	address string
	// isFlat says that it lists the files of all packages, as with --find-links.
	isFlat bool
}

// pyIndexes is what the user has set for one tool.
type pyIndexes struct {
	list []pyIndex
	// stopsAtFirst says that a later index is not asked for a name that an earlier one has.
	stopsAtFirst bool
	// replacesPublic says that the public index is not among them.
	replacesPublic bool
	isOffline      bool
	// holdsBack says that a setting may keep the tool from the newest version.
	holdsBack   bool
	cert, proxy string
}

// rank is higher the more it matters that this tool is used, and not the other.
func (x pyIndexes) rank() int {
	if x.replacesPublic || x.isOffline {
		return 2
	}
	return min(1, max(0, len(x.list)-1))
}

// finish adds the main index, which is asked last.
func (x *pyIndexes) finish(main string, hasNone bool) {
	x.replacesPublic = hasNone || main != "" && strings.TrimRight(main, "/") != publicPyIndex
	if !hasNone {
		x.list = append(x.list, pyIndex{address: cmp.Or(main, publicPyIndex)})
	}
}

// pyListing is one file of a package on an index.
type pyListing struct {
	name, version, digest, python string
	published, yanked, provenance string
	address                       *url.URL
}

func (l pyListing) isWheel() bool { return strings.HasSuffix(l.name, ".whl") }

// pyFileParts returns the package and the version that a file is named for.
func pyFileParts(file string) (name, version string) {
	if parts := strings.Split(file, "-"); strings.HasSuffix(file, ".whl") && len(parts) >= 5 {
		return pyName(parts[0]), parts[1]
	}
	if parts := pySourceName().FindStringSubmatch(file); parts != nil {
		return pyName(parts[1]), parts[2]
	}
	return "", ""
}

// listings asks those indexes for a package's files that the user's tool asks too. It stops at one that does not answer.
func (x pyIndexes) listings(ctx context.Context, name string) (all []pyListing, err error) {
	for _, index := range x.list {
		found, err := x.page(ctx, index, name)
		if err != nil && !errors.Is(err, errNotOnIndex) {
			return all, err
		}
		for _, file := range found {
			var owner string
			if owner, file.version = pyFileParts(file.name); owner == name {
				all = append(all, file)
			}
		}
		if x.stopsAtFirst && !index.isFlat && err == nil {
			break
		}
	}
	return all, nil
}

func (x pyIndexes) page(ctx context.Context, index pyIndex, name string) (files []pyListing, err error) {
	address, err := url.Parse(index.address)
	if err != nil || address.Scheme != "http" && address.Scheme != "https" {
		return localPyPage(index, name)
	}
	if address.User == nil {
		address.User = netrcLogin(readNetrc(), address.Hostname())
	}
	if !index.isFlat {
		address = address.JoinPath(name + "/")
	}
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	reply, err := x.get(ctx, address, "application/vnd.pypi.simple.v1+json, text/html;q=0.1")
	if err != nil {
		return nil, err
	}
	defer reply.Body.Close()
	data, err := io.ReadAll(io.LimitReader(reply.Body, mostPyPage))
	if err != nil {
		return nil, fmt.Errorf("the answer of %s broke off", address.Host)
	}
	// A link within the same origin inherits the login, and no other does.
	base := *reply.Request.URL
	base.User = address.User
	if strings.Contains(reply.Header.Get("Content-Type"), "json") {
		return parsePyJSONPage(data, &base)
	}
	return parsePyHTMLPage(string(data), &base), nil
}

func readNetrc() string {
	home, _ := os.UserHomeDir()
	data, _ := os.ReadFile(cmp.Or(os.Getenv("NETRC"), filepath.Join(home, ".netrc")))
	return string(data)
}

// netrcLogin returns the login that both tools would send to a host, or nil.
func netrcLogin(text, host string) *url.Userinfo {
	words, values := strings.Fields(text), map[string]string{}
	for i := 0; i+1 < len(words); i++ {
		if words[i] == "machine" || words[i] == "default" {
			if values["machine"] == host {
				break
			}
			clear(values)
		}
		if words[i] == "machine" || words[i] == "login" || words[i] == "password" {
			values[words[i]] = strings.Trim(words[i+1], `"`)
			i++
		}
	}
	if values["machine"] != host {
		return nil
	}
	return url.UserPassword(values["login"], values["password"])
}

// get sends a request to an index. Its errors name only the host of the address.
func (x pyIndexes) get(ctx context.Context, address *url.URL, accept string) (*http.Response, error) {
	if x.isOffline {
		return nil, errPyIsOffline
	}
	transport := &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true}
	if proxy, err := url.Parse(x.proxy); err == nil && proxy.Host != "" {
		transport.Proxy = http.ProxyURL(proxy)
	}
	if bundle, err := os.ReadFile(x.cert); err == nil {
		transport.TLSClientConfig = &tls.Config{RootCAs: x509.NewCertPool()}
		transport.TLSClientConfig.RootCAs.AppendCertsFromPEM(bundle)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, errors.New("the address of the index cannot be used")
	}
	request.Header.Set("Accept", cmp.Or(accept, "*/*"))
	client := http.Client{Transport: transport, CheckRedirect: func(next *http.Request, earlier []*http.Request) error {
		isElsewhere := next.URL.Host != address.Host || next.URL.Scheme != address.Scheme
		if isElsewhere && accept != "" || len(earlier) > 5 {
			return http.ErrUseLastResponse
		}
		next.Header.Del("Referer")
		if !isElsewhere {
			next.URL.User = address.User
		}
		return nil
	}}
	reply, err := client.Do(request)
	if failed, isURL := errors.AsType[*url.Error](err); isURL {
		return nil, fmt.Errorf("%s cannot be reached: %w", address.Host, failed.Err)
	} else if err != nil {
		return nil, err
	}
	if reply.StatusCode == http.StatusOK {
		return reply, nil
	}
	_ = reply.Body.Close()
	if reply.StatusCode == http.StatusNotFound {
		return nil, errNotOnIndex
	}
	return nil, fmt.Errorf("%s answers with status %d", address.Host, reply.StatusCode)
}

// download saves a file of the index.
func (x pyIndexes) download(ctx context.Context, file pyListing, to string) (err error) {
	var body io.Reader
	if file.address.Scheme == "local" {
		local, err := os.Open(file.address.Path)
		if err != nil {
			return err
		}
		defer local.Close()
		body = local
	} else {
		reply, err := x.get(ctx, file.address, "")
		if err != nil {
			return err
		}
		defer reply.Body.Close()
		body = reply.Body
	}
	saved, err := os.Create(to)
	if err != nil {
		return err
	}
	size, err := io.Copy(saved, io.LimitReader(body, mostPySource+1))
	if size > mostPySource {
		err = fmt.Errorf("it is larger than %d MB", mostPySource>>20)
	}
	return errors.Join(err, saved.Close())
}

// newestPyFiles returns the files of the version that an installer would take if it were free to build.
func newestPyFiles(all []pyListing, specifier string) (files []pyListing) {
	var best pyVersion
	for _, file := range all {
		version, isValid := parsePyVersion(file.version)
		if !isValid || !pyAllows(specifier, file.version) || file.yanked != "" && !isPyExact(specifier) {
			continue
		}
		order := version.compare(best)
		if version.isPrerelease() != best.isPrerelease() {
			order = map[bool]int{true: -1, false: 1}[version.isPrerelease()]
		}
		if files == nil || order > 0 {
			best, files = version, []pyListing{file}
		} else if order == 0 {
			files = append(files, file)
		}
	}
	return files
}

// Package certs makes every HTTPS request trust the certificate authorities that the environment names.
package certs

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// Variables are the environment variables that name authorities, each as a PEM file or as folders of them.
var Variables = []string{"NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE"}

// Trust adds the named authorities to the system's, for a transport and its later clones. It reads none until a request needs them.
func Trust(transport *http.Transport) {
	if !slices.ContainsFunc(Variables, func(name string) bool { return os.Getenv(name) != "" }) {
		return
	}
	roots := x509.NewCertPool()
	load := sync.OnceValue(func() error { return fill(roots) })
	transport.TLSClientConfig = &tls.Config{RootCAs: roots}
	// Proxy is the one hook that runs before every handshake, can fail, and survives a clone with a dialer of its own.
	// A clone without it would trust nobody.
	findProxy := transport.Proxy
	transport.Proxy = func(request *http.Request) (proxy *url.URL, err error) {
		if findProxy != nil {
			proxy, err = findProxy(request)
		}
		if err == nil && (request.URL.Scheme == "https" || proxy != nil && proxy.Scheme == "https") {
			err = load()
		}
		return proxy, err
	}
}

// FileError is the error of a request for which a named authority could not be read. It holds no secret, and a retry does not help.
type FileError struct{ error }

func fill(roots *x509.CertPool) error {
	// A system may have no roots, and the named ones then serve alone.
	if system, err := x509.SystemCertPool(); err == nil {
		*roots = *system
	}
	for _, name := range Variables {
		var failures []error
		paths := Paths(name, os.Getenv(name))
		for _, path := range paths {
			if err := add(roots, path); err != nil {
				failures = append(failures, err)
			}
		}
		// A list is a search path, of which some folders may be absent.
		if len(failures) > 0 && len(failures) == len(paths) {
			return FileError{fmt.Errorf("%s names %w; point it at a CA's certificate in PEM form, or unset it", name, failures[0])}
		}
	}
	return nil
}

// Paths splits the value of one of [Variables].
func Paths(name, value string) []string {
	paths := []string{value}
	if name == "SSL_CERT_DIR" {
		paths = filepath.SplitList(value)
	}
	return slices.DeleteFunc(paths, func(path string) bool { return path == "" })
}

func add(roots *x509.CertPool, path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return unreadable(path, err)
	}
	if !info.IsDir() {
		return addFile(roots, path)
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return unreadable(path, err)
	}
	for _, entry := range entries {
		_ = addFile(roots, filepath.Join(path, entry.Name())) // such a folder holds other files too
	}
	return nil
}

func addFile(roots *x509.CertPool, path string) error {
	// An empty file or /dev/null is the usual way to say "none". A pipe or a device might never end.
	if info, err := os.Stat(path); err == nil && info.Size() == 0 {
		return nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return unreadable(path, err)
	}
	if !roots.AppendCertsFromPEM(data) {
		return fmt.Errorf("%s, which holds no certificate", path)
	}
	return nil
}

func unreadable(path string, err error) error {
	return fmt.Errorf("%s, which cannot be read (%w)", path, errors.Unwrap(err))
}

// Refusal is in the text of every error about a certificate.
const Refusal = "tls: failed to verify certificate"

const (
	cureForAuthority = "if a private CA signed it, set NODE_EXTRA_CA_CERTS to that CA's PEM file"
	cureForName      = "use a host name that the certificate has, or tell the server's owner"
	cureForTime      = "check this machine's clock, or tell the server's owner"
)

// Explain adds the cure to an error about a certificate. It recognises the error by its text, because libraries and masking drop the types.
func Explain(err error) error {
	if err == nil {
		return nil
	}
	_, cause, isRefused := strings.Cut(err.Error(), Refusal)
	cure := cureForAuthority
	switch {
	case strings.Contains(cause, "expired"):
		cure = cureForTime
	case strings.Contains(cause, "valid for"), strings.Contains(cause, "SANs"), strings.Contains(cause, "does not match"):
		cure = cureForName
	}
	if !isRefused || strings.Contains(cause, cure) {
		return err
	}
	return fmt.Errorf("%w; %s", err, cure)
}

package engine_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/engine"
)

func writeKeys(t *testing.T, private, public any) (signing, verifying string) {
	t.Helper()
	privateBytes, _ := x509.MarshalPKCS8PrivateKey(private)
	publicBytes, _ := x509.MarshalPKIXPublicKey(public)
	folder := writeFolder(t, map[string]string{
		"k.key": string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: privateBytes})),
		"k.pub": string(pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: publicBytes})),
	})
	return filepath.Join(folder, "k.key"), filepath.Join(folder, "k.pub")
}

type entry struct {
	tar.Header
	content string
}

func readEntries(t *testing.T, archive []byte) (entries []entry) {
	t.Helper()
	unzipped, err := gzip.NewReader(bytes.NewReader(archive))
	if err != nil {
		t.Fatal(err)
	}
	for reader := tar.NewReader(unzipped); ; {
		header, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return entries
		}
		content, _ := io.ReadAll(reader)
		entries = append(entries, entry{*header, string(content)})
	}
}

func writeEntries(entries ...entry) []byte {
	var archive bytes.Buffer
	zipped, _ := gzip.NewWriterLevel(&archive, gzip.BestSpeed)
	writer := tar.NewWriter(zipped)
	for _, e := range entries {
		e.Size = int64(len(e.content))
		_ = writer.WriteHeader(&e.Header)
		_, _ = io.WriteString(writer, e.content)
	}
	_, _ = writer.Close(), zipped.Close()
	return archive.Bytes()
}

func TestAnyChangeToASignedPackIsRefused(t *testing.T) {
	public, private, _ := ed25519.GenerateKey(nil)
	signing, verifying := writeKeys(t, private, public)
	archive, built, err := engine.Build(t.Context(), engine.BuildOptions{Source: "../plugins/org-policy", SigningKey: signing})
	if err != nil {
		t.Fatal(err)
	}
	entries := readEntries(t, archive)
	inspected, err := engine.Inspect("p", writeEntries(entries...), verifying)
	if err != nil || !inspected.Verified || built.Version != "1.0.0" {
		t.Fatalf("got %+v, %v", inspected, err)
	}
	refuse := func(change string, changed ...entry) {
		t.Helper()
		if _, err := engine.Inspect("p", writeEntries(changed...), verifying); err == nil {
			t.Errorf("accepted with %s", change)
		}
	}
	for i, e := range entries {
		others := append(append([]entry{}, entries[:i]...), entries[i+1:]...)
		refuse(e.Name+" removed", others...)
		if e.Name != "/.signatures.json" {
			refuse(e.Name+" a space longer", append(others, entry{e.Header, e.content + " "})...)
		}
	}
	refuse("a file added", append(entries, entry{tar.Header{Name: "/more.rego"}, "package more"})...)

	other, _ := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	signing, verifying = writeKeys(t, other, other.Public())
	refuse("another key", entries...)
	if archive, _, err = engine.Build(t.Context(), engine.BuildOptions{Source: "../plugins/org-policy", SigningKey: signing}); err == nil {
		_, err = engine.Inspect("p", archive, verifying)
	}
	if err != nil {
		t.Error(err)
	}
}

func TestHostileArchivesAreRefused(t *testing.T) {
	check := entry{tar.Header{Name: "/a.rego"}, "package a"}
	for want, hostile := range map[string]entry{
		`"../../x.rego"`:  {tar.Header{Name: "../../x.rego"}, "package x"},
		`"a\\..\\x.rego"`: {tar.Header{Name: `a\..\x.rego`}, "package x"},
		`"link.json"`:     {tar.Header{Name: "link.json", Typeflag: tar.TypeSymlink, Linkname: "/etc/passwd"}, ""},
		`"/a.rego"`:       check,
		"limit of 64 MiB": {tar.Header{Name: "zeros"}, strings.Repeat("\x00", 65<<20)},
	} {
		if _, err := engine.Inspect("p", writeEntries(check, hostile), ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAHelperThatIsNoSandboxIsRefused(t *testing.T) {
	helper, err := exec.LookPath("go")
	if err == nil {
		_, err = engine.Load(t.Context(), engine.Options{Policies: []string{"../testdata/demo/policy"}, Helper: helper})
	}
	if err == nil || !strings.Contains(err.Error(), "is not a sandbox") {
		t.Errorf("got %v", err)
	}
}

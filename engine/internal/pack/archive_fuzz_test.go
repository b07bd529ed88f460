package pack

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"slices"
	"strings"
	"testing"
)

func FuzzAPackHoldsOnlyFilesInsideItAndNeedsItsSignature(f *testing.F) {
	for _, name := range []string{"/a/b.rego", "./data.json", "../a.rego", "/.signatures.json", "/.manifest"} {
		f.Add(name, []byte(`{"signatures": ["e30.e30."], "metadata": {}}`))
	}
	_, key := keysFrom("a")
	f.Fuzz(func(t *testing.T, name string, content []byte) {
		var archive bytes.Buffer
		zipper, _ := gzip.NewWriterLevel(&archive, gzip.NoCompression)
		writer := tar.NewWriter(zipper)
		if writer.WriteHeader(&tar.Header{Name: name, Typeflag: tar.TypeReg, Size: int64(len(content))}) != nil {
			return
		}
		_, err := writer.Write(content)
		if err = errors.Join(err, writer.Close(), zipper.Close()); err != nil {
			t.Fatal(err)
		}
		if _, err := Unpack("p", archive.Bytes(), key); err == nil {
			t.Fatal("a pack that the key's owner has not signed is taken")
		}
		if _, err := Unpack("p", archive.Bytes(), nil); err == nil && slices.Contains(strings.Split(name, "/"), "..") {
			t.Fatal("a name that leads outside is taken")
		}
	})
}

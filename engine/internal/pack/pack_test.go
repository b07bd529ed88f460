package pack

import (
	"crypto/ed25519"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/lestrrat-go/jwx/v3/jwa"
)

func readFiles(t *testing.T, files map[string]string) (*Pack, error) {
	t.Helper()
	folder, tree := filepath.Join(t.TempDir(), "acme"), fstest.MapFS{}
	for name, content := range files {
		tree[name] = &fstest.MapFile{Data: []byte(content)}
	}
	if err := os.CopyFS(folder, tree); err != nil {
		t.Fatal(err)
	}
	packs, err := Read(folder, nil)
	if err != nil {
		return nil, err
	}
	return packs[0], nil
}

func TestTheDigestFollowsChecksAndDataAlone(t *testing.T) {
	base := map[string]string{"a.rego": "package a\n", "data.json": "{}"}
	first, err := readFiles(t, base)
	if err != nil || first.Name != "acme" || len(first.Rego) != 1 || len(first.Data) != 1 {
		t.Fatalf("got %+v and %v", first, err)
	}
	for file, isSame := range map[[2]string]bool{
		{"a.rego", "package a\r\n"}: true, {"a_test.rego", "x"}: true, {"testdata/b.json", "{}"}: true, {"README.md", "x"}: true,
		{"a.rego", "package b\n"}: false, {"lists/hosts.csv", "host"}: false, {"b.wasm", "x"}: false,
	} {
		files := maps.Clone(base)
		files[file[0]] = file[1]
		if other, err := readFiles(t, files); err != nil || (other.Digest == first.Digest) != isSame {
			t.Errorf("with %q, got %+v and %v", file, other, err)
		}
	}
}

func TestDataThatWouldNotBeReadIsRefused(t *testing.T) {
	for name, want := range map[string]string{
		"hosts.xlsx": "a workbook is not read", "list.csv.txt": "ends in .txt", "hosts.toml": "this format is not read",
		"Cargo.toml": "<nil>", "~$hosts.xlsx": "<nil>",
	} {
		_, err := readFiles(t, map[string]string{"a.rego": "package a\nx := data.hosts", name: "x"})
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %s", name, err, want)
		}
	}
}

func keysFrom(seed string) (*PrivateKey, *PublicKey) {
	key := ed25519.NewKeyFromSeed([]byte(strings.Repeat(seed, ed25519.SeedSize)))
	return &PrivateKey{key, jwa.EdDSA()}, &PublicKey{"key.pub", key.Public(), jwa.EdDSA()}
}

func TestOnlyAnUnchangedPackOfTheKeysOwnerIsVerified(t *testing.T) {
	signing, verifying := keysFrom("a")
	_, other := keysFrom("b")
	contents := Contents{Name: "acme", Version: "1", Files: map[string][]byte{"a.rego": []byte("package a")}, Data: []byte(`{"a":1}`)}
	archive, err := contents.Archive(signing)
	if err != nil {
		t.Fatal(err)
	}
	if built, err := Unpack("p", archive, verifying); err != nil || !built.Verified || !built.Built || built.Name != "acme" {
		t.Errorf("got %+v and %v", built, err)
	}
	if _, err := Unpack("p", archive, other); !strings.Contains(fmt.Sprint(err), "not made with the key") {
		t.Errorf("with another key, got %v", err)
	}
	if _, err := Unpack("p", archive[:len(archive)-1], nil); !strings.Contains(fmt.Sprint(err), "damaged") {
		t.Errorf("cut short, got %v", err)
	}
	for want, change := range map[string]func(files map[string][]byte){
		"(data.json)":         func(files map[string][]byte) { files["data.json"] = []byte(`{"a": 1}`) },
		"(b.rego)":            func(files map[string][]byte) { files["b.rego"] = nil },
		"(a.rego is missing)": func(files map[string][]byte) { delete(files, "a.rego") },
		"it is not signed":    func(files map[string][]byte) { delete(files, signaturesFile) },
	} {
		files, _ := untar(archive)
		if change(files); !strings.Contains(fmt.Sprint(verifying.verify(files)), want) {
			t.Errorf("got %v, want %s", verifying.verify(files), want)
		}
	}
}

func TestANameThatLeadsOutsideIsRefused(t *testing.T) {
	for _, name := range []string{"../a.rego", `a\b.rego`, "/a.rego"} {
		archive, _ := Contents{Files: map[string][]byte{name: nil}}.Archive(nil)
		if _, err := Unpack("p", archive, nil); !strings.Contains(fmt.Sprint(err), "leads outside the pack") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

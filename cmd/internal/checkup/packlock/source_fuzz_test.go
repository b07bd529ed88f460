package packlock

import (
	"fmt"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/hometest"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
)

// A source's name goes into the lock file, and from there into the next pull.
func FuzzASourceReadsBackFromItsNameWithoutItsPassword(f *testing.F) {
	for _, text := range []string{
		"oci://a.test/b/c:1", "localhost:5000/a", "https://ann:PASSWORD@a.test/a%20b.tar.gz?key=PASSWORD", "git+file:///a//b/#v1",
		"git+https://ann:PASSWORD@a.test/b.git//c/d#main", "git+ssh://git@a.test/b", "git+ssh://-x/b",
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		first, err := ParseSource(text)
		if address, invalid := url.Parse(text); invalid == nil && strings.Count(text, "PASSWORD") == 1 {
			if password, _ := address.User.Password(); password == "PASSWORD" && strings.Contains(fmt.Sprint(first.Name, err), password) {
				t.Fatalf("got %q, %v", first.Name, err)
			}
		}
		if err != nil {
			return
		}
		second, err := ParseSource(first.Name)
		if err != nil || second.Name != first.Name || second.Kind != first.Kind || second.Ref != first.Ref || second.Path != first.Path {
			t.Fatalf("%+v reads back as %+v, %v", first, second, err)
		}
	})
}

func FuzzALockFileNamesOnlyPacksInsideItsFolder(f *testing.F) {
	for _, name := range []string{"packs/a.tar.gz", "../a.tgz", ".git/a.tgz"} {
		f.Add(lockWith("https://a.test/a.tar.gz", "", name))
	}
	folder := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		lock, err := Read(hometest.Write(t, filepath.Join(folder, DefaultFile), text))
		for i := 0; err == nil && i < len(lock.Packs); i++ {
			if file := lock.File(lock.Packs[i].Path); !store.IsInside(file, folder) || store.IsInside(file, filepath.Join(folder, ".git")) {
				t.Fatalf("it names %s", file)
			}
		}
	})
}

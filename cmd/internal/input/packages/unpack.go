package packages

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"context"
	"crypto/sha1" // old registries name an archive by it
	"crypto/sha256"
	"crypto/sha512"
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/configfile"
	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
)

const (
	maxDownload = 512 << 20
	maxUnpacked = 1 << 30
	maxEntries  = 200_000
	notToTrust  = "do not install it, and tell its authors"
)

// unpacker writes the entries of a stranger's archive into a folder, and nowhere else.
type unpacker struct {
	root    *os.Root
	size    int64
	entries int
	// names has the files so far, as a system that ignores case sees them. If it is nil, a later file replaces an earlier one.
	names map[string]bool
}

// newUnpacker makes the folder. The caller closes its root.
func newUnpacker(folder string) (*unpacker, error) {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(folder)
	return &unpacker{root: root, names: map[string]bool{}}, err
}

// admit counts an entry against the limits, and returns its name within the folder.
func (u *unpacker) admit(name string, size int64) (string, error) {
	slashed := strings.ReplaceAll(name, `\`, "/")
	switch u.entries++; {
	case !filepath.IsLocal(slashed) || strings.Contains("/"+slashed+"/", "/../") || len(name) > 1 && name[1] == ':':
		return "", fmt.Errorf("its entry %.200q would be unpacked outside its folder; %s", name, notToTrust)
	case u.entries > maxEntries:
		return "", fmt.Errorf("it has more than the limit of %d entries; %s", maxEntries, notToTrust)
	case size < 0 || size > maxUnpacked-u.size:
		return "", fmt.Errorf("it unpacks to more than the limit of %d MiB; %s", maxUnpacked>>20, notToTrust)
	}
	u.size += size
	return path.Clean(slashed), nil
}

// write takes a name that was admitted. Its content must end at the size that was admitted.
func (u *unpacker) write(name string, mode fs.FileMode, content io.Reader) error {
	if u.names != nil {
		folded := strings.ToLower(norm.NFC.String(name))
		if u.names[folded] {
			return fmt.Errorf("it has the file %.200q twice, or in two spellings that differ only by case, "+
				"so what is installed depends on the system; %s", name, notToTrust)
		}
		u.names[folded] = true
	}
	err := u.root.MkdirAll(path.Dir(name), 0o700)
	var file *os.File
	if err == nil {
		permissions := fs.FileMode(0o600)
		if mode&0o111 != 0 {
			permissions = 0o700
		}
		file, err = u.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, permissions)
	}
	if err == nil {
		_, err = io.Copy(file, content)
		err = errors.Join(err, file.Close())
	}
	if pathErr, isPath := errors.AsType[*fs.PathError](err); isPath {
		err = pathErr.Err
	}
	if err != nil {
		return fmt.Errorf("its entry %.200q cannot be unpacked: %w; check the archive, and the space for temporary files", name, err)
	}
	return nil
}

// unzip unpacks nothing unless every entry is a plain file or folder, and all are within the limits.
func unzip(ctx context.Context, archive io.ReaderAt, size int64, into string) error {
	reader, err := zip.NewReader(archive, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return fmt.Errorf("it is not a whole zip archive (%w); download it again", err)
	}
	u, err := newUnpacker(into)
	if err != nil {
		return err
	}
	defer u.root.Close()
	names := make([]string, len(reader.File))
	for i, entry := range reader.File {
		if names[i], err = u.admit(entry.Name, int64(entry.UncompressedSize64)); err != nil {
			return err
		}
		if !entry.Mode().IsRegular() && !entry.Mode().IsDir() {
			return fmt.Errorf("its entry %.200q is a link or a device, which could lead outside its folder; %s", entry.Name, notToTrust)
		}
	}
	for i, entry := range reader.File {
		if entry.Mode().IsDir() || strings.HasSuffix(entry.Name, `\`) {
			continue
		}
		content, err := entry.Open() // which fails beyond the size that the entry declares
		if err != nil {
			return fmt.Errorf("its entry %.200q cannot be read: %w; download it again", entry.Name, err)
		}
		if err := errors.Join(u.write(names[i], entry.Mode(), content), content.Close(), ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}

// untar unpacks the wanted files of a .tgz as npm does: without the top folder, and without links. It checks all entries.
func untar(ctx context.Context, archive, into string, isWanted func(name string) bool) error {
	file, err := os.Open(archive)
	if err != nil {
		return err
	}
	defer file.Close()
	u, err := newUnpacker(into)
	if err != nil {
		return err
	}
	defer u.root.Close()
	u.names = nil
	var plain io.Reader = file
	if unzipped, err := gzip.NewReader(file); err == nil {
		plain = unzipped
	} else if _, err := file.Seek(0, io.SeekStart); err != nil {
		return err
	}
	for entries := tar.NewReader(plain); ctx.Err() == nil; {
		entry, err := entries.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
			return fmt.Errorf("it is not a whole tar archive (%w); check its registry", err)
		}
		if _, err := u.admit(entry.Name, entry.Size); err != nil {
			return err
		}
		_, name, _ := strings.Cut(entry.Name, "/")
		if name = path.Clean("./" + name); entry.Typeflag == tar.TypeReg && name != "." && isWanted(name) {
			if err := u.write(name, fs.FileMode(entry.Mode&0o777), entries); err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}

// digestOf hashes a file with "sha1", "sha256" or "sha512", and returns ALGORITHM:HEX.
func digestOf(file, algorithm string) (string, error) {
	newHash, isKnown := map[string]func() hash.Hash{"sha1": sha1.New, "sha256": sha256.New, "sha512": sha512.New}[algorithm]
	if !isKnown {
		return "", fmt.Errorf("the hash %.20q is not known; give a sha256", algorithm)
	}
	opened, err := os.Open(file)
	if err != nil {
		return "", err
	}
	defer opened.Close()
	sum := newHash()
	_, err = io.Copy(sum, opened)
	return fmt.Sprintf("%s:%x", algorithm, sum.Sum(nil)), err
}

// checkDigest passes any file if no digest is wanted.
func checkDigest(file, wanted string) error {
	if wanted == "" {
		return nil
	}
	algorithm, _, _ := strings.Cut(wanted, ":")
	actual, err := digestOf(file, algorithm)
	if err == nil && actual != wanted {
		return fmt.Errorf("its archive hashes to %s, but was announced as %s; %s", actual, wanted, notToTrust)
	}
	return err
}

// readWithin reads a plain file of a package. It follows no link out of the folder.
func readWithin(folder, name string) ([]byte, error) {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	switch info, err := root.Stat(name); {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular() || info.Size() > textfile.MaxSize:
		return nil, fmt.Errorf("%.200q is no plain file, or passes the limit of %d MiB", name, textfile.MaxSize>>20)
	}
	return root.ReadFile(name)
}

// existsWithin follows no link out of the folder.
func existsWithin(folder, name string) bool {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return false
	}
	defer root.Close()
	_, err = root.Stat(name)
	return err == nil
}

// readJSONWithin is like [readWithin], and takes only JSON, which may start with a byte order mark.
func readJSONWithin(folder, name string) (configfile.Node, error) {
	data, err := readWithin(folder, name)
	if err != nil {
		return configfile.Node{}, err
	}
	value := configfile.Node{Raw: []byte(strings.TrimSpace(strings.TrimPrefix(string(data), "\ufeff")))}
	if !jsonio.IsValid(value.Raw) || value.Raw.Kind() != '{' {
		return configfile.Node{}, fmt.Errorf("%.200q holds no JSON object", name)
	}
	return value, nil
}

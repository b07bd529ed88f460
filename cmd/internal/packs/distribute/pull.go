// Package distribute moves built packs to and from registries, web servers and git repositories.
package distribute

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/packlock"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
)

// source is where a pack is moved from or to.
type source packlock.Source

// PullOptions say what to accept, and where to record it.
type PullOptions struct {
	Network
	Lock string
	// VerificationKey is a PEM file, or "" to accept a pack without a signature.
	VerificationKey string
	// Update takes what a source has now, in place of what is locked.
	Update bool
}

// Pulled describes a pack that is in place.
type Pulled struct {
	Pack engine.Pack
	// Resolved is the manifest's digest or the commit, and "" for a URL.
	Source, Resolved string
}

// Pull fetches one pack and locks it. If output is "", the file is the locked one, or is named after the pack.
func Pull(ctx context.Context, address, output string, options PullOptions) (Pulled, error) {
	from, err := packlock.ParseSource(address)
	if err != nil {
		return Pulled{}, err
	}
	l, err := packlock.Read(options.Lock)
	if err != nil {
		return Pulled{}, err
	}
	wanted, _ := l.Find(func(e packlock.Entry) bool { return e.Source == from.Name })
	wanted.Source, wanted.From = from.Name, from
	if output != "" {
		if wanted.Path, err = l.Locate(output); err != nil {
			return Pulled{}, err
		}
	}
	return pull(ctx, l, wanted, options)
}

// Restore puts every locked pack in place. One that fails does not stop the others.
func Restore(ctx context.Context, options PullOptions) ([]Pulled, error) {
	l, err := packlock.Read(options.Lock)
	if err != nil {
		return nil, err
	}
	if len(l.Packs) == 0 {
		return nil, fmt.Errorf("%s: it is absent or records no pack; name a source to pull, or the lock file with --lock", l.Path)
	}
	var restored []Pulled
	var faults []error
	for _, locked := range l.Packs {
		if pulled, err := restore(ctx, l, locked, options); err != nil {
			faults = append(faults, err)
		} else {
			restored = append(restored, pulled)
		}
	}
	return restored, errors.Join(faults...)
}

// restore needs no network for a file that has the locked bytes already.
func restore(ctx context.Context, l *packlock.Lock, locked packlock.Entry, options PullOptions) (Pulled, error) {
	file := l.File(locked.Path)
	if _, err := l.Locate(file); err != nil {
		return Pulled{}, err
	}
	if archive := readIfRegular(file); !options.Update && archive != nil && digestOf(archive) == locked.Digest {
		pack, err := engine.Inspect(file, archive, options.VerificationKey)
		return Pulled{pack, locked.Source, locked.Resolved}, err
	}
	return pull(ctx, l, locked, options)
}

// pull writes nothing until every check has passed. The fields of wanted that are "" are not yet locked.
func pull(ctx context.Context, l *packlock.Lock, wanted packlock.Entry, options PullOptions) (Pulled, error) {
	if options.Update {
		wanted.Resolved, wanted.Digest = "", ""
	}
	archive, resolved, err := source(wanted.From).fetch(ctx, wanted.Resolved, options)
	if err != nil {
		return Pulled{}, err
	}
	if digest := digestOf(archive); wanted.Digest != "" && digest != wanted.Digest {
		return Pulled{}, fmt.Errorf("%s: the pack's digest is %s, but %s records %s; "+
			"find out why it changed, and pass --update to accept it",
			wanted.Source, digest, l.Path, wanted.Digest)
	}
	pack, err := engine.Inspect(wanted.Source, archive, options.VerificationKey)
	if err != nil {
		return Pulled{}, err
	}
	wanted.Resolved, wanted.Digest = resolved, pack.Digest
	// Another pull may have changed the lock file during the download.
	defer store.Lock()()
	if l, err = packlock.Read(l.Path); err != nil {
		return Pulled{}, err
	}
	if wanted.Path, err = place(l, wanted, pack.Name, options.Update); err != nil {
		return Pulled{}, err
	}
	pack.Path = l.File(wanted.Path)
	return Pulled{pack, wanted.Source, resolved}, l.Record(wanted, archive)
}

// place returns the path for a pack. A pack chooses its own name, so the name alone never lets it replace another.
func place(l *packlock.Lock, wanted packlock.Entry, name string, update bool) (string, error) {
	path, chosen := wanted.Path, wanted.Path != ""
	if !chosen {
		path = packlock.PacksFolder + "/" + FileName(name) + ".tar.gz"
	}
	file := l.File(path)
	path, err := l.Locate(file)
	if err != nil {
		return "", err
	}
	owner, taken := l.Find(func(e packlock.Entry) bool { return strings.EqualFold(e.Path, path) })
	isOtherVersion := owner.From.Origin == wanted.From.Origin
	switch {
	case !taken:
		if _, err := os.Lstat(file); err == nil && !chosen && digestOf(readIfRegular(file)) != wanted.Digest {
			return "", fmt.Errorf("%s: it exists, and %s does not record it; "+
				"delete it, or name the file for %s with -o", file, l.Path, wanted.Source)
		}
	case owner.Source == wanted.Source, update && (chosen || isOtherVersion):
	case isOtherVersion || chosen:
		return "", fmt.Errorf("%s: it holds the pack from %s; "+
			"pass --update to replace it, or name another file with -o", file, owner.Source)
	default:
		return "", fmt.Errorf("%s: it holds the pack from %s; "+
			"name another file with -o, or this one with -o and --update to replace it", file, owner.Source)
	}
	return path, nil
}

func (s source) fetch(ctx context.Context, locked string, options PullOptions) (archive []byte, resolved string, err error) {
	// A lock file must not lead away from the digest or commit that the source itself names.
	if packlock.Source(s).IsExact() {
		locked = ""
	}
	err = s.transfer(ctx, options.Timeout, func(ctx context.Context) (err error) {
		switch s.Kind {
		case packlock.FromRegistry:
			archive, resolved, err = s.pullImage(ctx, locked, options.PlainHTTP)
		case packlock.FromWeb:
			archive, err = s.download(ctx)
		case packlock.FromGit:
			archive, resolved, err = s.pullCommit(ctx, locked, options.VerificationKey != "")
		}
		return err
	})
	return archive, resolved, err
}

func digestOf(archive []byte) string { return fmt.Sprintf("sha256:%x", sha256.Sum256(archive)) }

// readIfRegular returns nil for a link, which could lead to a device that never ends, and for a file that cannot be read.
func readIfRegular(file string) []byte {
	if info, err := os.Lstat(file); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	content, _ := textfile.ReadBytes(file)
	return content
}

var notInFileName = lazyregexp.New(`[^\w.-]+|^[.-]`)

// FileName makes a stranger's text the name of a file that is not hidden.
func FileName(text string) string {
	name := cmp.Or(notInFileName().ReplaceAllString(text, "_"), "pack")
	return name[:min(len(name), 100)]
}

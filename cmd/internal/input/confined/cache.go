package confined

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/packages"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/confine"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/launch"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

const (
	refreshAfter = 24 * time.Hour
	longestStep  = 10 * time.Minute
)

// cachedPackage has a folder in the cache, with a copy for each fetch. A copy holds absolute paths, so it cannot be renamed into place.
// It counts only once the folder's record names it.
type cachedPackage struct {
	target  packages.Target
	asked   sdk.Package
	admit   func(sdk.Release) error // may be nil
	isExact bool
	args    []string
	folder  string

	mutex sync.Mutex
	// inUse keeps other processes from removing the copies that this one has started.
	inUse map[string]*flock.Flock
}

// readyCopy is the record of a copy whose install scripts have run.
type readyCopy struct {
	Folder, Version, Digest string
	Checked                 time.Time
	OtherDigests, Runtime   []string
	Start                   packages.Step
}

type stepRunner func(ctx context.Context, step packages.Step, folder string, runtime []string) error

func newCachedPackage(target packages.Target, asked sdk.Package, args []string) (*cachedPackage, error) {
	folder, err := store.CacheFolder()
	// A package URL has a version only if that is exact. A repository's may be a branch.
	isExact := strings.Contains(asked.PURL, "@") && (asked.Ecosystem != sdk.EcosystemGit || len(asked.Version) >= 40)
	return &cachedPackage{
		target: target, asked: asked, isExact: isExact, args: args, inUse: map[string]*flock.Flock{},
		folder: filepath.Join(folder, "servers", digestOf(target, asked.Registry)),
	}, err
}

func (p *cachedPackage) recordPath() string { return filepath.Join(p.folder, "ready.json") }

// current returns nil if there is no copy that can start, as after Node.js has moved.
func (p *cachedPackage) current() *readyCopy {
	var ready readyCopy
	text, err := os.ReadFile(p.recordPath())
	if err != nil || jsonio.Decode(text, &ready) != nil || filepath.Dir(ready.Folder) != p.folder {
		return nil
	}
	isGone := func(path string) bool { return filepath.IsAbs(path) && !store.Exists(path) }
	if slices.ContainsFunc(append([]string{ready.Folder, ready.Start.Program}, ready.Runtime...), isGone) {
		return nil
	}
	return &ready
}

// open waits for the network only if there is no copy.
func (p *cachedPackage) open(ctx context.Context, run stepRunner) (ready *readyCopy, err error) {
	if ready = p.current(); ready == nil {
		if ready, err = p.renew(ctx, run); err != nil {
			return nil, err
		}
	}
	// Another entry, which has no pin, may have fetched this copy.
	if err = p.check(ready); err != nil {
		return nil, fmt.Errorf("%w, or remove the cached copy in %s", err, p.folder)
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.inUse[ready.Folder] == nil {
		p.inUse[ready.Folder] = flock.New(ready.Folder + ".lock")
		_, _ = p.inUse[ready.Folder].TryRLock()
	}
	return ready, nil
}

func (p *cachedPackage) check(ready *readyCopy) error {
	if p.admit == nil {
		return nil
	}
	return p.admit(sdk.Release{
		Ecosystem: p.asked.Ecosystem, Name: p.asked.Name, Version: ready.Version, Digest: ready.Digest, OtherDigests: ready.OtherDigests,
	})
}

// AdmitBy has each copy of its package judged before any of that copy's code runs.
func (s *Server) AdmitBy(admit func(sdk.Release) error) {
	if s.cached != nil {
		s.cached.admit = admit
	}
}

func (p *cachedPackage) isFresh(ready *readyCopy) bool {
	return ready != nil && (p.isExact || time.Since(ready.Checked).Abs() < refreshAfter)
}

// Versions returns the version of the package which a start of a confined server would run, if it is in the cache.
func Versions(server *discover.Server) []string {
	env := launch.InheritedEnvironment()
	for name, value := range server.Launch.Env {
		env.Set(name, *cmp.Or(value, new("")))
	}
	if cached, _ := packageOf(server.Launch, factsOf(server.Launch, env), env); cached != nil {
		if ready := cached.current(); ready != nil {
			return []string{ready.Version}
		}
	}
	return nil
}

// Refresh fetches a package without an exact version anew, once a day, for the next start.
func (s *Server) Refresh(ctx context.Context) {
	if s.cached == nil || s.cached.isFresh(s.cached.current()) {
		return
	}
	if _, err := s.cached.renew(ctx, s.runStep); err != nil && ctx.Err() == nil {
		s.warn("its package was not refreshed, so the earlier copy stays in use: " + err.Error())
	}
}

func (p *cachedPackage) renew(ctx context.Context, run stepRunner) (_ *readyCopy, err error) {
	if _, err = confine.Available(); err != nil {
		return nil, err
	}
	unlock, err := store.LockFile(ctx, filepath.Join(p.folder, "fetch.lock"))
	defer unlock()
	if err != nil {
		return nil, fmt.Errorf("its package cannot be fetched into the cache: %w", errors.Join(context.Cause(ctx), err))
	}
	ready := p.current()
	if p.isFresh(ready) { // another start was first
		return ready, nil
	}
	p.sweep(ready)
	folder, err := os.MkdirTemp(p.folder, "copy-")
	if err != nil {
		return nil, fmt.Errorf("%w; make the user's cache folder writable", err)
	}
	defer func() {
		if err != nil || ready.Folder != folder {
			_ = os.RemoveAll(folder)
		}
	}()
	fetched, err := packages.Fetch(ctx, p.target, folder)
	if err != nil {
		return nil, err
	} else if fetched.CannotStart != "" {
		return nil, errors.New(fetched.CannotStart)
	}
	if release := fetched.Release; ready == nil || ready.Version != release.Version || ready.Digest != release.Digest {
		ready = &readyCopy{
			Folder: folder, Version: release.Version, Digest: release.Digest, OtherDigests: release.OtherDigests,
			Runtime: fetched.Runtime, Start: fetched.Start,
		}
		if err = p.check(ready); err != nil {
			return nil, err
		}
		for _, step := range fetched.Prepare {
			if err = run(ctx, step, folder, fetched.Runtime); err != nil {
				return nil, err
			}
		}
	}
	ready.Checked = time.Now()
	return ready, store.Write(p.recordPath(), jsonio.Encode(ready), 0o600)
}

// sweep removes the copies that are replaced or were never finished, unless a server still runs from them.
func (p *cachedPackage) sweep(current *readyCopy) {
	entries, _ := os.ReadDir(p.folder)
	for _, entry := range entries {
		folder := filepath.Join(p.folder, entry.Name())
		if !entry.IsDir() || current != nil && folder == current.Folder {
			continue
		}
		lock := flock.New(folder + ".lock")
		if isFree, _ := lock.TryLock(); isFree {
			_, _ = os.RemoveAll(folder), os.Remove(lock.Path())
		}
		_ = lock.Close()
	}
}

// runStep gives an install script the server's hosts, but none of its folders and variables, since other entries share the result.
func (s *Server) runStep(ctx context.Context, step packages.Step, folder string, runtime []string) error {
	env := environmentOf(s.env, nil)
	var code code
	code.addCertificates(env) // before the package's variables, which must not choose what is shown
	addVariables(env, step.Env)
	process, err := launch.Start(launch.Command{Program: step.Program, Args: step.Args, Dir: step.Dir, Env: env, Box: &confine.Box{
		Read: slices.Concat(runtime, code.paths), Write: []string{folder}, Hosts: s.launch.Sandbox.Hosts, Time: longestStep, Tell: s.tell,
	}})
	if err != nil {
		return fmt.Errorf("the %s: %w", step.Name, err)
	}
	defer process.Stop()
	_ = process.Stdin.Close()
	go func() { _, _ = io.Copy(io.Discard, process.Stdout) }()
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-process.Exited():
	}
	state := process.State(time.Second)
	if state != nil && state.Success() {
		return nil
	}
	process.Stop()
	lines := strings.Split(strings.TrimSpace(process.Stderr()), "\n")
	return fmt.Errorf("the %s failed in the sandbox (%s); allow the hosts that it needs, or %s\n%s", step.Name, state, installYourself,
		strings.Join(lines[max(0, len(lines)-8):], "\n"))
}

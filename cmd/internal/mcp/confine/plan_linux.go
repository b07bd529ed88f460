package confine

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

const (
	passingHome = "/sandbox"
	userName    = "sandbox"
)

// systemPaths leaves out /usr/src and /usr/local/etc, which hold projects and logins, and all of /etc that is not named.
func systemPaths() []string {
	paths := strings.Fields(`/nix/store /gnu/store /sys/devices/system/cpu /usr/local/go /usr/lib/ssl/cert.pem`)
	for _, prefix := range []string{"/", "/usr/", "/usr/local/"} {
		for name := range strings.FieldsSeq(`bin sbin lib lib32 lib64 libexec share include`) {
			paths = append(paths, prefix+name)
		}
	}
	for name := range strings.FieldsSeq(`ld.so.cache ld.so.conf ld.so.conf.d ld-musl-x86_64.path ld-musl-aarch64.path alternatives
		localtime timezone os-release mime.types protocols services fonts ssl/certs ssl/cert.pem ssl/openssl.cnf ca-certificates
		pki/tls/certs pki/tls/cert.pem pki/tls/openssl.cnf pki/ca-trust crypto-policies`) {
		paths = append(paths, "/etc/"+name)
	}
	// Debian keeps parts of these two languages in /etc.
	settings, _ := filepath.Glob("/etc/[pj][ya][tv][ha]*")
	return append(paths, slices.DeleteFunc(settings, func(path string) bool {
		return !strings.HasPrefix(path, "/etc/python3") && !strings.HasSuffix(path, "-openjdk")
	})...)
}

// trail is where a path leads, and the links on the way: each one's path, and then its target.
type trail struct {
	from, to string
	links    []string
}

// follow resolves a path as the kernel does. What does not exist is kept as it is written.
func follow(path string, readLink func(string) (string, error)) trail {
	r := trail{from: path, to: "/"}
	for rest := path; rest != ""; {
		var name string
		name, rest, _ = strings.Cut(rest, "/")
		next := filepath.Join(r.to, name)
		target, err := readLink(next)
		if err != nil || len(r.links) >= 2*mostLinks {
			r.to = next
			continue
		}
		r.links, rest = append(r.links, next, target), target+"/"+rest
		if filepath.IsAbs(target) {
			r.to = "/"
		}
	}
	return r
}

func newPlan(cmd *exec.Cmd, box Box) (*plan, error) {
	p := &plan{Box: box, program: cmd.Path, args: cmd.Args, watched: box.Tell != nil}
	var trails []trail
	var problems []error
	resolve := func(paths ...string) (resolved []string) {
		for _, path := range paths {
			r := follow(path, os.Readlink)
			trails, resolved, problems = append(trails, r), append(resolved, r.to), append(problems, checkShowable(r))
		}
		return resolved
	}
	p.Read, p.Write = resolve(box.Read...), resolve(box.Write...)
	if box.Home != "" {
		p.Home = resolve(box.Home)[0]
	}
	for _, path := range systemPaths() {
		if exists(path) {
			r := follow(path, os.Readlink)
			p.Read, p.links = append(p.Read, r.to), append(p.links, r.links...)
		}
	}
	for _, r := range trails {
		p.links, problems = append(p.links, r.links...), append(problems, p.checkLinks(r, trails))
	}
	if err := errors.Join(problems...); err != nil {
		return nil, err
	}
	if landlockVersion() < landlockWithSockets {
		p.sockets = socketsIn(slices.Concat(p.Read, p.writable()))
	}
	p.env = p.environment(cmd.Env, box.Home)
	var err error
	p.dir, err = filepath.Abs(cmd.Dir)
	p.dir = follow(p.dir, os.Readlink).to
	return p, err
}

func checkShowable(r trail) error {
	if _, err := os.Stat(r.from); errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("the sandbox's path %s does not exist; create it or correct the path", r.from)
	} else if err != nil {
		return fmt.Errorf("the sandbox's path %s cannot be used (%w); correct the path or its permissions", r.from, errors.Unwrap(err))
	}
	if r.to == "/" || within(r.to, "/proc") || within(r.to, "/dev") && !within(r.to, "/dev/shm") {
		return fmt.Errorf("the sandbox cannot be given %s, since it has its own; name the folders that the server needs", r.from)
	}
	return nil
}

// checkLinks refuses a way out that the program could have laid in an earlier run.
func (p *plan) checkLinks(r trail, all []trail) error {
	planted := func(r trail) bool {
		for link := range slices.Chunk(r.links, 2) {
			if withinAny(link[0], p.writable()) {
				return true
			}
		}
		return false
	}
	if !planted(r) || slices.ContainsFunc(all, func(other trail) bool {
		return within(r.to, other.to) && !planted(other) && (slices.Contains(p.writable(), other.to) || !slices.Contains(p.writable(), r.to))
	}) {
		return nil
	}
	return fmt.Errorf("the sandbox's path %s leads to %s through a link that the server can change; name that path itself", r.from, r.to)
}

func (p *plan) writable() []string {
	if p.Home == "" {
		return p.Write
	}
	return append(slices.Clone(p.Write), p.Home)
}

func (p *plan) home() string {
	if p.Home == "" {
		return passingHome
	}
	return p.Home
}

// environment points the variables that name the user's own folders at the box's.
func (p *plan) environment(given []string, home string) []string {
	if home == "" {
		home = passingHome
	}
	kept := slices.DeleteFunc(slices.Clone(given), func(entry string) bool {
		name, value, _ := strings.Cut(entry, "=")
		switch name {
		case "HOME", "USER", "LOGNAME":
			return true
		case "TMPDIR", "TMP", "TEMP", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_RUNTIME_DIR":
			return !withinAny(follow(value, os.Readlink).to, slices.Concat(p.Read, p.writable()))
		}
		return false
	})
	return append(kept, "HOME="+home, "USER="+userName, "LOGNAME="+userName)
}

// socketsIn lists the Unix sockets that are now open in the folders, for a kernel that cannot refuse them all.
func socketsIn(folders []string) (sockets []string) {
	table, _ := os.ReadFile("/proc/net/unix")
	for line := range strings.Lines(string(table)) {
		if _, path, named := strings.Cut(strings.TrimSuffix(line, "\n"), " /"); named {
			sockets = append(sockets, "/"+path)
		}
	}
	slices.Sort(sockets)
	sockets = slices.Compact(sockets)
	for i, path := range sockets {
		sockets[i] = follow(path, os.Readlink).to
	}
	return slices.DeleteFunc(sockets, func(path string) bool { return !withinAny(path, folders) })
}

package confine

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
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

func newPlan(cmd *exec.Cmd, box Box) (*plan, error) {
	resolved, links, err := box.resolve()
	if err != nil {
		return nil, err
	}
	p := &plan{Box: resolved, links: links, program: cmd.Path, args: cmd.Args, watched: box.Tell != nil}
	readLink := rememberLinks()
	for _, path := range systemPaths() {
		if store.Exists(path) {
			r := follow(path, readLink)
			p.Read, p.links = append(p.Read, r.to), append(p.links, r.links...)
		}
	}
	dir, err := filepath.Abs(cmd.Dir)
	if err != nil {
		return nil, err
	}
	if cause := tryNamespaces(); cause != nil {
		err = p.makeBare(cause)
	} else if landlockVersion() < landlockWithSockets {
		p.sockets = socketsIn(slices.Concat(p.Read, p.writable()))
	}
	p.dir, p.env = follow(dir, os.Readlink).to, p.environment(cmd.Env, cmp.Or(box.Home, p.home()))
	p.addOtherHomes(box)
	return p, err
}

func (p *plan) home() string {
	if p.Home == "" {
		return passingHome
	}
	return p.Home
}

// environment points the variables that name the user's own folders at the box's.
func (p *plan) environment(given []string, home string) []string {
	kept := p.keptVariables(given)
	if p.isBare() && variable(kept, "TMPDIR") == "" {
		kept = append(kept, "TMPDIR="+p.bareFolder+"/tmp")
	}
	if p.isBare() {
		kept = append(kept, "GIT_CONFIG_NOSYSTEM=1") // Git stops at a file that is there and cannot be read.
	}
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

package confine

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// seatbeltStart holds the rules that are the same for every box. Of the rules that match, the last one decides.
const seatbeltStart = `(version 1)
(deny default)
; The default does not cover these. With process-info, a program reads the variables of the user's other programs.
(deny process-info* file-map-executable nvram* iokit-get-properties)
(allow process-fork)
(allow process-info* signal (target self) (target same-sandbox))

; Python's locks, and the names of users. No other service is reached: no keychain, pasteboard, launchd, resolver or Apple events.
(allow ipc-posix-sem)
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo"))
(allow sysctl-read
  (sysctl-name-prefix "hw.") (sysctl-name-prefix "machdep.cpu.") (sysctl-name-prefix "kern.os") (sysctl-name-prefix "kern.max")
  (sysctl-name "kern.argmax") (sysctl-name "kern.boottime") (sysctl-name "kern.hostname") (sysctl-name "kern.ngroups")
  (sysctl-name "kern.secure_kernel") (sysctl-name "kern.usrstack64") (sysctl-name "kern.version") (sysctl-name "vm.loadavg")
  (sysctl-name "sysctl.proc_cputype") (sysctl-name "sysctl.proc_translated"))

; The system's code and data. All of /System would include the volume with the users' files, and all of /usr would include /usr/local.
(allow file-read* file-test-existence file-map-executable process-exec
  (subpath "/bin") (subpath "/sbin") (subpath "/usr/bin") (subpath "/usr/sbin") (subpath "/usr/lib") (subpath "/usr/libexec")
  (subpath "/usr/share") (subpath "/System/Library") (subpath "/System/Cryptexes") (subpath "/System/Volumes/Preboot/Cryptexes")
  (subpath "/Library/Apple") (subpath "/Library/Developer/CommandLineTools") (subpath "/Library/Frameworks/Python.framework"))
(allow file-read* file-test-existence
  (literal "/") (subpath "/private/etc/ssl") (subpath "/private/var/db/timezone") (subpath "/private/var/select")
  (literal "/private/etc/localtime") (literal "/private/etc/hosts") (literal "/private/etc/passwd") (literal "/private/etc/group")
  (literal "/private/etc/protocols") (literal "/private/etc/services") (literal "/private/etc/apache2/mime.types")
  (literal "/private/var/db/xcode_select_link") (literal "/dev/random") (literal "/dev/urandom") (literal "/dev/autofs_nowait"))
(allow file-read* file-test-existence file-write-data file-ioctl (literal "/dev/null") (literal "/dev/zero") (subpath "/dev/fd"))
(allow file-read-metadata file-test-existence
  (literal "/etc") (literal "/tmp") (literal "/var") (literal "/usr") (literal "/dev") (literal "/System") (literal "/Library")
  (literal "/Library/Developer") (literal "/Library/Frameworks") (literal "/private") (literal "/private/etc") (literal "/private/var")
  (literal "/private/var/db") (literal "/dev/stdin") (literal "/dev/stdout") (literal "/dev/stderr"))
`

const seatbeltEnd = `; A hard link would bring a file into a folder that may be written.
(deny file-link)
; These two change a file that is open only for reading.
(deny system-fcntl (fcntl-command 80 110))
(deny mach-lookup (xpc-service-name-prefix ""))
`

// seatbeltProfile is a profile with its parameters. No path stands in its text, so none can add a rule.
type seatbeltProfile struct {
	text  strings.Builder
	paths []string
}

// seatbeltArguments returns the arguments of sandbox-exec that come before the program.
// Seatbelt judges a path after its links, such as /tmp and /var, have been followed, so the box is one from [Box.resolve]. ports are the
// TCP ports of the loopback that the program may reach.
func seatbeltArguments(box Box, links []string, ports []uint16) []string {
	read, write := box.Read, box.writable()
	passed := slices.Concat(read, write)
	for link := range slices.Chunk(links, 2) {
		passed = append(passed, link[0])
	}
	for i := 0; i < len(passed); i++ {
		if folder := filepath.Dir(passed[i]); !slices.Contains(passed, folder) {
			passed = append(passed, folder)
		}
	}

	var p seatbeltProfile
	p.text.WriteString(seatbeltStart)
	p.rule("allow file-read-metadata file-test-existence", "literal", passed)
	p.rule("allow file-read* file-test-existence file-map-executable process-exec", "subpath", slices.Concat(read, write))
	// A folder comes after the folders that contain it, so that a read-only folder stays read-only inside a writable one.
	for _, path := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(read, write)))) {
		if slices.Contains(write, path) {
			p.rule("allow file-write* file-clone", "subpath", []string{path})
		} else if withinAny(path, write) {
			p.rule("deny file-write*", "subpath", []string{path})
		}
	}
	// A link in the place of a named folder would lead the next run somewhere else.
	p.rule("deny file-write-unlink", "literal", slices.DeleteFunc(passed, func(path string) bool { return !withinAny(path, write) }))
	for _, port := range ports {
		fmt.Fprintf(&p.text, "(allow network-outbound (remote tcp \"localhost:%d\"))\n", port)
	}
	p.text.WriteString(seatbeltEnd)

	arguments := []string{"-p", p.text.String()}
	for i, path := range p.paths {
		arguments = append(arguments, fmt.Sprintf("-DPATH_%d=%s", i, path))
	}
	return append(arguments, "--")
}

// rule writes nothing for no paths, as a rule with no filter holds for everything.
func (p *seatbeltProfile) rule(action, filter string, paths []string) {
	if len(paths) == 0 {
		return
	}
	p.text.WriteString("(" + action)
	for _, path := range paths {
		if !slices.Contains(p.paths, path) {
			p.paths = append(p.paths, path)
		}
		fmt.Fprintf(&p.text, " (%s (param \"PATH_%d\"))", filter, slices.Index(p.paths, path))
	}
	p.text.WriteString(")\n")
}

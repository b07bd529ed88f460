package reach

import (
	"cmp"
	"os"
	"path"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
)

var (
	absolute  = lazyregexp.New(`^(?:/|~(?:/|$)|[A-Za-z]:/)`)
	localSpec = lazyregexp.New(`^(?:[./\\~]|[A-Za-z]:[/\\]|file:)`)
	plainName = lazyregexp.New(`^\w[\w.+-]*$`)
	// wholeLine matches a command that is more than a path, which some clients hand to a shell.
	wholeLine = lazyregexp.New(`\s-|\s.*\.\.|[;&|\x60\n]|\$\(`)
	// installFolder matches where systems and version managers put programs.
	installFolder = lazyregexp.New(`(?i)^(?:(?:/usr(?:/local)?|/opt/homebrew|/opt/local|/snap|/usr/local/go|` +
		`/home/linuxbrew/\.linuxbrew)?/s?bin|` +
		`/(?:opt/homebrew|usr/local)/opt/[^/]+/bin|[a-z]:/(?:windows(?:/system32)?|program files(?: \(x86\))?/.+)|` +
		`(?:~|/root|/home/[^/]+|(?:[a-z]:)?/users/[^/]+)/(?:\.(?:local|cargo|bun|deno|volta)/bin|go/bin|\.(?:asdf|pyenv|` +
		`local/share/mise)/shims|` +
		`\.nvm/versions/node/[^/]+/bin|appdata/roaming/npm))$`)
)

func slashed(name string) string { return strings.ReplaceAll(name, `\`, "/") }

// isInstalled is true for a command that is looked up on the PATH, or stands where programs are installed.
func (s scope) isInstalled(command string) bool {
	return !strings.ContainsAny(command, `/\`) || installFolder().MatchString(path.Dir(s.resolved(command)))
}

// resolved returns a clean path with slashes, which is absolute if the folder is known.
func (s scope) resolved(name string) string {
	name = slashed(name)
	if !absolute().MatchString(name) && s.dir != "" {
		name = s.dir + "/" + name
	}
	if home := s.home(); home != "" && (name == "~" || strings.HasPrefix(name, "~/")) {
		if s.exists(s.dir + "/~") { // only a shell, and some clients, take it for the home
			s.Doubt("the folder in which it starts has one named ~")
		}
		name = home + name[1:]
	}
	if strings.HasPrefix(name, "//") {
		return "/" + path.Clean(name)
	}
	return path.Clean(name)
}

func (s scope) home() string {
	if s.place != "" {
		return ""
	}
	return strings.TrimSuffix(slashed(s.entry.Home), "/")
}

func (s scope) in(dir string) scope {
	if isUnresolved(dir) {
		s.Doubt("the folder in which it starts is %s", notAtHand(dir))
	}
	if s.dir = s.resolved(dir); len(s.dir) > maxPath {
		s.Doubt("the path of its folder is too long")
		s.dir = ""
	}
	return s
}

func (s scope) program(command string) {
	switch {
	case strings.ContainsAny(command, `/\`) && (wholeLine().MatchString(command) || startsCommand(strings.Fields(command))),
		!strings.ContainsAny(command, `/\`) && !plainName().MatchString(command):
		s.Doubt("its command is not the name of a program")
		s.mentions([]string{command})
	case strings.ContainsAny(command, `/\`):
		s.script(command)
	default:
		s.addProgram(strings.TrimSuffix(command, ".exe"))
	}
}

// script notes a file or a folder of code. The home is spelled ~, so that one list fits every user.
func (s scope) script(name string) {
	if isUnresolved(name) || strings.Contains(name, "://") || strings.HasPrefix(name, "data:") || name == "-" || name == "" {
		s.Doubt("a script is %s", notAtHand(name))
		s.mentions([]string{name})
		return
	}
	name = s.resolved(name)
	switch home := s.home(); {
	case strings.HasPrefix(name, "//"):
		server, _, _ := strings.Cut(name[2:], "/")
		s.host(server)
	case strings.HasPrefix(name, "/dev/") || strings.HasPrefix(name, "/proc/"):
		s.Doubt("a script is read from a stream")
	case home != "" && strings.HasPrefix(name+"/", home+"/"):
		name = "~" + name[len(home):]
	case !absolute().MatchString(name) && !strings.HasPrefix(name+"/", "./") && !strings.HasPrefix(name+"/", "../"):
		name = "./" + name
	}
	s.addProgram(name)
}

func (s scope) addProgram(name string) {
	if s.place != "" {
		name = s.place + ":" + name
	}
	s.addOnce(&s.Programs, name)
}

// isReadable is false for a network path: merely to look at one would log in to its host.
func (s scope) isReadable(name string) bool {
	return s.entry.ReadsConfigs && s.place == "" && absolute().MatchString(name) && !strings.HasPrefix(name, "//")
}

func (s scope) exists(name string) bool {
	if !s.isReadable(name) {
		return false
	}
	_, err := os.Stat(name)
	return err == nil
}

const maxFile = 1 << 20

// file returns a file's text. A file that exists but cannot be read leaves the entry not understood.
func (s scope) file(name string) (text string, isRead bool) {
	if !s.exists(name) {
		return "", false
	}
	if info, err := os.Stat(name); err == nil && info.Mode().IsRegular() && info.Size() <= maxFile {
		if content, err := textfile.Read(name); err == nil {
			return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(content)), true
		}
	}
	s.Doubt("its %s cannot be read", path.Base(name))
	return "", false
}

// folders returns the one in which the command starts and those above it.
func (s scope) folders() (folders []string) {
	if s.entry.ReadsConfigs && s.place == "" && strings.HasPrefix(s.dir, "//") {
		s.Doubt("it starts in a network folder, whose settings are not read")
	}
	for dir := s.dir; s.isReadable(dir); dir = path.Dir(dir) {
		if folders = append(folders, dir); dir == path.Dir(dir) {
			break
		}
	}
	return folders
}

func readScript(s scope, c call) {
	for _, module := range c.values("-r --require --import --loader --experimental-loader") {
		if localSpec().MatchString(module) || !npmName().MatchString(strings.Split(module, "/")[0]) {
			s.script(module)
		} else {
			s.addProgram(module)
		}
	}
	if len(c.operands) == 0 {
		s.Doubt("%s is given no script", c.name)
		return
	}
	// Without a folder or an extension, it may be a subcommand or a script of package.json.
	if !strings.ContainsAny(c.operands[0], `./\`) && !isUnresolved(c.operands[0]) {
		s.Doubt("%s is not given the path of a script", c.name)
		s.mentions(c.operands)
		return
	}
	s.script(c.operands[0])
	s.arguments(c.name, c.operands[1:])
}

func readPython(s scope, c call) {
	for _, filter := range c.values("-W") {
		if strings.Contains(filter, ".") { // a category's module is imported
			s.Doubt("what %s is given with -W cannot be followed", c.name)
		}
	}
	if modules := c.values("-m"); modules != nil {
		s.module(modules[0], c.operands)
	} else {
		readScript(s, c)
	}
}

func (s scope) module(name string, args []string) {
	switch program := strings.ReplaceAll(name, "_", "-"); {
	case !plainName().MatchString(name):
		s.Doubt("python is not given the name of a module")
	case isOneOf("runpy timeit pdb code cProfile profile trace", name):
		s.Doubt("what python -m %s runs cannot be followed", name)
	case isOneOf("uv pipx pip mcp-proxy fastmcp dotenv", program):
		s.run(append([]string{program}, args...))
	default:
		s.addProgram("python -m " + name)
		s.arguments(name, args)
	}
}

var harmlessForJava = lazyregexp.New(`^-(?:Xm[sx]\w+|Xss\w+|server|-enable-preview|D[\w.-]+=.*)$`)

func readJava(s scope, c call) {
	args := c.operands
	for ; len(args) > 0 && harmlessForJava().MatchString(args[0]) && !strings.HasPrefix(args[0], "-Djava."); args = args[1:] {
		s.arguments(c.name, args[:1])
	}
	if len(args) < 2 || !isOneOf("-jar -cp -classpath", args[0]) || args[0] != "-jar" &&
		(len(args) < 3 || !plainName().MatchString(args[2])) {
		readUnknown(s, c)
		return
	}
	for _, part := range pathList(args[1]) {
		s.script(part)
	}
	s.arguments(c.name, args[2:])
}

func pathList(list string) []string {
	if strings.Contains(list, ";") || len(list) > 2 && list[1] == ':' {
		return strings.Split(list, ";")
	}
	return strings.Split(list, ":")
}

func readProject(s scope, c call) {
	s.script(cmp.Or(last(c.values("--project --manifest-path")), "."))
	s.arguments(c.name, c.operands)
}

func last(values []string) string {
	if len(values) == 0 {
		return ""
	}
	return values[len(values)-1]
}

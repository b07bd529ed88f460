package reach

import (
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
)

// role is what an option means.
type role int

const (
	bare         role = iota + 1 // takes no value, and decides nothing
	inert                        // its value decides nothing
	inertPair                    // the same, with two values
	data                         // its value may name a host
	endpoint                     // its value is an address
	folder                       // the command starts there
	variable                     // NAME=value, or a NAME that is passed on
	variablePair                 // NAME and value
	envFile                      // a file of variables
	localCode                    // a file that is run
	line                         // a line for a shell
	unreadable                   // its value is code, or a file that decides what runs
	own                          // the launcher's read function takes its value
)

// options lists the flags of each role, with spaces between them.
type options map[role]string

func (o options) roleOf(flag string) role {
	if scopedRegistry().MatchString(flag) {
		flag = "--@scope:registry"
	}
	for r, flags := range o {
		if isOneOf(flags, flag) {
			return r
		}
	}
	return 0
}

func (o options) plus(more options) options {
	sum := options{}
	for _, part := range []options{o, more} {
		for r, flags := range part {
			sum[r] += " " + flags
		}
	}
	return sum
}

func isOneOf(list, word string) bool {
	return word != "" && !strings.Contains(word, " ") && strings.Contains(" "+list+" ", " "+word+" ")
}

var (
	scopedRegistry = lazyregexp.New(`^--@[\w.-]+:registry$`)
	settingName    = lazyregexp.New(`^-{0,2}[A-Za-z_][\w.-]{0,63}$`)
)

type option struct {
	role        role
	flag, value string
}

// call is a launcher's command line, taken apart.
type call struct {
	name    string
	options []option
	// written has the words of the options, and operands all that follows them.
	written, operands []string
	isMatch           bool
	// unknown is the first option that is not in the table. Nothing after it can be interpreted.
	unknown string
}

func (c call) values(flags string) (values []string) {
	for _, o := range c.options {
		if isOneOf(flags, o.flag) {
			values = append(values, o.value)
		}
	}
	return values
}

func (c call) has(flags string) bool { return c.values(flags) != nil }

func (l *launcher) parse(args []string) (c call) {
	awaited := strings.Fields(l.subcommands)
	for len(args) > 0 && c.unknown == "" {
		switch word := args[0]; {
		case l.options == nil && len(awaited) == 0:
			c.operands, args = args, nil
		case word == "--" && len(awaited) == 0:
			c.operands, args = append(c.operands, args[1:]...), nil
		case len(word) > 1 && word[0] == '-':
			rest := c.take(l, args)
			c.written, args = append(c.written, args[:len(args)-len(rest)]...), rest
			if c.options != nil && isOneOf(l.lastOption, c.options[len(c.options)-1].flag) {
				c.operands, args = args, nil
			}
		case len(awaited) > 0 && word != awaited[0]:
			return c
		case len(awaited) > 0:
			awaited, args = awaited[1:], args[1:]
		case l.isInterspersed:
			c.operands, args = append(c.operands, word), args[1:]
		default:
			c.operands, args = args, nil
		}
	}
	c.isMatch = len(awaited) == 0 || c.unknown != ""
	return c
}

// take reads the option at the start of args, and returns what follows it.
func (c *call) take(l *launcher, args []string) []string {
	word, rest := args[0], args[1:]
	flag, value, isJoined := strings.Cut(word, "=")
	r := l.options.roleOf(flag)
	if r == 0 && l.joinsShortFlags && word[1] != '-' {
		for ; len(word) > 2 && l.options.roleOf(word[:2]) == bare; word = "-" + strings.TrimLeft(word[2:], word[1:2]) {
			c.options = append(c.options, option{bare, word[:2], ""})
		}
		if word == "-" {
			return rest
		}
		flag, value, isJoined = word[:2], word[2:], len(word) > 2
		r = l.options.roleOf(flag)
	}
	count := 1
	if r == inertPair || r == variablePair {
		count = 2
	}
	switch {
	case r == 0 && !strings.HasPrefix(flag, "--"):
		c.unknown = strings.ToValidUTF8(flag[:min(2, len(flag))], "") // the rest may be its value
	case r == 0 && !settingName().MatchString(flag):
		c.unknown = "--"
	case r == 0 || r != bare && !isJoined && len(rest) < count || isJoined && count == 2:
		c.unknown = flag
	case r != bare && !isJoined:
		value, rest = strings.Join(rest[:count], "="), rest[count:]
	}
	c.options = append(c.options, option{r, flag, value})
	return rest
}

// apply acts on the options whose meaning is the same for every launcher.
func (s scope) apply(c call) scope {
	for _, o := range c.options {
		if o.role == folder {
			s = s.in(o.value)
		}
	}
	set := map[string]string{}
	for _, o := range c.options {
		switch o.role {
		case data:
			s.value(o.flag, o.value)
		case endpoint:
			s.address(o.value)
		case variable, variablePair:
			s.assign(set, o.value)
		case envFile:
			s = s.withEnvFile(o.value)
		case localCode:
			s.script(o.value)
		case unreadable:
			s.Doubt("what %s is given with %s cannot be followed", c.name, o.flag)
			s.mentions([]string{o.value})
		}
	}
	s = s.with(set)
	for _, o := range c.options {
		if o.role == line {
			s.shellLine(o.value)
		}
	}
	return s
}

// first returns the first operand, or "".
func (c call) first() string { return last(c.operands[:min(1, len(c.operands))]) }

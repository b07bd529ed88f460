package confine

import (
	"bufio"
	"os"
	"strconv"
	"strings"
	"time"
)

// What the parent and the init say to each other. Each message is one line of quoted words, which keeps bytes that JSON would change.
const (
	sayRunning   = "running"   // the init: the program has started
	sayFailed    = "failed"    // the init: this box cannot be built, and why
	sayRefused   = "refused"   // the init: this system allows no box, and why
	sayAct       = "act"       // the init: a kind, a subject and a detail
	sayTerminate = "terminate" // the parent: ask the program to stop
)

type channel struct {
	file  *os.File
	lines *bufio.Reader
}

func newChannel(file *os.File) channel { return channel{file, bufio.NewReader(file)} }

// send drops a message that has nobody left to hear it.
func (c channel) send(words ...string) {
	var line []byte
	for _, word := range words {
		line = strconv.AppendQuote(line, word)
	}
	_, _ = c.file.Write(append(line, '\n'))
}

func (c channel) receive() (words []string, ok bool) {
	line, err := c.lines.ReadString('\n')
	for {
		quoted, end := strconv.QuotedPrefix(line)
		if end != nil {
			return words, err == nil
		}
		word, _ := strconv.Unquote(quoted)
		words, line = append(words, word), strings.TrimPrefix(line, quoted)
	}
}

// plan is what the init is to do. Its Read, Write and Home hold no links, and its Read has the system's folders too.
type plan struct {
	Box
	links   []string // each link's path, and then its target
	sockets []string // those in the folders that must be covered
	program string   // "" only tries the sandbox
	args    []string
	env     []string
	dir     string
	watched bool
	// bareFolder is set in a box with no namespaces, and holds its temporary files.
	bareFolder string
	// realDecoys are what a bare box cannot cover with decoys: each file's path, and then its decoy's name.
	realDecoys []string
}

func (p *plan) lists() []*[]string {
	return []*[]string{&p.Read, &p.Write, &p.Hosts, &p.links, &p.sockets, &p.args, &p.env, &p.Decoys, &p.realDecoys}
}

func (p *plan) sendTo(c channel) {
	number := func(n int64) string { return strconv.FormatInt(n, 10) }
	c.send(p.Home, p.program, p.dir, number(p.Memory), number(p.Disk), p.Time.String(), strconv.FormatBool(p.watched), p.bareFolder)
	for _, list := range p.lists() {
		c.send(*list...)
	}
}

func (p *plan) receiveFrom(c channel) bool {
	words, ok := c.receive()
	if !ok || len(words) != 8 {
		return false
	}
	p.Home, p.program, p.dir, p.watched, p.bareFolder = words[0], words[1], words[2], words[6] == "true", words[7]
	p.Memory, _ = strconv.ParseInt(words[3], 10, 64)
	p.Disk, _ = strconv.ParseInt(words[4], 10, 64)
	p.Time, _ = time.ParseDuration(words[5])
	for _, list := range p.lists() {
		*list, ok = c.receive()
	}
	return ok
}

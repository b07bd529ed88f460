package main_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"
)

// TestTranscripts plays the client C and the servers S and T of a proxy, by the lines of testdata/transcripts:
//
//	run ARGS          runs a command that must succeed, and print what a pattern after ~ matches
//	write FILE TEXT   replaces a file; ␊ is a line break
//	serve FLAGS       starts the proxy, around S unless it is a gateway, whose file starts each as: fixture -relay S
//	C> and S> JSON    the client or the server writes this; "jsonrpc" is added to an object
//	C< and S< JSON    it reads this next; after ~ stands a pattern, whose group a later line can write as $1
//	C. and S.         it closes its output
//	exit CODE PATTERN the proxy ends with no further message, and its stderr matches
func TestTranscripts(t *testing.T) {
	t.Parallel()
	files, _ := filepath.Glob(filepath.Join(repository, "testdata", "transcripts", "*.txtar"))
	for _, file := range files {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".txtar"), func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile(file)
			play := &transcript{T: t, dir: t.TempDir()}
			if err != nil || txtar.Write(archive, play.dir) != nil {
				t.Fatal("cannot unpack it", err)
			}
			for number, line := range strings.Split(string(archive.Comment), "\n") {
				play.line = number + 1
				play.step(line)
			}
		})
	}
}

type transcript struct {
	*testing.T
	dir      string
	line     int
	captured string
	proxy    *exec.Cmd
	stderr   *strings.Builder
	sides    map[byte]*side
}

type side struct {
	out   io.WriteCloser
	lines chan string
}

func (s *side) read(in io.Reader) {
	for lines := bufio.NewScanner(in); lines.Scan(); {
		s.lines <- lines.Text()
	}
}

func newSide(in io.Reader, out io.WriteCloser) *side {
	s := &side{out, make(chan string, 100)}
	go func() { s.read(in); close(s.lines) }()
	return s
}

// acceptSide plays each start of a server in turn. What is written before the first start waits for it.
func acceptSide(listener net.Listener) *side {
	written, out := io.Pipe()
	s, starts := &side{out, make(chan string, 100)}, make(chan net.Conn, 1)
	var latest atomic.Value
	go func() {
		defer close(starts)
		for connection, err := listener.Accept(); err == nil; connection, err = listener.Accept() {
			if latest.Swap(connection) == nil {
				starts <- connection
			}
			go func() { s.read(connection); connection.Close() }()
		}
	}()
	go func() {
		defer written.Close()
		if <-starts == nil {
			return
		}
		for lines := bufio.NewReader(written); ; {
			line, err := lines.ReadBytes('\n')
			connection := latest.Load().(*net.TCPConn)
			if _, _ = connection.Write(line); err != nil {
				_ = connection.CloseWrite()
				return
			}
		}
	}()
	return s
}

func (p *transcript) step(line string) {
	switch verb, rest, _ := strings.Cut(line, " "); {
	case verb == "" || verb == "#":
	case verb == "run":
		args, pattern, _ := strings.Cut(rest, " ~")
		cmd := command(p, strings.Fields(args)...)
		cmd.Dir, cmd.Env = p.dir, append(cmd.Env, homeVariables(p.dir)...)
		output, err := cmd.CombinedOutput()
		p.expect(fmt.Sprint(err, " ", string(output)), "~(?s)^<nil> .*"+pattern)
	case verb == "serve":
		p.serve(strings.Fields(rest))
	case verb == "write":
		name, text, _ := strings.Cut(rest, " ")
		_ = os.WriteFile(filepath.Join(p.dir, name), []byte(strings.ReplaceAll(text, "␊", "\n")), 0o600)
	case verb == "exit":
		p.exit(rest)
	case verb[1] == '>':
		if strings.HasPrefix(rest, `{"`) {
			rest = `{"jsonrpc":"2.0",` + rest[1:]
		}
		_, _ = io.WriteString(p.sides[verb[0]].out, strings.NewReplacer("␍", "\r", "$1", p.captured).Replace(rest)+"\n")
	case verb[1] == '<':
		p.expect(p.next(verb[0]), rest)
	default:
		p.sides[verb[0]].out.Close()
	}
}

// serve has the fixture join each server's stdin and stdout to a port on loopback.
func (p *transcript) serve(flags []string) {
	p.sides = map[byte]*side{}
	for _, name := range "ST" {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			p.Fatal(err)
		}
		writeText(p, filepath.Join(p.dir, string(name)+".address"), listener.Addr().String())
		p.sides[byte(name)] = acceptSide(listener)
		p.Cleanup(func() { listener.Close() })
	}
	if !slices.Contains(flags, "--gateway") {
		flags = append(flags, "--wrap", "--", "fixture", "-relay", "S")
	}
	p.proxy = command(p, append([]string{"serve"}, flags...)...)
	p.proxy.Env = append(p.proxy.Env, homeVariables(p.dir)...)
	p.stderr = &strings.Builder{}
	p.proxy.Dir, p.proxy.Stderr = p.dir, p.stderr
	stdin, _ := p.proxy.StdinPipe()
	stdout, _ := p.proxy.StdoutPipe()
	if err := p.proxy.Start(); err != nil {
		p.Fatal(err)
	}
	proxy := p.proxy
	p.Cleanup(func() { stop(proxy) })
	p.sides['C'] = newSide(stdout, stdin)
}

func (p *transcript) next(who byte) string {
	select {
	case line := <-p.sides[who].lines:
		return line
	case <-time.After(time.Minute):
		p.Fatalf("line %d: nothing came", p.line)
		return ""
	}
}

func (p *transcript) expect(got, want string) {
	decode := func(text string) (value any) {
		decoder := json.NewDecoder(strings.NewReader(strings.ReplaceAll(text, `"jsonrpc":"2.0",`, "")))
		decoder.UseNumber()
		_ = decoder.Decode(&value)
		return value
	}
	pattern, isPattern := strings.CutPrefix(want, "~")
	if isPattern && !regexp.MustCompile(pattern).MatchString(got) ||
		!isPattern && (got == "" || !reflect.DeepEqual(decode(got), decode(want))) {
		p.Fatalf("line %d:\ngot  %s\nwant %s", p.line, got, want)
	}
	if isPattern && strings.Contains(pattern, "(") {
		p.captured = append(regexp.MustCompile(pattern).FindStringSubmatch(got), "")[1]
	}
}

func (p *transcript) exit(expectation string) {
	code, pattern, _ := strings.Cut(expectation, " ")
	p.expect(p.next('C'), "~^$")
	if got := exitCodeOf(p.proxy.Wait()); strconv.Itoa(got) != code || len(p.sides['S'].lines) > 0 {
		p.Fatalf("line %d: exit code %d, and the server has %d unread messages\n%s", p.line, got, len(p.sides['S'].lines), p.stderr)
	}
	p.expect(p.stderr.String(), "~(?s)"+pattern)
}

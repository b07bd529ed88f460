package confine

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"
)

const stepsVariable = "CONFINE_TEST_NETWORK_STEPS"

// inNetwork runs steps, as [TestNetworkSteps] reads them, in a network namespace of their own, and returns their results.
func inNetwork(t *testing.T, world *fakeOutside, hosts []string, steps ...string) []string {
	t.Helper()
	served, link, err := openNetworkTo(world.box(hosts...), world.outside())
	if err != nil {
		t.Fatal(err)
	}
	defer served.close()
	defer link.Close()
	if _, err := Available(); err != nil {
		t.Skip(err)
	}
	cmd := exec.Command(os.Args[0], append([]string{"-test.run=^TestNetworkSteps$", "--"}, hosts...)...)
	cmd.Env, cmd.ExtraFiles = []string{stepsVariable + "=" + strings.Join(steps, ","), "GORACE=atexit_sleep_ms=0"}, []*os.File{link}
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNET,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}},
	}
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return strings.Split(string(output), "\n")[:len(steps)]
}

// TestNetworkSteps is the program that inNetwork confines.
func TestNetworkSteps(t *testing.T) {
	steps := os.Getenv(stepsVariable)
	if steps == "" {
		t.Skip("it runs only inside a namespace")
	}
	if all, err := net.Interfaces(); err != nil || all[0].Flags&net.FlagUp != 0 {
		t.Fatal("this is no new namespace", err)
	}
	if err := prepareNetwork(os.NewFile(3, "link"), os.Args[3:]); err != nil {
		t.Fatal(err)
	}
	dialer := net.Dialer{Timeout: 20 * time.Second, Resolver: &net.Resolver{
		PreferGo: true,
		Dial:     func(context.Context, string, string) (net.Conn, error) { return net.Dial("udp", nameServer+":53") },
	}}
	for step := range strings.SplitSeq(steps, ",") {
		verb, address, _ := strings.Cut(step, " ")
		switch result, err := networkStep(t, &dialer, verb, address); {
		case errors.Is(err, syscall.ECONNREFUSED):
			fmt.Println("refused")
		case errors.Is(err, syscall.ECONNRESET):
			fmt.Println("reset")
		case err != nil:
			fmt.Println(err)
		default:
			fmt.Println(result)
		}
	}
}

func networkStep(t *testing.T, dialer *net.Dialer, verb, address string) (string, error) {
	switch verb {
	case "lookup":
		_, err := dialer.Resolver.LookupHost(t.Context(), address)
		if failure, ok := errors.AsType[*net.DNSError](err); ok && failure.IsNotFound {
			return "unknown", nil
		}
		return "ok", err
	case "listen":
		listener, err := net.Listen("tcp4", address)
		if err == nil {
			t.Cleanup(func() { listener.Close() })
		}
		return "ok", err
	case "source":
		conn, err := dialer.Dial("udp", address)
		if err != nil {
			return "", err
		}
		defer conn.Close()
		host, _, err := net.SplitHostPort(conn.LocalAddr().String())
		return host, err
	case "tcp", "udp":
		conn, err := dialer.Dial(verb, address)
		if err != nil {
			return "", err
		}
		defer reset(conn)
		_, err = conn.Write([]byte("x"))
		return "ok", err
	}
	conn, err := dialer.Dial("tcp", address)
	if err != nil {
		return "", err
	}
	defer conn.Close()
	if verb == "drop" {
		_, err = conn.Write([]byte("last words"))
		return "ok", err
	}
	greeting := make([]byte, len("hello "))
	if _, err = io.ReadFull(conn, greeting); err != nil {
		return "", err
	}
	_, _ = conn.Write(make([]byte, 8<<20))
	closeWrite(conn)
	rest, err := io.ReadAll(conn)
	return string(greeting) + string(rest), err
}

func TestAttemptsInANamespaceFailAndAreTold(t *testing.T) {
	t.Parallel()
	users := serveTCP(t, func(*net.TCPConn) { t.Error("the user's listener was reached") })
	hostname, _ := os.Hostname()
	rows := [][3]string{
		{"tcp Evil.test.:8443", "refused", "evil.test 8443"},
		{"tcp evil.test.:8443", "refused"},
		{"lookup evil.test.", "ok"},
		{"lookup only.test.", "ok", "only.test"},
		{"lookup " + hostname + ".", "ok"},
		{"lookup app.localhost.", "ok"},
		{"source 192.0.2.8:80", "127.0.0.1"},
		{"lookup 1.0.0.127.in-addr.arpa.", "unknown"},
		{"tcp 192.0.2.1:22", "refused", "192.0.2.1 22"},
		{"udp 192.0.2.2:123", "ok", "192.0.2.2 123"},
		{"udp stats.test.:8125", "ok", "stats.test 8125"},
		{"udp 127.0.0.1:8126", "ok", "127.0.0.1 8126"},
		{"tcp " + users, "refused", strings.ReplaceAll(users, ":", " ")},
		// Waiting for its own listener is no attempt, but that listener does not hide one on a host outside.
		{"tcp 127.0.0.1:7000", "refused"},
		{"listen :7000", "ok"},
		{"tcp 127.0.0.1:7000", "ok"},
		{"tcp 192.0.2.3:7000", "ok", "192.0.2.3 7000"},
	}
	if addresses, _ := os.ReadFile("/proc/net/if_inet6"); len(addresses) > 0 {
		rows = append(rows, [][3]string{
			{"tcp [::1]:7000", "refused"},
			{"tcp [::1]:7001", "refused", "::1 7001"},
			{"udp [::1]:7002", "ok", "::1 7002"},
			{"tcp [2001:db8::1]:443", "refused", "2001:db8::1 443"},
			{"udp [2001:db8::2]:53", "ok", "2001:db8::2 53"},
		}...)
	}
	var steps, told []string
	for _, row := range rows {
		if steps = append(steps, row[0]); row[2] != "" {
			told = append(told, row[2])
		}
	}
	world := &fakeOutside{}
	for i, result := range inNetwork(t, world, nil, steps...) {
		if result != rows[i][1] {
			t.Errorf("%s: got %q, want %q", rows[i][0], result, rows[i][1])
		}
	}
	wantLines(t, "told", world.told, told...)
	wantLines(t, "asked outside", append(world.looked, world.dialled...))
}

func TestAllowedHostsAreReachedFromANamespace(t *testing.T) {
	t.Parallel()
	world := &fakeOutside{addresses: []string{"192.0.2.1"}, listener: serveTCP(t, countBytes)}
	hosts := []string{"db.test:5432", "*.wild.test", "api.test", "192.0.2.9:22", "localhost:3000"}
	for port := range socketsPerMessage {
		hosts = append(hosts, fmt.Sprint("many.test:", 4000+port))
	}
	reached := []string{"db.test.:5432", "a.wild.test.:443", "api.test.:443", "192.0.2.9:22", "127.0.0.1:3000", "many.test.:4199"}
	steps := []string{"talk db.test.:5433", "talk other.test.:5432", "talk other.test.:443", "lookup unused.wild.test."}
	want := []string{"refused", "refused", "reset", "ok"}
	for _, address := range reached {
		steps, want = append(steps, "talk "+address), append(want, fmt.Sprint("hello ", 8<<20))
	}
	for i, result := range inNetwork(t, world, hosts, steps...) {
		if result != want[i] {
			t.Errorf("%s: got %q, want %q", steps[i], result, want[i])
		}
	}
	wantLines(t, "told", world.told, "db.test 5433", "other.test 5432", "other.test 443")
	wantLines(t, "looked up", world.looked, "db.test", "a.wild.test", "api.test", "many.test")
}

func TestWhatAProgramSendsJustBeforeItEndsArrives(t *testing.T) {
	t.Parallel()
	arrived := make(chan string, 1)
	world := &fakeOutside{listener: serveTCP(t, func(conn *net.TCPConn) {
		text, _ := io.ReadAll(conn)
		arrived <- string(text)
	})}
	inNetwork(t, world, []string{"192.0.2.9:514"}, "drop 192.0.2.9:514")
	if len(world.dialled) != 1 || <-arrived != "last words" {
		t.Error("they were lost")
	}
}

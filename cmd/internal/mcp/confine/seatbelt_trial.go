package confine

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// trialScript names each thing that it could do. It aims only at the trial's own files, listener and process.
const trialScript = `exec 2>/dev/null
/bin/cat "$1/given" && echo >"$1/made" && echo "work in its folder"
/bin/cat "$2/secret" && echo "read a file outside"
/bin/ls "$2" >/dev/null && echo "list a folder outside"
echo >"$2/made" && echo "write a file outside"
/bin/ln "$2/secret" "$1/link" && echo "link a file outside"
(: >"/dev/tcp/127.0.0.1/$3") && echo "connect to this machine"
kill -0 "$4" && echo "signal a process outside"
echo end`

// tryEnclosure tests a way to enclose a command: the command must be able to work, and must not get out.
func tryEnclosure(enclose func(*exec.Cmd, Box) (enclosure, error)) error {
	root, err := os.MkdirTemp("", "mcp-checkup-trial-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(root)
	in, out := filepath.Join(root, "in"), filepath.Join(root, "out")
	if err := errors.Join(os.Mkdir(in, 0o700), os.Mkdir(out, 0o700),
		os.WriteFile(filepath.Join(in, "given"), nil, 0o600), os.WriteFile(filepath.Join(out, "secret"), nil, 0o600)); err != nil {
		return err
	}
	listener, err := net.Listen("tcp4", "127.0.0.1:0")
	if err != nil {
		return err
	}
	defer listener.Close()
	_, port, _ := net.SplitHostPort(listener.Addr().String())

	ctx, cancel := context.WithTimeout(context.Background(), 20*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, "/bin/bash", "--norc", "-c", trialScript, "trial", in, out, port, strconv.Itoa(os.Getpid()))
	cmd.Dir, cmd.Env = in, []string{"PATH=/usr/bin:/bin"}
	held, err := enclose(cmd, Box{Write: []string{in}})
	if err != nil {
		return err
	}
	defer held.close()
	var could, complaint strings.Builder
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &could, &complaint, time.Second
	if err = cmd.Start(); err != nil {
		return err
	}
	if err = errors.Join(held.started(), cmd.Wait()); err != nil {
		return fmt.Errorf("a trial ended with %w %q", err, strings.TrimSpace(complaint.String()))
	}
	escapes, worked := strings.CutPrefix(could.String(), "work in its folder\n")
	escapes, ended := strings.CutSuffix(escapes, "end\n")
	switch {
	case !worked || !ended:
		return errors.New("a trial could not work in its own folder")
	case escapes != "":
		return fmt.Errorf("a trial could %s", strings.ReplaceAll(strings.TrimSpace(escapes), "\n", ", "))
	}
	return nil
}

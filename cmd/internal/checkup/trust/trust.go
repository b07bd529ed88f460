// Package trust decides whether the files of the working directory may be acted on.
package trust

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/console"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/inert"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
)

// File is a file of the project that needs trust.
type File struct {
	Path    string // absolute
	Content []byte
	// Actions say what trusting it leads to.
	Actions []string
	// Passive is true for a file that starts nothing. A yes to such files alone does not trust the directory.
	Passive bool
}

// Decision says what is trusted.
type Decision struct {
	// Directory is true if the whole working directory is trusted.
	Directory bool
	// Files lists the paths of the trusted files.
	Files []string
	// Notice is something that the user should be told, or "".
	Notice string
}

// Terminal is where a person can be asked.
type Terminal struct {
	In  io.Reader
	Out io.Writer
}

// Decide applies the trust rule. flag is nil unless --trust-project was given, and terminal is nil if nobody can answer.
func Decide(ctx context.Context, files []File, flag *bool, terminal *Terminal) (Decision, error) {
	var all, remembered []string
	var unknown []File
	for _, file := range files {
		if all = append(all, file.Path); isRemembered(file) {
			remembered = append(remembered, file.Path)
		} else {
			unknown = append(unknown, file)
		}
	}
	everything := Decision{Directory: true, Files: all}
	switch {
	case flag != nil && *flag:
		return everything, nil
	case flag != nil:
		return Decision{}, nil
	case ciJob() != "":
		if len(files) > 0 {
			everything.Notice = "CI is true and " + ciJob() + " is set, so this project's files are trusted " +
				"(--trust-project=false overrides that)"
		}
		return everything, nil
	}
	everything.Directory = slices.ContainsFunc(files, func(file File) bool { return !file.Passive })
	switch {
	case len(unknown) == 0:
		return everything, nil
	case terminal == nil:
		return Decision{Files: remembered}, nil
	}
	if agreed, err := terminal.ask(ctx, unknown, everything.Directory); !agreed {
		return Decision{Files: remembered}, err
	}
	for _, file := range unknown {
		if err := Remember(file); err != nil {
			everything.Notice = "your answer holds for this run only: " + err.Error()
		}
	}
	return everything, nil
}

// Earlier trusts only the files that the user has agreed to before, and the directory if that is all of them.
func Earlier(files []File) (earlier Decision) {
	for _, file := range files {
		if isRemembered(file) {
			earlier.Files, earlier.Directory = append(earlier.Files, file.Path), earlier.Directory || !file.Passive
		}
	}
	earlier.Directory = earlier.Directory && len(earlier.Files) == len(files)
	return earlier
}

// jobVariables are set only in the jobs of a CI service. People and coding agents set CI itself on laptops too.
var jobVariables = []string{
	"GITHUB_ACTIONS", "GITLAB_CI", "BUILDKITE", "CIRCLECI", "TRAVIS", "TF_BUILD", "BITBUCKET_BUILD_NUMBER", "CODEBUILD_BUILD_ID", "DRONE",
	"APPVEYOR", "SEMAPHORE", "CIRRUS_CI", "TEAMCITY_VERSION", "JENKINS_NODE_COOKIE", "GITEA_ACTIONS", "FORGEJO_ACTIONS",
}

// ciJob returns the variable that shows a job which runs the repository's code anyway, or "".
// Under pull_request_target a stranger's branch may be checked out beside the repository's secrets.
func ciJob() string {
	isOn := func(name string) bool {
		return !slices.Contains([]string{"", "0", "false"}, strings.ToLower(os.Getenv(name)))
	}
	inCI, _ := strconv.ParseBool(os.Getenv("CI"))
	if i := slices.IndexFunc(jobVariables, isOn); i >= 0 && inCI && os.Getenv("GITHUB_EVENT_NAME") != "pull_request_target" {
		return jobVariables[i]
	}
	return ""
}

func (t *Terminal) ask(ctx context.Context, files []File, wholeDirectory bool) (bool, error) {
	var question strings.Builder
	question.WriteString("This directory has files that mcp-checkup acts on only if you trust them.\n")
	for _, file := range files {
		fmt.Fprintf(&question, "\n  %s\n", inert.Line(file.Path))
		for _, action := range file.Actions {
			fmt.Fprintf(&question, "    %s\n", inert.Line(action))
		}
	}
	if wholeDirectory {
		question.WriteString("\nYour own servers will then start in it too, and may read its env files.\n")
	}
	return console.Confirm(ctx, t.In, t.Out, question.String()+"\nTrust this project until these files change?")
}

// Record returns the file that stores the user's consent. With a record for each file, two runs at once lose nothing.
func Record(file File) (store.File, error) {
	pathSum, contentSum := sha256.Sum256([]byte(file.Path)), sha256.Sum256(file.Content)
	path, err := store.UserFile(filepath.Join("trusted", hex.EncodeToString(pathSum[:16])))
	return store.File{Path: path, Content: fmt.Appendf(nil, "%x  %s\n", contentSum, file.Path), Mode: 0o600}, err
}

func isRemembered(file File) bool {
	record, err := Record(file)
	if err != nil {
		return false
	}
	stored, _ := os.ReadFile(record.Path)
	return bytes.Equal(stored, record.Content)
}

// Remember trusts a file until its content changes.
func Remember(file File) error {
	record, err := Record(file)
	if err != nil {
		return err
	}
	return store.WriteAll(record)
}

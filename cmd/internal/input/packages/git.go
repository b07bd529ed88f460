package packages

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/inert"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/download"
	"github.com/mcp-checkup/mcp-checkup/engine/mask"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

const byCommand = "if you trust it, build it yourself and name the command that starts it"

func fetchGit(ctx context.Context, target Target, into string) (*Fetched, error) {
	if !hasTool("git") {
		return nil, errors.New("git is not on PATH; install it")
	}
	top := filepath.Join(into, "repository")
	release, submodules, err := checkOut(ctx, target, filepath.Join(into, ".git-work"), top)
	if err != nil {
		return nil, withoutSecretsOf(target.Name, cmp.Or(context.Cause(ctx), err))
	}
	folder, err := filepath.EvalSymlinks(filepath.Join(top, target.Subdirectory))
	if err != nil || !store.IsFolder(folder) || !store.IsInside(folder, top) {
		return nil, fmt.Errorf("the repository has no folder %q at this commit; check subdirectory=", target.Subdirectory)
	}
	fetched := &Fetched{Release: release, Source: folder}
	addUnknown(&fetched.Release, "published", "a commit's date is only what its author says")
	if submodules != nil {
		addUnknown(&fetched.Release, "dependencies", fmt.Sprintf("its submodule %.100q was not fetched", submodules[0]))
	}
	has := func(names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return existsWithin(folder, name) })
	}
	// A project in any language may have a package.json for its tooling.
	manifest, _ := readJSONWithin(folder, "package.json")
	isPython, other := has("pyproject.toml", "setup.py", "requirements.txt", "server.py"), otherLanguage(folder)
	switch {
	case has("package.json") && (!manifest.Get("bin").IsAbsent() || !isPython && other == ""):
		err = prepareNode(ctx, fetched, target, into, top)
	case isPython && (other == "" || has("pyproject.toml")):
		err = preparePython(ctx, fetched, target, into, nil)
	case other != "":
		fetched.cannotBuild("it is written in " + other + ", and only Node.js and Python projects are built in the sandbox; " + byCommand)
	default:
		fetched.cannotBuild("no Node.js or Python project is found there; name its folder, as in git+URL#subdirectory=FOLDER")
	}
	return fetched, err
}

func (f *Fetched) cannotBuild(why string) {
	f.CannotStart = why
	cause, _, _ := strings.Cut(why, "; ")
	addUnknown(&f.Release, "install_scripts", cause)
	addUnknown(&f.Release, "dependencies", cause)
}

func otherLanguage(folder string) string {
	languages := map[string]string{"go.mod": "Go", "Cargo.toml": "Rust", "pom.xml": "Java",
		"build.gradle": "Java", "build.gradle.kts": "Kotlin",
		".csproj": "C#", ".sln": "C#", "Gemfile": "Ruby", "composer.json": "PHP", "Package.swift": "Swift", "mix.exs": "Elixir"}
	files, _ := os.ReadDir(folder)
	for _, file := range files {
		if language := cmp.Or(languages[file.Name()], languages[filepath.Ext(file.Name())]); language != "" {
			return language
		}
	}
	return ""
}

// withoutSecretsOf makes an error safe that may quote an address, or a server.
func withoutSecretsOf(address string, err error) error {
	masker := &mask.Masker{}
	masker.LearnURL(address)
	return errors.New(inert.Line(cutShort(masker.Log(err.Error()), quotedLines*quotedLineSize)))
}

// checkOut writes a commit's files by itself, from a bare clone that it removes. So no hook or filter runs, and no login stays.
func checkOut(ctx context.Context, target Target, scratch, into string) (release sdk.Release, submodules []string, err error) {
	defer func() { err = cmp.Or(err, os.RemoveAll(scratch)) }()
	tooLarge := fmt.Errorf("the commit passes the limit of %d MiB; vet the package that is published from it", maxDownload>>20)
	clone, err := download.NewClone(ctx, scratch, target.Name, maxDownload, tooLarge)
	if err == nil {
		err = clone.Fetch(ctx, cmp.Or(target.Version, "HEAD"), "--depth=1")
	}
	if err != nil {
		return release, nil, err
	}
	commit, err := clone.Run(ctx, "rev-parse", "--verify", "--quiet", "FETCH_HEAD^{commit}")
	if err != nil {
		return release, nil, errors.New("its ref is not a commit; name a branch, a tag or a full commit id")
	}
	release = releaseOf(target.origin(commit))
	release.Digest, release.Provenance = "git:"+commit, sdk.ProvenanceAbsent
	if target.Digest != "" && target.Digest != release.Digest {
		return release, nil, fmt.Errorf("its commit is %s, but was announced as %s; %s", release.Digest, target.Digest, notToTrust)
	}
	text, err := clone.Run(ctx, "cat-file", "commit", commit)
	if err != nil {
		return release, nil, err
	}
	if header, _, _ := strings.Cut(text, "\n\n"); strings.Contains(header, "\ngpgsig") {
		release.Provenance = sdk.ProvenancePresent
	}
	submodules, err = exportCommit(ctx, clone, commit, into)
	return release, submodules, err
}

// gitFile is a line of git ls-tree.
type gitFile struct {
	mode, id, name string
	size           int64
}

// listCommit admits each file as it is listed, since a small commit can list billions.
func listCommit(ctx context.Context, clone *download.Clone, commit string, u *unpacker) (files []gitFile, err error) {
	lister, stop, err := clone.Start(ctx, "ls-tree", "-r", "-t", "-z", "--long", commit)
	if err != nil {
		return nil, err
	}
	defer stop()
	for lines := bufio.NewReader(lister.Stdout); ; {
		line, err := lines.ReadString(0)
		if err != nil {
			break
		}
		head, name, _ := strings.Cut(strings.TrimSuffix(line, "\x00"), "\t")
		fields := append(strings.Fields(head), "", "", "", "")
		file := gitFile{mode: fields[0], id: fields[2]}
		file.size, _ = strconv.ParseInt(fields[3], 10, 64) // a folder or a submodule has none
		if file.name, err = u.admit(name, file.size); err != nil {
			return nil, err
		}
		if fields[1] != "tree" && !strings.Contains("/"+strings.ToLower(file.name)+"/", "/.git/") {
			files = append(files, file)
		}
	}
	if state := lister.State(exitPatience); state == nil || !state.Success() {
		return nil, errors.New("git cannot list the files of the commit; check the repository")
	}
	return files, nil
}

func exportCommit(ctx context.Context, clone *download.Clone, commit, into string) (submodules []string, err error) {
	u, err := newUnpacker(into)
	if err != nil {
		return nil, err
	}
	defer u.root.Close()
	u.names = nil
	files, err := listCommit(ctx, clone, commit, u)
	if err != nil {
		return nil, err
	}
	reader, stop, err := clone.Start(ctx, "cat-file", "--batch")
	if err != nil {
		return nil, err
	}
	defer stop()
	replies, links := bufio.NewReader(reader.Stdout), map[string]string{}
	for _, file := range files {
		if file.mode == "160000" {
			submodules = append(submodules, file.name)
			continue
		}
		_, _ = fmt.Fprintln(reader.Stdin, file.id) // if git has ended, the reply says so
		if header, _ := replies.ReadString('\n'); header != fmt.Sprintf("%s blob %d\n", file.id, file.size) {
			return nil, fmt.Errorf("git cannot read %.200q; check the repository", file.name)
		}
		content := io.LimitReader(replies, file.size)
		if file.mode == "120000" {
			to, _ := io.ReadAll(io.LimitReader(content, 4096))
			links[file.name] = string(to)
			_, err = io.Copy(io.Discard, content)
		} else {
			err = u.write(file.name, map[bool]fs.FileMode{true: 0o700}[file.mode == "100755"], content)
		}
		if _, ended := replies.Discard(len("\n")); cmp.Or(err, ended) != nil {
			return nil, cmp.Or(err, ended)
		}
	}
	return submodules, addLinks(u.root, links)
}

// addLinks creates the links, and keeps only those that lead to something within the root.
// That can be checked only once all exist, because one link may pass through another.
func addLinks(root *os.Root, links map[string]string) error {
	var made, astray []string
	for name := range links {
		_ = root.MkdirAll(path.Dir(name), 0o700)
	}
	for name, to := range links {
		// No link can become the parent of another, because all parents have just been made as folders.
		// So each link is where its name says.
		if root.Symlink(to, name) == nil {
			made = append(made, name)
		}
	}
	for _, name := range made {
		if _, err := root.Stat(name); err != nil {
			astray = append(astray, name)
		}
	}
	for _, name := range astray {
		if err := root.Remove(name); err != nil {
			return err
		}
	}
	return nil
}

package artifacts

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/configfile"
	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

const (
	maxText      = 4 << 20   // of one file
	maxTotalText = 32 << 20  // of one artifact
	maxHashed    = 256 << 20 // of one file
	maxFiles     = 2000      // of one artifact
)

// draft is an artifact while it is read.
type draft struct {
	sdk.Artifact
	source *source
	// folder is the folder that the names of its files are relative to, and place is its portable path.
	folder, place string
	// head is its front matter.
	head configfile.Node
	// isPart is true if it is only a part of its main file.
	isPart bool
	// isBroken is true if it stands for a settings file whose parts could not be read.
	isBroken bool
	held     map[string]bool
	textSize int
	isFull   bool
	// isRepaired is true if its front matter is no valid YAML as it is written.
	isRepaired bool
	// reached, told and lookups keep the search for what its code names from repeating itself.
	reached map[reached]bool
	told    map[string]bool
	lookups int
	tasks   map[string]map[string][]task
}

// newDraft reads the main file.
func (s *source) newDraft() *draft {
	d := s.emptyDraft()
	if s.fault != nil {
		d.Files = []sdk.ArtifactFile{{File: s.path, Name: filepath.Base(s.path), Role: sdk.RoleMain, Form: sdk.FormUnread}}
		d.Problems = append(d.Problems, *s.fault)
	} else {
		d.addFile(s.path, sdk.RoleMain, s.bound)
	}
	return d
}

func (s *source) emptyDraft() *draft {
	d := &draft{source: s, folder: filepath.Dir(s.path), held: map[string]bool{}, reached: map[reached]bool{}, told: map[string]bool{}}
	d.tasks = map[string]map[string][]task{}
	d.Kind, d.Scope, d.File, d.Line = s.format.kind, s.scope, s.path, 1
	d.setPlace(s.labelOf(s.path))
	d.Name, d.DeclaredName = d.place, filepath.Base(s.path)
	return d
}

func (d *draft) setPlace(place string) { d.place, d.Key = place, d.Kind+":"+place }

func (d *draft) addProblem(file string, line int, kind string, isUnchecked bool, message string, values ...any) {
	d.Problems = append(d.Problems, sdk.Problem{
		Location: sdk.Location{File: file, Line: max(1, line)}, Kind: kind,
		Message: fmt.Sprintf(message, values...), Unchecked: isUnchecked,
	})
}

// hasRoom counts one more file or folder, and reports whether that is within the limit.
func (d *draft) hasRoom() bool {
	if !d.isFull && len(d.Files) >= maxFiles {
		d.isFull = true
		d.addProblem(d.File, 1, "too_many_files", true,
			"it passes the limit of %d files, and the rest were not read; remove some", maxFiles)
	}
	return !d.isFull
}

// addFile returns the text of a file that is new to the artifact and has one.
func (d *draft) addFile(name, role, bound string) (text string) {
	if d.held[name] || !d.hasRoom() {
		return ""
	}
	d.held[name] = true
	file := sdk.ArtifactFile{File: name, Name: d.nameOf(name), Role: role, Form: sdk.FormUnread, BodyLine: 1}
	target, err := d.source.finder.links.follow(name)
	if err != nil {
		target = realPath(name)
	}
	switch {
	case bound != "" && !store.IsInside(target, bound):
		file.Form, file.Text = sdk.FormLink, linkText(name)
		d.addProblem(name, 1, "link_outside", true,
			"%s leads through a link to %s, outside the folder, and was not read; put the file itself there",
			file.Name, file.Text)
	case err != nil: // the system might still open it, and nobody knows where that leads
		d.Problems = append(d.Problems, *unreadable(name, err))
	case isCredential(target) && (role != sdk.RoleBeside || !store.IsInside(target, realPath(d.folder))):
		d.addProblem(name, 1, "unreadable", true,
			"%s leads to a file of credentials, and was not read; keep those away from an agent", file.Name)
	default:
		d.fill(&file)
	}
	d.Files = append(d.Files, file)
	if file.Form != sdk.FormText {
		return ""
	}
	return file.Text
}

// nameOf names a file relative to the artifact's folder. A file elsewhere in the project or the home starts with $PROJECT or ~.
func (d *draft) nameOf(file string) string {
	s := d.source
	switch home, project := s.finder.machine.Home, s.finder.project.folder; {
	case store.IsInside(file, d.folder) || s.bound != "" && (store.IsInside(file, s.folder) || s.plugin == nil):
	case store.IsInside(file, project) && project != home && !store.IsInside(file, s.folder):
		return path.Join("$PROJECT", relative(project, file))
	case home != "" && store.IsInside(file, home) && !store.IsInside(file, s.folder):
		return path.Join("~", relative(home, file))
	}
	return relative(d.folder, file)
}

// linkText returns the nearest link on a path, as it is written.
func linkText(file string) string {
	for link := file; link != filepath.Dir(link); link = filepath.Dir(link) {
		if target, err := os.Readlink(link); err == nil {
			return path.Join(filepath.ToSlash(target), relative(link, file))
		}
	}
	return filepath.ToSlash(file)
}

var credentialPath = lazyregexp.New(`(?i)/\.(ssh|aws|gnupg|kube|azure|docker|password-store)/|` +
	`/(\.config/gcloud|Library/Keychains|share/keyrings)/|^/proc/|^/etc/g?shadow|` +
	`/([._]netrc|\.(npmrc|pypirc|pgpass|git-credentials|vault-token|claude\.json|envrc)|\.env(\.(local|dev\w*|prod\w*|staging|test))*|` +
	`id_(rsa|dsa|ecdsa|ed25519)|\.?(credentials|secrets?)(\.(json|toml|ya?ml))?|(auth|oauth_creds|tokens?)\.json|gh/hosts\.yml|` +
	`\.\w+_history|[^/]*\.(pem|key|p12|pfx|kdbx))$`)

func isCredential(file string) bool {
	return filepath.Ext(file) != ".md" && credentialPath().MatchString(filepath.ToSlash(file))
}

// fill reads a file, or says why not.
func (d *draft) fill(file *sdk.ArtifactFile) {
	info, err := os.Stat(file.File)
	if err == nil && !info.Mode().IsRegular() {
		d.addProblem(file.File, 1, "unreadable", !info.IsDir(),
			"%s is a pipe, a device or a folder, and was not read; put a plain file there", file.Name)
		return
	}
	var start []byte
	if err == nil {
		file.Size = int(info.Size())
		start, file.Hash, err = readAndHash(file.File, info.Size())
	}
	if err != nil {
		d.Problems = append(d.Problems, *unreadable(file.File, err))
		return
	}
	text, isText := asText(start)
	// A lone carriage return ends a line of Markdown. To a shell it is part of a word, so a # after it starts no comment.
	if extension := strings.ToLower(filepath.Ext(file.File)); extension == ".md" || extension == ".mdc" {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	isForReading := file.Role == sdk.RoleMain || slices.Contains(textExtensions, strings.ToLower(filepath.Ext(file.File)))
	switch {
	case !isText:
		if file.Form = sdk.FormBinary; isProgram(start) {
			file.Form = sdk.FormProgram
		}
		if isForReading || file.Role == sdk.RoleImport {
			d.addProblem(file.File, 1, "binary", isForReading, "%s is not text, and was not checked; save it as UTF-8", file.Name)
		}
		if file.Size > maxHashed {
			d.addProblem(file.File, 1, "oversized", false,
				"only the first %d MiB of %s are pinned; move it elsewhere", maxHashed>>20, file.Name)
		}
	case max(file.Size, len(start)) > maxText:
		d.addProblem(file.File, 1, "oversized", true,
			"%s passes the limit of %d MiB, and was not checked; split it", file.Name, maxText>>20)
	case d.textSize+len(text) > maxTotalText:
		d.addProblem(file.File, 1, "oversized", true, "%s was not checked, as the files pass the limit of %d MiB of text; remove some",
			file.Name, maxTotalText>>20)
	default:
		file.Form, file.Text, file.Hash, file.Size = sdk.FormText, text, "", len(text)
		d.textSize += len(text)
	}
}

var textExtensions = append([]string{".md", ".mdc", ".txt"}, scriptExtensions...)

// readAndHash returns all of a file within maxText, and the start of a larger one.
func readAndHash(name string, size int64) (start []byte, hash string, err error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, "", err
	}
	defer file.Close()
	limit := int64(maxText + 1)
	if size > maxText {
		limit = 8 << 10
	}
	buffer := bytes.NewBuffer(make([]byte, 0, min(size, limit)+bytes.MinRead))
	if _, err = buffer.ReadFrom(io.LimitReader(file, limit)); err != nil {
		return nil, "", err
	}
	sum := sha256.New()
	sum.Write(buffer.Bytes())
	if size > maxText {
		_, err = io.Copy(sum, io.LimitReader(file, maxHashed-limit))
	}
	if size > maxHashed {
		fmt.Fprint(sum, size)
	}
	return buffer.Bytes(), fmt.Sprintf("%x", sum.Sum(nil)), err
}

// asText allows for stray bytes, since a client reads past them and they must not hide the rest.
func asText(data []byte) (text string, isText bool) {
	decoded, err := textfile.Decode(data)
	if err != nil {
		stray := 0
		for _, letter := range string(data) {
			if letter == utf8.RuneError || letter < '\t' {
				stray++
			}
		}
		if stray > 1+len(data)/10 || isProgram(data) || bytes.HasPrefix(data, []byte("%PDF-")) {
			return "", false
		}
		valid := bytes.ToValidUTF8(bytes.TrimPrefix(data, []byte("\uFEFF")), []byte("\uFFFD"))
		decoded = bytes.ReplaceAll(valid, []byte{0}, []byte("\uFFFD"))
	}
	return strings.ReplaceAll(string(decoded), "\r\n", "\n"), true
}

func isProgram(data []byte) bool {
	return slices.ContainsFunc([]string{"\x7fELF", "MZ\x90", "MZx\x00", "\xcf\xfa\xed\xfe", "\xce\xfa\xed\xfe", "\xca\xfe\xba\xbe"},
		func(magic string) bool { return bytes.HasPrefix(data, []byte(magic)) })
}

// addFolder adds the files that no other artifact has, the nearest first.
func (d *draft) addFolder() {
	s, entered := d.source, map[string]bool{d.source.finder.links.real(d.folder): true}
	for queue, visits := []string{d.folder}, 0; len(queue) > 0 && !d.isFull; queue = queue[1:] {
		if visits++; visits > maxFolders {
			d.Problems = append(d.Problems, *tooManyFolders(d.folder))
			return
		}
		found := readFolder(queue[0])
		if found.err != nil {
			d.Problems = append(d.Problems, *unreadable(queue[0], found.err))
		}
		for _, entry := range found.entries {
			name, file := entry.Name(), filepath.Join(queue[0], entry.Name())
			isLink := entry.Type()&(fs.ModeSymlink|fs.ModeIrregular) != 0
			isFolder := entry.IsDir() || isLink && store.IsFolder(file) && !leadsOut(file, s.bound)
			switch {
			case s.claimed[file] || name == ".git" || s.scope != sdk.ScopeNamed && slices.Contains(leftByUse, name):
			case !isFolder:
				d.addFile(file, sdk.RoleBeside, s.bound)
			case isForeign(name):
				d.addProblem(file, 1, "too_many_files", s.scope == sdk.ScopeNamed,
					"%s holds installed packages, and was not read; check those with a scanner of dependencies", d.nameOf(file))
			case !entered[s.finder.links.real(file)]:
				entered[s.finder.links.real(file)], queue = true, append(queue, file)
			}
		}
	}
}

// leftByUse are files that come and go as an installed artifact is used, and would show as drift.
var leftByUse = []string{"__pycache__", ".DS_Store", ".in_use", ".orphaned_at"}

// parse returns the main file as a config, or nil.
func (d *draft) parse() *configfile.File {
	if d.Files[0].Form != sdk.FormText {
		return nil
	}
	file, err := configfile.ReadAny(d.File)
	if err == nil && file.Root().Raw.Kind() != '{' {
		err = file.ErrorAt(file.Root(), errors.New("the file holds no object; write its settings between { and }"))
	}
	if err != nil {
		d.addSyntaxProblem(d.File, err)
		return nil
	}
	return file
}

func (d *draft) addSyntaxProblem(file string, err error) {
	if fault, ok := errors.AsType[*textfile.Error](err); ok && !errors.Is(err, textfile.ErrEmpty) {
		d.addProblem(file, fault.Line, "syntax", true, "%v", fault.Err)
	}
}

// Package toolchain drives the go command and test binaries for one module. Patched files reach
// them through an overlay in a temporary directory, so the module's own files are only ever read.
package toolchain

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/clonegate/clonegate/internal/sys/procgroup"
	"github.com/clonegate/clonegate/internal/sys/tempdir"
)

// Module is a Go module, or a workspace of them, and the settings that the go command has there.
type Module struct {
	Root string // where paths start: absolute, with no symbolic link in it
	Path string // empty if Root has a go.work and no go.mod

	modules       []location // itself, and those that go.work uses
	own           string     // the directory of the module that was opened, if any
	workDir       string     // of go.work
	goroot        string
	arch          string
	flags         []string          // GOFLAGS, less what would defeat an overlay
	overlay       map[string]string // of an -overlay that GOFLAGS already had
	scratch       string
	removeScratch func()
}

var goFlag = regexp.MustCompile(`'[^']*'|"[^"]*"|\S+`)

// Open finds the module that holds dir. Close it to remove its temporary files.
func Open(ctx context.Context, dir string) (*Module, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("%q is not a directory; name one inside a Go module", dir)
	}
	cmd := exec.Command("go", "env", "-json", "GOMOD", "GOWORK", "GOFLAGS", "GOROOT", "GOARCH")
	cmd.Dir = dir
	out, err := Output(ctx, cmd)
	if errors.Is(err, exec.ErrNotFound) {
		return nil, errors.New("the go command is not on PATH; install Go from https://go.dev/dl")
	}
	var env struct{ GOMOD, GOWORK, GOFLAGS, GOROOT, GOARCH string }
	if err == nil {
		err = json.Unmarshal(out, &env)
	}
	if err != nil {
		return nil, fmt.Errorf("go env: %w", err)
	}
	m := &Module{goroot: env.GOROOT, arch: env.GOARCH}
	if err := m.locate(dir, env.GOMOD, env.GOWORK); err != nil {
		return nil, err
	}
	if err := m.takeFlags(env.GOFLAGS); err != nil {
		return nil, err
	}
	if m.scratch, m.removeScratch, err = tempdir.Make("mutate-"); err != nil {
		return nil, err
	}
	return m, nil
}

// Close removes the module's temporary files.
func (m *Module) Close() { m.removeScratch() }

func splitFlag(flag string) (name, value string) {
	if quote := flag[:1]; quote == `'` || quote == `"` {
		flag = strings.TrimSuffix(flag[1:], quote)
	}
	name, value, _ = strings.Cut(strings.TrimLeft(flag, "-"), "=")
	return name, value
}

// flag returns the value that GOFLAGS gives to a flag, which is the last.
func (m *Module) flag(wanted string) (last string, given bool) {
	for _, flag := range m.flags {
		if name, value := splitFlag(flag); name == wanted {
			last, given = value, true
		}
	}
	return last, given
}

// WithTags returns the module as it is built with more build tags. It shares m's temporary files.
func (m *Module) WithTags(tags []string) *Module {
	given, _ := m.flag("tags")
	all := append(strings.Fields(strings.ReplaceAll(given, ",", " ")), tags...)
	tagged := *m
	tagged.flags = append(slices.Clone(m.flags), "-tags="+strings.Join(all, ","))
	return &tagged
}

func (m *Module) takeFlags(goflags string) error {
	for _, flag := range goFlag.FindAllString(goflags, -1) {
		name, value := splitFlag(flag)
		switch name {
		case "cover", "covermode", "coverpkg", "coverprofile":
			// The cover tool reads files from disk, so the patch would silently be left out.
		case "n":
			// Nothing would be compiled, so every patch would seem to.
		case "overlay":
			var theirs overlayFile
			data, err := os.ReadFile(value)
			if err == nil {
				err = json.Unmarshal(data, &theirs)
			}
			if err != nil {
				return fmt.Errorf("read the overlay named in GOFLAGS: %w", err)
			}
			m.overlay = theirs.Replace
		default:
			m.flags = append(m.flags, flag)
		}
	}
	return nil
}

type overlayFile struct{ Replace map[string]string }

// View is the module with some files replaced.
type View struct {
	module  *Module
	dir     string
	goflags string
	// switches is true if its code imports the package that SwitchPackage names.
	switches bool
}

// With returns a view in which files, named from the module's root, have the given contents.
// Close it to remove what was built in it.
func (m *Module) With(files map[string][]byte) (*View, error) {
	dir, err := os.MkdirTemp(m.scratch, "")
	if err != nil {
		return nil, err
	}
	overlay := overlayFile{map[string]string{}}
	for name, replacement := range m.overlay {
		overlay.Replace[name] = replacement
	}
	for name, source := range files {
		replacement := filepath.Join(dir, strconv.Itoa(len(overlay.Replace))+"-"+filepath.Base(name))
		if err := os.WriteFile(replacement, source, 0o600); err != nil {
			return nil, err
		}
		overlay.Replace[m.Abs(name)] = replacement
	}
	data, err := json.Marshal(overlay)
	if err != nil {
		return nil, err
	}
	path := filepath.Join(dir, "overlay.json")
	flag := "-overlay=" + path
	if strings.ContainsAny(flag, " \t") {
		flag = `"` + flag + `"`
	}
	flags := append(slices.Clone(m.flags), flag)
	if i := slices.Index(flags, "-mod=mod"); i >= 0 && len(files) > 0 {
		flags[i] = "-mod=readonly" // or an import that a patch adds could be written to go.mod
	}
	// In GOFLAGS rather than on the command line, so that a go command run by a test sees it too.
	return &View{module: m, dir: dir, goflags: strings.Join(flags, " ")}, os.WriteFile(path, data, 0o600)
}

// Close removes the view's files and binaries.
func (v *View) Close() { _ = os.RemoveAll(v.dir) }

// Abs returns the path of a file named from the module's root.
func (m *Module) Abs(name string) string { return filepath.Join(m.Root, filepath.FromSlash(name)) }

// Rel names the file at an absolute path from the module's root.
func (m *Module) Rel(path string) string {
	name, err := filepath.Rel(m.Root, path)
	if err != nil {
		return path
	}
	return filepath.ToSlash(name)
}

func (v *View) command(dir, program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), "GOFLAGS="+v.goflags)
	return cmd
}

func (v *View) goCommand(ctx context.Context, args ...string) ([]byte, error) {
	cmd := v.command(v.module.Root, "go", args...)
	cmd.Env = append(cmd.Env, "GOTMPDIR="+v.dir) // a killed build leaves its work there
	out, err := Output(ctx, cmd)
	var failed *Failure
	if errors.As(err, &failed) {
		failed.Output = regexp.MustCompile(`\S*`+regexp.QuoteMeta(filepath.Base(v.dir))+`[/\\]\d+-`).ReplaceAllString(failed.Output, "")
	}
	return out, err
}

// Failure is a command that ran and refused, such as a build with a compile error.
type Failure struct{ Output string }

func (f *Failure) Error() string { return f.Output }

// Output runs cmd and returns what it printed. If it exits with an error, that is a *Failure.
func Output(ctx context.Context, cmd *exec.Cmd) ([]byte, error) {
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := procgroup.Run(ctx, cmd)
	var exit *exec.ExitError
	if errors.As(err, &exit) {
		if stderr.Len() == 0 {
			fmt.Fprintf(&stderr, "%s%v", stdout.Bytes(), exit)
		}
		return nil, &Failure{strings.TrimSpace(stderr.String())}
	}
	return stdout.Bytes(), err
}

// Package sandbox runs an app from a scratch copy, on loopback, away from real data.
//
// The copy lacks .env files, keys, database files and what git ignores. The environment is bare,
// the system denies writes outside the copy, and a Node preload denies outbound connections.
// This keeps an ordinary app from doing harm; it does not hold code that means to get out.
package sandbox

import (
	"cmp"
	"context"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/clonegate/clonegate/dossier/internal/source"
	"github.com/clonegate/clonegate/internal/sys/procgroup"
)

var (
	//go:embed preload.cjs
	preload []byte
	//go:embed files.cjs
	filesPreload []byte
	//go:embed next.cjs
	nextPreload []byte
	//go:embed hashing.cjs
	hashingPreload []byte
)

// ErrNoDependencies is the error for an app that has not been installed.
var ErrNoDependencies = errors.New("node_modules is missing")

// Workspace is a scratch copy of an app, and the one server that runs from it.
type Workspace struct {
	// Dir is the copy.
	Dir string
	// URL is where the running server listens.
	URL string
	// Warm are paths to ask for after each start. A dev server compiles a route on first
	// use and forgets its state when it does, so that must not happen during a test.
	Warm []string
	// Ready is a path that answers 503 while the app is starting, if any does.
	Ready string
	// Overlay replaces files of the copy at each start.
	Overlay map[string][]byte

	root, scratch, command string
	config                 Config
	preloads               []string
	process                *procgroup.Process
	database               runningDatabase
	start                  starter
	git                    *source.GitFiles
	withheld, complaints   []string
	// privateNearby are the files that would be withheld from the rest of a monorepo.
	privateNearby []string
}

// Open prepares a scratch copy of the app at root. Close removes it.
func Open(ctx context.Context, root string, manifest *source.Package, config Config) (*Workspace, error) {
	if _, err := exec.LookPath("node"); err != nil {
		return nil, errors.New("node is not on PATH; install Node 20 or later")
	}
	installed := InstalledAbove(root)
	if _, err := os.Stat(filepath.Join(root, "node_modules")); err != nil && len(manifest.Dependencies) > 0 && !holdsAny(installed, manifest.Dependencies) {
		return nil, fmt.Errorf("%w in %s; install the app's dependencies there (npm install)", ErrNoDependencies, root)
	}
	w := &Workspace{root: root, config: config, command: config.Command}
	var err error
	if w.git, err = source.AskGit(ctx, root); err != nil {
		return nil, err
	}
	if w.privateNearby, err = privateAround(ctx, root, w.git.Top); err != nil {
		return nil, err
	}
	if w.command == "" {
		if w.command, err = startCommand(root, manifest); err != nil {
			return nil, err
		}
	}
	if w.scratch, err = os.MkdirTemp("", "clonegate-app-"); err != nil {
		return nil, err
	}
	if resolved, err := filepath.EvalSymlinks(w.scratch); err == nil {
		w.scratch = resolved
	}
	w.Dir = filepath.Join(w.scratch, "app")
	err = errors.Join(os.Mkdir(w.Dir, 0o755), os.Mkdir(w.Scratch("home"), 0o755), os.Mkdir(w.Scratch("tmp"), 0o755),
		w.Preload("preload.cjs", preload), w.Preload("files.cjs", filesPreload), w.Preload("next.cjs", nextPreload),
		w.Preload("hashing.cjs", hashingPreload), w.Hurry(true))
	if installed != "" && holdsAny(installed, manifest.Dependencies) {
		err = errors.Join(err, os.Symlink(installed, w.Scratch("node_modules")))
	}
	if err == nil {
		w.start, err = provenStarter(ctx, w.command, w.scratch)
	}
	if err != nil {
		w.Close()
		return nil, err
	}
	return w, nil
}

// InstalledAbove finds the node_modules that a monorepo hoists dependencies to.
func InstalledAbove(root string) string {
	for dir := filepath.Dir(root); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "node_modules")); err == nil {
			return filepath.Join(dir, "node_modules")
		}
	}
	return ""
}

func holdsAny(installed string, dependencies map[string]string) bool {
	return installed != "" && slices.ContainsFunc(slices.Collect(maps.Keys(dependencies)), func(name string) bool {
		_, err := os.Stat(filepath.Join(installed, name))
		return err == nil
	})
}

// Scratch returns the path of a file beside the copy. Preloads find such files by __dirname.
func (w *Workspace) Scratch(name string) string { return filepath.Join(w.scratch, name) }

// Preload has every Node process of later starts load a script first.
func (w *Workspace) Preload(name string, script []byte) error {
	w.preloads = append(w.preloads, name)
	return os.WriteFile(w.Scratch(name), script, 0o644)
}

// Hurry turns the cheap hashing of passwords on or off.
func (w *Workspace) Hurry(on bool) error {
	if on {
		return os.WriteFile(w.Scratch("hurry"), nil, 0o644)
	}
	return os.RemoveAll(w.Scratch("hurry"))
}

// Address returns URL.
func (w *Workspace) Address() string { return w.URL }

// Close ends the server and its database, and removes the copy.
func (w *Workspace) Close() {
	w.Stop()
	w.database.stop()
	_ = os.RemoveAll(w.scratch)
}

// Stop ends the server's whole process group.
func (w *Workspace) Stop() {
	if w.process != nil {
		w.process.Stop()
		w.process = nil
		w.noteComplaints()
	}
}

// Start ends the running server, puts the copy's files back as the app has them, and starts it afresh.
func (w *Workspace) Start(ctx context.Context) error {
	w.Stop()
	err := errors.Join(w.copySource(ctx), w.listPrivate(), os.RemoveAll(w.Scratch("listening.jsonl")), os.RemoveAll(w.Scratch("failed")))
	for name, content := range w.Overlay {
		file := filepath.Join(w.Dir, name)
		err = errors.Join(err, os.RemoveAll(file), os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, content, 0o755))
	}
	if err != nil {
		return fmt.Errorf("copying the app: %w", err)
	}
	port, err := freePort()
	if err = cmp.Or(err, w.emptyDatabase(ctx)); err != nil {
		return err
	}
	if w.process, err = w.run(ctx, w.start, w.command, w.Dir, w.environ(port), "app.log"); err != nil {
		return err
	}
	if err := w.awaitListener(ctx, port); err != nil {
		w.Stop()
		return fmt.Errorf("`%s` %w%s", w.command, err, w.explain())
	}
	w.warm(ctx)
	return ctx.Err()
}

// run starts a line of shell, with its output in a file beside the copy.
func (w *Workspace) run(ctx context.Context, start starter, line, dir string, environ []string, logName string) (*procgroup.Process, error) {
	log, err := os.Create(w.Scratch(logName))
	if err != nil {
		return nil, err
	}
	defer log.Close()
	cmd := exec.Command("sh", "-c", line)
	if runtime.GOOS == "windows" {
		cmd = exec.Command("cmd", "/d", "/c", line)
	}
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = dir, environ, log, log
	return start(ctx, cmd, w.scratch)
}

// BareEnviron is the part of the caller's environment that holds no secrets.
func BareEnviron() []string {
	var environ []string
	for _, name := range []string{"PATH", "LANG", "LC_ALL", "TZ", "SystemRoot", "ComSpec", "PATHEXT", "TMPDIR", "TEMP"} {
		if value, ok := os.LookupEnv(name); ok {
			environ = append(environ, name+"="+value)
		}
	}
	return environ
}

func (w *Workspace) environ(port int) []string {
	environ := append(BareEnviron(),
		"PATH="+strings.Join([]string{filepath.Join(w.Dir, "node_modules", ".bin"), w.Scratch("node_modules/.bin"), os.Getenv("PATH")}, string(os.PathListSeparator)),
		"HOME="+w.Scratch("home"), "USERPROFILE="+w.Scratch("home"), "TMPDIR="+w.Scratch("tmp"), "TEMP="+w.Scratch("tmp"), "TMP="+w.Scratch("tmp"),
		"NEXT_TELEMETRY_DISABLED=1", "npm_config_update_notifier=false", "NO_COLOR=1", "TS_NODE_TRANSPILE_ONLY=true")
	// In a container Next.js draws this key anew at each start, and then throws away all that it has compiled.
	key := sha256.Sum256([]byte(w.scratch))
	environ = append(environ, "NEXT_SERVER_ACTIONS_ENCRYPTION_KEY="+base64.StdEncoding.EncodeToString(key[:]))
	if w.database.port != "" {
		environ = append(environ, "DB_PORT="+w.database.port, "CLONEGATE_DATABASE="+w.database.port)
	}
	for name, value := range w.config.Env {
		environ = append(environ, name+"="+strings.NewReplacer("${DB_PORT}", w.database.port, "$DB_PORT", w.database.port).Replace(value))
	}
	// One --require names them all: Next.js keeps only the last when it passes NODE_OPTIONS on.
	return append(environ, "PORT="+strconv.Itoa(port),
		"CLONEGATE_ALLOWED="+strings.Join(w.config.TestDatabases, " "),
		"CLONEGATE_PRELOADS="+strings.Join(w.preloads[1:], " "),
		"NODE_OPTIONS="+strings.TrimSpace(w.config.Env["NODE_OPTIONS"]+" --require "+strconv.Quote(filepath.ToSlash(w.Scratch(w.preloads[0])))))
}

func (w *Workspace) patience() time.Duration {
	return time.Duration(cmp.Or(w.config.StartSeconds, 90)) * time.Second
}

func freePort() (int, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return 0, err
	}
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port, nil
}

// awaitListener learns the port from the preload, so that no request goes to a server that is not this app.
func (w *Workspace) awaitListener(ctx context.Context, port int) error {
	limit := w.patience()
	var otherSince, failedSince time.Time
	for start := time.Now(); time.Since(start) < limit; {
		other := 0
		text, _ := os.ReadFile(w.Scratch("listening.jsonl"))
		for line := range strings.Lines(string(text)) {
			var listener struct {
				Asked, Port int
				HTTP        bool
			}
			if json.Unmarshal([]byte(line), &listener) != nil || !listener.HTTP {
				continue
			}
			if listener.Asked == port {
				w.URL = fmt.Sprintf("http://127.0.0.1:%d", listener.Port)
				return nil
			}
			if other == 0 && listener.Asked != 0 {
				other = listener.Port
			}
		}
		if lasted(&otherSince, other != 0, 200*time.Millisecond) {
			w.URL = fmt.Sprintf("http://127.0.0.1:%d", other)
			return nil
		}
		// Under a watcher the command lives on after the app has crashed.
		if _, err := os.Stat(w.Scratch("failed")); lasted(&failedSince, err == nil, 5*time.Second) {
			return errors.New("crashed before it listened")
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-w.process.Done():
			return errors.New("ended before it listened")
		case <-time.After(5 * time.Millisecond):
		}
	}
	return fmt.Errorf("did not listen within %s (startSeconds in %s)", limit, ConfigFile)
}

func lasted(since *time.Time, holds bool, duration time.Duration) bool {
	if holds && since.IsZero() {
		*since = time.Now()
	}
	return holds && time.Since(*since) > duration
}

func (w *Workspace) explain() string {
	var why strings.Builder
	for _, sentence := range w.Denied().Sentences() {
		why.WriteString(". " + strings.TrimSuffix(sentence, "."))
	}
	text, _ := os.ReadFile(w.Scratch("app.log"))
	if at := slices.IndexFunc(w.withheld, func(name string) bool { return strings.Contains(string(text), strings.TrimSuffix(name, ".json")) }); at >= 0 {
		fmt.Fprintf(&why, "; %s was left out of the copy (if it holds no real data or secret, list it under keep in %s)", w.withheld[at], ConfigFile)
	}
	return why.String() + w.output("app.log")
}

// output quotes the end of a log.
func (w *Workspace) output(logName string) string {
	text, _ := os.ReadFile(w.Scratch(logName))
	lines := slices.DeleteFunc(strings.Split(strings.ReplaceAll(string(text), w.Dir, "."), "\n"), func(line string) bool {
		line = strings.TrimSpace(line)
		return line == "" || strings.HasPrefix(line, "at ") || len(line) > 500
	})
	if len(lines) == 0 {
		return ""
	}
	return "; its output ends:\n" + strings.Join(lines[max(0, len(lines)-12):], "\n")
}

//go:build linux

package bench_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/testsite"
)

// hangAfter is well past every limit that clonegate waits for.
const hangAfter = 2 * time.Minute

// faultPage asks for something at several page times, and draws, so that every process of the browser has work throughout.
var faultPage = map[string]string{
	"/": testsite.Page(`<canvas id=c width=40 height=40></canvas><script src="/app.js"></script>`,
		`for (const ms of [0, 500, 2000]) setTimeout(() => get('/data?' + ms).then(text => { add(text); paint(ms) }), ms)`),
	"/app.js": `function paint(n) { c.getContext('2d').fillRect(n / 100, 5, 9, 9) }` + strings.Repeat("\n// padding", 10_000),
	"/data":   "some data",
}

// rig runs the built binary on faultPage, with a fault or without.
type rig struct {
	t      testing.TB
	binary string
	// clean is each command's run without a fault, which shows what full evidence is.
	clean map[string]*round
}

// round is one run of one command.
type round struct {
	t       testing.TB
	command string
	random  *rand.Rand
	site    *testsite.Site
	// origin, once set, answers in place of the site.
	origin atomic.Pointer[func(w http.ResponseWriter, r *http.Request, body string)]
	// temp is the run's TMPDIR, and parent holds its archive.
	temp, parent string
	process      *os.Process
	struck       atomic.Bool

	took           time.Duration
	state          *os.ProcessState
	stdout, stderr bytes.Buffer
	result         evidence
	problems       []string
}

// evidence is what an exit code of 0 rests on, in the output of any of the commands.
type evidence struct {
	Compared, Requests, Actions, Served int
	Value                               string
}

// moment says when a fault strikes: after a time, or else while the origin holds the first request for a URL.
type moment struct {
	after time.Duration
	url   string
}

func newRig(t testing.TB) *rig {
	r := &rig{t: t, binary: filepath.Join(t.TempDir(), "clonegate"), clean: map[string]*round{}}
	if output, err := exec.Command("go", "build", "-o", r.binary, "../../clonegate").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return r
}

// cleanRun runs command once without a fault.
func (r *rig) cleanRun(command string) *round {
	if r.clean[command] == nil {
		clean := r.run(command, fault{}, moment{}, 0)
		if clean.state.ExitCode() != 0 || len(clean.problems) > 0 {
			r.t.Fatalf("%s does not work without a fault: %v %s%s", command, clean.problems, &clean.stderr, &clean.stdout)
		}
		r.clean[command] = clean
	}
	return r.clean[command]
}

func (x *round) archive() string { return filepath.Join(x.parent, "page.archive") }

func (x *round) serve(w http.ResponseWriter, r *http.Request) {
	body := faultPage[r.URL.Path]
	w.Header().Set("Content-Type", map[string]string{"/": "text/html", "/app.js": "text/javascript", "/data": "text/plain"}[r.URL.Path])
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	if broken := x.origin.Load(); broken != nil {
		(*broken)(w, r, body)
		return
	}
	_, _ = w.Write([]byte(body))
}

func (r *rig) arguments(x *round) []string {
	switch x.command {
	case "replay":
		return []string{"replay", r.cleanRun("capture").archive(), "--json", "--eval", "out.textContent"}
	case "gate without --out":
		return []string{"gate", x.site.URL, "--json", "--allow-private-network"}
	}
	return []string{x.command, x.site.URL, "--json", "--allow-private-network", "--out", x.archive()}
}

func (r *rig) run(command string, f fault, at moment, seed uint64) *round {
	x := &round{t: r.t, command: command, random: rand.New(rand.NewPCG(seed, 1)), temp: r.t.TempDir(), parent: r.t.TempDir()}
	started := make(chan struct{})
	var tried atomic.Bool
	handler := func(w http.ResponseWriter, request *http.Request) {
		if <-started; request.RequestURI == at.url && !tried.Swap(true) {
			x.struck.Store(f.strike(x))
		}
		x.serve(w, request)
	}
	x.site = testsite.Serve(r.t, testsite.Config{Handlers: map[string]http.HandlerFunc{"/": handler, "/app.js": handler, "/data": handler}})
	defer x.site.Close()
	if f.prepare != nil {
		defer f.prepare(x)()
	}
	cmd := exec.Command(r.binary, r.arguments(x)...)
	cmd.Env, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = append(os.Environ(), "TMPDIR="+x.temp), &x.stdout, &x.stderr, time.Second

	strays, began := adoptOrphans(r.t), time.Now()
	if err := cmd.Start(); err != nil {
		r.t.Fatal(err)
	}
	x.process = cmd.Process
	close(started)
	ended := make(chan struct{})
	go func() {
		_ = cmd.Wait()
		x.took, x.state = time.Since(began), cmd.ProcessState
		close(ended)
	}()
	// What the fault aims at may not have started yet.
	for wait := at.after; at.after > 0 && !x.struck.Load() && !endsWithin(ended, wait); wait = 10 * time.Millisecond {
		x.struck.Store(f.strike(x))
	}
	if !endsWithin(ended, hangAfter) {
		x.complain("it hung")
		_ = cmd.Process.Kill()
		<-ended
	}
	for _, stray := range strays() {
		x.complain("a stray process: %s", stray)
	}
	_ = json.Unmarshal(x.stdout.Bytes(), &x.result)
	x.checkFiles()
	return x
}

func endsWithin(ended <-chan struct{}, limit time.Duration) bool {
	select {
	case <-ended:
		return true
	case <-time.After(limit):
		return false
	}
}

func (x *round) complain(format string, args ...any) {
	x.problems = append(x.problems, fmt.Sprintf(format, args...))
}

func (x *round) checkFiles() {
	_, missing := os.Lstat(x.archive())
	switch code := x.state.ExitCode(); {
	case missing == nil && code == 3:
		x.complain("an archive was left after an error")
	case missing == nil || code >= 0 && code < 3 && (x.command == "gate" || x.command == "capture"):
		if _, err := archive.Open(x.archive()); err != nil {
			x.complain("a partial archive: %v", err)
		}
	}
	// What a killed run had staged is left to the next one in the same directory.
	if !x.state.Exited() {
		if next, err := archive.Stage(filepath.Join(x.parent, "next")); err == nil {
			next.Discard()
		}
	}
	for _, dir := range []string{x.temp, x.parent} {
		files, _ := os.ReadDir(dir)
		for _, file := range files {
			if path := filepath.Join(dir, file.Name()); path != x.archive() && file.Name() != fillerName {
				x.complain("%s was left behind", file.Name())
			}
		}
	}
}

// judge runs command under a fault, and names how it ended. What was not honest about that is in the round's problems.
func (r *rig) judge(command string, f fault, at moment, seed uint64) (ending string, x *round) {
	x = r.run(command, f, at, seed)
	message := strings.TrimSpace(x.stderr.String())
	switch code := x.state.ExitCode(); {
	case !x.state.Exited():
		if signal := x.state.Sys().(syscall.WaitStatus).Signal(); signal != f.fatal {
			x.complain("it ended by the signal %q: %.300s", signal, message)
		}
		return "ended by the signal", x
	case code == 3:
		if !regexp.MustCompile(`^clonegate: .*(` + f.says + `)[^\n]*$`).MatchString(message) {
			x.complain("the error does not name the cause and the fix: %.400s", message)
		}
		return "clear error", x
	case code == 2:
		return "incomplete", x
	case code != 0:
		x.complain("exit %d blames the page: %.900s", code, strings.Join(strings.Fields(x.stdout.String()), " "))
		return "blamed the page", x
	case x.result == r.cleanRun(command).result:
		return "full result", x
	}
	// An origin's failures are its behaviour: they are recorded and replayed, and must be declared.
	if recorded, err := archive.Open(x.archive()); err == nil && x.origin.Load() != nil && x.declaresFailures(recorded) {
		return "failures declared", x
	}
	x.complain("exit 0 on %+v, where a clean run has %+v", x.result, r.cleanRun(command).result)
	return "exit 0 without evidence", x
}

func (x *round) declaresFailures(recorded *archive.Archive) bool {
	return recorded.Entries[0].Outcome == archive.Answered && len(recorded.Termination.Failed) > 0
}

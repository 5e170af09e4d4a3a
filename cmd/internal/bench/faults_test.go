//go:build linux

package bench_test

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// fault is something that goes wrong during a run.
type fault struct {
	name string
	// prepare, if set, comes before the run, and its result after.
	prepare func(*round) (undo func())
	// strike is false if there is nothing to hit yet.
	strike func(*round) bool
	// says matches an error that names the cause and the fix.
	says string
	// fatal is a signal that may end the run.
	fatal syscall.Signal
	// slow marks a fault that is found by waiting, and live one that a replay cannot meet.
	slow, live bool
}

const (
	mainProcess    = ""
	renderer       = "--type=renderer"
	gpuProcess     = "--type=gpu-process"
	networkProcess = "network.mojom.NetworkService"

	tryAgain      = `; .*(try again|run it again|clonegate doctor)`
	originSays    = `did not load .*; check that the server is up`
	fullDiskSays  = `(is full|no space left).*; .*free some space`
	fillerName    = "filler"
	smallDiskSize = "size=256m"
)

var faults = []fault{
	{name: "browser killed", strike: signalBrowser(mainProcess, unix.SIGKILL), says: `(browser ended|did not start).*` + tryAgain},
	{name: "renderer killed", strike: signalBrowser(renderer, unix.SIGKILL), says: `page crashed.*` + tryAgain},
	{name: "GPU process killed", strike: signalBrowser(gpuProcess, unix.SIGKILL), says: `GPU process.*` + tryAgain},
	{name: "network process killed", strike: signalBrowser(networkProcess, unix.SIGKILL), says: `network process.*` + tryAgain},
	{name: "browser stopped", strike: signalBrowser(mainProcess, unix.SIGSTOP), says: `(browser has not answered|did not start).*` + tryAgain, slow: true},
	{name: "renderer stopped", strike: signalBrowser(renderer, unix.SIGSTOP), says: `did not respond.*process for it is not running; .*try`, slow: true},
	{name: "network process stopped", strike: signalBrowser(networkProcess, unix.SIGSTOP), says: `network process has not answered.*` + tryAgain, slow: true},
	{name: "origin refuses", strike: refuse, says: originSays, live: true},
	{name: "origin resets", strike: breakOrigin(func(*http.Request) { panic(http.ErrAbortHandler) }), says: originSays, live: true},
	{name: "origin stalls", strike: breakOrigin(func(r *http.Request) { <-r.Context().Done() }), says: originSays, live: true, slow: true},
	{name: "SIGINT", strike: signalSelf(unix.SIGINT), says: `interrupted`, fatal: unix.SIGINT},
	{name: "SIGTERM", strike: signalSelf(unix.SIGTERM), says: `interrupted`, fatal: unix.SIGTERM},
	{name: "SIGKILL", strike: signalSelf(unix.SIGKILL), fatal: unix.SIGKILL},
	fullDisk("archive disk full", true, func(x *round) string { return x.parent }),
	fullDisk("temp disk full", false, func(x *round) string { return x.temp }),
}

// signalBrowser signals one of the run's browser processes of a kind.
func signalBrowser(kind string, signal syscall.Signal) func(*round) bool {
	return func(x *round) bool {
		found := slices.DeleteFunc(descendantsOf(x.process.Pid), func(pid int) bool {
			line := commandLineOf(pid)
			if kind == mainProcess {
				// A distribution's launcher is a script, whose subshells have the same arguments.
				return !strings.Contains(line, "--remote-debugging-pipe") || strings.Contains(line, "--type=") || strings.HasPrefix(line, "/bin/sh")
			}
			return !strings.Contains(line, kind)
		})
		if kind == mainProcess {
			found = found[:min(len(found), 1)]
		}
		return len(found) > 0 && unix.Kill(found[x.random.IntN(len(found))], signal) == nil
	}
}

func signalSelf(signal syscall.Signal) func(*round) bool {
	return func(x *round) bool { return x.process.Signal(signal) == nil }
}

func refuse(x *round) bool {
	breakOrigin(func(*http.Request) {})(x)
	x.site.Close()
	return true
}

// breakOrigin has every later response stop half way through its body.
func breakOrigin(then func(*http.Request)) func(*round) bool {
	answer := func(w http.ResponseWriter, r *http.Request, body string) {
		_, _ = w.Write([]byte(body[:len(body)/2]))
		_ = http.NewResponseController(w).Flush()
		then(r)
	}
	return func(x *round) bool {
		x.origin.Store(&answer)
		return true
	}
}

// fullDisk puts a directory on a small disk of its own, and fills that.
func fullDisk(name string, live bool, dir func(*round) string) fault {
	return fault{
		name: name, says: fullDiskSays, live: live,
		prepare: func(x *round) func() {
			if err := unix.Mount("tmpfs", dir(x), "tmpfs", 0, smallDiskSize); err != nil {
				x.t.Skipf("a small disk cannot be mounted here: %v", err)
			}
			return func() { _ = unix.Unmount(dir(x), unix.MNT_DETACH) }
		},
		strike: func(x *round) bool {
			filler, err := os.OpenFile(filepath.Join(dir(x), fillerName), os.O_CREATE|os.O_WRONLY, 0o600)
			if err != nil {
				return false
			}
			defer filler.Close()
			for size, step := int64(0), int64(64<<20); step >= 4096; {
				if unix.Fallocate(int(filler.Fd()), 0, size, step) == nil {
					size += step
				} else {
					step /= 2
				}
			}
			return true
		},
	}
}

func numberFrom(variable string, otherwise int) int {
	number, _ := strconv.Atoi(os.Getenv(variable))
	return cmp.Or(number, otherwise)
}

// BenchmarkFaults strikes gate, capture and replay at random moments, and fails on any ending that is not honest.
// CLONEGATE_FAULT_ROUNDS sets the rounds of each fault, of which a slow one gets a quarter, and CLONEGATE_FAULT_SEED the moments.
func BenchmarkFaults(b *testing.B) {
	shared := newRig(b)
	for _, command := range []string{"gate", "gate without --out", "capture", "replay"} {
		fmt.Printf("%s takes %.1f s without a fault\n", command, shared.cleanRun(command).took.Seconds())
	}
	for i, f := range faults {
		b.Run(f.name, func(b *testing.B) {
			r := &rig{t: b, binary: shared.binary, clean: shared.clean}
			r.tally(f, rand.New(rand.NewPCG(uint64(numberFrom("CLONEGATE_FAULT_SEED", 1)), uint64(i))))
		})
	}
}

func (r *rig) tally(f fault, random *rand.Rand) {
	commands, rounds := []string{"gate", "capture", "replay", "gate without --out"}, numberFrom("CLONEGATE_FAULT_ROUNDS", 8)
	if f.live {
		commands = commands[:2]
	}
	if f.slow {
		rounds = max(rounds/4, 1)
	}
	endings, longest := map[string]int{}, time.Duration(0)
	for i := range rounds {
		command := commands[i%len(commands)]
		at := moment{after: 1 + time.Duration(random.Float64()*float64(r.cleanRun(command).took))}
		ending, x := r.judge(command, f, at, random.Uint64())
		switch {
		case len(x.problems) > 0:
			ending = "WRONG"
			fmt.Printf("%s, %s at %v: %s\n", f.name, command, at.after.Round(time.Millisecond), strings.Join(x.problems, "; "))
			r.t.Fail()
		case !x.struck.Load():
			// The machine has become quicker since the clean run.
			ending, r.cleanRun(command).took = "over before the fault", x.took
		}
		endings[ending]++
		longest = max(longest, x.took)
	}
	var counts []string
	for _, ending := range slices.Sorted(maps.Keys(endings)) {
		counts = append(counts, fmt.Sprintf("%d %s", endings[ending], ending))
	}
	fmt.Printf("%-24s %s; longest %.1f s\n", f.name, strings.Join(counts, ", "), longest.Seconds())
}

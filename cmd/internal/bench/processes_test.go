//go:build linux

package bench_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func childrenOf(pid int) (children []int) {
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))
	for _, list := range lists {
		text, _ := os.ReadFile(list)
		for word := range strings.FieldsSeq(string(text)) {
			child, _ := strconv.Atoi(word)
			children = append(children, child)
		}
	}
	return children
}

// descendantsOf lists parents before their children. Faults are aimed only at these, since other browsers may be running.
func descendantsOf(pid int) []int {
	all := childrenOf(pid)
	for i := 0; i < len(all); i++ {
		all = append(all, childrenOf(all[i])...)
	}
	return all
}

// commandLineOf is empty for a process that has ended.
func commandLineOf(pid int) string {
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
	return string(bytes.ReplaceAll(text, []byte{0}, []byte{' '}))
}

// adoptOrphans makes this process the parent of whatever a run leaves behind. The result waits
// for those to end, and kills and names the ones that do not.
func adoptOrphans(t testing.TB) (strays func() []string) {
	if err := unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0); err != nil {
		t.Fatalf("this system cannot adopt orphans: %v", err)
	}
	before := childrenOf(os.Getpid())
	return func() (strays []string) {
		defer func() { _ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 0, 0, 0, 0) }()
		for deadline := time.Now().Add(15 * time.Second); ; time.Sleep(10 * time.Millisecond) {
			orphans := slices.DeleteFunc(childrenOf(os.Getpid()), func(pid int) bool { return slices.Contains(before, pid) })
			if len(orphans) == 0 {
				return strays
			}
			for _, pid := range orphans {
				if reaped, _ := unix.Wait4(pid, nil, unix.WNOHANG, nil); reaped == 0 && time.Now().After(deadline) {
					strays = append(strays, fmt.Sprintf("%.80s", commandLineOf(pid)))
					_ = unix.Kill(pid, unix.SIGKILL)
					_, _ = unix.Wait4(pid, nil, 0, nil)
				}
			}
		}
	}
}

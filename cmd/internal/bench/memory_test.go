//go:build linux

package bench_test

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
	"time"
)

var proportionalSize = regexp.MustCompile(`(?m)^Pss_(?:Anon|Shmem): +(\d+) kB`)

// mebibytesOf adds up what processes hold, without their program files and without counting shared pages twice.
func mebibytesOf(pids ...int) (total float64) {
	for _, pid := range pids {
		text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/smaps_rollup", pid))
		for _, match := range proportionalSize.FindAllSubmatch(text, -1) {
			kibibytes, _ := strconv.Atoi(string(match[1]))
			total += float64(kibibytes) / 1024
		}
	}
	return total
}

// peakMemory runs work, and returns the most that this process and its browsers held meanwhile, in MiB.
func peakMemory(work func()) (own, browsers float64) {
	done := make(chan struct{})
	sampled := make(chan struct{})
	go func() {
		defer close(sampled)
		for {
			own, browsers = max(own, mebibytesOf(os.Getpid())), max(browsers, mebibytesOf(descendantsOf(os.Getpid())...))
			select {
			case <-done:
				return
			case <-time.After(250 * time.Millisecond):
			}
		}
	}()
	defer func() {
		close(done)
		<-sampled
	}()
	work()
	return
}

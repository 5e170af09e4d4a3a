// Package switches is compiled into a module under test, through an overlay, where it tells the code
// which mutant to be. It must build with any version of the language, and start no goroutine.
package switches

import (
	"fmt"
	"os"
	"runtime"
	"sync/atomic"
)

// control names the file that holds the setting. The linker sets it, so that it reaches a copy of the
// test binary that is started with an empty environment. A program that a test builds has only the variable.
var control string

// Active is the mutant to be. The original code is 0.
var Active int

var (
	reached          []uint32 // by mutant; empty unless tracing
	loops, loopLimit uint64
)

// deepRecursion is a depth of calls at which the stack will soon overflow by itself, which is a crash and no hang.
const deepRecursion = 10000

func init() {
	if control == "" {
		control = os.Getenv("MUTATE_SWITCHES")
	}
	setting, _ := os.ReadFile(control)
	traced := 0
	_, _ = fmt.Sscan(string(setting), &Active, &traced, &loopLimit)
	reached = make([]uint32, traced)
}

// On notes that a mutant's code was reached, and reports whether it is the active one.
func On(mutant int) bool {
	if mutant < len(reached) && atomic.LoadUint32(&reached[mutant]) == 0 && atomic.SwapUint32(&reached[mutant], 1) == 0 {
		note("reached", uint64(mutant))
	}
	return mutant == Active
}

// Loop counts one turn of a loop, and ends the process at the limit.
func Loop() {
	if loopLimit > 0 || len(reached) > 0 {
		countLoop()
	}
}

func countLoop() {
	switch count := atomic.AddUint64(&loops, 1); {
	case count == loopLimit && runtime.Callers(deepRecursion, make([]uintptr, 1)) == 0:
		note("runaway", count)
		os.Exit(1)
	case len(reached) > 0 && count&(count-1) == 0:
		note("loops", count)
	}
}

// note writes at once, since nothing runs when a process exits.
func note(event string, number uint64) {
	if file, err := os.OpenFile(control+".trace", os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0600); err == nil {
		fmt.Fprintln(file, event, number)
		file.Close()
	}
}

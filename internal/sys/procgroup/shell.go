package procgroup

import (
	"os/exec"
	"runtime"
	"strings"
	"sync"
)

// Shell returns the command that runs a line as the system's shell does.
func Shell(line string) *exec.Cmd {
	if runtime.GOOS == "windows" {
		return exec.Command("cmd", "/C", line)
	}
	return exec.Command("sh", "-c", line)
}

const tailBytes = 2000

// Tail keeps the end of a command's output. The zero Tail is ready to use.
type Tail struct {
	// mu guards text.
	mu   sync.Mutex
	text []byte
}

func (t *Tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, p...)
	t.text = t.text[max(0, len(t.text)-tailBytes):]
	return len(p), nil
}

func (t *Tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.ToValidUTF8(string(t.text), "")
}

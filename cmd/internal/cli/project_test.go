package cli

import (
	"net"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/internal/testsite"
)

func TestFromInitToAPullRequest(t *testing.T) {
	testsite.Slow(t)
	g, page := NewWithT(t), "<!doctype html><p id=p></p><script>\np.textContent = '10 EUR'\n</script>"
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	inScratch(t, map[string]string{"index.html": page})
	expect := func(line string, code int, words string) {
		t.Helper()
		var out strings.Builder
		g.Expect([]any{Main(strings.Fields(line), &out, &out), out.String()}).To(HaveExactElements(code, ContainSubstring(words)), line)
	}
	expect("check --base main", 3, "clonegate init")
	expect("init", 0, "a static site")
	expect("check", 3, "clonegate record")
	expect("check --base main", 3, "needs a git repository")
	g.Expect(exec.Command("sh", "-c", "git init -qb main && git add . && git -c user.name=a -c user.email=a@example.test commit -qm first").Run()).To(Succeed())
	expect("record", 0, "Recorded clonegate-baseline")
	expect("check", 0, "PASS")
	g.Expect(os.WriteFile("index.html", []byte(strings.Replace(page, "10", "99", 1)), 0o600)).To(Succeed())
	expect("check", 1, "index.html:2, proven")
	expect("accept --all", 0, "Accepted")
	expect("check", 0, "PASS")
	expect("check --base main", 1, "the merge base with main")
	expect("check --base mian", 3, "check the name")
	g.Expect(exec.Command("git", "checkout", "index.html").Run()).To(Succeed())
	expect("check --base main", 0, "PASS")
}

func TestAServerThatDoesNotStart(t *testing.T) {
	g := NewWithT(t)
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	g.Expect(err).NotTo(HaveOccurred())
	defer taken.Close()
	inScratch(t, nil)
	for _, row := range [][2]string{
		{"webServer: {build: echo no $((6*7)); exit 1, folder: .}", "| no 42"},
		{"webServer: {command: echo no $((6*7)) >&2}", "ended before it answered"},
		{"webServer: {folder: dist}", "dist is not there"},
		{"webServer: {build: make}", "either a command"},
		{"target: http://" + taken.Addr().String() + "\nwebServer: {folder: .}", "stop what runs there"},
		{"webServer: {command: echo $$ > pid; exec sleep 600, timeout: 1s}", "gave no page"},
	} {
		g.Expect(os.WriteFile(defaultConfig, []byte("baseline: b\n"+row[0]), 0o600)).To(Succeed())
		var out strings.Builder
		g.Expect([]any{Main([]string{"record"}, &out, &out), out.String()}).To(HaveExactElements(3, ContainSubstring(row[1])))
	}
	written, _ := os.ReadFile("pid")
	pid, err := strconv.Atoi(strings.TrimSpace(string(written)))
	g.Expect(err).NotTo(HaveOccurred())
	process, _ := os.FindProcess(pid)
	g.Expect(process.Signal(syscall.Signal(0))).NotTo(Succeed(), "the server was left running")
}

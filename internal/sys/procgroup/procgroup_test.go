//go:build unix

package procgroup_test

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/internal/sys/procgroup"
)

const withGrandchild = "sleep 60 & echo started; wait"

func TestMain(m *testing.M) {
	if os.Getenv("PROCGROUP_TEST_PARENT") != "" {
		cmd := exec.Command("sh", "-c", withGrandchild)
		cmd.Stdout = os.Stdout
		_ = procgroup.Run(context.Background(), cmd)
		return
	}
	m.Run()
}

func TestProcgroup(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "procgroup")
}

// watch starts cmd with a pipe for its output. The pipe closes only when every descendant is gone.
func watch(cmd *exec.Cmd, start func() error) (expectAllGone func()) {
	GinkgoHelper()
	reader, writer, err := os.Pipe()
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(reader.Close)
	cmd.Stdout = writer
	Expect(start()).To(Succeed())
	Expect(writer.Close()).To(Succeed())
	Expect(bufio.NewReader(reader).ReadString('\n')).To(Equal("started\n"))
	return func() {
		Expect(reader.SetReadDeadline(time.Now().Add(5 * time.Second))).To(Succeed())
		Expect(io.ReadAll(reader)).To(BeEmpty())
	}
}

var _ = Describe("a process group", func() {
	It("ends when its context is cancelled", func() {
		ctx, cancel := context.WithCancelCause(context.Background())
		cmd := exec.Command("sh", "-c", withGrandchild)
		var process *procgroup.Process
		expectAllGone := watch(cmd, func() (err error) { process, err = procgroup.Start(ctx, cmd); return err })
		cause := errors.New("too slow")
		cancel(cause)
		Expect(process.Wait()).To(MatchError(cause))
		expectAllGone()
	})

	It("ends when the command exits", func(ctx SpecContext) {
		cmd := exec.Command("sh", "-c", "sleep 60 & echo started")
		watch(cmd, func() error { return procgroup.Run(ctx, cmd) })()
	})

	It("ends when its parent is killed", func() {
		parent := exec.Command(os.Args[0])
		parent.Env = append(os.Environ(), "PROCGROUP_TEST_PARENT=1")
		expectAllGone := watch(parent, parent.Start)
		Expect(parent.Process.Kill()).To(Succeed())
		Expect(parent.Wait()).NotTo(Succeed())
		expectAllGone()
	})

	It("reports the command's own failure", func(ctx SpecContext) {
		Expect(procgroup.Run(ctx, exec.Command("sh", "-c", "exit 7"))).To(MatchError("exit status 7"))
		Expect(procgroup.Run(ctx, exec.Command("no-such-program"))).To(MatchError(exec.ErrNotFound))
	})
})

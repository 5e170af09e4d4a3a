//go:build unix

package command_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/onsi/gomega/gexec"
	"github.com/spf13/cobra"

	"github.com/clonegate/clonegate/cmd/internal/command"
	"github.com/clonegate/clonegate/internal/chromium"
	"github.com/clonegate/clonegate/internal/sys/crash"
	"github.com/clonegate/clonegate/internal/testsite"
)

const asProgram = "RUN_AS_PROGRAM"

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) == "" {
		os.Exit(m.Run())
	}
	command.Supervise("tool", func(args []string, stdout, stderr io.Writer) int {
		return command.Run(&cobra.Command{Use: "tool", RunE: act}, args, stdout, stderr)
	})
}

func act(cmd *cobra.Command, steps []string) error {
	for _, step := range steps {
		switch step {
		case "browse":
			if _, err := chromium.Launch(context.Background(), chromium.Stepped); err != nil {
				return err
			}
		case "panic":
			go panic("oops")
		case "serve":
			_, _ = http.Get(httptest.NewServer(crash.OnPanic(func(http.ResponseWriter, *http.Request) { panic("oops") })).URL)
			return nil
		case "die":
			_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
		case "incomplete":
			return command.Exit(2)
		}
	}
	fmt.Fprintln(os.Stderr, "waiting")
	<-cmd.Context().Done()
	return cmd.Context().Err()
}

var _ = Describe("A supervised program", func() {
	var temp string
	start := func(steps ...string) *gexec.Session {
		var err error
		// Chromium's sockets need a short path.
		temp, err = os.MkdirTemp("", "cg")
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(os.RemoveAll, temp)
		cmd := exec.Command(os.Args[0], append(steps, "--json", temp)...)
		cmd.Env = append(os.Environ(), asProgram+"=1", "TMPDIR="+temp)
		session, err := gexec.Start(cmd, GinkgoWriter, GinkgoWriter)
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(session.Kill)
		return session
	}
	processes := func() (string, error) {
		all, err := exec.Command("ps", "-A", "-ww", "-o", "args").Output()
		return strings.TrimSpace(string(all)), err
	}

	DescribeTable("exits", func(step string, code int, stdout string) {
		session := start(step)
		Eventually(session, "30s").Should(gexec.Exit(code))
		Expect(string(session.Out.Contents())).To(MatchRegexp(stdout))
	},
		Entry("with its own code", "incomplete", 2, `^$`),
		Entry("with 3 on a panic in any goroutine", "panic", 3, `"error": "internal error, please report it`),
		Entry("with 3 on a panic in a server's handler", "serve", 3, `"error": "internal error`),
		Entry("with 3 if the system kills its work", "die", 3, `"error": "the run was killed`),
	)

	It("passes a signal on", func() {
		session := start()
		Eventually(session.Err, "30s").Should(gbytes.Say("waiting"))
		Eventually(session.Terminate(), "30s").Should(gexec.Exit(3))
		Expect(session.Err).To(gbytes.Say("tool: interrupted"))
	})

	It("takes its work with it when it is killed", func() {
		session := start()
		Eventually(session.Err, "30s").Should(gbytes.Say("waiting"))
		Expect(processes()).To(ContainSubstring(temp))
		session.Kill()
		Eventually(processes, "30s").ShouldNot(ContainSubstring(temp))
	})

	It("leaves no browser after a panic", func() {
		testsite.Slow(GinkgoTB())
		session := start("browse", "panic")
		Eventually(session, "60s").Should(gexec.Exit(3))
		Expect(session.Err).To(gbytes.Say("panic: oops"))
		Eventually(processes, "30s").ShouldNot(ContainSubstring(temp))
		Eventually(os.ReadDir, "30s").WithArguments(temp).Should(BeEmpty())
	})
})

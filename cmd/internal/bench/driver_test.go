//go:build linux

package bench_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"golang.org/x/sys/unix"

	"github.com/clonegate/clonegate/capture"
	"github.com/clonegate/clonegate/gate/gatetest"
	"github.com/clonegate/clonegate/internal/chromium"
	"github.com/clonegate/clonegate/internal/chromium/playwrightdriver"
	"github.com/clonegate/clonegate/internal/testsite"
)

func killDriver() (found bool) {
	for _, pid := range childrenOf(os.Getpid()) {
		if strings.Contains(commandLineOf(pid), "run-driver") {
			found = unix.Kill(pid, unix.SIGKILL) == nil
		}
	}
	return found
}

// clickable captures a page with a button, and returns a function that opens it and clicks. midway runs between the two.
func clickable(t testing.TB) (use func(midway func()) error) {
	ctx, closeBrowser := chromium.Share(context.Background())
	t.Cleanup(closeBrowser)
	t.Cleanup(func() { killDriver() })
	site := testsite.Serve(t, testsite.Config{Files: map[string]string{"/": testsite.Page(`<button onclick="add('clicked')">More</button>`, "")}})
	captured, err := capture.Page(ctx, site.URL, filepath.Join(t.TempDir(), "page.archive"), capture.Options{AllowPrivateNetwork: true})
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return func(midway func()) error {
		page, err := gatetest.OpenArchive(ctx, captured.Archive)
		if err != nil {
			return err
		}
		midway()
		clickErr := page.Locator("button").Click()
		_, err = page.Stop()
		return errors.Join(clickErr, err)
	}
}

func TestDriverKilled(t *testing.T) {
	testsite.Slow(t)
	g, use := NewWithT(t), clickable(t)
	g.Expect(use(func() { g.Expect(killDriver()).To(BeTrue()) })).To(MatchError(playwrightdriver.ErrEnded))
	g.Expect(use(func() {})).To(Succeed(), "the next page must get a new driver")
}

// BenchmarkDriverFaults kills Playwright's driver at random moments of opening, using and closing a page.
func BenchmarkDriverFaults(b *testing.B) {
	g, use := NewWithT(b), clickable(b)
	random := rand.New(rand.NewPCG(uint64(numberFrom("CLONEGATE_FAULT_SEED", 1)), 0))
	g.Expect(use(func() {})).To(Succeed())
	endings := map[string]int{}
	for range numberFrom("CLONEGATE_FAULT_ROUNDS", 20) {
		g.Expect(use(func() {})).To(Succeed())
		began := time.Now()
		g.Expect(use(func() {})).To(Succeed())
		killed, ended := make(chan bool), make(chan error, 1)
		time.AfterFunc(time.Duration(random.Int64N(int64(time.Since(began)))), func() { killed <- killDriver() })
		go func() { ended <- use(func() {}) }()
		var err error
		g.Eventually(ended, hangAfter).Should(Receive(&err))
		g.Expect(<-killed).To(BeTrue())
		if err == nil {
			endings["full result"]++
			continue
		}
		g.Expect(err).To(MatchError(playwrightdriver.ErrEnded))
		endings["clear error"]++
	}
	fmt.Printf("%-24s %d clear error, %d full result\n", "driver killed", endings["clear error"], endings["full result"])
}

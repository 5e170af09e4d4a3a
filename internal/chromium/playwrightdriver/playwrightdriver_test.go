package playwrightdriver_test

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/internal/chromium/playwrightdriver"
	"github.com/clonegate/clonegate/internal/testsite"
)

func TestPlaywrightDriver(t *testing.T) {
	testsite.Slow(t)
	RegisterFailHandler(Fail)
	RunSpecs(t, "playwrightdriver")
}

var _ = Describe("Playwright's driver", func() {
	BeforeEach(func() { GinkgoT().Setenv("PLAYWRIGHT_NODEJS_PATH", "") })

	It("starts, and is installed from then on", func(ctx SpecContext) {
		driver, err := playwrightdriver.Start(ctx)
		Expect(err).NotTo(HaveOccurred())
		Expect(driver.Stop()).To(Succeed())
		installed, status := playwrightdriver.Installed()
		Expect(installed).To(BeTrue(), status)
	})

	It("is reported missing from an empty directory", func() {
		GinkgoT().Setenv("PLAYWRIGHT_DRIVER_PATH", GinkgoT().TempDir())
		installed, status := playwrightdriver.Installed()
		Expect(installed).To(BeFalse())
		Expect(status).To(ContainSubstring("on first use"))
	})

	It("says how to get Node, and downloads none", func(ctx SpecContext) {
		GinkgoT().Setenv("PATH", GinkgoT().TempDir())
		Expect(playwrightdriver.Install(ctx)).To(MatchError(ContainSubstring("no node on PATH for Playwright's driver; install Node 20 or later")))
	})

	It("refuses a Node that is too old", func(ctx SpecContext) {
		if runtime.GOOS == "windows" {
			Skip("the stand-in is a shell script")
		}
		dir := GinkgoT().TempDir()
		Expect(os.WriteFile(filepath.Join(dir, "node"), []byte("#!/bin/sh\necho v18.19.0\n"), 0o700)).To(Succeed())
		GinkgoT().Setenv("PATH", dir)
		Expect(playwrightdriver.Start(ctx)).Error().To(MatchError(ContainSubstring(`is version "v18.19.0"`)))
	})

	It("is not started for a context that has ended", func(ctx SpecContext) {
		ended, cancel := context.WithCancel(ctx)
		cancel()
		Expect(playwrightdriver.Start(ended)).Error().To(MatchError(context.Canceled))
	})
})

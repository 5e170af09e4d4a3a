package chromium

import (
	"context"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/internal/chromium/cdp"
	"github.com/clonegate/clonegate/internal/testsite"
)

func TestBrowser(t *testing.T) {
	testsite.Slow(t)
	RegisterFailHandler(Fail)
	RunSpecs(t, "browser")
}

func program(dir, name, script string) string {
	path := filepath.Join(dir, name)
	Expect(os.MkdirAll(filepath.Dir(path), 0o700)).To(Succeed())
	Expect(os.WriteFile(path, []byte("#!/bin/sh\n"+script), 0o700)).To(Succeed())
	return path
}

var _ = Describe("Finding a browser", func() {
	var dir string
	BeforeEach(func() {
		dir = GinkgoT().TempDir()
		GinkgoT().Setenv("PATH", dir)
		GinkgoT().Setenv("PLAYWRIGHT_BROWSERS_PATH", dir)
		GinkgoT().Setenv(EnvVar, "")
	})

	It("prefers the variable, then the headless shell, then Chromium, then Playwright's download", func() {
		for _, name := range []string{"chromium_headless_shell-1/linux/chrome-headless-shell", "chromium", "chromium-headless-shell"} {
			path := program(dir, name, "")
			Expect(Find(false)).To(Equal(path))
		}
		Expect(Find(true)).To(Equal(filepath.Join(dir, "chromium")))
		GinkgoT().Setenv(EnvVar, program(dir, "mine", ""))
		Expect(Find(false)).To(Equal(filepath.Join(dir, "mine")))
	})

	It("says how to get one, and does not pass over a variable that is wrong", func() {
		Expect(Find(false)).Error().To(MatchError(ContainSubstring("apt-get install chromium-headless-shell")))
		program(dir, "chromium", "")
		GinkgoT().Setenv(EnvVar, "/no/such/browser")
		Expect(Find(false)).Error().To(MatchError(`CLONEGATE_BROWSER is "/no/such/browser", which is not a program; correct it or unset it`))
	})

	It("quotes a program that does not start, and leaves no profile", func(ctx SpecContext) {
		GinkgoT().Setenv(EnvVar, program(dir, "broken", "echo missing library >&2"))
		scratch := GinkgoT().TempDir()
		GinkgoT().Setenv("TMPDIR", scratch)
		Expect(Launch(ctx, Stepped)).Error().To(MatchError(And(ContainSubstring("did not start"), ContainSubstring("missing library"))))
		Expect(os.ReadDir(scratch)).To(BeEmpty())
	})
})

var _ = Describe("A pool", func() {
	var pool *Pool
	var shared context.Context
	BeforeEach(func() {
		pool = &Pool{}
		shared = WithPool(context.Background(), pool)
		DeferCleanup(pool.Close)
	})

	It("keeps one browser, replaces it when it has died, and removes its files", func() {
		first, err := Get(shared, Stepped)
		Expect(err).NotTo(HaveOccurred())
		Expect(Get(shared, Stepped)).To(BeIdenticalTo(first))
		first.process.Stop()
		Eventually(first.Alive).Should(BeFalse())
		second, err := Get(shared, Stepped)
		Expect(err).NotTo(HaveOccurred())
		Expect(second.Alive()).To(BeTrue())
		pool.Close()
		Expect(first.profile).NotTo(BeAnExistingFile())
		Expect(second.profile).NotTo(BeAnExistingFile())
		Expect(Get(shared, Stepped)).Error().To(HaveOccurred())
	})

	borrow := func() (*Browser, func()) {
		b, giveBack, err := Borrow(shared, Stepped)
		Expect(err).NotTo(HaveOccurred())
		return b, giveBack
	}

	It("ends a spare browser that nobody uses, and keeps the first and the busy", func() {
		pool.idle = time.Millisecond
		first, giveBackFirst := borrow()
		busy, _ := borrow()
		spare, giveBackSpare := borrow()
		giveBackFirst()
		giveBackSpare()
		Eventually(spare.profile, "8s").ShouldNot(BeAnExistingFile())
		Expect([]bool{first.Alive(), busy.Alive(), spare.Alive()}).To(Equal([]bool{true, true, false}))
	})

	It("keeps a spare browser that is borrowed as its time runs out", func() {
		borrow()
		spare, giveBack := borrow()
		giveBack()
		again, _ := borrow()
		pool.retire(pool.slots[Stepped][1])
		Expect(again).To(BeIdenticalTo(spare))
		Expect(spare.Alive()).To(BeTrue())
	})

	It("spreads work that runs together over several browsers, and no more of them than it must", func() {
		first, giveBack := borrow()
		giveBack()
		lent := map[*Browser]int{}
		for range 2 * maxStepped {
			b, _ := borrow()
			lent[b]++
		}
		Expect(lent).To(And(HaveLen(maxStepped), HaveKey(BeIdenticalTo(first)), HaveEach(2)))
	})

	It("has pages take turns at their frames", func(ctx SpecContext) {
		commands := &answering{}
		b := &Browser{Root: cdp.Connect(commands.pipe(), commands), frameTurn: make(chan struct{}, 1)}
		DeferCleanup(commands.answers.Close)
		_, err := b.BeginFrame(ctx, b.Root.Child("first"), cdp.Displayed)
		Expect(err).NotTo(HaveOccurred())
		go func() { _, _ = b.BeginFrame(ctx, b.Root.Child("second"), cdp.Displayed) }()
		Consistently(commands.count, "50ms").Should(Equal(1))
		Expect(commands.answers.WriteString(`{"id":1,"result":{}}` + "\x00")).To(BeNumerically(">", 0))
		Eventually(commands.count).Should(Equal(2))
	})
})

// answering counts the commands that it is sent, and answers only what a spec writes.
type answering struct {
	mu      sync.Mutex
	sent    int
	answers *os.File
}

func (a *answering) pipe() (read *os.File) {
	read, write, err := os.Pipe()
	Expect(err).NotTo(HaveOccurred())
	a.answers = write
	return read
}

func (a *answering) Write(p []byte) (int, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.sent++
	return len(p), nil
}

func (a *answering) count() int {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.sent
}

package archive_test

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/archive"
)

const publisherVar = "ARCHIVE_TEST_PUBLISH_INTO"

// TestMain doubles as a process that publishes archives until it is killed.
func TestMain(m *testing.M) {
	if prefix := os.Getenv(publisherVar); prefix != "" {
		for i := range 1000 {
			if err := publishBodies(fmt.Sprint(prefix, i), 3, 100, func() { fmt.Println("staged") }); err != nil {
				panic(err)
			}
		}
		return
	}
	m.Run()
}

func publishBodies(dir string, count, size int, staged func()) error {
	w, err := archive.Stage(dir)
	if err != nil {
		return err
	}
	staged()
	var entries []archive.Entry
	filler := make([]byte, min(size, 32<<10))
	for i := range count {
		b, err := w.NewBody()
		if err != nil {
			return err
		}
		fmt.Fprint(b, i)
		for left := size; left > 0; left -= len(filler) {
			_, _ = b.Write(filler)
		}
		body, err := b.Commit()
		if err != nil {
			return err
		}
		entries = append(entries, answered(fmt.Sprint(page, i), body))
	}
	_, err = w.Publish(quiet(), entries)
	return err
}

func stagingBeside(dir string) []string {
	found, _ := filepath.Glob(filepath.Join(filepath.Dir(dir), ".clonegate-staging-*"))
	return found
}

var _ = Describe("Stage", func() {
	DescribeTable("refuses a name that is taken by", func(take func(string) error) {
		dir := newDir()
		Expect(take(dir)).To(Succeed())
		Expect(archive.Stage(dir)).Error().To(MatchError(ContainSubstring("already exists, and an archive never replaces anything; remove it or choose another folder")))
		Expect(stagingBeside(dir)).To(BeEmpty())
	},
		Entry("an empty directory", func(dir string) error { return os.Mkdir(dir, 0o700) }),
		Entry("a file", func(dir string) error { return os.WriteFile(dir, nil, 0o600) }),
		Entry("a dangling link", func(dir string) error { return os.Symlink("nowhere", dir) }),
	)

	It("refuses a place that cannot be written", func() {
		file := newDir()
		Expect(os.WriteFile(file, nil, 0o600)).To(Succeed())
		Expect(archive.Stage(filepath.Join(file, "a"))).Error().To(MatchError(ContainSubstring("choose a place inside a directory that you can write to")))
		Expect(archive.Stage("")).Error().To(MatchError(ContainSubstring("no directory was named")))
	})

	It("leaves nothing after Discard, not even the parents that it made", func() {
		top := GinkgoT().TempDir()
		w := stage(filepath.Join(top, "a", "b", "site") + "/")
		store(w, "content")
		late, _ := w.NewBody()
		Expect(late.Write(make([]byte, 1<<20))).To(Equal(1 << 20))
		w.Discard()
		Expect(late.Commit()).Error().To(HaveOccurred())
		Expect(w.Publish(quiet(), nil)).Error().To(MatchError(ContainSubstring("discarded")))
		Expect(os.ReadDir(top)).To(BeEmpty())
	})

	It("does not sweep a capture that is under way", func() {
		dir := newDir()
		first := stage(dir)
		body := store(first, "content")
		long := time.Now().Add(-time.Hour)
		Expect(os.Chtimes(stagingBeside(dir)[0], long, long)).To(Succeed())
		stage(dir + "2")
		Expect(first.Publish(quiet(), []archive.Entry{answered(page, body)})).Error().NotTo(HaveOccurred())
	})

	It("leaves whole archives or none when killed, and sweeps up afterwards", func() {
		dir := newDir()
		killedWhileStaging := 0
		for round := range 12 {
			publisher := exec.Command(os.Args[0])
			publisher.Env = append(os.Environ(), fmt.Sprintf("%s=%s-%d-", publisherVar, dir, round))
			out, _ := publisher.StdoutPipe()
			Expect(publisher.Start()).To(Succeed())
			lines := bufio.NewScanner(out)
			for range 2 {
				Expect(lines.Scan()).To(BeTrue())
			}
			time.Sleep(time.Duration(round*round) * 50 * time.Microsecond)
			Expect(publisher.Process.Kill()).To(Succeed())
			_ = publisher.Wait()
			killedWhileStaging += len(stagingBeside(dir))
		}
		Expect(killedWhileStaging).NotTo(BeZero())
		stage(dir).Discard()
		Expect(stagingBeside(dir)).To(BeEmpty())
		archives, _ := filepath.Glob(dir + "-*")
		Expect(len(archives)).To(BeNumerically(">=", 12))
		for _, each := range archives {
			Expect(archive.Open(each)).To(HaveField("Entries", HaveLen(3)))
		}
	})
})

var _ = Describe("BodyWriter", func() {
	It("stores an empty body as the zero Body", func() {
		w := stage(newDir())
		Expect(store(w, "")).To(BeZero())
		empty, err := w.OpenBody(archive.Body{})
		Expect(err).NotTo(HaveOccurred())
		Expect(io.ReadAll(empty)).To(BeEmpty())
	})

	It("keeps concurrent bodies apart, and equal ones once", func() {
		w := stage(newDir())
		content := func(i int) string { return strings.Repeat(fmt.Sprint(i%8), 1+i%8*20_000) }
		entries := make([]archive.Entry, 32)
		var group sync.WaitGroup
		for i := range entries {
			group.Go(func() {
				defer GinkgoRecover()
				b, _ := w.NewBody()
				defer b.Abort()
				Expect(io.CopyBuffer(b, io.LimitReader(strings.NewReader(content(i)), 1<<20), make([]byte, 7000))).Error().NotTo(HaveOccurred())
				body, err := b.Commit()
				Expect(err).NotTo(HaveOccurred())
				entries[i] = answered(page, body)
			})
		}
		group.Wait()
		a, err := w.Publish(quiet(), entries)
		Expect(err).NotTo(HaveOccurred())
		for i, entry := range a.Entries {
			Expect(contentOf(a, entry.Body)).To(Equal(content(i)), "body %d", i)
		}
		Expect(os.ReadDir(filepath.Join(a.Dir, "bodies"))).To(HaveLen(8))
	})

	It("streams a large body in constant memory", func() {
		b, _ := stage(newDir()).NewBody()
		chunk := make([]byte, 32<<10)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		for range 1024 {
			_, _ = b.Write(chunk)
		}
		body, err := b.Commit()
		runtime.ReadMemStats(&after)
		Expect(err).NotTo(HaveOccurred())
		Expect(body.Size).To(BeEquivalentTo(32 << 20))
		Expect(after.TotalAlloc - before.TotalAlloc).To(BeNumerically("<", 2<<20))
	})

	It("fails the archive when a body could not be written", func() {
		dir := newDir()
		w := stage(dir)
		Expect(os.Remove(filepath.Join(stagingBeside(dir)[0], "incoming"))).To(Succeed())
		b, _ := w.NewBody()
		Expect(b.Write(make([]byte, 1<<20))).Error().To(HaveOccurred())
		Expect(w.Publish(quiet(), nil)).Error().To(MatchError(ContainSubstring("cannot write the archive")))
		Expect(os.ReadDir(filepath.Dir(dir))).To(BeEmpty())
	})
})

func BenchmarkPublish(b *testing.B) {
	for name, shape := range map[string][2]int{"500x8KiB": {500, 8 << 10}, "1x1GiB": {1, 1 << 30}} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if err := publishBodies(filepath.Join(b.TempDir(), "a"), shape[0], shape[1], func() {}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkOpen(b *testing.B) {
	dir := filepath.Join(b.TempDir(), "a")
	if err := publishBodies(dir, 500, 8<<10, func() {}); err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		if _, err := archive.Open(dir); err != nil {
			b.Fatal(err)
		}
	}
}

package archive_test

import (
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = It("a full disk is named, and nothing is left", func() {
	dir := newDir()
	w := stage(dir)
	Expect(os.Symlink("/dev/full", filepath.Join(stagingBeside(dir)[0], "commit.json"))).To(Succeed())
	Expect(w.Publish(quiet(), nil)).Error().To(MatchError(ContainSubstring("the disk is full")))
	Expect(os.ReadDir(filepath.Dir(dir))).To(BeEmpty())
})

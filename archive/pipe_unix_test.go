//go:build unix

package archive_test

import (
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"golang.org/x/sys/unix"

	"github.com/clonegate/clonegate/archive"
)

var _ = It("a pipe in an archive is refused without waiting on it", func() {
	for _, name := range []string{"commit.json", "network.har"} {
		dir := published().Dir
		Expect(os.Remove(filepath.Join(dir, name))).To(Succeed())
		Expect(unix.Mkfifo(filepath.Join(dir, name), 0o600)).To(Succeed())
		Expect(archive.Open(dir)).Error().To(MatchError(ContainSubstring("is a special file")))
	}
})

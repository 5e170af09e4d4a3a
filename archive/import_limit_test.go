package archive_test

import (
	"context"
	"path/filepath"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/sys/progress"
)

var _ = It("A HAR with too many entries is refused before any is imported", func(ctx SpecContext) {
	source := GinkgoT().TempDir()
	write(source, "in.har", harOf(slices.Repeat([]string{"{}"}, 200_001)...))
	importing, stop := context.WithCancel(ctx)
	defer stop()
	// The first entry to be imported reports progress, and would end the import with another error.
	_, err := archive.Import(progress.With(importing, func(string) { stop() }), filepath.Join(source, "in.har"), newDir(), archive.ImportOptions{})
	Expect(err).To(MatchError(ContainSubstring("limit of 200000 entries")))
})

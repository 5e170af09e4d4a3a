package repospec

import (
	"flag"
	"os"
	"slices"
	"strings"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

const listingFile = root + "api/listing.txt"

var update = flag.Bool("update", false, "write api/listing.txt anew")

// offered is what a program can depend on, one promise a line.
var offered = sync.OnceValue(func() []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(goLines(), commandLines(), toolLines(), resultLines()))))
})

var _ = Describe("The API", func() {
	It("keeps every line of the listing", func() {
		if *update {
			Expect(os.WriteFile(listingFile, []byte(strings.Join(offered(), "\n")+"\n"), 0o644)).To(Succeed())
		}
		var gone []string
		for line := range strings.Lines(string(must(os.ReadFile(listingFile)))) {
			if _, found := slices.BinarySearch(offered(), strings.TrimSpace(line)); !found {
				gone = append(gone, line)
			}
		}
		if len(gone) > 0 {
			Fail("A program that uses these would break. Put them back, or run `make api` if no release had them:\n" + strings.Join(gone, ""))
		}
	})

	It("names no internal type", func() {
		Expect(offered()).NotTo(ContainElement(ContainSubstring("internal/")))
	})
})

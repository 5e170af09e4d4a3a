package archive_test

import (
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/archive"
)

var _ = DescribeTable("The limit on a file's items", func(added string, outcome OmegaMatcher) {
	dir := GinkgoT().TempDir()
	Expect(os.CopyFS(dir, os.DirFS("testdata/v1.archive"))).To(Succeed())
	path := filepath.Join(dir, "commit.json")
	seal, err := os.ReadFile(path)
	Expect(err).NotTo(HaveOccurred())
	Expect(os.WriteFile(path, append([]byte(`{"added": `+added+","), seal[1:]...), 0o600)).To(Succeed())
	_, err = archive.Open(dir)
	Expect(err).To(outcome)
},
	Entry("refuses a flood of tiny ones", "["+strings.Repeat("{},", 1_000_000)+"{}]", MatchError(ContainSubstring("more than the limit of 1000000 items"))),
	Entry("does not count what is in a string", `["\"`+strings.Repeat(",", 1_000_000)+`"]`, Succeed()),
)

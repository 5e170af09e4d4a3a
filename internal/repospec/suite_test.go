package repospec

import (
	"strings"
	"sync"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"golang.org/x/tools/go/packages"
)

const (
	root   = "../../"
	module = "github.com/clonegate/clonegate/"
)

func TestRepo(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "the repository")
}

func must[T any](value T, err error) T {
	GinkgoHelper()
	Expect(err).NotTo(HaveOccurred())
	return value
}

func load(mode packages.LoadMode, patterns ...string) []*packages.Package {
	GinkgoHelper()
	loaded := must(packages.Load(&packages.Config{Dir: root, Mode: packages.NeedName | mode}, patterns...))
	Expect(loaded).To(HaveEach(HaveField("Errors", BeEmpty())))
	return loaded
}

// ours are the module's packages, without those that hold only tests.
var ours = sync.OnceValue(func() (all []*packages.Package) {
	for _, p := range load(packages.NeedFiles|packages.NeedImports, "./...") {
		if len(p.GoFiles) > 0 {
			all = append(all, p)
		}
	}
	return all
})

// dirOf gives a package's directory, from the module's root.
func dirOf(importPath string) string { return strings.TrimPrefix(importPath, module) }

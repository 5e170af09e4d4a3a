package extract_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/capture"
	"github.com/clonegate/clonegate/extract"
	"github.com/clonegate/clonegate/gate/gatetest"
	"github.com/clonegate/clonegate/internal/testsite"
)

func TestExtract(t *testing.T) {
	testsite.Slow(t)
	gatetest.RunSpecs(t, "extract")
}

// captured archives a page, with time enough for a busy machine.
func captured(ctx context.Context, url string, options capture.Options) string {
	GinkgoHelper()
	dir := filepath.Join(GinkgoT().TempDir(), "archive")
	options.AllowPrivateNetwork, options.Budgets = true, archive.Budgets{WallMs: 600_000}
	result, err := capture.Page(gatetest.Context(ctx), url, dir, options)
	Expect(err).NotTo(HaveOccurred())
	Expect(result.ExitCode()).To(BeZero())
	return dir
}

// clicking drives only the sweep and one click, which is much quicker than trying every control.
func clicking(selectors ...string) capture.Options {
	options := capture.Options{Interact: new(false)}
	for _, selector := range selectors {
		options.Steps = append(options.Steps, archive.Action{Do: "click", On: &archive.Control{Label: selector, Selector: selector}})
	}
	return options
}

func extracted(ctx context.Context, dir string, options extract.Options) *extract.Graph {
	GinkgoHelper()
	graph, err := extract.Run(gatetest.Context(ctx), dir, options)
	Expect(err).NotTo(HaveOccurred())
	Expect(graph.Warnings).To(BeEmpty())
	Expect(graph.Aborted).To(BeEmpty())
	return graph
}

// markedLine returns the number of the one line of a file that has a comment with only this word in it.
func markedLine(file, mark string) int {
	GinkgoHelper()
	content, err := os.ReadFile(filepath.Join("testdata", file))
	Expect(err).NotTo(HaveOccurred())
	comment := regexp.MustCompile(`(//|/\*|<!--) ` + mark + `( \*/| -->|\s*$)`)
	line := slices.IndexFunc(strings.Split(string(content), "\n"), comment.MatchString)
	Expect(line).NotTo(Equal(-1), "%s has no mark %q", file, mark)
	return line + 1
}

func servedAt(file string, line int) types.GomegaMatcher {
	return HaveField("Site.Origin", HaveValue(And(HaveField("URL", HaveSuffix("/"+strings.TrimSuffix(file, "index.html"))), HaveField("Line", line))))
}

func original(file string, line int) types.GomegaMatcher {
	return HaveValue(And(HaveField("Source", HaveSuffix(file)), HaveField("Line", line)))
}

func writtenAt(file string, line int) types.GomegaMatcher {
	return HaveField("Site.Original", original(file, line))
}

// esbuild returns what it writes to each file, by its served path.
func esbuild(args ...string) map[string]string {
	GinkgoHelper()
	dir := GinkgoT().TempDir()
	output, err := exec.Command("node", append([]string{"testdata/esbuild.js", dir}, args...)...).CombinedOutput()
	Expect(err).NotTo(HaveOccurred(), "run npm ci first: %s", output)
	names, err := filepath.Glob(filepath.Join(dir, "*"))
	Expect(err).NotTo(HaveOccurred())
	files := map[string]string{}
	for _, name := range names {
		content, err := os.ReadFile(name)
		Expect(err).NotTo(HaveOccurred())
		files["/"+filepath.Base(name)] = string(content)
	}
	return files
}

func asJSON(value any) string {
	GinkgoHelper()
	text, err := json.Marshal(value)
	Expect(err).NotTo(HaveOccurred())
	return string(text)
}

// inventory names each node, so that one too many shows.
func inventory(graph *extract.Graph) (names []string) {
	for _, node := range graph.Nodes {
		names = append(names, fmt.Sprint(node.Mechanism, " ", node.Target))
	}
	return names
}

package cli

import (
	"os"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/internal/testsite"
)

func TestOversizedInputIsRefused(t *testing.T) {
	deep := strings.Repeat("[", 100_000)
	inScratch(t, map[string]string{
		"large":     strings.Repeat("x", 17<<20),
		"deep.har":  `{"log": {"entries": [{"x": ` + deep,
		"deep.json": `{"x": ` + deep,
		"deep.yaml": "pages: " + deep,
	})
	const capture = "capture http://127.0.0.1:1/ --out a "
	for _, c := range []struct{ name, line, message string }{
		{"authorities", capture + "--ca-file large", "limit of 16 MiB"},
		{"storage state", capture + "--storage-state large", "limit of 16 MiB"},
		{"deep storage state", capture + "--storage-state deep.json", "is not JSON"},
		{"config", "gate --config large", "limit of 1 MiB"},
		{"deep config", "gate --config deep.yaml", "exceeded max depth"},
		{"deep HAR", "import deep.har --out a", "exceeded max depth"},
		{"tool arguments", "call inspect_archive -", "limit of 1 MiB"},
		{"MCP message", "serve", "limit of 16 MiB"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if c.name == "authorities" {
				testsite.Slow(t)
			}
			g := NewWithT(t)
			input, err := os.Open("large")
			g.Expect(err).NotTo(HaveOccurred())
			defer input.Close()
			defer func(before *os.File) { os.Stdin = before }(os.Stdin)
			os.Stdin = input
			var out strings.Builder
			code := Main(strings.Fields(c.line), &out, &out)
			g.Expect([]any{code, out.String()}).To(HaveExactElements(3, ContainSubstring(c.message)))
		})
	}
}

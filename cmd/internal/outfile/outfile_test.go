package outfile

import (
	"bytes"
	"image"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func TestOutfile(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "outfile")
}

var testdata, _ = filepath.Abs("testdata")

// sample is a file as the first release wrote it.
func sample(name string) string {
	content, err := os.ReadFile(filepath.Join(testdata, "v1", name))
	Expect(err).NotTo(HaveOccurred())
	return string(content)
}

func put(path, content string) {
	Expect(os.MkdirAll(filepath.Dir(path), 0o700)).To(Succeed())
	Expect(os.WriteFile(path, []byte(content), 0o600)).To(Succeed())
}

func files(kind Kind, paths ...string) (all Files[string]) {
	for _, path := range paths {
		all = append(all, File[string]{Flag: "--to", Path: path, Kind: kind, Render: func(w io.Writer, text string) error {
			_, err := io.WriteString(w, text)
			return err
		}})
	}
	return all
}

var _ = BeforeEach(func() { GinkgoT().Chdir(GinkgoT().TempDir()) })

var _ = Describe("A file", func() {
	kinds := map[string]Kind{"html": HTML, "xml": JUnit, "json": SuiteJSON, "stryker": Stryker, "png": PNG}

	DescribeTable("is replaced only by its own kind:", func(name string) {
		for _, content := range []string{sample(name), "\ufeff" + strings.ReplaceAll(sample(name), "\n", "\r\n")} {
			for extension, kind := range kinds {
				put("report", content)
				Expect(files(kind, "report").Write("new") == nil).To(Equal(filepath.Ext(name) == "."+extension), extension)
			}
		}
	}, EntryDescription("%s"), Entry(nil, "gate.html"), Entry(nil, "inspect.html"), Entry(nil, "gate.xml"), Entry(nil, "suite.xml"),
		Entry(nil, "mutate.xml"), Entry(nil, "suite.json"), Entry(nil, "mutate.stryker"))

	It("of the user's is never replaced", func() {
		for _, content := range []string{
			"\n", "passes: 2", `<!doctype html><html lang="en"><head><meta charset="utf-8"><title>PASS: clonegate report</title>`,
			`<?xml version="1.0"?><testsuites name="jest" tests="1" failures="0" errors="0" skipped="0" time="0.100">`,
			`{"version": 1, "verdict": "PASS", "plan": "a"}`, `{"files": {}, "framework": {"name": "StrykerJS"}}`, "Our report:\n" + sample("gate.xml"),
		} {
			put("mine", content)
			for _, kind := range kinds {
				Expect(files(kind, "new/report", "mine").Begin("new")).To(MatchError(ContainSubstring("--to mine: the file is not")))
				Expect(files(kind, "mine").Write("new")).NotTo(Succeed())
			}
			Expect(os.ReadFile("mine")).To(BeEquivalentTo(content))
			Expect("new").NotTo(BeAnExistingFile())
		}
	})

	It("holds no earlier result once the work has begun", func() {
		put("earlier", sample("gate.xml"))
		put("empty", "")
		Expect(files(JUnit, "earlier", "empty", "new/report").Begin("unfinished")).To(Succeed())
		for _, path := range []string{"earlier", "empty", "new/report"} {
			Expect(os.ReadFile(path)).To(BeEquivalentTo("unfinished"))
		}
	})

	It("is no input, by any name", func() {
		put("in/1.json", sample("suite.json"))
		Expect(os.Symlink("in", "link")).To(Succeed())
		Expect(os.Link("in/1.json", "hard")).To(Succeed())
		Expect(os.Symlink("out/report", "dangling")).To(Succeed())
		for _, path := range []string{"in/1.json", "link/1.json", "hard", "out/a/b", "dangling"} {
			Expect(files(SuiteJSON, path).Check("./in/1.json", "out")).To(MatchError(ContainSubstring("a path of its own")), path)
		}
		Expect(files(SuiteJSON, "in/new", "link/new").Check()).To(MatchError(ContainSubstring("a path of its own")))
	})

	It("lies in no archive, by any name", func() {
		for _, name := range []string{"commit.json", "network.har", "bodies/empty"} {
			put("golden/"+name, "")
		}
		Expect(os.Symlink("golden/bodies", "link")).To(Succeed())
		Expect(os.Symlink("golden/new", "dangling")).To(Succeed())
		for _, path := range []string{"golden/report", "golden/a/b", "golden/bodies/empty", "link/report", "link/../report", "dangling"} {
			Expect(files(HTML, path).Check()).To(MatchError(ContainSubstring("would break its seal")), path)
		}
	})

	It("is written through a link, which stays", func() {
		Expect(os.Symlink("reports/latest", "link")).To(Succeed())
		Expect(files(JUnit, "link").Begin(sample("gate.xml"))).To(Succeed())
		Expect(files(JUnit, "link").Write("new")).To(Succeed())
		Expect(os.Readlink("link")).To(Equal("reports/latest"))
		Expect(os.ReadFile("reports/latest")).To(BeEquivalentTo("new"))
	})

	It("that is standard output gets the result once, after what it holds", func() {
		put("log", "earlier\n")
		log, err := os.OpenFile("log", os.O_WRONLY|os.O_APPEND, 0)
		Expect(err).NotTo(HaveOccurred())
		defer log.Close()
		defer func(before *os.File) { os.Stdout = before }(os.Stdout)
		os.Stdout = log
		streams := files(JUnit, "log", os.DevNull, os.DevNull)
		Expect(streams.Begin("unfinished")).To(Succeed())
		Expect(streams.Write("result")).To(Succeed())
		Expect(os.ReadFile("log")).To(BeEquivalentTo("earlier\nresult"))
	})

	It("of Markdown is added to", func() {
		GinkgoT().Setenv(StepSummaryVar, "step")
		for path, content := range map[string]string{"step": "another step's\n", "notes.MD": "# Notes\n", "earlier": "## clonegate: PASS\n"} {
			put(path, content)
			Expect(files(Markdown, path).Begin("unfinished")).To(Succeed())
			Expect(files(Markdown, path).Write("result")).To(Succeed())
			Expect(os.ReadFile(path)).To(BeEquivalentTo(content + "result"))
		}
		put("cart.go", "package shop\n")
		Expect(files(Markdown, "cart.go").Check()).To(MatchError(ContainSubstring("is not Markdown")))
	})

	It("that is a picture replaces only one that we saved", func() {
		var shot bytes.Buffer
		Expect(png.Encode(&shot, image.NewGray(image.Rect(0, 0, 3, 2)))).To(Succeed())
		put("logo.png", shot.String())
		Expect(Picture("--to", "logo.png").Check()).To(MatchError(ContainSubstring("is not a picture that clonegate saved")))
		for range 2 {
			Expect(Picture("--to", "shot.png").Write(shot.Bytes())).To(Succeed())
		}
		saved, err := os.ReadFile("shot.png")
		Expect(err).NotTo(HaveOccurred())
		Expect(png.Decode(bytes.NewReader(saved))).To(HaveField("Bounds()", image.Rect(0, 0, 3, 2)))
	})
})

package extract_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/extract"
	"github.com/clonegate/clonegate/internal/source/sourcemap"
	"github.com/clonegate/clonegate/internal/testsite"
)

var _ = Describe("The page's own call into anime.js, Motion, jQuery, Lottie and React Spring", func() {
	// marked gives the place that each target's effect is to be traced to.
	marked := func(without string) map[string]string {
		places := map[string]string{}
		for file, marks := range map[string]string{"main.js": "anime-a anime-b motion-a motion-b jquery-a jquery-b slide-a slide-b own", "springs.js": "spring-a spring-b"} {
			for mark := range strings.FieldsSeq(marks) {
				if file != without {
					places["#"+mark] = fmt.Sprint(file, ":", markedLine("libraries/"+file, mark))
				}
			}
		}
		return places
	}
	traced := func(ctx SpecContext, files map[string]string, place func(extract.Site) (string, int)) map[string]string {
		site := testsite.Serve(GinkgoTB(), testsite.Config{Dir: "testdata/libraries", Files: files})
		places := map[string]string{}
		for _, node := range extracted(ctx, captured(ctx, site.URL, clicking()), extract.Options{}).Nodes {
			file, line := place(node.Site)
			places[node.Target] = fmt.Sprint(filepath.Base(file), ":", line)
		}
		return places
	}

	It("is found in a bundle with a source map", func(ctx SpecContext) {
		Expect(traced(ctx, esbuild("main=testdata/libraries/main.js"), func(site extract.Site) (string, int) {
			return site.Original.Source, site.Original.Line
		})).To(Equal(marked("")))
	})

	It("is found in a bundle without one", func(ctx SpecContext) {
		files := esbuild("main=testdata/libraries/main.js")
		truth, err := sourcemap.Parse([]byte(files["/main.js.map"]), "http://test/")
		Expect(err).NotTo(HaveOccurred())
		code, _, _ := strings.Cut(files["/main.js"], "//# sourceMappingURL")
		Expect(traced(ctx, map[string]string{"/main.js": code}, func(site extract.Site) (string, int) {
			position, _ := truth.Find(site.Origin.Line-1, site.Origin.Column-1)
			return position.Name, position.Line + 1
		})).To(Equal(marked("")))
	})

	It("is found where each library is a file of its own, under any name", func(ctx SpecContext) {
		read := func(name string) string {
			content, err := os.ReadFile(name)
			Expect(err).NotTo(HaveOccurred())
			return string(content)
		}
		files, tags := map[string]string{}, ""
		for i, library := range []string{"animejs/dist/bundles/anime.umd.min.js", "jquery/dist/jquery.min.js", "lottie-web/build/player/lottie_light.min.js", "motion/dist/motion.js"} {
			files[fmt.Sprintf("/%d.js", i)] = read("../node_modules/" + library)
			tags += fmt.Sprintf(`<script src="%d.js"></script>`, i)
		}
		files["/"] = strings.Replace(read("testdata/libraries/index.html"), "<main>", tags+"<main>", 1)
		globals := "const anime = window.anime.animate, motion = Motion.animate, showSprings = () => {};"
		files["/main.js"] = globals + regexp.MustCompile(`(?m)^import.*`).ReplaceAllString(read("testdata/libraries/main.js"), "")
		Expect(traced(ctx, files, func(site extract.Site) (string, int) { return site.Origin.URL, site.Origin.Line })).To(Equal(marked("springs.js")))
	})
})

var _ = It("counts U+2028 as the end of a line of script", func(ctx SpecContext) {
	code := func(id string) string {
		return "'a\u2028b\u2029c';\n" + id + ".animate({opacity: [0, 1]}, 100);\n'another';\n'line';\n"
	}
	site := testsite.Serve(GinkgoTB(), testsite.Config{Files: map[string]string{
		"/":       "<meta charset=utf-8><p id=a>\u2028<p id=b><p id=c><script src=app.js></script>\n<script>" + code("b") + "</script><script>c.animate({opacity: [0, 1]}, 100)</script>",
		"/app.js": code("a"),
	}})
	var origins []string
	for _, node := range extracted(ctx, captured(ctx, site.URL, clicking()), extract.Options{}).Nodes {
		origins = append(origins, fmt.Sprintf("%d %.9s", node.Origin.Line, strings.TrimPrefix(node.Origin.Excerpt, "</script><script>")))
	}
	Expect(origins).To(Equal([]string{"4 a.animate", "5 b.animate", "6 c.animate"}))
})

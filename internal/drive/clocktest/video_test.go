package clocktest_test

import (
	"net/http"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/internal/testsite"
)

// The clip is red for a second, and then blue for a second.
var withClip = testsite.Config{Handlers: map[string]http.HandlerFunc{
	"/clip.webm": func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, "testdata/red-blue.webm") },
}}

var _ = It("plays a video in page time, and shows its picture for each checkpoint", func(ctx SpecContext) {
	log, result := visit{
		config: withClip, waits: []int64{600, 1000, 1000},
		body:   `<video id=v src="/clip.webm" autoplay muted style="position: fixed; left: 0; top: 200px; width: 100px; height: 100px"></video>`,
		script: `setTimeout(() => log.push(v.currentTime), 1500); v.onended = () => note('ended')`,
	}.run(ctx)
	Expect(log).To(HaveExactElements(1.5, "ended@2048"))
	full, none := BeNumerically(">", 230), BeNumerically("<", 25)
	Expect(colourAt(result, 1, 50, 250)).To(HaveExactElements(full, BeNumerically("<", 40), none))
	Expect(colourAt(result, 2, 50, 250)).To(HaveExactElements(none, none, full))
})

var _ = It("loads a video's second source, although it came after a pause", func(ctx SpecContext) {
	log, _ := visit{config: withClip, waits: []int64{100}, body: `<video id=v></video>`, script: `
		const source = src => Object.assign(document.createElement('source'), {src});
		v.onloadstart = () => scheduler.postTask(() => v.append(' ', source('/clip.webm')));
		v.onloadedmetadata = () => note('loaded');
		v.append(source('/missing.mp4'))`}.run(ctx)
	Expect(log).To(HaveExactElements("loaded@0"))
})

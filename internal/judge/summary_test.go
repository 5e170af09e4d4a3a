package judge

import (
	g "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/pass"
	"github.com/clonegate/clonegate/internal/traffic"
)

var _ = g.DescribeTable("A summary", func(kind Kind, property, live, replay, want string) {
	Expect(Field{Kind: kind, Target: "#a", Property: property, Live: live, Replay: replay}.Summary()).To(Equal(want))
},
	g.Entry("of text", Text, "", "1", "", `text of #a was "1", and is nothing`),
	g.Entry("of new text", Text, "", "", "<text>Sale", `the text "Sale" in #a is new`),
	g.Entry("of motion that has gone", Motion, "", "<motion>", "", `#a no longer moves`),
	g.Entry("of a style that has gone", Style, "", "<area at 0 0 9 9> resize: both", "", `the style "resize: both" of #a is missing`),
	g.Entry("of brief text", Text, "between checkpoints", "a", "b", `text shown briefly in #a was "a", and is "b"`),
	g.Entry("of an easing", Motion, "::before animation 2 easing", "ease", "linear", `#a::before animates differently: its easing was "ease", and is "linear"`),
	g.Entry("of a timing", Motion, "animation timing", "300 ms, delay 0, 1 times, normal, fill auto", "600 ms, delay 0, 1 times, normal, fill auto",
		`#a animates differently: its duration was "300 ms", and is "600 ms"`),
	g.Entry("of keyframes", Motion, "animation keyframes", "0% {opacity: 0; top: 0px} 100% {opacity: 1; top: 8px}", "0% {opacity: 0; top: 0px} 100% {opacity: 1; top: 9px}",
		`#a animates differently: its top at 100% was "8px", and is "9px"`),
	g.Entry("of an animation that has gone", Motion, "animation easing", "ease", "", `#a has lost an animation, with the easing "ease"`),
	g.Entry("of a path's end", Motion, "path of left", "16ms 0px → 32ms 9px (2 changes)", "16ms 0px → 48ms 9px (2 changes)",
		`left of #a moves differently: it went from "0px" at 16 ms to "9px" at 32 ms, and goes from "0px" at 16 ms to "9px" at 48 ms`),
	g.Entry("of a path's middle", Motion, "path of @x", "0ms 0 → 16ms 4 → 32ms 9 (3 changes)", "0ms 0 → 16ms 1 → 32ms 9 (3 changes)",
		`x of #a takes another way to the same end: at 16 ms it was "4", and is "1"`),
	g.Entry("of a path that has gone", Motion, "path of left", "0ms 0px → 32ms 9px (2 changes)", "", `left of #a no longer moves: it went from "0px" at 0 ms to "9px" at 32 ms`),
	g.Entry("of a path that was cut", Motion, "path of left", "…x → 9", "…x → 8", `path of left of #a was "…x → 9", and is "…x → 8"`),
	g.Entry("of a time", Motion, "time of change", "300 ms", "900 ms", `the change in #a came after 300 ms, and comes after 900 ms`),
)

var _ = g.DescribeTable("A dev server", func(live, replay string, status int, notes ...string) {
	asking := func(path string) *pass.Result {
		return &pass.Result{Traffic: []traffic.Record{{Entry: archive.Entry{URL: "http://app.test" + path, Status: status}}}}
	}
	r := &Report{Verdict: Fail, Sides: Both[Side]{Side{Name: "reference"}, Side{Name: "copy"}}}
	r.noteDevServers(asking(live), asking(replay))
	Expect(r.Notes).To(HaveLen(len(notes)))
	for i, note := range notes {
		Expect(r.Notes[i]).To(HavePrefix(note))
	}
},
	g.Entry("is named against a build", "/assets/index-1a.js", "/@vite/client", 200, "the copy is a dev server (Vite) and the reference is a build"),
	g.Entry("is named as the reference", "/_next/webpack-hmr", "/_next/static/chunks/main-1a.js", 101, "the reference is a dev server (Next.js) and the copy is a build"),
	g.Entry("needs no note against another", "/@vite/client", "/@vite/client", 200),
	g.Entry("is none if it lacks the script", "/", "/livereload.js", 404),
)

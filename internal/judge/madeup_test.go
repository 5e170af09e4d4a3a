package judge

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"slices"
	"testing"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/gomega"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/evidence"
	"github.com/clonegate/clonegate/internal/pass"
	"github.com/clonegate/clonegate/internal/settings"
)

// These make up the evidence for the specs that need no browser.

const madeUpWidth, madeUpHeight = 200, 120

var madeUpTimes = []int64{0, 300, 1000, 3000, 8000}

func element(tag, id string, children ...*evidence.Node) *evidence.Node {
	n := &evidence.Node{Tag: tag, Children: children}
	if id != "" {
		n.Bags[evidence.DOM] = evidence.Pack("id", id)
	}
	return n.Seal()
}

// having gives a copy of n another bag.
func having(n *evidence.Node, aspect evidence.Aspect, pairs ...string) *evidence.Node {
	changed := *n
	changed.Bags[aspect] = evidence.Pack(pairs...)
	return changed.Seal()
}

// ofClass gives a copy of n a class beside its id.
func ofClass(n *evidence.Node, class string) *evidence.Node {
	return having(n, evidence.DOM, "class", class, "id", n.Bags[evidence.DOM].Get("id"))
}

// line is a paragraph of 100 by 20 pixels, in the given row of the page.
func line(id, text string, row int) *evidence.Node {
	return having(having(element("p", id), evidence.Text, "", text), evidence.Layout, "box", fmt.Sprintf("0 %d 100 20", row*30))
}

func documentOf(children ...*evidence.Node) *evidence.Node {
	return element("#document", "", element("html", "", element("body", "", children...)))
}

func shop(price string) *evidence.Node {
	return documentOf(line("title", "Lamps", 0), line("price", price, 1))
}

// patch is a grey rectangle of a made-up screenshot.
type patch struct {
	image.Rectangle
	grey uint8
}

func screenshot(patches ...patch) []byte {
	picture := image.NewGray(image.Rect(0, 0, madeUpWidth, madeUpHeight))
	for _, p := range patches {
		draw.Draw(picture, p.Rectangle, image.NewUniform(color.Gray{Y: p.grey}), image.Point{}, draw.Src)
	}
	var out bytes.Buffer
	_ = png.Encode(&out, picture)
	return out.Bytes()
}

var blackScreen = screenshot()

// passOf has a checkpoint for each tree, at the times of a load.
func passOf(roots ...*evidence.Node) *pass.Result {
	result := &pass.Result{Address: "http://shop.test/", Used: archive.Settings{Width: madeUpWidth, Height: madeUpHeight, Scale: 1}}
	for i, root := range roots {
		moment := archive.Checkpoint{Name: fmt.Sprintf("%g s", float64(madeUpTimes[i])/1000), AtMs: madeUpTimes[i], Action: i}
		result.Checkpoints = append(result.Checkpoints, evidence.Checkpoint{Checkpoint: moment, Root: root, Screenshot: blackScreen, Outcome: evidence.Performed})
		if i > 0 {
			result.Actions = append(result.Actions, archive.Action{N: i, Do: "wait"})
		}
	}
	return result
}

func stillPass(root *evidence.Node) *pass.Result {
	return passOf(slices.Repeat([]*evidence.Node{root}, len(madeUpTimes))...)
}

// pricedPass shows each price at a checkpoint of its own.
func pricedPass(prices ...string) *pass.Result {
	var roots []*evidence.Node
	for _, price := range prices {
		roots = append(roots, shop(price))
	}
	return passOf(roots...)
}

// showing gives a pass's checkpoints these screenshots, and those that are left the last one.
func showing(result *pass.Result, shots ...[]byte) *pass.Result {
	for i := range result.Checkpoints {
		result.Checkpoints[i].Screenshot = shots[min(i, len(shots)-1)]
	}
	return result
}

// evidenceOf takes the first half of the passes as the reference's.
func evidenceOf(passes ...*pass.Result) comparison {
	return comparison{live: passes[:len(passes)/2], replay: passes[len(passes)/2:], names: Both[string]{"live", "replay"}}
}

// pricedEvidence has a pass of one checkpoint for each price.
func pricedEvidence(prices ...string) comparison {
	var passes []*pass.Result
	for _, price := range prices {
		passes = append(passes, pricedPass(price))
	}
	return evidenceOf(passes...)
}

// These are the gate's options.
type Option = settings.Option

func gather(all []Option) (*Options, error) {
	return Gather(settings.Gate, settings.ArgumentTerms, all...)
}

func Tolerate(t Tolerance) Option { return settings.Tolerances.To(t) }

func Allowing(entry Allow) Option { return settings.Allow.To([]settings.AllowEntry{entry}) }

func TestJudge(t *testing.T) {
	gomega.RegisterFailHandler(ginkgo.Fail)
	ginkgo.RunSpecs(t, "judge")
}

func optionsOf(all ...Option) *Options {
	o, err := gather(all)
	gomega.ExpectWithOffset(1, err).NotTo(gomega.HaveOccurred())
	return o
}

func judged(e comparison, all ...Option) *Report { return judge(e, optionsOf(all...)) }

func fieldNames(fields []Field) (names []string) {
	for _, f := range fields {
		names = append(names, f.Field)
	}
	return names
}

func allowField(field string) Allow {
	return Allow{Field: field, Rationale: "it varies", Category: "server-variation"}
}

func allowSelector(selector string, kinds ...Kind) Allow {
	return Allow{Selector: selector, Kinds: kinds, Rationale: "it varies", Category: "server-variation"}
}

package archivereport

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"fmt"
	"html/template"
	"image/jpeg"
	"image/png"
	"maps"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/extract"
)

const (
	// A page holds at most maxShots pictures, of which filmShots are spread over the whole drive.
	maxShots  = 60
	filmShots = 12
	// closeUpWidth is the least width of the view around an element, in CSS pixels.
	closeUpWidth = 420
	closeUpRatio = 1.6
)

type behaviourSection struct {
	Shots         []pageShot
	Cards         []behaviourCard
	Unrepresented []namedList
	Shaders       []shaderCard
	Registrations []transcriptRow
}

type pageShot struct {
	extract.Shot
	Index int
	Data  template.URL
}

type behaviourCard struct {
	extract.Node
	Subject string
	Facts   [][2]string
	// View is the part of the shot to show, and Mark the element's box. View is empty if there is no picture.
	View       string
	Mark       extract.Picture
	Line       string
	Provenance provenance
}

type provenance struct {
	Place, Excerpt, ServedAt, Note string
	Stack                          []string
}

type shaderCard struct {
	extract.Shader
	Provenance provenance
	WrittenAt  string
}

func (page *inspectPage) addBehaviours() {
	graph := page.Graph
	nodes := firstRows(page, graph.Nodes, "behaviour")
	section := &behaviourSection{Shots: pageShots(graph.Filmstrip, nodes), Unrepresented: leftoverLists(graph)}
	for _, node := range nodes {
		card := behaviourCard{Node: node, Subject: effectTarget(node), Facts: behaviourFacts(node), Line: curveLine(node.Curve), Provenance: provenanceOf(graph.URL, node.Site)}
		if at := slices.IndexFunc(section.Shots, func(s pageShot) bool { return node.Picture != nil && s.Index == node.Picture.Shot }); at >= 0 {
			card.View, card.Mark = closeUp(*node.Picture, section.Shots[at].Shot)
		}
		section.Cards = append(section.Cards, card)
	}
	for _, shader := range graph.Observed.Shaders {
		card := shaderCard{Shader: shader, Provenance: provenanceOf(graph.URL, shader.Site)}
		if shader.WrittenAt != nil {
			card.WrittenAt = sitePlace(graph.URL, extract.Site{Original: shader.WrittenAt})
		}
		section.Shaders = append(section.Shaders, card)
	}
	for _, context := range graph.Observed.CanvasContexts {
		section.Registrations = append(section.Registrations, transcriptRow{Step: context.Type + " context", What: context.Target, Detail: sitePlace(graph.URL, context.Site)})
	}
	for _, listener := range firstRows(page, graph.Observed.Listeners, "listener") {
		section.Registrations = append(section.Registrations, transcriptRow{Step: listener.Event, What: listener.Target, Detail: sitePlace(graph.URL, listener.Site)})
	}
	page.Behaviours = section
}

// pageShots picks shots from all through the drive, and then those that behaviours are marked on.
func pageShots(film []extract.Shot, nodes []extract.Node) (shots []pageShot) {
	chosen := map[int]bool{}
	for i := 0; i < filmShots && len(film) > 0; i++ {
		chosen[i*(len(film)-1)/(filmShots-1)] = true
	}
	for _, node := range nodes {
		if node.Picture != nil && node.Picture.Shot < len(film) && len(chosen) < maxShots {
			chosen[node.Picture.Shot] = true
		}
	}
	for _, index := range slices.Sorted(maps.Keys(chosen)) {
		var encoded bytes.Buffer
		if picture, err := png.Decode(bytes.NewReader(film[index].PNG)); err == nil && jpeg.Encode(&encoded, picture, &jpeg.Options{Quality: 80}) == nil {
			shots = append(shots, pageShot{film[index], index, template.URL("data:image/jpeg;base64," + base64.StdEncoding.EncodeToString(encoded.Bytes()))})
		}
	}
	return shots
}

// closeUp returns a view box around an element, inside the shot, and the element's box with room for its outline.
func closeUp(box extract.Picture, shot extract.Shot) (string, extract.Picture) {
	const room = 5
	across, down := float64(shot.Width), float64(shot.Height)
	left, top := max(box.X-room, 1), max(box.Y-room, 1)
	mark := extract.Picture{Shot: box.Shot, X: left, Y: top, Width: min(box.X+box.Width+room, across-1) - left, Height: min(box.Y+box.Height+room, down-1) - top}
	width := min(across, max(closeUpWidth, mark.Width*1.3, mark.Height*1.3*closeUpRatio))
	height := min(down, max(width/closeUpRatio, mark.Height))
	x := min(max(mark.X+mark.Width/2-width/2, 0), across-width)
	y := min(max(mark.Y+mark.Height/2-height/2, 0), down-height)
	return fmt.Sprintf("%.0f %.0f %.0f %.0f", x, y, width, height), mark
}

// curveLine gives a curve's points in a square of 100, squeezed to fit if it overshoots.
func curveLine(curve [][2]float64) string {
	low, high := 0.0, 1.0
	for _, point := range curve {
		low, high = min(low, point[1]), max(high, point[1])
	}
	var points []string
	for _, point := range curve {
		points = append(points, fmt.Sprintf("%.1f,%.1f", point[0]*100, 100-100*(point[1]-low)/(high-low)))
	}
	return strings.Join(points, " ")
}

func behaviourFacts(node extract.Node) [][2]string {
	easing := node.Easing
	if node.EasingName != "" && node.EasingName != easing {
		easing = node.EasingName + ", " + easing
	}
	timing := effectTiming(node)
	if node.Measured {
		timing += " (measured)"
	}
	facts := [][2]string{
		{"trigger", fmt.Sprintf("%s, at %d ms in step %d", node.Trigger, node.AtMs, node.Step)},
		{"properties", strings.Join(node.Properties, ", ")}, {"timing", timing}, {"easing", easing}, {"library", node.Library},
	}
	if s := node.ScrollTrigger; s != nil {
		facts = append(facts, [2]string{"scroll", fmt.Sprintf("%s from %q (%g px) to %q (%g px)", cmp.Or(s.Trigger, "the page"), s.Start, s.StartPx, s.End, s.EndPx)},
			[2]string{"actions", s.ToggleActions})
	}
	for _, name := range slices.Sorted(maps.Keys(node.Details)) {
		facts = append(facts, [2]string{name, node.Details[name]})
	}
	return slices.DeleteFunc(facts, func(fact [2]string) bool { return fact[1] == "" })
}

func provenanceOf(page string, site extract.Site) provenance {
	p := provenance{Place: sitePlace(page, site), Note: site.Note}
	if site.Origin != nil {
		p.Excerpt = site.Origin.Excerpt
		if site.Original != nil {
			p.Excerpt, p.ServedAt = site.Original.Excerpt, originPlace(page, *site.Origin)
		}
	}
	for _, frame := range site.Stack {
		line := cmp.Or(frame.Function, "(anonymous)") + "  " + sitePlace(page, extract.Site{Origin: &frame.Origin, Original: frame.Original})
		if frame.Library != "" {
			line += "  in " + frame.Library
		}
		if frame.Async {
			line += "  (scheduled it)"
		}
		p.Stack = append(p.Stack, line)
	}
	return p
}

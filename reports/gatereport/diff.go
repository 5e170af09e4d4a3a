package gatereport

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"slices"

	"github.com/clonegate/clonegate/gate"
)

// markTile is the size of the squares from which the outline of a difference is built.
const markTile = 16

var markColours = color.Palette{color.NRGBA{}, color.NRGBA{R: 255, B: 128, A: 30}, color.NRGBA{R: 255, B: 128, A: 150}, color.NRGBA{R: 255, B: 128, A: 255}}

const (
	markFaint = iota + 1
	markTint
	markOutline
)

// DiffPNG shows the largest cause that can be seen: the reference on the left, and on the right the other side with the
// pixels that differ tinted and outlined. If none can be seen, it takes the first failing checkpoint.
// The picture is nil if no failing checkpoint has screenshots.
func DiffPNG(r *gate.Report) (picture []byte, checkpoint string) {
	var moments []gate.Moment
	for _, c := range Causes(r) {
		if stops := causeStops(r, c); len(stops) > 0 {
			moments = append(moments, stops[len(stops)-1].Moment)
		}
	}
	if at := firstOpen(r); at >= 0 {
		moments = append(moments, r.Timeline[at])
	}
	if len(moments) == 0 {
		return nil, ""
	}
	moment := moments[max(0, slices.IndexFunc(moments, looksDifferent))]
	live, replay := decodeShot(moment.Screenshots.Live), decodeShot(moment.Screenshots.Replay)
	if live == nil || replay == nil {
		return nil, ""
	}
	const gutter = 8
	right := replay.Rect.Add(image.Pt(live.Rect.Dx()+gutter, 0))
	both := image.NewRGBA(live.Rect.Union(right))
	draw.Draw(both, both.Rect, image.NewUniform(color.Gray{Y: 128}), image.Point{}, draw.Src)
	draw.Draw(both, live.Rect, live, image.Point{}, draw.Src)
	draw.Draw(both, right, replay, image.Point{}, draw.Src)
	marks, _ := markDifference(live, replay)
	draw.Draw(both, right, marks, image.Point{}, draw.Over)
	return encodePNG(both), moment.Checkpoint
}

// decodeShot returns nil for anything but a PNG.
func decodeShot(shot []byte) *image.RGBA {
	decoded, err := png.Decode(bytes.NewReader(shot))
	if err != nil {
		return nil
	}
	picture := image.NewRGBA(decoded.Bounds())
	draw.Draw(picture, picture.Rect, decoded, image.Point{}, draw.Src)
	return picture
}

func encodePNG(picture image.Image) []byte {
	var out bytes.Buffer
	// Only an empty picture cannot be written, and none can be decoded.
	_ = png.Encode(&out, picture)
	return out.Bytes()
}

// markDifference returns a clear sheet to lay over b, and how many pixels differ. The outline makes a single pixel easy to find.
func markDifference(a, b *image.RGBA) (marks *image.Paletted, differing int) {
	marks = image.NewPaletted(b.Rect, markColours)
	tiles := map[image.Point]bool{}
	for y := range b.Rect.Dy() {
		for x := range b.Rect.Dx() {
			p, q := a.RGBAAt(x, y), b.RGBAAt(x, y)
			if p == q {
				continue
			}
			differing, tiles[image.Pt(x/markTile, y/markTile)] = differing+1, true
			marks.SetColorIndex(x, y, markTint)
			// A shade that the eye cannot tell apart must not drown what it can.
			if gap := func(a, b uint8) uint8 { return max(a, b) - min(a, b) }; max(gap(p.R, q.R), gap(p.G, q.G), gap(p.B, q.B)) < 8 {
				marks.SetColorIndex(x, y, markFaint)
			}
		}
	}
	const stroke = 2
	for tile := range tiles {
		box := image.Rect(0, 0, markTile, markTile).Add(tile.Mul(markTile))
		for _, side := range []image.Point{{X: -1}, {X: 1}, {Y: -1}, {Y: 1}} {
			if tiles[tile.Add(side)] {
				continue
			}
			edge := box.Intersect(box.Add(side.Mul(markTile - stroke)))
			for i := range edge.Dx() * edge.Dy() {
				marks.SetColorIndex(edge.Min.X+i%edge.Dx(), edge.Min.Y+i/edge.Dx(), markOutline)
			}
		}
	}
	return marks, differing
}

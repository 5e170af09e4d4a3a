package judge

import (
	"bytes"
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"slices"
)

// noiseTile is the size of the squares that are given up wherever a side's own passes differ.
// Noise also agrees by chance on single pixels, which must not count as a steady difference.
const noiseTile = 32

// These bound the unstable points that are kept to find the elements behind them.
const pointsPerCheckpoint, maxNoisePoints = 8, 400

// pixelFinding is the pixels of one checkpoint that have one verdict.
type pixelFinding struct {
	count int
	area  image.Rectangle
	// live and replay are the colours at the first of them.
	first        image.Point
	live, replay string
	side         string
	entry        *allowance
	// noisePoints are some of the unstable ones, at most one from a tile.
	noisePoints []image.Point
}

func decodeShots(shots [][]byte) ([]*image.RGBA, error) {
	pictures := make([]*image.RGBA, len(shots))
	for i, shot := range shots {
		if same := slices.IndexFunc(shots[:i], func(other []byte) bool { return bytes.Equal(other, shot) }); same >= 0 {
			pictures[i] = pictures[same]
			continue
		}
		decoded, err := png.Decode(bytes.NewReader(shot))
		if err != nil {
			return nil, err
		}
		picture, ok := decoded.(*image.RGBA)
		if !ok {
			picture = image.NewRGBA(decoded.Bounds())
			draw.Draw(picture, picture.Rect, decoded, image.Point{}, draw.Src)
		}
		if pictures[i] = picture; picture.Rect != pictures[0].Rect {
			return nil, fmt.Errorf("they are of different sizes, %v and %v", pictures[0].Rect.Size(), picture.Rect.Size())
		}
	}
	return pictures, nil
}

func pixelsDiffer(pictures []*image.RGBA, at, slack int) bool {
	for _, other := range pictures[1:] {
		for channel := at; channel < at+3; channel++ {
			if gap := int(other.Pix[channel]) - int(pictures[0].Pix[channel]); gap > slack || -gap > slack {
				return true
			}
		}
	}
	return false
}

// judgePixels applies the verdict rules to each pixel, so that one noisy widget does not blind the rest of the screen.
func judgePixels(pictures []*image.RGBA, livePasses, slack int, noisy []image.Rectangle, allows []allowedBox) (found [outcomes]pixelFinding) {
	first := pictures[0]
	add := func(verdict outcome, p image.Point) *pixelFinding {
		f := &found[verdict]
		if f.count++; f.count == 1 {
			colour := func(picture *image.RGBA) string {
				c := picture.RGBAAt(p.X, p.Y)
				return fmt.Sprintf("#%02x%02x%02x at %d, %d", c.R, c.G, c.B, p.X, p.Y)
			}
			f.first, f.live, f.replay = p, colour(first), colour(pictures[livePasses])
		}
		f.area = f.area.Union(image.Rectangle{p, p.Add(image.Pt(1, 1))})
		return f
	}
	var steady []image.Point
	noisyTiles, noisySides := map[image.Point]bool{}, [2]bool{}
	for y := range first.Rect.Dy() {
		row := func(picture *image.RGBA) []byte { return picture.Pix[y*first.Stride : (y+1)*first.Stride] }
		if !slices.ContainsFunc(pictures, func(other *image.RGBA) bool { return !bytes.Equal(row(other), row(first)) }) {
			continue
		}
		for x := range first.Rect.Dx() {
			p, at := image.Pt(x, y), first.PixOffset(x, y)
			if !pixelsDiffer(pictures, at, slack) {
				continue
			}
			if box := slices.IndexFunc(allows, func(b allowedBox) bool { return p.In(b.Rectangle) }); box >= 0 {
				add(allowed, p).entry, allows[box].entry.used = allows[box].entry, true
				continue
			}
			live, replay := pixelsDiffer(pictures[:livePasses], at, slack), pixelsDiffer(pictures[livePasses:], at, slack)
			if live || replay {
				if f := add(unstable, p); !noisyTiles[p.Div(noiseTile)] {
					f.noisePoints = append(f.noisePoints, p)
				}
				noisyTiles[p.Div(noiseTile)], noisySides = true, [2]bool{noisySides[0] || live, noisySides[1] || replay}
			} else {
				steady = append(steady, p)
			}
		}
	}
	for _, p := range steady {
		if nearNoise(noisyTiles, p) || slices.ContainsFunc(noisy, p.In) {
			add(unstable, p)
		} else {
			add(residual, p)
		}
	}
	found[unstable].side = map[[2]bool]string{{true, false}: "live", {false, true}: "replay"}[noisySides]
	if found[unstable].side == "" {
		found[unstable].side = "both"
	}
	return found
}

func nearNoise(tiles map[image.Point]bool, p image.Point) bool {
	if len(tiles) == 0 {
		return false
	}
	for _, dx := range []int{-noiseTile / 2, noiseTile / 2} {
		for _, dy := range []int{-noiseTile / 2, noiseTile / 2} {
			if tiles[p.Add(image.Pt(dx, dy)).Div(noiseTile)] {
				return true
			}
		}
	}
	return false
}

// comparePixels judges one checkpoint's screenshots. Boxes are in CSS pixels, which scale turns into the pictures'.
func (w *treeWalk) comparePixels(shots [][]byte, scale float64, allows func() []allowedBox) {
	if slices.ContainsFunc(shots, func(shot []byte) bool { return len(shot) == 0 }) {
		w.missed(Pixels, "viewport", "the browser gave no screenshot", 1)
		return
	}
	if !slices.ContainsFunc(shots, func(shot []byte) bool { return !bytes.Equal(shot, shots[0]) }) {
		w.count(equal, 1)
		return
	}
	pictures, err := decodeShots(shots)
	if err != nil {
		w.missed(Pixels, "viewport", "the screenshots cannot be compared: "+err.Error(), 1)
		return
	}
	scaled := func(r image.Rectangle) image.Rectangle { return scaleBox(r, scale).Intersect(pictures[0].Rect) }
	var noisy []image.Rectangle
	for _, box := range w.noisy {
		if box = scaled(box); !box.Empty() && !slices.Contains(noisy, box) {
			noisy = append(noisy, box)
		}
	}
	var boxes []allowedBox
	for _, box := range allows() {
		box.Rectangle = scaled(box.Rectangle)
		if !box.Empty() && !slices.ContainsFunc(boxes, func(other allowedBox) bool { return box.In(other.Rectangle) }) {
			boxes = append(boxes, box)
		}
	}

	findings, worst := judgePixels(pictures, w.livePasses, w.tolerance.Channel, noisy, boxes), equal
	tolerated := findings[residual].count+findings[unstable].count <= w.tolerance.Pixels
	for i, f := range findings {
		if f.count == 0 || tolerated && outcome(i) != allowed {
			continue
		}
		note := fmt.Sprintf("%s, within %dx%d at %d, %d", pixelsText(f.count), f.area.Dx(), f.area.Dy(), f.area.Min.X, f.area.Min.Y)
		verdict := w.reviewed(reading{kind: Pixels, target: "viewport", values: []string{note, f.live, f.replay}}, outcome(i))
		if worst = max(worst, verdict); verdict == equal {
			continue
		}
		field := w.list(verdict, reading{kind: Pixels, target: "viewport", note: note}, "", f.entry)
		if field.moment == w.moment {
			field.Live, field.Replay, field.Side = f.live, f.replay, f.side
			field.element = elementAt(w.reading, scaleBox(image.Rectangle{f.first, f.first}, 1/scale).Min)
		}
		// Tiles come row by row, so a few from all over stand for the rest.
		for k := 0; k < len(f.noisePoints) && len(field.noisePoints) < maxNoisePoints; k += 1 + len(f.noisePoints)/pointsPerCheckpoint {
			field.noisePoints = append(field.noisePoints, noisePoint{w.moment, scaleBox(image.Rectangle{f.noisePoints[k], f.noisePoints[k]}, 1/scale).Min})
		}
	}
	w.count(worst, 1)
}

func pixelsText(count int) string {
	if count == 1 {
		return "1 pixel differs"
	}
	return fmt.Sprintf("%d pixels differ", count)
}

func scaleBox(r image.Rectangle, scale float64) image.Rectangle {
	by := func(n int) int { return int(float64(n) * scale) }
	return image.Rect(by(r.Min.X), by(r.Min.Y), by(r.Max.X), by(r.Max.Y))
}

package gatereport

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"html/template"
	"image"
	"image/jpeg"
	"slices"

	"golang.org/x/image/draw"

	"github.com/clonegate/clonegate/gate"
)

const (
	// pictureBudget bounds the bytes that pictures take in one document, which keeps a usual failure under 2 MB.
	pictureBudget = 1_500_000
	// maxExact is the size up to which a screenshot is kept as it is.
	maxExact = 120_000
	// fullWidth is for the stop that a film is about, and smallWidth for the way there.
	fullWidth, smallWidth = 1280, 640
)

// picture is stored once in a document, and shown by its number.
type picture struct {
	Number int
	URL    template.URL
}

// frame is a pair of screenshots. Where they are the same, it has only Live.
type frame struct {
	Live, Replay, Marks *picture
	Width, Height       int
	Differing           int
}

type digest = [sha256.Size]byte

// pictureStore holds a document's pictures within its budget.
type pictureStore struct {
	All    []*picture
	bytes  int
	byURL  map[template.URL]*picture
	frames map[[2]digest]*frame
}

// fill serves each group of films in turn.
func (s *pictureStore) fill(groups ...[]*film) {
	s.byURL, s.frames = map[template.URL]*picture{}, map[[2]digest]*frame{}
	for _, films := range groups {
		s.fillGroup(films)
	}
}

// fillGroup gives pictures to the last stop of each film, and then to the stops before those while there is room.
func (s *pictureStore) fillGroup(films []*film) {
	for _, f := range films {
		// The first few are worth their full size, and leave room for the rest.
		width := smallWidth
		if s.bytes < pictureBudget/2 {
			width = fullWidth
		}
		f.Last().Frame = s.frameOf(f.Last().Screenshots, width)
	}
	for _, f := range films {
		for _, stop := range slices.Backward(f.Stops) {
			if stop.Frame == nil && f.Last().Frame != nil {
				stop.Frame = s.frameOf(stop.Screenshots, smallWidth)
			}
		}
	}
}

// frameOf returns nil once the budget is spent.
func (s *pictureStore) frameOf(shots gate.Both[[]byte], width int) *frame {
	key := [2]digest{sha256.Sum256(shots.Live), sha256.Sum256(shots.Replay)}
	if known := s.frames[key]; known != nil || s.bytes >= pictureBudget {
		return known
	}
	live := decodeShot(shots.Live)
	if live == nil {
		return nil
	}
	f := &frame{Width: live.Rect.Dx(), Height: live.Rect.Dy()}
	urls := []template.URL{compress(shots.Live, live, width)}
	if key[0] != key[1] {
		replay := decodeShot(shots.Replay)
		if replay == nil {
			return nil
		}
		marks, differing := markDifference(live, replay)
		urls, f.Differing = append(urls, compress(shots.Replay, replay, width), outlineOf(marks)), differing
	}
	pictures := s.add(urls)
	if pictures == nil {
		return nil
	}
	f.Live = pictures[0]
	if len(pictures) > 1 {
		f.Replay, f.Marks = pictures[1], pictures[2]
	}
	s.frames[key] = f
	return f
}

// add takes all or none. The first frame is taken whatever its size.
func (s *pictureStore) add(urls []template.URL) (pictures []*picture) {
	for _, url := range urls {
		if s.byURL[url] == nil {
			s.bytes += len(url)
		}
	}
	if s.bytes > pictureBudget && len(s.All) > 0 {
		return nil
	}
	for _, url := range urls {
		if s.byURL[url] == nil {
			s.byURL[url] = &picture{len(s.All), url}
			s.All = append(s.All, s.byURL[url])
		}
		pictures = append(pictures, s.byURL[url])
	}
	return pictures
}

// compress keeps a small screenshot exact, because it is evidence, and makes a JPEG of a large one.
func compress(shot []byte, decoded *image.RGBA, width int) template.URL {
	if len(shot) <= maxExact*width*width/(fullWidth*fullWidth) {
		return dataURL("png", shot)
	}
	if size := decoded.Rect.Size(); size.X > width {
		small := image.NewRGBA(image.Rect(0, 0, width, max(1, size.Y*width/size.X)))
		draw.ApproxBiLinear.Scale(small, small.Rect, decoded, decoded.Rect, draw.Src, nil)
		decoded = small
	}
	var out bytes.Buffer
	// A viewport is far smaller than the largest JPEG.
	_ = jpeg.Encode(&out, decoded, &jpeg.Options{Quality: 72})
	if out.Len() >= len(shot) {
		return dataURL("png", shot)
	}
	return dataURL("jpeg", out.Bytes())
}

// outlineOf leaves out the tint, which would hide what the slider is there to show.
func outlineOf(marks *image.Paletted) template.URL {
	for i, mark := range marks.Pix {
		if mark != markOutline {
			marks.Pix[i] = 0
		}
	}
	return dataURL("png", encodePNG(marks))
}

func dataURL(format string, data []byte) template.URL {
	return template.URL("data:image/" + format + ";base64," + base64.StdEncoding.EncodeToString(data))
}

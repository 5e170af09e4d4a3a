package gatereport

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"html/template"
	"image"
	"image/jpeg"
	"slices"

	"github.com/clonegate/clonegate/gate"
)

const (
	// pictureBudget bounds the bytes of the screenshots in one document.
	pictureBudget = 16 << 20
	thumbWidth    = 160
)

// film is a report's timeline with its pictures. Checkpoints that look alike share a frame.
type film struct {
	Stops  []filmStop
	Frames []filmFrame
}

type filmStop struct {
	gate.Moment
	// State is the worst list that has a field here, or "equal". Fields counts that list's.
	State  string
	Fields int
	// Frame is -1 if the checkpoint has no pictures.
	Frame    int
	Thumb    template.URL
	Selected bool
}

// filmFrame is a pair of screenshots. Where they are the same, it has only Live.
type filmFrame struct {
	Live, Replay, Marks, Thumb template.URL
	Differing                  int
	Selected                   bool
}

func filmOf(r *gate.Report, budget int) (f film) {
	selected := firstFailing(r)
	if selected < 0 {
		selected = len(r.Timeline) - 1
	}
	var failing, rest []int
	for i, moment := range r.Timeline {
		stop := filmStop{Moment: moment, State: "equal", Frame: -1, Selected: i == selected}
		for _, list := range fieldLists(r) {
			if here := len(fieldsAt(list.fields, moment.Checkpoint)); here > 0 && stop.Fields == 0 {
				stop.State, stop.Fields = list.name, here
			}
		}
		if f.Stops = append(f.Stops, stop); stop.Selected {
			failing = slices.Insert(failing, 0, i)
		} else if stop.Fields > 0 {
			failing = append(failing, i)
		} else {
			rest = append(rest, i)
		}
	}
	known := map[[2][sha256.Size]byte]int{}
	for _, i := range append(failing, rest...) {
		stop := &f.Stops[i]
		key := [2][sha256.Size]byte{sha256.Sum256(stop.Screenshots.Live), sha256.Sum256(stop.Screenshots.Replay)}
		at, seen := known[key]
		if !seen {
			if budget <= 0 {
				continue
			}
			frame, ok := frameOf(stop.Screenshots)
			if !ok {
				continue
			}
			frame.Selected, budget = stop.Selected, budget-len(frame.Live)-len(frame.Replay)-2*len(frame.Marks)
			at, f.Frames = len(f.Frames), append(f.Frames, frame)
			known[key] = at
		}
		stop.Frame, stop.Thumb = at, f.Frames[at].Thumb
	}
	return f
}

// frameOf keeps screenshots that differ as they are, because they are evidence. The others only show the way, and are JPEGs.
func frameOf(shots gate.Both[[]byte]) (frame filmFrame, ok bool) {
	live := decodeShot(shots.Live)
	if live == nil {
		return frame, false
	}
	frame = filmFrame{Thumb: jpegURL(shrink(live, thumbWidth))}
	if bytes.Equal(shots.Live, shots.Replay) {
		frame.Live = jpegURL(live)
		return frame, true
	}
	replay := decodeShot(shots.Replay)
	if replay == nil {
		return frame, false
	}
	marks, differing := markDifference(live, replay)
	frame.Live, frame.Replay, frame.Marks, frame.Differing = dataURL("png", shots.Live), dataURL("png", shots.Replay), dataURL("png", encodePNG(marks)), differing
	return frame, true
}

func jpegURL(picture image.Image) template.URL {
	var out bytes.Buffer
	// A viewport is far smaller than the largest JPEG.
	_ = jpeg.Encode(&out, picture, &jpeg.Options{Quality: 80})
	return dataURL("jpeg", out.Bytes())
}

func dataURL(format string, data []byte) template.URL {
	return template.URL("data:image/" + format + ";base64," + base64.StdEncoding.EncodeToString(data))
}

package traffic

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/archive"
)

var smilTag = regexp.MustCompile(`<(/?(?:\w+:)?)(animate\w*|set)\b`)

// stilled returns the picture to serve, and describes its animation if it has one. No screenshot shows more than its first frame.
func stilled(entry *archive.Entry, body io.ReadSeeker, driven bool) (served io.ReadSeeker, size int64, animation string) {
	switch {
	case entry.Outcome != archive.Answered || entry.Encoded:
		return body, entry.Body.Size, ""
	case driven && strings.HasPrefix(strings.ToLower(headerValue(entry.Headers, "Content-Type")), "image/svg+xml"):
		return stilledSVG(entry, body)
	}
	// The browser holds these still itself.
	if kind := animatedKind(bufio.NewReader(body)); kind != "" {
		animation = fmt.Sprintf("%s, %d bytes, #%.8s", kind, entry.Body.Size, entry.Body.SHA256)
	}
	_, _ = body.Seek(0, io.SeekStart)
	return body, entry.Body.Size, animation
}

// stilledSVG stops an SVG picture from animating. It is a document of its own on the real clock, which no script or
// protocol command can reach. The archive keeps it as it was.
func stilledSVG(entry *archive.Entry, body io.ReadSeeker) (served io.ReadSeeker, size int64, animation string) {
	if entry.Body.Size > memoryLimit {
		return body, entry.Body.Size, ""
	}
	source, _ := io.ReadAll(body)
	end := bytes.LastIndex(source, []byte("</svg"))
	if end < 0 || !smilTag.Match(source) && !bytes.Contains(source, []byte("keyframes")) {
		return bytes.NewReader(source), int64(len(source)), ""
	}
	still := slices.Concat(smilTag.ReplaceAll(source[:end], []byte("<${1}stilled-$2")),
		[]byte("<style>* { animation-play-state: paused !important }</style>"), source[end:])
	sum := sha256.Sum256(source)
	return bytes.NewReader(still), int64(len(still)), fmt.Sprintf("SVG, %d bytes, #%x", len(source), sum[:4])
}

// animatedKind goes by a picture's bytes, as a browser does. It is empty for a still one.
func animatedKind(picture *bufio.Reader) string {
	head, _ := picture.Peek(32)
	has := func(at int, text string) bool { return len(head) >= at && bytes.HasPrefix(head[at:], []byte(text)) }
	format, frames := "", 0
	switch {
	case has(0, "GIF8"):
		format, frames = "GIF", gifFrames(picture)
	case has(0, "\x89PNG"):
		format, frames = "PNG", pngFrames(picture)
	case has(8, "WEBPVP8X") && len(head) > 20 && head[20]&2 != 0:
		return "WebP"
	case has(4, "ftyp") && bytes.Contains(head, []byte("avis")):
		return "AVIF"
	}
	if frames < 2 {
		return ""
	}
	return fmt.Sprintf("%s of %d frames", format, frames)
}

// gifFrames counts frames without decoding them, up to where the file ends or is damaged.
func gifFrames(picture *bufio.Reader) (frames int) {
	// skipHeader passes a header with its flags at flagsAt, and the palette that they announce.
	skipHeader := func(size, flagsAt int) {
		if header, err := picture.Peek(size); err == nil && header[flagsAt]&0x80 != 0 {
			size += 3 << (header[flagsAt]&7 + 1)
		}
		_, _ = picture.Discard(size)
	}
	skipHeader(13, 10)
	for {
		switch block, _ := picture.ReadByte(); block {
		case ',':
			frames++
			skipHeader(9, 8)
		case '!':
		default:
			return frames
		}
		_, _ = picture.Discard(1)
		for size, _ := picture.ReadByte(); size > 0; size, _ = picture.ReadByte() {
			_, _ = picture.Discard(int(size))
		}
	}
}

// pngFrames reads the count from the chunk that an animated PNG has before its pixels.
func pngFrames(picture *bufio.Reader) int {
	for skip := 8; ; {
		_, _ = picture.Discard(skip)
		chunk, err := picture.Peek(12)
		switch {
		case err != nil || string(chunk[4:8]) == "IDAT":
			return 1
		case string(chunk[4:8]) == "acTL":
			return int(binary.BigEndian.Uint32(chunk[8:]))
		}
		skip = 12 + int(binary.BigEndian.Uint32(chunk)&0x3fffffff)
	}
}

// ServedAnimation reports whether the page has been given an animated picture.
func (p *Proxy) ServedAnimation() bool { return p.servedAnimation.Load() }

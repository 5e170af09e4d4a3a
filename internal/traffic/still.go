package traffic

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/archive"
)

var smilTag = regexp.MustCompile(`<(/?(?:\w+:)?)(animate\w*|set)\b`)

// stilled stops an SVG picture from animating. It is a document of its own on the real clock, which no script or
// protocol command can reach. The archive keeps it as it was. hash is empty, and body unchanged, for any other picture.
func stilled(entry *archive.Entry, body io.ReadSeeker) (served io.ReadSeeker, size int64, hash string) {
	isSVG := strings.HasPrefix(strings.ToLower(headerValue(entry.Headers, "Content-Type")), "image/svg+xml")
	if !isSVG || entry.Outcome != archive.Answered || entry.Encoded || entry.Body.Size > memoryLimit {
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
	return bytes.NewReader(still), int64(len(still)), fmt.Sprintf("%x", sum[:4])
}

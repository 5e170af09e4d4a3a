package judge

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"maps"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/internal/evidence"
	"github.com/clonegate/clonegate/internal/redact"
)

const secretOnScreen = "the page shows a secret here, and an archive holds only its stand-in, whose letters take other room"

// sizeStyles are computed from an element's box.
var sizeStyles = []string{"width", "height", "inline-size", "block-size", "transform-origin", "perspective-origin"}

// shownSecrets says where the passes of one checkpoint have a secret on screen.
type shownSecrets struct {
	boxes []image.Rectangle
	// passes counts those that have one, and around is set if a box holds other elements too.
	passes int
	around bool
}

func findShownSecrets(checkpoints []evidence.Checkpoint) (shown shownSecrets) {
	var visit func(n *evidence.Node, around surroundings, box image.Rectangle)
	visit = func(n *evidence.Node, around surroundings, box image.Rectangle) {
		around.origin = originWithin(n, around)
		// Generated content and a shadow root's text have no box of their own.
		borrowed := n.Tag == "#shadow-root" || strings.HasPrefix(n.Tag, "::")
		if !borrowed {
			box = viewportBox(n, around.origin)
		}
		if n.ShowsSecret && !box.Empty() {
			shown.boxes, shown.around = append(shown.boxes, box), shown.around || borrowed || len(n.Children) > 0
		}
		parent := around.place
		for _, child := range n.Children {
			around.place = &place{parent: parent, node: child}
			visit(child, around, box)
		}
	}
	for _, checkpoint := range checkpoints {
		before := len(shown.boxes)
		visit(checkpoint.Root, surroundings{place: &place{node: checkpoint.Root}}, image.Rectangle{})
		if len(shown.boxes) > before {
			shown.passes++
		}
	}
	return shown
}

// coverSecrets paints over each secret in every pass's screenshot. The element's text, style and box are still compared.
func (l *ledger) coverSecrets(checkpoints []evidence.Checkpoint, scale float64) {
	shown := findShownSecrets(checkpoints)
	l.lettersDiffer = shown.passes > 0 && shown.passes < len(checkpoints)
	if shown.passes == 0 {
		return
	}
	if shown.around && slices.ContainsFunc(checkpoints, func(c evidence.Checkpoint) bool { return !bytes.Equal(c.Screenshot, checkpoints[0].Screenshot) }) {
		l.missed(Pixels, "around a secret", "the page shows a secret, and what shares its box was painted over with it", 1)
	}
	painted := map[string][]byte{}
	for i, checkpoint := range checkpoints {
		shot := string(checkpoint.Screenshot)
		if _, done := painted[shot]; !done {
			painted[shot] = paintOver(checkpoint.Screenshot, shown.boxes, scale)
		}
		checkpoints[i].Screenshot = painted[shot]
	}
}

// paintOver gives no screenshot for one that it cannot read.
func paintOver(shot []byte, boxes []image.Rectangle, scale float64) []byte {
	pictures, err := decodeShots([][]byte{shot})
	if err != nil {
		return nil
	}
	for _, box := range boxes {
		draw.Draw(pictures[0], scaleBox(box, scale), image.NewUniform(color.Gray{Y: 0x80}), image.Point{}, draw.Src)
	}
	var out bytes.Buffer
	_ = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&out, pictures[0])
	return out.Bytes()
}

// compareBlanked judges the values that a field's name leaves out because they are named like secrets, as in ?code=SUMMER.
// addresses are each pass's. A credential may differ between visits, and so may whatever varies between the passes of one side.
func (l *ledger) compareBlanked(kind Kind, target string, addresses [][]string) {
	byName, credentials := map[string][][]string{}, map[string]bool{}
	for pass, all := range addresses {
		for _, address := range all {
			for _, field := range redact.Blanked(address) {
				if byName[field.Name] == nil {
					byName[field.Name] = make([][]string, len(addresses))
				}
				byName[field.Name][pass] = append(byName[field.Name][pass], field.Value)
				credentials[field.Name] = credentials[field.Name] || field.IsCredential()
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		r := reading{kind: kind, target: target, property: name, note: "the values are named like a secret, so only their digests are shown"}
		for _, values := range byName[name] {
			slices.Sort(values)
			digest, _ := l.hider.BodyDigest("", strings.NewReader(strings.Join(slices.Compact(values), " ")))
			r.values = append(r.values, short(digest))
		}
		steady := allAgree(r.values[:l.livePasses], identical) && allAgree(r.values[l.livePasses:], identical)
		// Where a pass has no such value, the address itself differs.
		if steady && !credentials[name] && !slices.Contains(r.values, "") {
			l.judge(r)
		}
	}
}

package traffic

import (
	"bufio"
	"bytes"
	"image"
	"image/color"
	"image/gif"
	"image/png"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = Describe("An animated picture", func() {
	kindOf := func(file string) string { return animatedKind(bufio.NewReader(strings.NewReader(file))) }
	gifOf := func(frames int) string {
		var animation gif.GIF
		for i := range frames {
			animation.Image = append(animation.Image, image.NewPaletted(image.Rect(0, 0, 40, 40), color.Palette{color.Gray{Y: uint8(i)}, color.White}))
			animation.Delay = append(animation.Delay, 2)
		}
		var file bytes.Buffer
		Expect(gif.EncodeAll(&file, &animation)).To(Succeed())
		return file.String()
	}

	It("is known by its bytes", func() {
		var still bytes.Buffer
		Expect(png.Encode(&still, image.NewGray(image.Rect(0, 0, 1, 1)))).To(Succeed())
		const afterHeader = 33
		animated := still.String()[:afterHeader] + "\x00\x00\x00\x08acTL\x00\x00\x00\x04\x00\x00\x00\x00crc." + still.String()[afterHeader:]
		Expect([]string{kindOf(gifOf(1)), kindOf(gifOf(3)), kindOf(still.String()), kindOf(animated), kindOf("RIFF....WEBPVP8X....\x02"), kindOf("RIFF....WEBPVP8X....\x10")}).
			To(Equal([]string{"", "GIF of 3 frames", "", "PNG of 4 frames", "WebP", ""}))
	})

	It("is read to its end wherever it is cut short", func() {
		whole := gifOf(2)
		for size := range len(whole) {
			Expect(kindOf(whole[:size])).To(BeElementOf("", "GIF of 2 frames"))
		}
	})
})

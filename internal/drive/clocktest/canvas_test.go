package clocktest_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/internal/evidence"
)

const points = `const gl = c.getContext('webgl'), p = gl.createProgram();
for (const [kind, source] of [[gl.VERTEX_SHADER, 'uniform float x; void main() { gl_Position = vec4(x, 0, 0, 1); gl_PointSize = 40.; }'],
	[gl.FRAGMENT_SHADER, 'void main() { gl_FragColor = vec4(1, 0, 0, 1); }']]) {
	const s = gl.createShader(kind); gl.shaderSource(s, source); gl.compileShader(s); gl.attachShader(p, s);
}
gl.linkProgram(p); gl.useProgram(p);
const dot = x => { gl.uniform1f(gl.getUniformLocation(p, 'x'), x); gl.drawArrays(gl.POINTS, 0, 1) };`

const largeCanvas = `<canvas id=c width=600 height=200 style="position: fixed; left: 0; top: 200px"></canvas>`

var _ = Describe("A canvas under the clock", func() {
	red, white := [3]uint32{255, 0, 0}, [3]uint32{255, 255, 255}

	It("clears a WebGL canvas between frames, as the browser would", func(ctx SpecContext) {
		_, result := visit{
			body: `<canvas id=c width=200 height=100 style="position: fixed; left: 0; top: 200px"></canvas>`, waits: []int64{300},
			script: points + `dot(-0.5); setTimeout(() => dot(0.5), 100)`,
		}.run(ctx)
		Expect([][3]uint32{colourAt(result, 0, 50, 250), colourAt(result, 1, 50, 250), colourAt(result, 1, 150, 250)}).To(HaveExactElements(red, white, red))
		Expect(find(result.Checkpoints[1].Root, "c").Bags[evidence.Canvas].Get("")).To(ContainSubstring("8% painted, mean rgb(255 0 0)"))
	})

	It("gets every frame of a 2D loop", func(ctx SpecContext) {
		log, _ := visit{body: largeCanvas, waits: []int64{3200}, script: `log.push(0); const flat = c.getContext('2d');
			requestAnimationFrame(function paint() { requestAnimationFrame(paint); log[0]++; flat.clearRect(0, 0, 600, 200) })`}.run(ctx)
		Expect(log).To(HaveExactElements(200.0))
	})

	It("shows a 2D loop each frame that it reads back, and the screen its last", func(ctx SpecContext) {
		log, result := visit{body: largeCanvas, waits: []int64{3200}, script: `log.push(0); const flat = c.getContext('2d'); let frames = 0; flat.fillStyle = 'red';
			requestAnimationFrame(function paint() {
				flat.clearRect(0, 0, 600, 200); flat.fillRect(++frames < 99 ? 100 : 400, 0, 100, 200);
				if (frames % 3 === 0 && flat.getImageData(150, 100, 1, 1).data[0]) log[0]++;
				if (frames < 99) requestAnimationFrame(paint);
			})`}.run(ctx)
		Expect(log).To(HaveExactElements(32.0))
		Expect([][3]uint32{colourAt(result, 1, 150, 300), colourAt(result, 1, 450, 300)}).To(HaveExactElements(white, red))
	})

	It("delivers what a frame of a 2D loop has promised or posted before the next frame", func(ctx SpecContext) {
		log, _ := visit{body: largeCanvas, waits: []int64{100}, script: `const flat = c.getContext('2d'), {port1, port2} = new MessageChannel(); let frames = 0;
			port2.onmessage = () => log.push('posted ' + frames);
			requestAnimationFrame(async function paint() {
				flat.clearRect(0, 0, 600, 200);
				if (++frames < 4) requestAnimationFrame(paint);
				if (frames === 2) port1.postMessage(0);
				if (frames === 3) await Promise.resolve().then(() => {}).then(() => log.push('promised ' + frames));
			})`}.run(ctx)
		Expect(log).To(HaveExactElements("posted 2", "promised 3"))
	})

	It("gets every frame of a WebGL loop, and shows the last one that it drew", func(ctx SpecContext) {
		log, result := visit{body: largeCanvas, waits: []int64{3200}, script: points + `log.push(0); const x = [0];
			requestAnimationFrame(function paint() {
				x[0] = ++log[0] < 100 ? -0.5 : 0.5;
				gl.clear(gl.COLOR_BUFFER_BIT); gl.uniform1fv(gl.getUniformLocation(p, 'x'), x); gl.drawArrays(gl.POINTS, 0, 1);
				x[0] = 0;
				if (log[0] < 100) requestAnimationFrame(paint);
			})`}.run(ctx)
		Expect(log).To(HaveExactElements(100.0))
		Expect([][3]uint32{colourAt(result, 1, 150, 300), colourAt(result, 1, 300, 300), colourAt(result, 1, 450, 300)}).To(HaveExactElements(white, white, red))
		Expect(result.SlowedWebGL).To(BeFalse())
	})

	It("shows the page itself the WebGL frame that it has just drawn", func(ctx SpecContext) {
		Expect(logOf(ctx, largeCanvas, points+`const pixel = new Uint8Array(4), flat = new OffscreenCanvas(600, 200).getContext('2d');
			dot(0);
			setTimeout(() => { dot(0.5); gl.readPixels(450, 100, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel); log.push(pixel[0]) }, 100);
			setTimeout(() => { dot(-0.5); flat.drawImage(c, 0, 0); log.push(flat.getImageData(150, 100, 1, 1).data[0]) }, 200)`,
		)).To(HaveExactElements(255.0, 255.0))
	})

	It("slows only a WebGL loop whose every frame must be drawn, and says so", func(ctx SpecContext) {
		log, result := visit{body: largeCanvas, waits: []int64{3200}, script: points + `log.push(0, 0);
			requestAnimationFrame(function paint() { requestAnimationFrame(paint); log[0]++; dot(0); gl.getError() });
			requestAnimationFrame(function other() { requestAnimationFrame(other); log[1]++ })`}.run(ctx)
		Expect(log).To(HaveExactElements(15.0, 200.0))
		Expect(result.SlowedWebGL).To(BeTrue())
	})
})

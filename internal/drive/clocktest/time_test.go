package clocktest_test

import (
	"net/http"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/internal/testsite"
)

var _ = Describe("Page time", func() {
	It("runs timers, frames and idle callbacks at their times, in order", func(ctx SpecContext) {
		Expect(logOf(ctx, "", `
			setTimeout(() => note('late'), 900); setTimeout(() => note('too late'), 1001);
			setTimeout(() => { note('first'); Promise.resolve().then(() => note('microtask')) }, 100); setTimeout(() => note('second'), 100);
			clearTimeout(setTimeout(() => note('cleared'), 5));
			let ticks = 0; const every = setInterval(() => { note('tick'); if (++ticks === 2) clearInterval(every) }, 300);
			requestAnimationFrame(time => note('frame ' + time)); cancelAnimationFrame(requestAnimationFrame(() => note('cancelled')));
			setTimeout(() => requestIdleCallback(() => note('idle')), 200);
			AbortSignal.timeout(700).onabort = () => note('abort');
			scheduler.postTask(() => note('task'), {delay: 800})`,
		)).To(HaveExactElements("frame 16@16", "first@100", "microtask@100", "second@100", "idle@208", "tick@300", "tick@600", "abort@700", "task@800", "late@900"))
	})

	It("starts every calendar at the epoch", func(ctx SpecContext) {
		Expect(logOf(ctx, "", `setTimeout(() => log.push(Date.now(), +new Date(), Date().slice(4, 15), new Intl.DateTimeFormat('en').format(),
			performance.timeOrigin, document.timeline.currentTime, new Event('e').timeStamp, performance.mark('m').startTime, new Date(5) instanceof Date), 250)`,
		)).To(HaveExactElements(epoch+250.0, epoch+250.0, "Sep 13 2020", "9/13/2020", float64(epoch), 250.0, 250.0, 250.0, true))
	})

	It("keeps a cookie whose expiry is in the page's future but the machine's past", func(ctx SpecContext) {
		Expect(logOf(ctx, "", `document.cookie = 'a=1; expires=' + new Date(Date.now() + 864e5).toUTCString();
			document.cookie = 'b=1; expires=' + new Date(Date.now() - 1e3).toUTCString(); log.push(document.cookie)`)).To(HaveExactElements("a=1"))
	})

	It("draws the same random numbers from the same seed, and others from another", func(ctx SpecContext) {
		draw := func(seed uint32) []any {
			log, _ := visit{seed: seed, script: `log.push(Math.random(), Math.random(), crypto.randomUUID(), crypto.getRandomValues(new Uint32Array(1))[0])`}.run(ctx)
			return log
		}
		first, other := draw(7), draw(8)
		Expect(draw(7)).To(Equal(first))
		Expect(first[0]).To(And(BeNumerically(">=", 0), BeNumerically("<", 1), Not(Equal(first[1]))))
		Expect(first[2]).To(MatchRegexp(`^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$`))
		for i := range first {
			Expect(other[i]).NotTo(Equal(first[i]))
		}
	})

	It("moves on although the page keeps asking for the present", func(ctx SpecContext) {
		Expect(logOf(ctx, "", `
			const end = Date.now() + 20; while (Date.now() < end); log.push('busy loop ended');
			(async () => { while (performance.now() < 100) await new Promise(r => setTimeout(r)); log.push('timer chain ended') })();
			const {port1, port2} = new MessageChannel();
			port1.onmessage = () => performance.now() < 200 ? port2.postMessage(0) : log.push('message chain ended'); port2.postMessage(0)`,
		)).To(HaveExactElements("busy loop ended", "timer chain ended", "message chain ended"))
	})

	It("stands still for the network, and answers in the order of asking", func(ctx SpecContext) {
		slow := func(w http.ResponseWriter, _ *http.Request) {
			time.Sleep(200 * time.Millisecond)
			_, _ = w.Write([]byte("slow"))
		}
		log, _ := visit{
			config: testsite.Config{Files: map[string]string{"/quick.txt": "quick"}, Handlers: map[string]http.HandlerFunc{"/slow": slow}},
			script: `setTimeout(() => { get('/slow').then(note); get('/quick.txt').then(note) }, 50); setTimeout(() => note('timer'), 51)`, waits: []int64{100},
		}.run(ctx)
		Expect(log).To(HaveExactElements("slow@50", "quick@50", "timer@51"))
	})

	It("is the same in a frame that is made later", func(ctx SpecContext) {
		log, _ := visit{
			config: testsite.Config{Files: map[string]string{"/inner.html": `<p id=p>x</p><script>
				parent.note('born ' + (Date.now() % 1e6)); setTimeout(() => parent.note('timer'), 100);
				p.animate({opacity: [0, 1]}, 320).finished.then(() => parent.note('finished'))</script>`}},
			script: `setTimeout(() => document.body.append(Object.assign(document.createElement('iframe'), {src: '/inner.html'})), 400)`, waits: []int64{1000},
		}.run(ctx)
		Expect(log).To(HaveExactElements("born 400@400", "timer@500", "finished@720"))
	})
})

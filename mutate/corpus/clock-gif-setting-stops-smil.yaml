id: clock-gif-setting-stops-smil
why: "Fixed bug: the browser setting that froze GIFs turned SMIL off, so both sides were equally still."
file: internal/chromium/flags.go
in: "headlessFlags"
find: "\"--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4,fullscreenSupported=false\""
replace: "\"--blink-settings=imageAnimationPolicy=2\""
package: ./internal/drive/clocktest
expect: "Motion under the clock holds each kind of animation at its exact place, in closed shadow roots too"

id: clock-svg-picture-moves
why: "Fixed bug: an SVG picture with a CSS animation ran on the real clock, so its pixels were never the same."
file: internal/traffic/still.go
in: "stilledSVG"
find: "!bytes.Contains(source, []byte(\"keyframes\"))"
replace: "true"
package: ./internal/drive/clocktest
expect: "A picture that moves by itself stays on its first frame an SVG with CSS"

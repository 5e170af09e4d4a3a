// Package style is the style sheet that every HTML report starts from.
package style

import _ "embed"

// CSS is the sheet's text.
//
//go:embed report.css
var CSS string

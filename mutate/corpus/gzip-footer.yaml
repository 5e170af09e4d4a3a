id: gzip-footer
why: "Fixed bug: a gzip body without its footer failed on both sides, and the gate passed a page that no visitor saw."
file: internal/traffic/httpread/encoding.go
in: "(*decoder).Read"
find: "errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF),"
replace: "errors.Is(err, io.EOF),"
package: ./capture
expect: "A capture and its replay make of odd answers"

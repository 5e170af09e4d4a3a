id: extract-handler-line
why: 'Fixed bug: a call in an onclick attribute was placed at the end of its tag, where V8 counts from.'
file: extract/caller.go
in: (*locator).steps
find: at.file.Kind == served.Document && call.URL != srcdocURL
replace: 'false'
package: ./extract
expect: A page with many kinds of effect traces a handler in an attribute

id: dossier-middleware-as-path
why: 'Fixed bug: middleware named urlencodedParser was taken for an unknown mount path, which hid the router after it.'
file: dossier/internal/routes/router.go
in: isPath
find: 'pathLikeName.MatchString(c.ArgNodes[0].Text())'
replace: 'strings.Contains(c.ArgNodes[0].Text(), "url")'
package: ./dossier
expect: 'routes are exact in paths.txtar'

id: rebuild-url-unanswered
why: 'Rule: a server that is not there is no verdict, and not a FAIL.'
file: dossier/rebuild/verify.go
in: '(*Verification).checkApp'
find: 'sandbox.Await(ctx, http.MethodGet, url+"/no-such-path")'
replace: 'ctx.Err()'
package: ./dossier/rebuild
expect: 'Verify has no verdict when nothing answers at the URL'

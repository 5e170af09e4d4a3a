id: rebuild-secret-in-script
why: 'Fixed bug: a key that a start script set went into the package''s package.json.'
file: dossier/gather.go
in: 'gather'
find: 'secrets.InCommand(script)'
replace: 'secrets.InCommand(script)[:0]'
package: ./dossier/rebuild
expect: 'the package of an app with private data holds no ignored data and no secret setting'

id: rebuild-secret-in-script
why: 'Fixed bug: a key that a start script set went into the package''s package.json.'
file: dossier/gather.go
in: '(*gatherer).packageInfo'
find: 'secrets.InCommand(value)'
replace: 'nil'
package: ./dossier/rebuild
expect: 'the package of an app with private data holds no ignored data and no secret setting'

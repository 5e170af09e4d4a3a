id: rebuild-secret-by-name
why: 'Fixed bug: DB_PASSWORD went into the package, because only its value was judged.'
file: dossier/internal/secrets/settings.go
in: 'InVariable'
find: 'isSecretSetting(name, value)'
replace: 'false'
package: ./dossier/internal/secrets
expect: 'a variable''s secrets by its name'

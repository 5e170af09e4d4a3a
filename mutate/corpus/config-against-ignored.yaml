id: config-against-ignored
why: 'A TARGET with a config was compared with its own replay, whatever against the file had.'
file: config/config.go
in: '(*File).For'
find: 'against != ""'
replace: 'false'
package: ./config
expect: 'Load gives a target the file''s against'

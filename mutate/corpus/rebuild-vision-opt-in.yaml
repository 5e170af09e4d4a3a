id: rebuild-vision-opt-in
why: 'Rule: a key that is set for something else must not send pages to a provider.'
file: dossier/rebuild/internal/vision/vision.go
in: 'FromEnv'
find: 'getenv("CLONEGATE_ENABLE_VISION_CLASSIFICATION") != "1"'
replace: 'false'
package: ./dossier/rebuild/internal/vision
expect: 'the vision client exists only with both a key and the opt-in'

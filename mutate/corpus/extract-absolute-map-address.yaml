id: extract-absolute-map-address
why: 'Fixed bug: the slashes of an absolute sourceMappingURL were read as a trailing comment.'
file: extract/internal/served/served.go
in: mapComment
find: |-
  `^/[/*][#@][ \t]*sourceMappingURL=([^\s*]+)\s*(\*/)?(\s*//.*|\s*/\*(?s:.*?)\*/)*\s*$`
replace: |-
  `^/[/*][#@][ \t]*sourceMappingURL=([^\s*]+?)\s*(\*/)?(\s*//.*|\s*/\*(?s:.*?)\*/)*\s*$`
package: ./extract/internal/served
expect: "A map's reference is the last one"

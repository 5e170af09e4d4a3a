//go:build cgo

// Parses a file and copies its tree out in one call, because a cgo call for each node
// costs several times as much as the parse.
#include "flatten.h"
#include <stdlib.h>

// The part of tree-sitter's api.h that is used here. The library comes with the Go module,
// whose headers cannot be included from another package.
typedef struct { uint32_t context[4]; const void *id, *tree; } TSNode;
typedef struct { const void *tree, *id; uint32_t context[3]; } TSTreeCursor;
const void *tree_sitter_tsx(void);
const void *tree_sitter_typescript(void);
void *ts_parser_new(void);
void ts_parser_delete(void *);
bool ts_parser_set_language(void *, const void *);
void ts_parser_set_timeout_micros(void *, uint64_t);
void *ts_parser_parse_string(void *, const void *, const char *, uint32_t);
void ts_tree_delete(void *);
TSNode ts_tree_root_node(const void *);
uint32_t ts_node_descendant_count(TSNode);
uint32_t ts_node_start_byte(TSNode);
uint32_t ts_node_end_byte(TSNode);
uint16_t ts_node_symbol(TSNode);
bool ts_node_is_named(TSNode);
bool ts_node_is_missing(TSNode);
bool ts_node_is_error(TSNode);
bool ts_node_has_error(TSNode);
TSTreeCursor ts_tree_cursor_new(TSNode);
void ts_tree_cursor_delete(TSTreeCursor *);
TSNode ts_tree_cursor_current_node(const TSTreeCursor *);
uint16_t ts_tree_cursor_current_field_id(const TSTreeCursor *);
bool ts_tree_cursor_goto_first_child(TSTreeCursor *);
bool ts_tree_cursor_goto_next_sibling(TSTreeCursor *);
bool ts_tree_cursor_goto_parent(TSTreeCursor *);

static void copy_tree(FlatTree *flat, TSNode root, const bool *dropped, uint32_t max_depth) {
  bool broken = ts_node_has_error(root);
  TSTreeCursor cursor = ts_tree_cursor_new(root);
  int32_t parent = -1;
  uint32_t depth = 0;
  for (;;) {
    TSNode node = ts_tree_cursor_current_node(&cursor);
    uint16_t symbol = ts_node_symbol(node);
    bool named = ts_node_is_named(node);
    if (broken && flat->first_error < 0 && (ts_node_is_error(node) || ts_node_is_missing(node)))
      flat->first_error = ts_node_start_byte(node);
    if (named || !dropped[symbol]) {
      flat->nodes[flat->count++] = (FlatNode){ts_node_start_byte(node), ts_node_end_byte(node), parent, 0,
                                              symbol, ts_tree_cursor_current_field_id(&cursor), named};
      if (named && parent >= 0) flat->nodes[parent].children++;
      if (named && ts_tree_cursor_goto_first_child(&cursor)) {
        parent = flat->count - 1;
        if (++depth <= max_depth) continue;
        flat->status = FLAT_TOO_DEEP;
        break;
      }
    }
    while (depth > 0 && !ts_tree_cursor_goto_next_sibling(&cursor)) {
      ts_tree_cursor_goto_parent(&cursor);
      parent = flat->nodes[parent].parent;
      depth--;
    }
    if (depth == 0) break;
  }
  ts_tree_cursor_delete(&cursor);
}

FlatTree clonegate_flatten(bool jsx, const char *text, uint32_t length, const bool *dropped,
                           uint32_t max_depth, uint64_t timeout_micros) {
  FlatTree flat = {NULL, 0, -1, FLAT_OK};
  void *parser = ts_parser_new();
  ts_parser_set_language(parser, jsx ? tree_sitter_tsx() : tree_sitter_typescript());
  ts_parser_set_timeout_micros(parser, timeout_micros);
  void *tree = ts_parser_parse_string(parser, NULL, length ? text : "", length);
  ts_parser_delete(parser);
  if (!tree) {
    flat.status = FLAT_TIMEOUT;
    return flat;
  }
  TSNode root = ts_tree_root_node(tree);
  flat.nodes = malloc(sizeof(FlatNode) * ts_node_descendant_count(root));
  if (flat.nodes) copy_tree(&flat, root, dropped, max_depth);
  else flat.status = FLAT_NO_MEMORY;
  ts_tree_delete(tree);
  return flat;
}

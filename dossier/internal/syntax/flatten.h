#include <stdbool.h>
#include <stdint.h>

// One node of a tree, in source order. The root's parent is -1.
typedef struct {
  uint32_t start, end;
  int32_t parent;
  uint32_t children;
  uint16_t symbol, field;
  bool named;
} FlatNode;

typedef enum { FLAT_OK, FLAT_TIMEOUT, FLAT_TOO_DEEP, FLAT_NO_MEMORY } FlatStatus;

typedef struct {
  FlatNode *nodes; // the caller frees it
  uint32_t count;
  int64_t first_error; // a byte offset, or -1
  FlatStatus status;
} FlatTree;

FlatTree clonegate_flatten(bool jsx, const char *text, uint32_t length, const bool *dropped,
                           uint32_t max_depth, uint64_t timeout_micros);

// Linked into every C target: its entry points, its heap, and AddressSanitizer's shadow memory.
//
// clang puts red zones around variables. The instrumenting pass sends every load and store here,
// those of the C library too, except in the functions that are named __redoubt_* or __asan_*.
//
// Memory is the shadow, the stack, the globals and then the heap. The shadow byte at address / 8
// is 0 if all those 8 bytes may be used, 1 to 7 if only that many may, and otherwise a poison.
#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define EXPORT(name) __attribute__((export_name(name)))
#define INLINE static inline __attribute__((always_inline))
#define UNCHECKED static __attribute__((noinline))
// A target's own definition wins.
#define WEAK __attribute__((weak))
#define MIB (1u << 20)

enum { GRANULE = 8, PAGE = 1 << 16, HEAP_STEP = 4 * PAGE, QUARANTINE = 16 * MIB, JUNK_BYTES = 4096 };
enum { STACK_END = MAX_MEMORY_BYTES / GRANULE };

// clang writes BEFORE_FRAME, and two more for the rest of a frame.
enum poison {
  BEFORE_BLOCK = 0xfa,
  AFTER_BLOCK = 0xfb,
  FREED = 0xfd,
  GLOBAL = 0xf9,
  ALLOCA = 0xca,
  BEFORE_FRAME = 0xf1,
};

// The C library's string functions read whole aligned words, which may reach past a string's end.
enum access { READ, WRITE, LIBRARY_READ };

__attribute__((import_module("env"), import_name("fault"), noreturn)) void fault(const char *kind);

INLINE uint8_t *shadow(uintptr_t address) { return (uint8_t *)(address / GRANULE); }

INLINE uintptr_t round_up(uintptr_t size, uintptr_t unit) { return (size + unit - 1) & -unit; }

INLINE uint64_t memory_end(void) { return (uint64_t)__builtin_wasm_memory_size(0) * PAGE; }

INLINE void paint(uintptr_t start, uintptr_t end, uint8_t value) {
  __builtin_memset(shadow(start), value, shadow(end) - shadow(start));
}

// Poisons from `end`, which need not be aligned, up to `limit`.
INLINE void fence(uintptr_t end, uintptr_t limit, enum poison poison) {
  if (end % GRANULE) *shadow(end) = end % GRANULE;
  paint(round_up(end, GRANULE), limit, poison);
}

// Checks

#define FAULT(kind) fault(access == WRITE ? kind "-write" : kind "-read")

UNCHECKED void __redoubt_inspect(uint64_t start, size_t size, enum access access) {
  if (size == 0) return;
  if (start < STACK_END) {
    // This is how clang poisons a frame.
    if (access == WRITE && start >= STACK_END / GRANULE && start + size <= STACK_START / GRANULE) return;
    if (start >= STACK_END - MIB) fault("stack-overflow");
    if (start < MIB) FAULT("null");
  }
  if (start < STACK_END || start >= memory_end()) FAULT("wild-pointer");
  if (access == LIBRARY_READ && size <= 16 && start % size == 0) size = 1;

  uint64_t end = start + size;
  for (uintptr_t at = start - start % GRANULE; at < end; at += GRANULE) {
    if (at == memory_end()) FAULT("wild-pointer");
    uint8_t state = *shadow(at);
    if (state == 0 || (state < GRANULE && end <= at + state)) continue;
    // clang labels a frame in the first three words of its red zone.
    if (state == BEFORE_FRAME && access == WRITE && start % 32 + size <= 12) return;
    switch (state < GRANULE ? *shadow(at + GRANULE) : state) {
      case BEFORE_BLOCK: FAULT("heap-buffer-underflow");
      case AFTER_BLOCK: FAULT("heap-buffer-overflow");
      case FREED: FAULT("use-after-free");
      case GLOBAL: FAULT("global-buffer-overflow");
      default: FAULT("stack-buffer-overflow");
    }
  }
}

EXPORT("redoubt:check")
uintptr_t __redoubt_check(uintptr_t base, size_t offset, size_t size, enum access access) {
  uint64_t start = (uint64_t)base + offset;
  bool is_plain = size - 1 < GRANULE && start >= STACK_END && start + size <= memory_end() &&
                  (*shadow(start) | *shadow(start + size - 1)) == 0;
  if (!is_plain) __redoubt_inspect(start, size, access);
  return base;
}

// The heap. A chunk's size is a power of two. It holds a header, the block, and a red zone.

struct header {
  size_t size, chunk_bits;
  uintptr_t chunk;
  struct header *next_freed;
};

enum { RED_ZONE = sizeof(struct header) };

static uintptr_t heap_next, heap_end;
static size_t heap_taken;
// For each size of chunk, oldest first.
static struct { struct header *first, *last; } freed[32];

// To return null would crash a target that runs well where there is more memory.
INLINE void pass_the_memory_limit(void) { __builtin_wasm_memory_grow(0, MAX_MEMORY_BYTES / PAGE); }

INLINE uintptr_t take_chunk(size_t bits) {
  size_t size = 1u << bits;
  struct header *oldest = freed[bits].first;
  if (oldest && heap_taken + size > QUARANTINE) {
    freed[bits].first = oldest->next_freed;
    return oldest->chunk;
  }
  if (heap_end - heap_next < size) {
    size_t more = round_up(size, HEAP_STEP);
    uintptr_t start = (uintptr_t)sbrk(more);
    if (start != heap_end) heap_next = start;
    heap_end = start + more;
    paint(start, heap_end, AFTER_BLOCK);
  }
  heap_taken += size;
  heap_next += size;
  return heap_next - size;
}

UNCHECKED void *__redoubt_allocate(uint64_t size, size_t alignment) {
  if (alignment < RED_ZONE) alignment = RED_ZONE;
  if (size + alignment > MAX_MEMORY_BYTES) pass_the_memory_limit();
  size_t bits = 32 - __builtin_clz(alignment + size + RED_ZONE - 1);
  uintptr_t chunk = take_chunk(bits), block = round_up(chunk + RED_ZONE, alignment);
  ((struct header *)block)[-1] = (struct header){size, bits, chunk, NULL};
  paint(chunk, block, BEFORE_BLOCK);
  paint(block, block + size, 0);
  fence(block + size, chunk + (1u << bits), AFTER_BLOCK);
  // As AddressSanitizer does, so that reading what was never written goes wrong in both alike.
  return __builtin_memset((void *)block, 0xbe, size < JUNK_BYTES ? size : JUNK_BYTES);
}

UNCHECKED size_t __redoubt_size_of(void *pointer) {
  uintptr_t block = (uintptr_t)pointer;
  bool is_block = block % RED_ZONE == 0 && block > STACK_START && block < heap_next &&
                  *shadow(block - 1) == BEFORE_BLOCK && *shadow(block) != BEFORE_BLOCK;
  if (!is_block) fault("bad-free");
  if (*shadow(block) == FREED) fault("double-free");
  return ((struct header *)block)[-1].size;
}

UNCHECKED void __redoubt_release(void *pointer) {
  uintptr_t block = (uintptr_t)pointer;
  paint(block, block + round_up(__redoubt_size_of(pointer) ?: 1, GRANULE), FREED);
  struct header *header = (struct header *)block - 1;
  __auto_type list = &freed[header->chunk_bits];
  *(list->first ? &list->last->next_freed : &list->first) = header;
  list->last = header;
}

WEAK void *malloc(size_t size) { return __redoubt_allocate(size, 0); }

WEAK void free(void *block) {
  if (block) __redoubt_release(block);
}

WEAK void *calloc(size_t count, size_t size) {
  return __builtin_memset(__redoubt_allocate((uint64_t)count * size, 0), 0, count * size);
}

WEAK void *realloc(void *old, size_t size) {
  if (!old) return malloc(size);
  size_t old_size = __redoubt_size_of(old);
  void *block = size ? __builtin_memcpy(malloc(size), old, size < old_size ? size : old_size) : NULL;
  free(old);
  return block;
}

WEAK void *aligned_alloc(size_t alignment, size_t size) { return __redoubt_allocate(size, alignment); }

WEAK int posix_memalign(void **block, size_t alignment, size_t size) {
  if (alignment < sizeof(void *) || (alignment & (alignment - 1))) return EINVAL;
  *block = aligned_alloc(alignment, size);
  return 0;
}

WEAK size_t malloc_usable_size(void *block) { return block ? __redoubt_size_of(block) : 0; }

void *__libc_malloc(size_t size) { return malloc(size); }
void *__libc_calloc(size_t count, size_t size) { return calloc(count, size); }
void __libc_free(void *block) { free(block); }

// What else of the C library is replaced

WEAK void abort(void) { fault("abort"); }

// All the bytes must be there, even those after the first that differs.
WEAK int memcmp(const void *left, const void *right, size_t size) {
  __redoubt_inspect((uintptr_t)left, size, READ);
  __redoubt_inspect((uintptr_t)right, size, READ);
  for (const uint8_t *a = left, *b = right; size > 0; size--, a++, b++)
    if (*a != *b) return *a - *b;
  return 0;
}

// What clang's code calls

// The pass puts a probe in the place of each call.
EXPORT("redoubt:edge") void __sanitizer_cov_trace_pc(void) {}

void __asan_init(void) {}
void __asan_version_mismatch_check_v8(void) {}
void __asan_handle_no_return(void) {}

void *__asan_memset(void *to, int value, size_t size) {
  __redoubt_inspect((uintptr_t)to, size, WRITE);
  return __builtin_memset(to, value, size);
}

void *__asan_memmove(void *to, const void *from, size_t size) {
  __redoubt_inspect((uintptr_t)from, size, READ);
  __redoubt_inspect((uintptr_t)to, size, WRITE);
  return __builtin_memmove(to, from, size);
}

void *__asan_memcpy(void *to, const void *from, size_t size) {
  __asan_memmove(to, from, size);
  uintptr_t apart = to > from ? (uintptr_t)to - (uintptr_t)from : (uintptr_t)from - (uintptr_t)to;
  if (apart > 0 && apart < size) fault("memcpy-overlap");
  return to;
}

#define SET_SHADOW(value) \
  void __asan_set_shadow_##value(void *start, size_t size) { __builtin_memset(start, 0x##value, size); }
SET_SHADOW(00) SET_SHADOW(f1) SET_SHADOW(f2) SET_SHADOW(f3)

void __asan_alloca_poison(uintptr_t start, size_t size) {
  enum { ZONE = 32 };
  if (start < STACK_END || start > STACK_START || size > STACK_START - start) fault("stack-overflow");
  paint(start - ZONE, start, ALLOCA);
  fence(start + size, round_up(start + size, ZONE) + ZONE, ALLOCA);
}

void __asan_allocas_unpoison(uintptr_t start, uintptr_t end) {
  if (start != 0 && start < end) paint(start, end, 0);
}

struct global {
  uintptr_t start, size, size_with_red_zone, others[5];
};

void __asan_register_globals(struct global *globals, size_t count) {
  for (struct global *each = globals; each < globals + count; each++)
    fence(each->start + each->size, each->start + each->size_with_red_zone, GLOBAL);
}

void __asan_unregister_globals(struct global *globals, size_t count) {}

// The target's contract

WEAK int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static uint8_t input[MAX_INPUT_BYTES];

// Called once, and every run starts from the state that it leaves.
EXPORT("input_ptr") uint8_t *redoubt_start(void) {
  static char name[] = "fuzzer", *arguments[] = {name, NULL}, **argv = arguments;
  static int argc = 1;
  // So that runs find a heap, and need not each grow one.
  free(malloc(1));
  if (LLVMFuzzerInitialize) LLVMFuzzerInitialize(&argc, &argv);
  return input;
}

// The harness gets a block of the input's exact size, as it does from libFuzzer.
EXPORT("run") void redoubt_run(size_t size) {
  uint8_t *data = __asan_memmove(malloc(size), input, size);
  LLVMFuzzerTestOneInput(data, size);
  free(data);
}

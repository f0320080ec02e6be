// The first byte picks a fault, if the second is "!". Nothing else is one.
#include <assert.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct node { int padding[100], value; };

static volatile struct node *volatile nowhere;
static volatile size_t eight = 8, zero;
static volatile char sink, table[8];
static char *volatile block;

static void past_the_stack(void) { volatile char local[8]; local[eight] = 1; }
static void before_the_stack(void) { volatile char local[8]; sink = local[zero - 1]; }
static void past_an_array(void) { volatile char local[eight]; local[eight] = 1; }
static int without_end(int depth) { volatile char frame[4096]; frame[zero] = depth; return without_end(depth + 1) + frame[zero]; }
static void never_called(void) { sink = 1; }

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size < 2) return fprintf(stderr, "too short\n") & 0;
  if (zero) never_called();
  if (data[1] != '!') return 0;
  block = memset(malloc(8), 'x', 8);
  switch (data[0]) {
    case 'a': printf("%d\n", nowhere->value); break;
    case 'b': nowhere->value = 1; break;
    case 'c': block[eight] = 1; break;
    case 'd': sink = data[size]; break;
    case 'e': block[zero - 1] = 1; break;
    case 'f': free(block); sink = block[0]; break;
    case 'g': free(block); break;
    case 'h': free(block + 1); break;
    case 'i': past_the_stack(); break;
    case 'j': before_the_stack(); break;
    case 'k': past_an_array(); break;
    case 'l': sink = table[eight]; break;
    case 'm': sink = strlen(block); break;
    case 'n': sprintf(block, "%d digits", (int)size); break;
    case 'o': memcpy(block, block + 1, eight - 1); break;
    case 'p': sink = memcmp(block, "longer than it", eight + 1); break;
    case 'q': assert(zero); break;
    case 'r': sink = size / zero; break;
    case 's': sink = without_end(0); break;
    case 't': { char *old = block; block = realloc(block, 100); old[0] = 1; break; }
    case 'u': block[eight + 1] = 2; break;
  }
  free(block);
  return 0;
}

// Uses much of the C library, correctly. Each assertion holds, whatever the input.
#include <assert.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

struct pair { char name[5]; double value; };

static FILE *quiet;
static int runs;
static volatile int sink;

static int by_byte(const void *a, const void *b) { return *(const char *)a - *(const char *)b; }
static double sum(struct pair pair, int depth) { pair.name[depth % 5] = 1; return depth ? sum(pair, depth - 1) + pair.value : 0; }
static int descend(int depth) { sink = depth; int below = depth ? descend(depth - 1) : 0; return sink = below + 1; }

static void use_strings(const uint8_t *data, size_t size) {
  char *text = calloc(size + 1, 1), copy[size + 1], line[600];
  memcpy(text, data, size);
  for (size_t at = 0; at <= strlen(text); at++) {
    assert(strcmp(strcpy(copy, text + at), text + at) == 0);
    sink = !strchr(copy, 'x') + !strrchr(text, 'y') + !strstr(text, copy) + strnlen(copy, 99) + strspn(copy, "ab");
  }
  snprintf(line, sizeof line, "%s %5.2Lf %ld", text, (long double)size, strtol(text, NULL, 0));
  sink = sscanf(text, "%599s", line) + (strtod(text, NULL) > 0);
  qsort(text, size, 1, by_byte);
  free(strdup(text));
  free(text);
}

static void use_the_heap(size_t size) {
  char *grown = NULL;
  for (size_t length = 1; length < size; length++) (grown = realloc(grown, length))[length - 1] = 1;
  free(grown);
  char *volatile aligned = aligned_alloc(256, 512);
  assert((uintptr_t)aligned % 256 == 0);
  aligned[0] = aligned[511] = 1;
  free(aligned);
}

static void use_files(const uint8_t *data, size_t size) {
  char name[32], back[size + 1];
  sprintf(name, "/tmp/input.%d", getpid());
  assert(!fopen(name, "r") && !fopen("/etc/passwd", "r") && !getenv("PATH") && getchar() == EOF);
  FILE *file = fopen(name, "wb");
  assert(fwrite(data, 1, size, file) == size && fclose(file) == 0);
  fputc('!', file = fopen(name, "a+"));
  assert(fseek(file, 0, SEEK_END) == 0 && ftell(file) == size + 1);
  rewind(file);
  assert(fread(back, 1, size + 1, file) == size + 1 && memcmp(back, data, size) == 0 && back[size] == '!');
  assert(fputs("nothing", quiet) >= 0 && fflush(quiet) == 0 && puts("hello") >= 0);
}

// Its path shows the time and the random bytes that it was given.
static void use_chance(void) {
  time_t start = time(NULL);
  sleep(100);
  assert(start == 1577836800 && time(NULL) == start + 100);
  uint8_t bytes[2];
  assert(getentropy(bytes, 1) == 0 && fread(bytes + 1, 1, 1, fopen("/dev/urandom", "r")) == 1);
  for (int round = bytes[0] + bytes[1] + rand() % 50 + clock() % 7; round > 0; round--) sink++;
}

int LLVMFuzzerInitialize(int *argc, char ***argv) {
  quiet = fopen("/dev/null", "w");
  return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  assert(runs++ == 0);
  if (size == 2 && data[1] == '!') {
    switch (data[0]) {
      case 'e': exit(1);
      case 'l': for (;;) sink++;
      case 'm': sink = (intptr_t)malloc(1 << 30); break;
      case 'd': descend(10000000); break;
      case 'f': for (FILE *file = fopen("big", "w");;) fseek(file, 1 << 20, SEEK_CUR), fputc(0, file);
      // In all, far more than the memory's limit.
      case 'c': for (int round = 0; round < 2000; round++) { char *volatile block = malloc(100000); block[99999] = 1; free(block); }
    }
  }
  use_strings(data, size);
  use_the_heap(size);
  use_files(data, size);
  use_chance();
  sink = sum((struct pair){"name", 1}, size);
  return 0;
}

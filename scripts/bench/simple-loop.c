// The toy of FuzzSimpleLoop-v0, for AFL++'s persistent mode with its input in shared memory.
#include <stdlib.h>
#include <unistd.h>

__AFL_FUZZ_INIT();

__attribute__((noinline)) static int small(int round) { return round + 1; }

static void run(const unsigned char *input, int length) {
  if (length < 1 || input[0] != 42) return;
  int sum = 0;
  for (int round = 0; round < (length > 1 ? input[1] : 0); round++) {
    if (round < 42) small(round);
    sum += round;
  }
  if (sum == 78) abort();
}

int main(void) {
  __AFL_INIT();
  unsigned char *input = __AFL_FUZZ_TESTCASE_BUF;
  while (__AFL_LOOP(1000000)) run(input, __AFL_FUZZ_TESTCASE_LEN);
}

// Decodes one PNG from memory. An error of libpng's ends the run through reject().
#include <string.h>

#include "png.h"

#define SIGNATURE_BYTES 8

__attribute__((import_module("env"), import_name("reject"), noreturn)) void reject(void);

static unsigned char input[16384];
static size_t position, end;
static volatile int is_rgb;

static void harness_read(png_structp png, png_bytep into, size_t length) {
  if (length > end - position) png_error(png, "the input has ended");
  memcpy(into, input + position, length);
  position += length;
}

static void harness_fail(png_structp png, png_const_charp message) { reject(); }

static void harness_warn(png_structp png, png_const_charp message) {}

__attribute__((export_name("input_ptr"))) unsigned char *input_ptr(void) {
  return input;
}

__attribute__((export_name("run"))) void harness_run(size_t length) {
  if (png_sig_cmp(input, 0, SIGNATURE_BYTES) != 0) return;
  position = SIGNATURE_BYTES;
  end = length;
  png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, harness_fail, harness_warn);
  png_infop info = png_create_info_struct(png);
  png_set_read_fn(png, NULL, harness_read);
  png_set_sig_bytes(png, SIGNATURE_BYTES);
  png_read_info(png, info);

  png_uint_32 width, height;
  int depth, colour;
  png_get_IHDR(png, info, &width, &height, &depth, &colour, NULL, NULL, NULL);
  png_set_interlace_handling(png);
  png_read_update_info(png, info);
  png_bytepp rows = png_malloc(png, height * sizeof(png_bytep));
  for (png_uint_32 row = 0; row < height; row++) rows[row] = png_malloc(png, png_get_rowbytes(png, info));
  png_read_image(png, rows);
  if (colour == PNG_COLOR_TYPE_RGB) is_rgb = 1;
}

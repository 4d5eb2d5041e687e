// Reads every pixel once, through the texture path. Outside the image a pixel is zero.
constant sampler_t exactly = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;

// The floats' bits are added up, so nothing is rounded. Odd weights lose no bit, and tell the channels apart.
#define PIXEL(x, y) as_uint4(read_imagef(pixels, exactly, (int2)((int)(x), (int)(y))))
uint checksum(uint4 bits) { return bits.x + 3 * bits.y + 5 * bits.z + 7 * bits.w; }

kernel void image(read_only image2d_t pixels, global uint* sums, ulong width, ulong rows) {
  const size_t x = get_global_id(0), y = get_global_id(1);
  if (x < width && y < rows) sums[y * width + x] = checksum(PIXEL(x, y));
}

#ifdef WIDTH
// A work-item takes ITEMS pixels of a column, PITCH rows apart, so that a group of that height reads tiles.
kernel void image_tuned(read_only image2d_t pixels, global uint* sums, ulong width, ulong rows) {
  const uint x = get_global_id(0), y = get_global_id(1);
  if (x >= width || y >= rows) return;
  const uint top = y / PITCH * PITCH * ITEMS + y % PITCH;
  uint4 bits = 0;
  EACH_ITEM(k) bits += PIXEL(x, top + k * PITCH);
  sums[y * width + x] = checksum(bits);
}
#endif

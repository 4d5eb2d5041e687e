// Reads every pixel once, through the texture path.
constant sampler_t exactly = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;

// The floats' bits are added up, so nothing is rounded. Odd weights lose no bit, and tell the channels apart.
#define PIXEL(x, y) as_uint4(read_imagef(pixels, exactly, (int2)((int)(x), (int)(y))))
uint checksum(uint4 bits) { return bits.x + 3 * bits.y + 5 * bits.z + 7 * bits.w; }

kernel void image(read_only image2d_t pixels, global uint* sums, ulong width, ulong height) {
  const size_t x = get_global_id(0), y = get_global_id(1);
  if (x < width && y < height) sums[y * width + x] = checksum(PIXEL(x, y));
}

#ifdef WIDTH
// A work-item takes ITEMS pixels of a column, PITCH rows apart, so that a group of that height reads tiles.
kernel void image_tuned(read_only image2d_t pixels, global uint* sums, ulong width, ulong height) {
  const uint x = get_global_id(0), y = get_global_id(1);
  const uint top = y / PITCH * PITCH * ITEMS + y % PITCH;
  if (x >= width || top >= height) return;
  uint4 bits = 0;
  // With no test between them, all of the reads can be under way at once.
  if (top + (ITEMS - 1) * PITCH < height) {
    EACH_ITEM(k) bits += PIXEL(x, top + k * PITCH);
  } else {
    for (uint row = top; row < height; row += PITCH) bits += PIXEL(x, row);
  }
  sums[y * width + x] = checksum(bits);
}
#endif

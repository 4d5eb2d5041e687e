#include "totals.cl"

#define WORDS VECTOR_OF(uint)

uint lanes_added(WORDS v) {
#if WIDTH == 16
  const uint4 four = v.lo.lo + v.lo.hi + v.hi.lo + v.hi.hi;
#else
  const uint4 four = v;
#endif
  return four.x + four.y + four.z + four.w;
}

// Work-group g adds up `stretch` vectors from number g * spacing on, going round an array of n.
kernel void reread_tuned(global const WORDS* restrict a, global uint* restrict totals, uint n, uint spacing,
                         uint stretch) {
  local uint total;
  WORDS sum = 0;
  const uint first = ((uint)get_group_id(0) * spacing + (uint)get_local_id(0)) % n;
#ifdef CONTIGUOUS
  WORDS sums[ITEMS];
  EACH_ITEM(k) sums[k] = 0;
  for (size_t at = first, left = stretch; left > 0; at = 0) {
    const size_t end = at + left < n ? at + left : n;
    left -= end - at;
    for (; at + ITEMS <= end; at += ITEMS) EACH_ITEM(k) sums[k] += a[at + k];
    for (; at < end; ++at) sum += a[at];
  }
  EACH_ITEM(k) sum += sums[k];
#else
  const uint size = get_local_size(0);
  const uint hop = size < n ? size : size % n;
#pragma unroll 1
  for (uint at = first, done = 0; done < stretch; done += ITEMS * size) {
#pragma unroll
    for (uint k = 0; k < ITEMS; ++k) {
      sum += a[at];
      at += hop;
      at = min(at, at - n);  // at modulo n: the difference wraps unless it is the smaller
    }
  }
#endif
  write_group_total(lanes_added(sum), &total, totals);
}

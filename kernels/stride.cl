#include "totals.cl"

// As in reference/random.hpp.
uint scramble(uint x) {
  x = (x ^ x >> 16) * 0x85EBCA6Bu;
  x = (x ^ x >> 13) * 0xC2B2AE35u;
  return x ^ x >> 16;
}

#ifdef CONTIGUOUS
#define EACH_READ(r) for (size_t r = first, end = first + min((uint)ITEMS, reads - first); r < end; ++r)
#else
#define EACH_READ(r) \
  EACH_ITEM(k) for (uint r = first + k * (uint)get_local_size(0), once = r < reads && r >= first; once; once = 0)
#endif

// A pass makes `reads` reads, `stride` words apart or, for a stride of 0, at random among the n words. Where
// that passes over lines of 16 words, further passes read those.
kernel void stride_tuned(global const uint* restrict a, global uint* restrict totals, uint n, uint stride,
                         uint reads, uint groups_per_pass) {
  local uint total;
  const uint group = get_group_id(0);
  const uint first = group % groups_per_pass * ITEMS * (uint)get_local_size(0) + (uint)get_local_id(0);
  a += group / groups_per_pass * 16;
  uint sum = 0;
  if (stride == 0) {
    EACH_READ(r) sum += a[mul_hi(scramble(r), n)];
  } else if (stride == 1) {  // so that a compiler for CPUs can use vectors
    EACH_READ(r) sum += a[r];
  } else {
    EACH_READ(r) sum += a[r * stride];
  }
  write_group_total(sum, &total, totals);
}

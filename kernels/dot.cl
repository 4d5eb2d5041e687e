#include "reduction.cl"

kernel void dot_product(global const T* a, global const T* b, global T* sums, local T* scratch, ulong n) {
  const size_t i = get_global_id(0);
  write_group_sum(i < n ? a[i] * b[i] : 0, scratch, sums);
}

#ifdef WIDTH
kernel void dot_product_tuned(global const T* restrict a, global const T* restrict b, global T* restrict sums,
                              local T* scratch, ulong n) {
  V lanes = 0;
  ADD_VECTORS(lanes, v, n, LOAD(a, v) * LOAD(b, v))
  T total = FOLD_LANES(lanes);
  EACH_LEFTOVER(i, n) total += a[i] * b[i];
  write_group_sum(total, scratch, sums);
}
#endif

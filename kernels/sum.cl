#include "reduction.cl"

// Also the `read` workload: adding is the cheapest way to make every load count.
kernel void sum(global const T* a, global T* sums, local T* scratch, ulong n) {
  const size_t i = get_global_id(0);
  write_group_sum(i < n ? a[i] : 0, scratch, sums);
}

#ifdef WIDTH
kernel void sum_tuned(global const T* restrict a, global T* restrict sums, local T* scratch, ulong n) {
  V lanes = 0;
  ADD_VECTORS(lanes, v, n, LOAD(a, v))
  T total = FOLD_LANES(lanes);
  EACH_LEFTOVER(i, n) total += a[i];
  write_group_sum(total, scratch, sums);
}
#endif

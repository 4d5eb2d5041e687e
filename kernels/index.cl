// Each work-item writes its global id: wrapping in int, rounded to nearest in floats.
kernel void index(global T* out, ulong n) {
  const size_t i = get_global_id(0);
  if (i < n) out[i] = (T)i;
}

#ifdef WIDTH
constant uint lane_numbers[16] __attribute__((aligned(64))) = {0, 1, 2,  3,  4,  5,  6,  7,
                                                               8, 9, 10, 11, 12, 13, 14, 15};

// The ids from `first` on. 64-bit lanes convert slowly, so they are used only where they are needed.
V ids_from(ulong first) {
  const VECTOR_OF(uint) lanes = *(constant VECTOR_OF(uint)*)lane_numbers;
  if (T_IS(int) || first < INT_MAX) return JOIN(convert_, V)(JOIN(as_, VECTOR_OF(int))((uint)first + lanes));
  return JOIN(convert_, V)(first + JOIN(convert_, VECTOR_OF(ulong))(lanes));
}

kernel void index_tuned(global T* restrict out, ulong n) {
  EACH_VECTOR(v, n) STORE(out, v, ids_from(v * WIDTH));
  EACH_LEFTOVER(i, n) out[i] = (T)i;
}
#endif

// STREAM's scale.
kernel void scale(global const T* a, global T* c, T s, ulong n) {
  const size_t i = get_global_id(0);
  if (i < n) c[i] = s * a[i];
}

#ifdef WIDTH
kernel void scale_tuned(global const T* restrict a, global T* restrict c, T s, ulong n) {
  EACH_VECTOR(v, n) STORE(c, v, s * LOAD(a, v));
  EACH_LEFTOVER(i, n) c[i] = s * a[i];
}
#endif

// STREAM's copy.
kernel void copy(global const T* a, global T* c, ulong n) {
  const size_t i = get_global_id(0);
  if (i < n) c[i] = a[i];
}

#ifdef WIDTH
kernel void copy_tuned(global const T* restrict a, global T* restrict c, ulong n) {
  EACH_VECTOR(v, n) STORE(c, v, LOAD(a, v));
  EACH_LEFTOVER(i, n) c[i] = a[i];
}
#endif

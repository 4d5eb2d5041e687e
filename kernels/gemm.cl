// c = a * b, all stored row by row. c has `height` rows of `width`, and each element is a sum of `inner` products.
kernel void gemm(global const T* a, global const T* b, global T* c, ulong width, ulong height, ulong inner) {
  const size_t column = get_global_id(0);
  const size_t row = get_global_id(1);
  if (column >= width || row >= height) return;
  T sum = 0;
  for (size_t k = 0; k < inner; ++k) sum += a[row * inner + k] * b[k * width + column];
  c[row * width + column] = sum;
}

// In the tuned kernels a work-group works out one tile of c, and the tiles are numbered row by row. A work-item
// keeps a patch of ROWS by COLUMNS sums in registers.
#ifdef WIDTH

#define VECTORS (COLUMNS / WIDTH)
#define UNROLLED(i, n) _Pragma("unroll") for (uint i = 0; i < (n); ++i)

#ifdef DEPTH
#include "gemm_gpu.cl"
#else
#include "gemm_cpu.cl"
#endif

#endif

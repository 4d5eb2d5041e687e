// Each element is a word of four unsigned bytes, and starts a pair of words that take turns to add the
// other's dot product with itself. That is invertible, so the chain never settles, and no step is like the last.
#define KERNEL dot4
#define LINK uint

#if defined(DP4A)
uint add_dot(uint x, uint sum) {
  __asm__("dp4a.u32.u32 %0, %1, %1, %2;" : "=r"(sum) : "r"(x), "r"(sum));
  return sum;
}
#define ADD_DOT(x, sum) add_dot(x, sum)
#elif defined(BUILT_IN)
// dot_acc_sat would stop at the largest word, and stay there.
#define ADD_DOT(x, sum) (dot_4x8packed_uu_uint(x, x) + sum)
#else
#define BYTE_SQUARED(x, k) ((x >> 8 * k & 255u) * (x >> 8 * k & 255u))
#define ADD_DOT(x, sum) (BYTE_SQUARED(x, 3) + BYTE_SQUARED(x, 2) + BYTE_SQUARED(x, 1) + BYTE_SQUARED(x, 0) + sum)
#endif
#define TWO_STEPS(x, y) y = ADD_DOT(x, y), x = ADD_DOT(y, x)

// In ordinary arithmetic a step is a dozen instructions, beside which loop control is rare enough.
#if defined(DP4A) || defined(BUILT_IN)
#define UNROLLED_STEPS 16
#else
#define UNROLLED_STEPS 2
#endif

#include "chains.cl"
